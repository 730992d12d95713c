"""Filled-in label sheets, checked against the run and kept in it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from mmtau.errors import InputError
from mmtau.experiment.entries import PANEL, TRUTH, Rater
from mmtau.experiment.store import WritableStore
from mmtau.inputs.settings import unknown
from mmtau.inputs.spreadsheet import Row, plain_name, read_rows
from mmtau.judges.case import Case
from mmtau.records import Labels
from mmtau.report.sheet import QUESTIONS, RANDOM, YES_NO, Place, Unit, digest, places

_REQUIRED = ("conversation", "turn", "label", "value")
# Spreadsheets save a ticked box in the language of their interface.
_YES = {"yes", "y", "true", "1", "1.0", "1,0", "ja", "wahr", "oui", "vrai", "sí", "verdadero"}
_NO = {"no", "n", "false", "0", "0.0", "0,0", "nein", "falsch", "non", "faux", "falso"}
_UNKNOWN = {"", "unknown", "?", "n/a", "na", "#n/a", "null"}

Answers = dict[tuple[Place, str], bool | str]


@dataclass
class _Person:
    answers: dict[str, Answers] = field(default_factory=lambda: defaultdict(dict))
    """By conversation."""
    random_sample: set[str] = field(default_factory=set)


def keep_sheets(store: WritableStore, paths: Sequence[Path]) -> dict[str, int]:
    """Makes these sheets the run's labels by people. Returns how many labels each rater gave."""
    tasks, scored = store.tasks(), store.scored_ids()
    taken = {PANEL, TRUTH, *(rater.name for rater in store.raters() if rater.kind != "person")}

    @cache
    def places_in(conversation_id: str, transcript: str) -> dict[Unit, list[Place]]:
        if conversation_id not in scored:
            raise ValueError(f"the run has no scored conversation '{conversation_id:.40}'")
        held = store.conversation(conversation_id)
        if transcript and transcript != digest(held):
            raise ValueError("this conversation has other words here; is the sheet another run's?")
        return places(Case(held, tasks[held.condition.domain, held.task_id], ""))

    people: dict[str, _Person] = defaultdict(_Person)
    for path in paths:
        rows = [row for row in read_rows(path, _REQUIRED) if _is_answered(row)]
        if not rows:
            raise InputError(f"{path}: no row has a value yet")
        # People write their name once, if at all, and not on every row.
        named = {row.cells.get("rater", "") for row in rows} - {""}
        sole = next(iter(named), "person" if len(paths) == 1 else path.stem)
        for row in rows:
            try:
                name = row.cells.get("rater") or (sole if len(named) < 2 else None)
                if not name:
                    raise ValueError("the sheet has several raters, and this row names none")
                if name in taken:
                    raise ValueError(f"the rater '{name}' has the name of a judge")
                conversation_id = row.cells["conversation"].lower()
                known = places_in(conversation_id, row.cells.get("transcript", "").lower())
                _add(people[name], conversation_id, known, row)
            except ValueError as error:
                raise InputError(f"{row.where}: {error}") from error
    store.set_people(
        (
            Rater(name=name, kind="person", random_sample=tuple(sorted(person.random_sample))),
            {id: _labels(answers) for id, answers in person.answers.items()},
        )
        for name, person in sorted(people.items())
    )
    return {name: sum(map(len, person.answers.values())) for name, person in people.items()}


def _is_answered(row: Row) -> bool:
    """A call that succeeded has no cause of failure, and people say so as in the rows above it."""
    label, value = (plain_name(row.cells.get(column, "")) for column in ("label", "value"))
    return value not in _UNKNOWN and (label, value) != ("cause", "none")


def _add(person: _Person, conversation_id: str, known: dict[Unit, list[Place]], row: Row) -> None:
    label = plain_name(row.cells.get("label", ""))
    if label not in QUESTIONS:
        raise ValueError(unknown("label", label, QUESTIONS))
    place = _index(row, "turn"), _index(row, "call")
    if place not in known[QUESTIONS[label].unit]:
        turn, call = (cell if cell is not None else "empty" for cell in place)
        raise ValueError(f"'{label}' doesn't apply where turn is {turn} and call is {call}")
    answer = _answer(row.cells["value"], QUESTIONS[label].answers)
    if person.answers[conversation_id].setdefault((place, label), answer) != answer:
        raise ValueError(f"an earlier row gives '{label}' another value; name each row's rater")
    if plain_name(row.cells.get("sample", "")) == RANDOM:
        person.random_sample.add(conversation_id)


def _index(row: Row, column: str) -> int | None:
    cell = row.cells.get(column, "")
    if plain_name(cell) in _UNKNOWN:
        return None
    if not (whole := re.fullmatch(r"([0-9]{1,6})([.,]0*)?", cell)):
        raise ValueError(f"{column} should be a whole number, not '{cell:.40}'")
    return int(whole[1])


def _answer(cell: str, answers: tuple[str, ...]) -> bool | str:
    value = plain_name(cell)
    if answers == YES_NO and value in _YES | _NO:
        return value in _YES
    if value not in answers:
        choices = f"{', '.join(answers[:-1])} or {answers[-1]}"
        raise ValueError(f"the value should be {choices}, not '{cell:.40}'")
    return value


def _labels(answers: Answers) -> Labels:
    """What a person left empty is unknown."""
    units: dict[tuple[Unit, Place], dict[str, Any]] = defaultdict(dict)
    for (place, label), answer in answers.items():
        units[QUESTIONS[label].unit, place][label] = answer
    parts: dict[str, Any] = units.pop(("conversation", (None, None)), {})
    for (unit, (turn, call)), given in sorted(units.items()):
        blank = {label: None for label, question in QUESTIONS.items() if question.unit == unit}
        parts.setdefault(unit, []).append({"turn": turn, "call": call} | blank | given)
    return Labels.model_validate(parts)
