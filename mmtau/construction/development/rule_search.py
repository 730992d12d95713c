"""Finds the rule that a question is about, with SQLite's full-text search and no model."""

import re
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path

from mmtau.construction.exam.definition import Exam
from mmtau.construction.kit.records.phrases import long_date

_STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text("utf-8").split())
_MENTIONS_A_CALL = 'transcript* OR recording OR "on hold" OR "call where" OR "call in which"'


def find_rule(exam: Exam, question: str, told: Collection[str] = ()) -> str | None:
    """Returns the id of the rule that best answers the question, or None.

    A withheld rule isn't found by a few shared words. The question must match the rule's query,
    or be about the call that hints at it.
    """
    words = [word for word in re.findall(r"\w+", question.lower()) if word not in _STOP_WORDS]
    if cited := _rules_of_cited_calls(exam, question, words):
        return cited[0]

    similar = _rules_by_similarity(exam, words)
    if matching := _rules_whose_query_matches(exam, question):
        # Rules that were told already come last, so asking again brings the next one.
        return min(matching, key=lambda rule: (rule in told, _rank(rule, similar)))

    return next((rule for rule in similar if rule not in exam.withheld), None)


def _rules_of_cited_calls(exam: Exam, question: str, words: list[str]) -> list[str]:
    """The rules of the calls whose dates the question gives, or of the one that it describes."""
    calls = [record for record in exam.records if record.medium == "call"]
    cited = [call for call in calls if str(call.date) in question or long_date(call) in question]
    if not cited and search([question], _MENTIONS_A_CALL):
        openings = [call.statements[0].passages[0] for call in calls]
        cited = [calls[index] for index in _most_similar(openings, words)[:1]]
    return [call.statements[0].rule for call in cited]


def _rules_by_similarity(exam: Exam, words: list[str]) -> list[str]:
    """The rules whose topic or text has any of the words, the best match first."""
    texts = []
    for rule, text in exam.rules.items():
        description = exam.business.rules.get(rule)
        topic = description.topic if description else ""
        texts.append(f"{topic} {text}")
    rules = list(exam.rules)
    return [rules[index] for index in _most_similar(texts, words)]


def _rules_whose_query_matches(exam: Exam, question: str) -> list[str]:
    return [
        rule
        for rule, description in exam.business.rules.items()
        if description.query and search([question], description.query)
    ]


def _rank(rule: str, ranking: list[str]) -> int:
    return ranking.index(rule) if rule in ranking else len(ranking)


def _most_similar(texts: list[str], words: list[str]) -> list[int]:
    """The indices of the texts that have any of the words in any form, the best match first."""
    if not words:
        return []
    query = " OR ".join(f'"{word}"' for word in words)
    return search(texts, query, tokenizer="porter")


def search(texts: Iterable[str], query: str, tokenizer: str = "unicode61") -> list[int]:
    """Returns the indices of the texts that match a query in SQLite's FTS5 syntax, the best
    first.
    """
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = {tokenizer})")
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        matches = index.execute("SELECT rowid FROM texts(?) ORDER BY rank", (query,))
        return [position for (position,) in matches]
