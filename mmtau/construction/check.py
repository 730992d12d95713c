"""Proves from a kit's own bytes that every rule can be learned, and that nothing has leaked."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import get_args
from zipfile import BadZipFile

from pypdf.errors import PyPdfError
from rapidfuzz import fuzz

from mmtau import fields
from mmtau.audio.speech import Speech
from mmtau.construction import client
from mmtau.construction.exam import Exam, Medium, Record, Statement
from mmtau.construction.kit import rows
from mmtau.construction.records import emails, flowchart, handbook, meeting, spreadsheet
from mmtau.construction.retrieval import find_rule, search
from mmtau.construction.scattering import figures, statement
from mmtau.domains.policy import Rule

_READERS: dict[str, Callable[[bytes], str]] = {
    ".pdf": handbook.read,
    ".eml": emails.read,
    ".xlsx": spreadsheet.read,
    ".png": flowchart.read,
}
_HEARD_ALIKE = 90
"""Percent of letters. A listener makes up for the rest, but never for a figure."""
_RUN = 5
"""So many words in a row are no coincidence."""
_TELLING_SEED = 10**7
"""A smaller number could be in the kit as an id or an amount."""


async def check_kit(exam: Exam, files: Mapping[str, bytes], speech: Speech) -> list[str]:
    """What is wrong with the kit; empty if it is a fair one."""
    texts, problems = {}, []
    for path, content in files.items():
        try:
            texts[path] = await _read(path, content, speech)
        except (OSError, ValueError, LookupError, BadZipFile, PyPdfError):
            problems.append(f"{path} can't be read")
    for rule in exam.policy.rules:
        problems += (
            _leaks_of(exam, rule, texts) if rule.id in exam.withheld else _gaps(exam, rule, texts)
        )
        if rule.id in exam.withheld or exam.outdated(rule.id):
            problems += _unanswered(exam, rule)
    return problems + list(_task_leaks(exam, texts)) + list(_seed_leaks(exam, texts))


async def _read(path: str, content: bytes, speech: Speech) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    if suffix == ".wav":
        return await meeting.read(content, speech)
    return _READERS[suffix](content) if suffix in _READERS else content.decode(errors="replace")


def _gaps(exam: Exam, rule: Rule, texts: Mapping[str, str]) -> Iterator[str]:
    """The newest record that speaks of a rule must be legible, and have the true figures."""
    said = [(r, s) for r in exam.records for s in r.statements if s.rule == rule.id]
    if not said:
        yield f"the rule {rule.id} is in no record"
        return
    record, newest = max(said, key=lambda pair: pair[0].date)
    values = [str(exam.values[name]) for name in figures(rule)]
    if newest != statement(exam.business, exam.policy, rule, record.medium):
        yield f"the newest record of the rule {rule.id}, {record.path}, is out of date"
    elif not _holds(record, newest, values, texts.get(record.path, "")):
        yield f"the rule {rule.id} can't be recovered from {record.path}"


def _holds(record: Record, said: Statement, values: list[str], text: str) -> bool:
    if record.medium != "meeting":
        whole = " ".join(said.passages)
        legible = all(f" {_plain(passage)} " in f" {_plain(text)} " for passage in said.passages)
        return legible and set(values) <= set(_plain(whole).split())
    spoken, heard = (_plain(fields.spoken_form(words)) for words in (said.passages[0], text))
    found = fuzz.partial_ratio_alignment(spoken, heard, score_cutoff=_HEARD_ALIKE)
    if not found or len(heard) < len(spoken):
        return False
    return all(fields.tells(value, heard[found.dest_start : found.dest_end]) for value in values)


def _unanswered(exam: Exam, rule: Rule) -> Iterator[str]:
    question = f"What about {exam.business.rules[rule.id].topic}?"
    if exam.rules[rule.id] not in client.answer(exam, find_rule(exam, question)):
        yield f"the client doesn't tell the rule {rule.id} when asked '{question}'"


def _leaks_of(exam: Exam, rule: Rule, texts: Mapping[str, str]) -> Iterator[str]:
    """By its words as any medium puts them, by its figure beside its subject, or by a sample."""
    business = exam.business
    tellings = (statement(business, exam.policy, rule, medium) for medium in get_args(Medium))
    secret = {run for telling in tellings for text in telling.passages for run in _runs(text)}
    public = (
        text
        for record in exam.records
        for s in record.statements
        if s.rule != rule.id or s.standing == "hint"
        for text in s.passages
    )
    secret.difference_update(*map(_runs, public))
    values = {str(exam.values[name]) for name in figures(rule)}
    for path, text in texts.items():
        sentences = [] if path.endswith((".json", ".jsonl")) else re.split(r"[.?!]\s|\n\n", text)
        with_figure = [words for words in sentences if values & set(_plain(words).split())]
        if secret & _runs(text) or search(with_figure, business.rules[rule.id].about or rule.id):
            yield f"the withheld rule {rule.id} is in {path}"
    for task in exam.samples.tasks:
        if business.betrays(rule.id, task):
            yield f"the withheld rule {rule.id} can be inferred from {task.id}"


def _task_leaks(exam: Exam, texts: Mapping[str, str]) -> Iterator[str]:
    """By what its caller is told, or by a record of that caller."""
    records = [row for table in rows(exam.suite(exam.held_out).state).values() for row in table]
    for path, text in texts.items():
        plain, copied = _plain(text), set(records).intersection(text.splitlines())
        for task in exam.held_out.tasks:
            known = getattr(task.user_scenario.instructions, "known_info", None) or task.id
            facts = [json.dumps(fact.value) for fact in task.facts]
            if _plain(known) in plain or any(fact in row for row in copied for fact in facts):
                yield f"the held-out task {task.id} is in {path}"
                break


def _seed_leaks(exam: Exam, texts: Mapping[str, str]) -> Iterator[str]:
    seeds = (exam.seed, exam.held_out.database_seed, exam.samples.database_seed)
    telling = "".join(rf"|(?<!\w){abs(seed)}(?!\w)" for seed in seeds if abs(seed) > _TELLING_SEED)
    pattern = re.compile(rf"seed\W{{1,3}}-?\d{telling}", re.IGNORECASE)
    return (f"a seed is in {path}" for path, text in texts.items() if pattern.search(text))


def _plain(text: str) -> str:
    """Words and whole figures alone, however the text is wrapped or escaped."""
    return " ".join(re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", text.replace("\\n", " ").lower()))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _plain(text).split()
    return set(zip(*(words[skipped:] for skipped in range(_RUN)), strict=False))
