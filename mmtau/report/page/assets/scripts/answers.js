// Keeps people's labels in the browser, and writes them as the CSV that `mmtau agreement` reads.
// A "sheet" is one person's answers: {rater, rubric, answers}, with the answers by conversation.

const STORAGE_KEY = `mmtau labels ${index.created}`;

/** Whether labelling is switched on in this tab, and under which name. */
const labelling = { active: false, rater: "" };
let sheets = [];
let storageWorks = true;

/** Loads everybody's sheets, and returns the name that was used last. */
function loadSheets() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
    const rater = stored.rater ?? "";
    // A page of the first release stored one person's answers only.
    sheets = stored.sheets ?? [{ rater, answers: stored.answers ?? {} }];
    return rater;
  } catch {
    storageWorks = false;
    return "";
  }
}

/** Applies a change and saves it. It loads first, so that another tab's answers aren't lost. */
function updateSheets(change) {
  if (storageWorks) loadSheets();
  change();
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ rater: labelling.rater, sheets }));
  } catch {
    storageWorks = false;
  }
}

/** Case and extra spaces don't matter in a name, as in `mmtau agreement`. */
function isSameName(one, other) {
  const key = (name) => name.trim().replace(/\s+/g, " ").toLowerCase();
  return key(one) === key(other);
}

const findSheet = (rater) => sheets.find((sheet) => isSameName(sheet.rater, rater));

/** That person's sheet, to write on. It is added if there is none. */
function sheetOf(rater) {
  if (!findSheet(rater)) sheets.push({ rater, rubric: index.sheet.rubric, answers: {} });
  return findSheet(rater);
}

const questionKey = (label, turn, call) => JSON.stringify([turn, call, label]);

/** A conversation's storage key. It includes a hash of the transcript, since runs can share ids. */
const conversationKey = (id) => `${id} ${rowsById.get(id).digest}`;

/** A person's answers on a conversation, by `questionKey`. */
const answersTo = (id, rater = labelling.rater) => findSheet(rater)?.answers[conversationKey(id)] ?? {};

const answerCount = (id, rater) => Object.keys(answersTo(id, rater)).length;

const answeredRows = () => index.rows.filter((row) => answerCount(row.id) > 0);

const markCount = (rater) => index.rows.reduce((sum, row) => sum + answerCount(row.id, rater), 0);

/** Records an answer. Giving the same answer again takes it back. */
function toggleAnswer(id, key, value) {
  updateSheets(() => {
    const answers = answersTo(id);
    if (answers[key] === value) delete answers[key];
    else answers[key] = value;
    sheetOf(labelling.rater).answers[conversationKey(id)] = answers;
  });
}

/** Removes the present person's answers. Those on another run's conversations stay. */
function clearAnswers() {
  updateSheets(() => {
    const { answers } = sheetOf(labelling.rater);
    for (const row of index.rows) delete answers[conversationKey(row.id)];
  });
}

/** Moves the answers that were given under no name to the present person, whose own answers stay. */
function claimUnnamedAnswers() {
  updateSheets(() => {
    const [unnamed, own] = [sheetOf(""), sheetOf(labelling.rater)];
    for (const [key, answers] of Object.entries(unnamed.answers)) {
      own.answers[key] = { ...answers, ...own.answers[key] };
    }
    unnamed.answers = {};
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
      rater: labelling.rater,
      sample: "chosen",
      question: index.sheet.questions[label].text,
      context: call === null ? turns[turn]?.said : toolCallText(turns[turn].tool_calls[call]),
      transcript: row.digest,
      // Marks that were stored without a rubric answer the first one's questions.
      rubric: findSheet(labelling.rater).rubric ?? "1",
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
