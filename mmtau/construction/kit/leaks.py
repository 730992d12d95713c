"""Searches a kit (the files that the developer gets) for secrets.

There are three kinds of secret: withheld rules, which the developer must learn by asking; held-out
tasks, which are scored; and seeds, from which the whole exam could be regenerated.

Each function takes `texts`, the text of every file by its path, and yields a sentence for each leak
that it finds.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import get_args

from mmtau.construction.development.rule_search import search
from mmtau.construction.exam.definition import Exam, Medium
from mmtau.construction.exam.rule_placement import state_rule, value_names
from mmtau.construction.kit.contents import table_rows
from mmtau.construction.kit.words import normalize, words_of
from mmtau.domains.policy import Rule
from mmtau.domains.tasks import Task

_PHRASE_WORDS = 5
"""This many identical words in a row count as copied text, since chance is unlikely."""
_DISTINCTIVE_SEED = 10**7
"""Only larger seeds are searched for. A smaller one could match an id or an amount by chance."""
_SENTENCE_END = re.compile(r"[.?!]\s|\n\n")


def rule_leaks(exam: Exam, rule: Rule, texts: Mapping[str, str]) -> Iterator[str]:
    """Finds leaks of a withheld rule.

    A leak is the rule's wording, one of its values in a sentence on its topic, or a sample task
    whose solution reveals the rule.
    """
    secret_phrases = _secret_phrases(exam, rule)
    for path, text in texts.items():
        is_data = path.endswith((".json", ".jsonl"))
        gives_figure = not is_data and _gives_figure(exam, rule, text)
        if gives_figure or secret_phrases & _phrases([text]):
            yield f"the withheld rule {rule.id} is in {path}"
    for task in exam.samples.tasks:
        if exam.business.reveals(rule.id, task):
            yield f"the withheld rule {rule.id} can be inferred from {task.id}"


def task_leaks(exam: Exam, texts: Mapping[str, str]) -> Iterator[str]:
    """Finds a held-out task's caller instructions, or a database row about its caller."""
    held_out_rows = set()
    for rows in table_rows(exam.suite(exam.held_out).state).values():
        held_out_rows.update(rows)
    for path, text in texts.items():
        normalized = normalize(text)
        copied_rows = "\n".join(held_out_rows.intersection(text.splitlines()))
        for task in exam.held_out.tasks:
            if _shows_task(task, normalized, copied_rows):
                yield f"the held-out task {task.id} is in {path}"
                break


def seed_leaks(exam: Exam, texts: Mapping[str, str]) -> Iterator[str]:
    """Finds any number that is labelled as a seed, and the exam's own seeds."""
    patterns = [r"seed\W{1,3}-?\d"]  # Such as `seed: 7` or `"seed": -7`.
    seeds = (exam.seed, exam.held_out.database_seed, exam.samples.database_seed)
    patterns += [rf"\b{abs(seed)}\b" for seed in seeds if abs(seed) > _DISTINCTIVE_SEED]
    any_seed = re.compile("|".join(patterns), re.IGNORECASE)
    for path, text in texts.items():
        if any_seed.search(text):
            yield f"a seed is in {path}"


def _secret_phrases(exam: Exam, rule: Rule) -> set[tuple[str, ...]]:
    """Returns the phrases in any wording of the rule, except those in other rules or in hints."""
    secret: list[str] = []
    for medium in get_args(Medium):
        secret += state_rule(exam.business, exam.policy, rule, medium).passages
    public: list[str] = []
    for _, statement in exam.statements():
        if statement.rule != rule.id or statement.status == "hint":
            public += statement.passages
    return _phrases(secret) - _phrases(public)


def _phrases(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Every run of `_PHRASE_WORDS` words in the texts."""
    phrases = set()
    for text in texts:
        words = words_of(text)
        for start in range(len(words) - _PHRASE_WORDS + 1):
            phrases.add(tuple(words[start : start + _PHRASE_WORDS]))
    return phrases


def _gives_figure(exam: Exam, rule: Rule, text: str) -> bool:
    """Whether a sentence has one of the rule's values, and is about the rule's topic."""
    values = {str(exam.values[name]) for name in value_names(rule)}
    sentences = _SENTENCE_END.split(text)
    with_value = [sentence for sentence in sentences if values & set(words_of(sentence))]
    return bool(search(with_value, exam.business.rules[rule.id].query or rule.id))


def _shows_task(task: Task, normalized_text: str, copied_rows: str) -> bool:
    """Returns True if a file has the caller's known details, or a database row with one of them."""
    known_info = getattr(task.user_scenario.instructions, "known_info", None) or task.id
    if normalize(known_info) in normalized_text:
        return True
    return any(json.dumps(fact.value) in copied_rows for fact in task.facts)
