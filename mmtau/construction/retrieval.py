"""Finds the rule that a question is about, with SQLite's full-text search and no model."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from mmtau.construction.exam import Exam
from mmtau.construction.records.phrases import long_date

_EMPTY_WORDS = frozenset(Path(__file__).with_name("empty_words.txt").read_text("utf-8").split())
_OF_A_CALL = 'transcript* OR recording OR "on hold" OR "call where" OR "call in which"'


def find_rule(exam: Exam, question: str, told: Iterable[str] = ()) -> str | None:
    """A withheld rule is found only by a question that meets its query, or is about its hint."""
    lore = exam.business.rules
    words = [word for word in re.findall(r"\w+", question.lower()) if word not in _EMPTY_WORDS]
    texts = [f"{lore[r].topic if r in lore else ''} {text}" for r, text in exam.rules.items()]
    nearest = [list(exam.rules)[at] for at in _nearest(texts, words)]
    aimed_at = [rule for rule, of in lore.items() if of.about and search([question], of.about)]
    # Where a question fits several rules, asking it again brings the next.
    aimed_at.sort(key=lambda rule: (rule in told, [*nearest, rule].index(rule)))
    written = [rule for rule in nearest if rule not in exam.withheld]
    return next(iter(_of_calls_cited(exam, question, words) + aimed_at + written), None)


def _of_calls_cited(exam: Exam, question: str, words: list[str]) -> list[str]:
    """The rules of the transcripts that a question names, or of the one that it retells."""
    calls = [record for record in exam.records if record.medium == "call"]
    cited = [call for call in calls if str(call.date) in question or long_date(call) in question]
    if not cited and search([question], _OF_A_CALL):
        openings = [call.statements[0].passages[0] for call in calls]
        cited = [calls[at] for at in _nearest(openings, words)[:1]]
    return [call.statements[0].rule for call in cited]


def _nearest(texts: list[str], words: list[str]) -> list[int]:
    return search(texts, " OR ".join(f'"{word}"' for word in words), "porter") if words else []


def search(texts: Iterable[str], query: str, tokenizer: str = "unicode61") -> list[int]:
    """The places of the texts that match an FTS5 query, the best first."""
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = {tokenizer})")
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        matches = index.execute("SELECT rowid FROM texts(?) ORDER BY rank", (query,))
        return [place for (place,) in matches]
