"""Finds the policy rule that a developer's question is about, using SQLite's full-text search.

The simulated business owner (client.py) uses this when it has no model. A "withheld" rule is one
that no document in the developer's kit states. The kit only has a call transcript that breaks off
just before the rule, as a hint to ask about it.
"""

import re
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path

from mmtau.construction.exam.definition import Exam
from mmtau.construction.kit.records.phrases import long_date

_STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text("utf-8").split())
_MENTIONS_A_CALL = 'transcript* OR recording OR "on hold" OR "call where" OR "call in which"'
"""A full-text query that matches questions such as "What happened in the call where...?"."""


def find_rule(exam: Exam, question: str, told: Collection[str] = ()) -> str | None:
    """Returns the id of the rule that best answers the question, or None.

    `told` has the ids of the rules that the developer has already been told. A few shared words
    aren't enough to find a withheld rule: the question must match the rule's full-text query
    (`RuleDescription.query`), or be about the call that hints at the rule.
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
    """Returns the rules of the call transcripts that the question names by date or describes."""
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
    """Returns the indices of the texts that match an SQLite FTS5 query, best match first."""
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = {tokenizer})")
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        matches = index.execute("SELECT rowid FROM texts(?) ORDER BY rank", (query,))
        return [position for (position,) in matches]
