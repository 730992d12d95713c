"""Checks that a kit (the files that the developer gets) is fair, by reading its files back.

A fair kit leaks no secret, and lets the developer learn every policy rule. A rule can be learned
from a "record" (a business document, such as an email) or by asking the "client" (the simulated
business owner). A withheld rule is in no record, so it can only be learned by asking.
"""

from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from zipfile import BadZipFile

from pypdf.errors import PyPdfError
from rapidfuzz import fuzz

from mmtau import fields
from mmtau.audio.speech import Speech
from mmtau.construction.development import client
from mmtau.construction.development.rule_search import find_rule
from mmtau.construction.exam.definition import Exam, Statement
from mmtau.construction.exam.rule_placement import state_rule, value_names
from mmtau.construction.kit.leaks import rule_leaks, seed_leaks, task_leaks
from mmtau.construction.kit.records import emails, flowchart, handbook, meeting, spreadsheet
from mmtau.construction.kit.words import normalize, words_of
from mmtau.domains.policy import Rule

_READERS: dict[str, Callable[[bytes], str]] = {
    ".pdf": handbook.read,
    ".eml": emails.read,
    ".xlsx": spreadsheet.read,
    ".png": flowchart.read,
}
_MIN_HEARD_PERCENT = 90
"""How closely the meeting's transcript must match a rule's words. Its figures must be exact."""


async def check_kit(exam: Exam, files: Mapping[str, bytes], speech: Speech) -> list[str]:
    """Returns a sentence for each problem with the kit. A fair kit has none."""
    texts = {}
    problems = []
    for path, content in files.items():
        try:
            texts[path] = await _read_text(path, content, speech)
        except (OSError, ValueError, LookupError, BadZipFile, PyPdfError):
            problems.append(f"{path} can't be read")
    for rule in exam.policy.rules:
        if rule.id in exam.withheld:
            problems += rule_leaks(exam, rule, texts)
        else:
            problems += _record_problems(exam, rule, texts)
        if rule.id in exam.withheld or exam.outdated_records(rule.id):
            problems += _client_problems(exam, rule)
    problems += task_leaks(exam, texts)
    problems += seed_leaks(exam, texts)
    return problems


async def _read_text(path: str, content: bytes, speech: Speech) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    if suffix == ".wav":
        return await meeting.read(content, speech)
    if suffix in _READERS:
        return _READERS[suffix](content)
    return content.decode(errors="replace")


def _record_problems(exam: Exam, rule: Rule, texts: Mapping[str, str]) -> Iterator[str]:
    """Checks that the newest record about a rule is up to date, and can be read."""
    mentions = [(record, said) for record, said in exam.statements() if said.rule == rule.id]
    if not mentions:
        yield f"the rule {rule.id} is in no record"
        return
    record, newest = max(mentions, key=lambda mention: mention[0].date)
    values = [str(exam.values[name]) for name in value_names(rule)]
    is_recovered = _is_heard if record.medium == "meeting" else _is_written
    if newest != state_rule(exam.business, exam.policy, rule, record.medium):
        yield f"the newest record of the rule {rule.id}, {record.path}, is out of date"
    elif not is_recovered(newest, values, texts.get(record.path, "")):
        yield f"the rule {rule.id} can't be recovered from {record.path}"


def _is_written(statement: Statement, values: list[str], text: str) -> bool:
    """Whether the text has every passage word for word, and the passages have every value."""
    padded = f" {normalize(text)} "
    has_passages = all(f" {normalize(passage)} " in padded for passage in statement.passages)
    has_values = set(values) <= set(words_of(" ".join(statement.passages)))
    return has_passages and has_values


def _is_heard(statement: Statement, values: list[str], transcript: str) -> bool:
    """Whether part of the meeting's transcript closely matches the statement and its values."""
    spoken = normalize(fields.spoken_form(statement.passages[0]))
    heard = normalize(fields.spoken_form(transcript))
    match = fuzz.partial_ratio_alignment(spoken, heard, score_cutoff=_MIN_HEARD_PERCENT)
    if not match or len(heard) < len(spoken):
        return False
    matching_part = heard[match.dest_start : match.dest_end]
    return all(fields.tells(value, matching_part) for value in values)


def _client_problems(exam: Exam, rule: Rule) -> Iterator[str]:
    """Checks that the business owner, with no model, states the rule when asked about it."""
    question = f"What about {exam.business.rules[rule.id].topic}?"
    if exam.rules[rule.id] not in client.answer(exam, find_rule(exam, question)):
        yield f"the client doesn't tell the rule {rule.id} when asked '{question}'"
