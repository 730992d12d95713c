"""Reads label sheets that people have filled in, checks them, and stores their labels.

A *label sheet* is a spreadsheet in which each row asks one question about one *place*: a turn, a
tool call or a whole conversation. A *rater* is the person who answers. label_sheet_format.py
defines the columns and the questions.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from mmtau.errors import InputError
from mmtau.ingest.label_sheet_format import (
    QUESTIONS,
    RANDOM,
    YES_NO,
    Place,
    Unit,
    criteria_questions,
    digest,
    places,
)
from mmtau.inputs.settings import describe_unknown_name
from mmtau.inputs.spreadsheet import Row, plain_name, read_rows
from mmtau.judges.case import Case
from mmtau.judges.criteria.definitions import CallCriterion
from mmtau.records import CURRENT_RUBRIC, FIRST_RUBRIC, Labels, Ruling
from mmtau.seeds import fingerprint
from mmtau.store import Store, WritableStore
from mmtau.store.manifest import PANEL, TRUTH, Rater
from mmtau.wording import listed

_REQUIRED_COLUMNS = ("conversation", "turn", "label", "value")
# Other languages are accepted because a spreadsheet saves a ticked box in its interface's language.
_YES = {"yes", "y", "true", "1", "1.0", "1,0", "ja", "wahr", "oui", "vrai", "sí", "verdadero"}
_NO = {"no", "n", "false", "0", "0.0", "0,0", "nein", "falsch", "non", "faux", "falso"}
_UNKNOWN = {"", "unknown", "?", "n/a", "na", "#n/a", "null"}


@dataclass
class _Answers:
    """One person's answers about one conversation."""

    rubric: str
    values: dict[tuple[Place, str], bool | str] = field(default_factory=dict)
    """The answers, by place and label."""
    evidence: dict[tuple[Place, str], str] = field(default_factory=dict)


_Criteria = Mapping[str, CallCriterion]
_PlaceFinder = Callable[[str, str], dict[Unit, list[Place]]]


@dataclass
class _Person:
    """A human rater, with the answers that have been read so far."""

    name: str
    unnamed_sheet: str | None = None
    """A hash of the sheet's path if the sheet doesn't name its rater, and otherwise None."""
    answers: dict[str, _Answers] = field(default_factory=dict)
    """The person's answers for each conversation, by the conversation's id."""
    random_sample: set[str] = field(default_factory=set)
    """The ids of the conversations that were chosen at random."""

    @property
    def label_count(self) -> int:
        return sum(len(answers.values) for answers in self.answers.values())


def store_label_sheets(
    store: WritableStore, paths: Sequence[Path], rubric: str = CURRENT_RUBRIC
) -> dict[str, int]:
    """Stores the sheets' labels, in place of any that the same raters gave before.

    `rubric` is assumed for a sheet that was made by hand and names none.

    Returns how many labels each rater gave.
    """
    earlier: dict[str, Rater] = {}
    judge_names = {PANEL, TRUTH}
    for stored in store.raters():
        if stored.kind == "person":
            earlier[_name_key(stored.name)] = stored
        else:
            judge_names.add(_name_key(stored.name))

    places_in = _place_finder(store)
    criteria = {each.name: each for each in store.manifest().criteria.definitions}
    people: dict[str, _Person] = {}
    for path in paths:
        all_rows = read_rows(path, _REQUIRED_COLUMNS)
        rows = [row for row in all_rows if _is_answered(row)]
        if not rows:
            raise InputError(f"{path}: no row has a value yet")
        # People often write their name only once, perhaps on an unanswered row, so look there too.
        raters = _named_raters(rows) or _named_raters(all_rows)
        if not raters:
            raters = [_unnamed_rater(path, earlier, people, is_only_sheet=len(paths) == 1)]
        sheets_rubric = _rubric_of_sheet(all_rows, rubric)
        for row in rows:
            try:
                rater = _rater_of(row, raters)
                if _name_key(rater.name) in judge_names:
                    raise ValueError(f"the rater '{rater.name}' has the name of a judge")
                person = people.setdefault(_name_key(rater.name), rater)
                _add_answer(person, row, _rubric_in(row) or sheets_rubric, places_in, criteria)
            except ValueError as error:
                raise InputError(f"{row.where}: {error}") from error

    for key in people.keys() & earlier.keys():
        # Use the name as it is already stored, so that this rater's earlier labels are replaced.
        people[key].name = earlier[key].name
    store.set_people([_as_stored(people[key], criteria) for key in sorted(people)])
    return {person.name: person.label_count for person in people.values()}


