"""Filled-in label sheets, checked against the run and kept in it."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from mmtau.errors import InputError
from mmtau.ingest.label_sheet_format import QUESTIONS, RANDOM, YES_NO, Place, Unit, digest, places
from mmtau.inputs.settings import unknown
from mmtau.inputs.spreadsheet import Row, plain_name, read_rows
from mmtau.judges.case import Case
from mmtau.records import Labels
from mmtau.seeds import fingerprint
from mmtau.store import Store, WritableStore
from mmtau.store.manifest import PANEL, TRUTH, Rater

_REQUIRED = ("conversation", "turn", "label", "value")
# Spreadsheets save a ticked box in the language of their interface.
_YES = {"yes", "y", "true", "1", "1.0", "1,0", "ja", "wahr", "oui", "vrai", "sí", "verdadero"}
_NO = {"no", "n", "false", "0", "0.0", "0,0", "nein", "falsch", "non", "faux", "falso"}
_UNKNOWN = {"", "unknown", "?", "n/a", "na", "#n/a", "null"}

Answers = dict[tuple[Place, str], bool | str]


@dataclass
class _Person:
    name: str
    unnamed_sheet: str | None = None
    """Identifies the file, for a rater whose sheet gave no name."""
    answers: dict[str, Answers] = field(default_factory=lambda: defaultdict(dict))
    """By conversation."""
    random_sample: set[str] = field(default_factory=set)


def keep_sheets(store: WritableStore, paths: Sequence[Path]) -> dict[str, int]:
    """Stores the sheets' labels, in place of any that the same raters gave before.

    Returns how many labels each rater gave.
    """
    earlier = {_key(rater.name): rater for rater in store.raters() if rater.kind == "person"}
    judges = {PANEL, TRUTH, *(_key(r.name) for r in store.raters() if r.kind != "person")}
    places_in = _place_finder(store)
    people: dict[str, _Person] = {}
    for path in paths:
        all_rows = read_rows(path, _REQUIRED)
        rows = [row for row in all_rows if _is_answered(row)]
        if not rows:
            raise InputError(f"{path}: no row has a value yet")
        # People write their name once, if at all, and perhaps on a row that has no value.
        raters = _raters_of(rows) or _raters_of(all_rows)
        if not raters:
            raters = [_unnamed_rater(path, earlier, people, alone=len(paths) == 1)]
        for row in rows:
            try:
                rater = _rater_of(row, raters)
                if _key(rater.name) in judges:
                    raise ValueError(f"the rater '{rater.name}' has the name of a judge")
                conversation_id = row.cells.get("conversation", "").lower()
                known = places_in(conversation_id, row.cells.get("transcript", "").lower())
                _add(people.setdefault(_key(rater.name), rater), conversation_id, known, row)
            except ValueError as error:
                raise InputError(f"{row.where}: {error}") from error
    for key in people.keys() & earlier.keys():
        # The run keeps the first spelling, and so the store knows whose labels to replace.
        people[key].name = earlier[key].name
    store.set_people([_as_stored(people[key]) for key in sorted(people)])
    return {person.name: sum(map(len, person.answers.values())) for person in people.values()}


def _place_finder(store: Store) -> Callable[[str, str], dict[Unit, list[Place]]]:
    """A function that gives the places to label in a conversation, by its id and its digest."""
    tasks, scored = store.tasks(), store.ids_to_judge()

    @cache
    def places_in(conversation_id: str, transcript: str) -> dict[Unit, list[Place]]:
        if conversation_id not in scored:
            raise ValueError(f"the run has no scored conversation '{conversation_id:.40}'")
        held = store.conversation(conversation_id)
        if transcript and transcript != digest(held):
            raise ValueError("this conversation has other words here; is the sheet another run's?")
        return places(Case(held, tasks[held.condition.domain, held.task_id], ""))

    return places_in


def _rater_of(row: Row, raters: list[_Person]) -> _Person:
    if len(raters) == 1:
        return raters[0]
    for rater in raters:
        if _key(rater.name) == _key(row.cells.get("rater", "")):
            return rater
    raise ValueError("the sheet has several raters, and this row names none")


def _key(name: str) -> str:
    """Names that differ only in case, spaces or the encoding of accents are one rater's."""
    return _tidy(name).casefold()


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _raters_of(rows: list[Row]) -> list[_Person]:
    """The raters that the rows name, each as first spelled."""
    raters: dict[str, _Person] = {}
    for row in rows:
        if name := _tidy(row.cells.get("rater", "")):
            raters.setdefault(_key(name), _Person(name))
    return list(raters.values())


def _unnamed_rater(
    path: Path, earlier: Mapping[str, Rater], people: Mapping[str, _Person], *, alone: bool
) -> _Person:
    """The rater of a sheet that names none. It replaces only labels read from the same file."""
    sheet = fingerprint(str(path.resolve()))[:12]
    for rater in earlier.values():
        if rater.settings.get("sheet") == sheet:
            return _Person(rater.name, sheet)
    stem = _tidy(path.stem)
    for name in ("person", stem) if alone else (stem,):
        if _key(name) not in earlier and _key(name) not in people:
            return _Person(name, sheet)
    raise InputError(
        f"{path} names no rater, and the run has labels by '{stem}' from another file; write the "
        "name in the `rater` column"
    )


def _as_stored(person: _Person) -> tuple[Rater, dict[str, Labels]]:
    rater = Rater(
        name=person.name,
        kind="person",
        settings={"sheet": person.unnamed_sheet} if person.unnamed_sheet else {},
        random_sample=tuple(sorted(person.random_sample)),
    )
    return rater, {id: _labels(answers) for id, answers in person.answers.items()}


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
    # A spreadsheet may show 3 as 3.0, 3,00 or 3E+00.
    with suppress(ValueError):
        number = float(cell.replace(",", "."))
        if number.is_integer() and 0 <= number < 1_000_000:
            return int(number)
    raise ValueError(f"{column} should be a whole number, not '{cell:.40}'")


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
        place_keys = {"turn": turn} if call is None else {"turn": turn, "call": call}
        parts.setdefault(unit, []).append(place_keys | blank | given)
    return Labels.model_validate(parts)
