// The conversations, which lie compressed at the end of the page until they are wanted.

async function unpack(id) {
  const encoded = atob(byId(id).textContent);
  const bytes = new Uint8Array(encoded.length);
  for (let at = 0; at < encoded.length; at++) bytes[at] = encoded.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Map(Object.entries(await new Response(stream).json()));
}

const index = Object.fromEntries(await unpack("index"));
const rowsById = new Map(index.rows.map((row) => [row.id, row]));

const transcriptOf = async (row) => (await unpack(`chunk-${row.chunk}`)).get(row.id);

let searchable;

/** All the words of each conversation, in lower case, by id. The first search pays for them. */
function allWords() {
  searchable ??= (async () => {
    const words = new Map();
    for (const chunk of new Set(index.rows.map((row) => row.chunk))) {
      for (const [id, { conversation }] of await unpack(`chunk-${chunk}`)) {
        words.set(id, wordsOf(conversation));
      }
    }
    return words;
  })();
  return searchable;
}

function wordsOf({ id, task_id, turns }) {
  const spoken = turns.flatMap(({ said, heard }) => (said === heard ? [said] : [said, heard]));
  const calls = turns.flatMap((turn) => turn.tool_calls.map(callText));
  return [id, task_id, ...spoken, ...calls].join("\n").toLowerCase();
}

const callText = (call) => `${call.name} ${call.malformed ?? JSON.stringify(call.arguments)}`;
