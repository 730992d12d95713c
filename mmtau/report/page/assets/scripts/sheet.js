// A reader's marks: kept in the browser, and written as the sheet that `mmtau agreement` reads.

const SHEET_KEY = `mmtau labels ${index.created}`;

/** `answers` are by conversation, and then by turn, call and label. */
const sheet = { active: false, rater: "", answers: {} };
let sheetIsKept = true;

function loadSheet() {
  try {
    Object.assign(sheet, JSON.parse(localStorage.getItem(SHEET_KEY)));
  } catch {
    sheetIsKept = false;
  }
}

/** Reads first, so that what another tab has marked isn't lost. */
function changeSheet(change) {
  if (sheetIsKept) loadSheet();
  change();
  try {
    localStorage.setItem(SHEET_KEY, JSON.stringify(sheet));
  } catch {
    sheetIsKept = false;
  }
}

const markKey = (label, turn, call) => JSON.stringify([turn, call, label]);

/** Another run can have the same id for other words, and marks must never move to those. */
const placeOf = (id) => `${id} ${rowsById.get(id).digest}`;

const marksOf = (id) => sheet.answers[placeOf(id)] ?? {};

/** Giving the same answer again takes it back. */
function toggleMark(id, key, value) {
  changeSheet(() => {
    const marks = (sheet.answers[placeOf(id)] ??= {});
    if (marks[key] === value) delete marks[key];
    else marks[key] = value;
  });
}

const marksIn = (id) => Object.keys(marksOf(id)).length;

const markedRows = () => index.rows.filter((row) => marksIn(row.id));

async function sheetAsCsv() {
  const { columns, questions } = index.sheet;
  const lines = [columns];
  for (const row of markedRows()) {
    const { turns } = (await transcriptOf(row)).conversation;
    const marks = Object.entries(marksOf(row.id)).map(([key, value]) => [...JSON.parse(key), value]);
    marks.sort(([a], [b]) => (a ?? turns.length) - (b ?? turns.length));
    for (const [turn, call, label, value] of marks) {
      const context = call === null ? turns[turn]?.said : callText(turns[turn].tool_calls[call]);
      const cells = { conversation: row.id, turn, call, label, value, rater: sheet.rater.trim(), context };
      Object.assign(cells, { sample: "chosen", question: questions[label].text, transcript: row.digest });
      lines.push(columns.map((column) => cells[column]));
    }
  }
  // Excel needs the mark to know that the file is UTF-8.
  return `\ufeff${lines.map((line) => line.map(csvCell).join(",")).join("\r\n")}\r\n`;
}

/** A spreadsheet would run text that starts like a formula. */
function csvCell(value) {
  const text = String(value ?? "").replace(/[^\P{C}\n]/gu, " ").replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
