// Keeps a person's labels in the browser, and writes them as the CSV that `mmtau agreement` reads.

const STORAGE_KEY = `mmtau labels ${index.created}`;

/** Whether labelling is switched on, the person's name, and their answers by conversation. */
const labelling = { active: false, rater: "", answers: {} };
let storageWorks = true;

function loadLabelling() {
  try {
    Object.assign(labelling, JSON.parse(localStorage.getItem(STORAGE_KEY)));
  } catch {
    storageWorks = false;
  }
}

/** Applies a change and saves it. It loads first, so that another tab's answers aren't lost. */
function updateLabelling(change) {
  if (storageWorks) loadLabelling();
  change();
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(labelling));
  } catch {
    storageWorks = false;
  }
}

const questionKey = (label, turn, call) => JSON.stringify([turn, call, label]);

/** A conversation's storage key. It includes a hash of the transcript, since runs can share ids. */
const conversationKey = (id) => `${id} ${rowsById.get(id).digest}`;

/** A conversation's answers, by `questionKey`. */
const answersTo = (id) => labelling.answers[conversationKey(id)] ?? {};

const answerCount = (id) => Object.keys(answersTo(id)).length;

const answeredRows = () => index.rows.filter((row) => answerCount(row.id) > 0);

/** Records an answer. Giving the same answer again takes it back. */
function toggleAnswer(id, key, value) {
  updateLabelling(() => {
    const answers = answersTo(id);
    if (answers[key] === value) delete answers[key];
    else answers[key] = value;
    labelling.answers[conversationKey(id)] = answers;
  });
}

async function answersAsCsv() {
  const { columns } = index.sheet;
  const csvRows = [columns];
  for (const row of answeredRows()) {
    for (const record of await answerRecords(row)) csvRows.push(columns.map((column) => record[column]));
  }
  const text = csvRows.map((cells) => cells.map(csvCell).join(",")).join("\r\n");
  // Excel needs the byte order mark to know that the file is UTF-8.
  return `\ufeff${text}\r\n`;
}

/** A conversation's answers in the order of its turns, each with the sheet's columns as keys. */
async function answerRecords(row) {
  const { turns } = (await transcriptOf(row)).conversation;
  const records = Object.entries(answersTo(row.id)).map(([key, value]) => {
    const [turn, call, label] = JSON.parse(key);
    return {
      conversation: row.id,
      turn,
      call,
      label,
      value,
      rater: labelling.rater.trim(),
      sample: "chosen",
      question: index.sheet.questions[label].text,
      context: call === null ? turns[turn]?.said : toolCallText(turns[turn].tool_calls[call]),
      transcript: row.digest,
    };
  });
  // Answers on the whole conversation have no turn, and come last.
  return records.sort((a, b) => (a.turn ?? turns.length) - (b.turn ?? turns.length));
}

/** Quotes a value for CSV, and keeps a spreadsheet from running it as a formula. */
function csvCell(value) {
  // Every control character but the line feed becomes a space.
  let text = String(value ?? "").replace(/[^\P{C}\n]/gu, " ");
  const startsLikeFormula = /^\s*[=+\-@＝＋－＠]/.test(text);
  if (startsLikeFormula) text = `'${text}`;
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
