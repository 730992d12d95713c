"""Finds the rule that a question is about, with SQLite's full-text search and no model."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from mmtau.construction.exam import Exam

_EMPTY_WORDS = frozenset(Path(__file__).with_name("empty_words.txt").read_text("utf-8").split())


def find_rule(exam: Exam, question: str, told: Iterable[str] = ()) -> str | None:
    """A withheld rule is found only by a question that meets its own query."""
    lore = exam.business.rules
    words = [word for word in re.findall(r"\w+", question.lower()) if word not in _EMPTY_WORDS]
    texts = [f"{lore[r].topic if r in lore else ''} {text}" for r, text in exam.rules.items()]
    found = search(texts, " OR ".join(f'"{word}"' for word in words), "porter") if words else []
    nearest = [list(exam.rules)[at] for at in found]
    aimed_at = [rule for rule, of in lore.items() if of.about and search([question], of.about)]
    # Where a question fits several rules, asking it again brings the next.
    aimed_at.sort(key=lambda rule: (rule in told, [*nearest, rule].index(rule)))
    return next(iter(aimed_at + [rule for rule in nearest if rule not in exam.withheld]), None)


def search(texts: Iterable[str], query: str, tokenizer: str = "unicode61") -> list[int]:
    """The places of the texts that match an FTS5 query, the best first."""
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = {tokenizer})")
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        matches = index.execute("SELECT rowid FROM texts(?) ORDER BY rank", (query,))
        return [place for (place,) in matches]