def _place_finder(store: Store) -> _PlaceFinder:
    """Returns a cached function that lists the places that can be labelled in a conversation.

    The function takes the conversation's id and the sheet's hash of its transcript. It raises
    `ValueError` if either doesn't match the run.
    """
    tasks, scored = store.tasks(), store.ids_to_judge()

    @cache
    def places_in(conversation_id: str, transcript: str) -> dict[Unit, list[Place]]:
        if conversation_id not in scored:
            raise ValueError(f"the run has no scored conversation '{conversation_id:.40}'")
        conversation = store.conversation(conversation_id)
        if transcript and transcript != digest(conversation):
            raise ValueError("this conversation has other words here; is the sheet another run's?")
        return places(
            Case(conversation, tasks[conversation.condition.domain, conversation.task_id], "")
        )

    return places_in


def _rubric_of_sheet(rows: list[Row], assumed: str) -> str:
    """The rubric for the rows that name none."""
    if named := next(filter(None, map(_rubric_in, rows)), None):
        return named
    # mmtau wrote sheets with questions and no rubric only while it had a single rubric.
    return FIRST_RUBRIC if any(row.cells.get("question") for row in rows) else assumed


def _rubric_in(row: Row) -> str:
    """The row's rubric, or "". A built-in one may be written as 2, v2 or 2.0."""
    cell = row.cells.get("rubric", "").strip()
    for version in (FIRST_RUBRIC, CURRENT_RUBRIC):
        if re.fullmatch(rf"v?{version}([.,]0+)?", cell, re.IGNORECASE):
            return version
    return cell


def _rater_of(row: Row, raters: list[_Person]) -> _Person:
    if len(raters) == 1:
        return raters[0]
    for rater in raters:
        if _name_key(rater.name) == _name_key(row.cells.get("rater", "")):
            return rater
    raise ValueError("the sheet has several raters, and this row names none")


def _name_key(name: str) -> str:
    """Normalises a rater's name for comparison, ignoring case, extra spaces and Unicode form."""
    return _tidy_name(name).casefold()


def _tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _named_raters(rows: list[Row]) -> list[_Person]:
    """The raters that the rows name, each as first spelled."""
    raters: dict[str, _Person] = {}
    for row in rows:
        if name := _tidy_name(row.cells.get("rater", "")):
            raters.setdefault(_name_key(name), _Person(name))
    return list(raters.values())


def _unnamed_rater(
    path: Path, earlier: Mapping[str, Rater], people: Mapping[str, _Person], *, is_only_sheet: bool
) -> _Person:
    """Chooses a name for the rater of a sheet whose `rater` column is empty.

    A file that was read before keeps its rater, so its labels are replaced. Any other file gets an
    unused name ("person", or the file's name), so that nobody else's labels are overwritten.
    """
    sheet = fingerprint(str(path.resolve()))[:12]
    for rater in earlier.values():
        if rater.settings.get("sheet") == sheet:
            return _Person(rater.name, sheet)
    stem = _tidy_name(path.stem)
    candidates = ["person", stem] if is_only_sheet else [stem]
    for name in candidates:
        if _name_key(name) not in earlier and _name_key(name) not in people:
            return _Person(name, sheet)
    raise InputError(
        f"{path} names no rater, and the run has labels by '{stem}' from another file; write the "
        "name in the `rater` column"
    )


def _as_stored(person: _Person, criteria: _Criteria) -> tuple[Rater, dict[str, Labels]]:
    rater = Rater(
        name=person.name,
        kind="person",
        settings={"sheet": person.unnamed_sheet} if person.unnamed_sheet else {},
        random_sample=tuple(sorted(person.random_sample)),
    )
    return rater, {id: _to_labels(answers, criteria) for id, answers in person.answers.items()}


def _is_answered(row: Row) -> bool:
    """Whether the row has a value. "none" as a cause of failure counts as no value."""
    label, value = (plain_name(row.cells.get(column, "")) for column in ("label", "value"))
    return value not in _UNKNOWN and (label, value) != ("cause", "none")


