// Reads the run's data, which is stored compressed at the end of the page. page/archive.py writes it.

/** The JSON object in the element with that id, as a Map. It is stored gzipped, in base 64. */
async function unpack(id) {
  const binary = atob(byId(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Map(Object.entries(await new Response(stream).json()));
}

/** The run's conditions and metrics, and a small row for each conversation. */
const index = Object.fromEntries(await unpack("index"));
const rowsById = new Map(index.rows.map((row) => [row.id, row]));

async function transcriptOf(row) {
  const chunk = await unpack(`chunk-${row.chunk}`);
  return chunk.get(row.id);
}

let cachedSearchTexts;

/** Each conversation's text as `searchable` makes it, by id. Only the first search has to unpack it. */
function searchTexts() {
  cachedSearchTexts ??= readSearchTexts();
  return cachedSearchTexts;
}

async function readSearchTexts() {
  const texts = new Map();
  for (const chunk of new Set(index.rows.map((row) => row.chunk))) {
    for (const [id, { conversation }] of await unpack(`chunk-${chunk}`)) {
      texts.set(id, searchTextOf(conversation));
    }
  }
  return texts;
}

function searchTextOf({ id, task_id, turns }) {
  const texts = turns.flatMap(({ said, spoken, heard }) => [...new Set([said, spoken ?? said, heard])]);
  const toolCalls = turns.flatMap((turn) => turn.tool_calls.map(toolCallText));
  return searchable([id, task_id, ...texts, ...toolCalls].join("\n"));
}

/** Removes the differences that depend on who typed a text: case, accents, and the style of punctuation. */
function searchable(text) {
  return text
    .replace(/[“”„‟«»″]/g, '"')
    .replace(/[‘’‚‛ʼ´′]/g, "'")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[\p{Dash_Punctuation}−]/gu, "-")
    .replace(/[^\S\n]+/g, " ")
    .toLowerCase();
}

const toolCallText = (call) => `${call.name} ${call.malformed ?? JSON.stringify(call.arguments)}`;