def _add_answer(
    person: _Person, row: Row, rubric: str, places_in: _PlaceFinder, criteria: _Criteria
) -> None:
    """Adds the row's answer to the person's. Raises `ValueError` if the row is not valid."""
    conversation_id = row.cells.get("conversation", "").lower()
    valid_places = places_in(conversation_id, row.cells.get("transcript", "").lower())
    label = plain_name(row.cells.get("label", ""))
    questions = QUESTIONS | criteria_questions(criteria.values())
    if label not in questions:
        raise ValueError(describe_unknown_name("label", label, questions))
    question = questions[label]
    if label in criteria and not _asks(row, question.text):
        raise ValueError(f"the criterion '{label}' has been reworded since this sheet was written")

    place = _whole_number(row, "turn"), _whole_number(row, "call")
    if place not in valid_places[question.unit]:
        turn, call = ("empty" if index is None else index for index in place)
        raise ValueError(f"'{label}' doesn't apply where turn is {turn} and call is {call}")

    answer = _parse_answer(row.cells["value"], question.answers)
    answers = person.answers.setdefault(conversation_id, _Answers(rubric))
    if answers.rubric != rubric:
        raise ValueError(
            f"the rubric is {rubric:.40}, but {answers.rubric:.40} in an earlier row of this "
            "conversation"
        )
    if evidence := row.cells.get("evidence"):
        answers.evidence[place, label] = evidence
    if answers.values.setdefault((place, label), answer) != answer:
        raise ValueError(f"an earlier row gives '{label}' another value; name each row's rater")
    if plain_name(row.cells.get("sample", "")) == RANDOM:
        person.random_sample.add(conversation_id)


def _asks(row: Row, question: str) -> bool:
    """Whether the row has this question or none. Punctuation and the list of answers may differ."""
    written = re.sub(r"\(met / .*\)\s*$", "", row.cells.get("question", ""))
    return re.findall(r"\w+", written.lower()) in ([], re.findall(r"\w+", question.lower()))


def _whole_number(row: Row, column: str) -> int | None:
    cell = row.cells.get(column, "")
    if plain_name(cell) in _UNKNOWN:
        return None
    # A spreadsheet may show 3 as 3.0, 3,00 or 3E+00.
    with suppress(ValueError):
        number = float(cell.replace(",", "."))
        if number.is_integer() and 0 <= number < 1_000_000:
            return int(number)
    raise ValueError(f"{column} should be a whole number, not '{cell:.40}'")


def _parse_answer(cell: str, answers: tuple[str, ...]) -> bool | str:
    value = plain_name(cell)
    if answers == YES_NO and value in _YES | _NO:
        return value in _YES
    if value not in answers:
        choices = listed(answers, "or")
        raise ValueError(f"the value should be {choices}, not '{cell:.40}'")
    return value


def _to_labels(answers: _Answers, criteria: _Criteria) -> Labels:
    """One person's answers as `Labels`. A question that they left empty is unknown."""
    units: dict[tuple[Unit, Place], dict[str, Any]] = defaultdict(dict)
    rulings = []
    for (place, label), answer in answers.values.items():
        if label in criteria:
            ruling = {"name": label, "wording": criteria[label].wording, "outcome": answer}
            reason = answers.evidence.get((place, label), "")
            rulings.append(Ruling.model_validate(ruling | {"by": "person", "evidence": reason}))
            continue
        unit = QUESTIONS[label].unit
        units[unit, place][label] = answer
        if evidence := answers.evidence.get((place, label)):
            # A tool call has a single label, so its evidence needs no name.
            key = "evidence" if unit == "irreversible_calls" else f"{label}_evidence"
            units[unit, place][key] = evidence
    parts: dict[str, Any] = units.pop(("conversation", (None, None)), {})
    for (unit, (turn, call)), given in sorted(units.items()):
        blank = {label: None for label, question in QUESTIONS.items() if question.unit == unit}
        place_keys = {"turn": turn} if call is None else {"turn": turn, "call": call}
        parts.setdefault(unit, []).append(place_keys | blank | given)
    return Labels.model_validate(parts | {"rubric": answers.rubric, "rulings": rulings})
