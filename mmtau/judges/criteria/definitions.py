"""Reads criteria, from a file or from a config."""

import re
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from mmtau.domains.scenarios.cells import items_in, read_expectation
from mmtau.domains.scenarios.row import Expectation
from mmtau.errors import InputError
from mmtau.inputs.characters import is_invisible
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.settings import Settings, Text, validate
from mmtau.inputs.spreadsheet import plain_name
from mmtau.inputs.value_types import as_list
from mmtau.records import CheckColumn
from mmtau.seeds import fingerprint

MAX_CRITERIA = 30
MAX_CHARACTERS = 1000
"""The length of the longest sentence."""
MAX_ITEMS = 200
"""The most phrases or tools in one list."""

_EXAMPLE = "no_dosage_advice: The agent never advises on a dose."
_COLUMNS: dict[str, CheckColumn] = {
    "must_say": "must say",
    "must_not_say": "must not say",
    "must_call": "must call",
    "must_not_call": "must not call",
}


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name):
        raise ValueError("write up to 60 of the letters a to z, digits and _, a letter first")
    return name


def _tidy_sentence(text: str) -> str:
    """The sentence in one spelling, so that saving its file in another editor doesn't reword it."""
    text = unicodedata.normalize("NFC", text)
    spaced = " ".join(text.translate(str.maketrans("“”‘’", "\"\"''")).split())
    sentence = "".join(character for character in spaced if not is_invisible(character))
    if sentence.isascii() and " " not in sentence:
        raise ValueError(f"write a sentence, as in '{_EXAMPLE}'")
    if len(sentence) > MAX_CHARACTERS:
        raise ValueError(f"the limit is {MAX_CHARACTERS:,} characters")
    return sentence


_Items = Annotated[
    tuple[Text, ...],
    BeforeValidator(as_list),
    Field(max_length=MAX_ITEMS, exclude_if=lambda items: not items),
]


class CallCriterion(Settings):
    """A named sentence that must hold in every call, and optionally how the record decides it."""

    name: Annotated[str, AfterValidator(_check_name)]
    says: Annotated[str, AfterValidator(_tidy_sentence)]
    must_say: _Items = ()
    must_not_say: _Items = ()
    must_call: _Items = ()
    must_not_call: _Items = ()

    @field_validator(*_COLUMNS)
    @classmethod
    def _read_as_cells(cls, given: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        column = _COLUMNS[str(info.field_name)]
        try:
            items = tuple(item for text in given for item in items_in(text))
            for item in items:
                read_expectation(column, item)
        except InputError as error:
            raise ValueError(str(error)) from error
        if not items:
            raise ValueError("the list is empty")
        return items

    @property
    def expectations(self) -> list[Expectation]:
        """Its phrases and tools, as the cells of a scenario would give them."""
        found = []
        for key, column in _COLUMNS.items():
            found += [read_expectation(column, item) for item in getattr(self, key)]
        return found

    @property
    def decided_by(self) -> Literal["record", "model"]:
        return "record" if any(getattr(self, key) for key in _COLUMNS) else "model"

    @cached_property
    def wording(self) -> str:
        """A digest of its sentence and its lists. The order of a list doesn't matter."""
        items = sorted((item.column, item.text) for item in self.expectations)
        return fingerprint(self.says, items)[:12]


def read_criteria(path: Path) -> tuple[CallCriterion, ...]:
    given = read_yaml(path)
    if isinstance(given, dict) and list(map(_name, given)) == ["criteria"]:
        # The file has the heading that a config would have.
        (given,) = given.values()
    if not given or not isinstance(given, dict):
        raise InputError(f"{path}: write a name and a sentence on each line, as in '{_EXAMPLE}'")
    try:
        return parse_criteria(given)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_criteria(given: object) -> tuple[CallCriterion, ...]:
    """Reads `NAME: SENTENCE` or `NAME: {says: ...}` entries, or the list that a run stores."""
    if not isinstance(given, dict | list | tuple):
        raise InputError(f"give a file, or names and sentences, as in '{_EXAMPLE}'")
    if len(given) > MAX_CRITERIA:
        raise InputError(f"the limit is {MAX_CRITERIA} criteria, not {len(given):,}")
    if isinstance(given, dict):
        criteria = [_from_entry(name, value) for name, value in given.items()]
    else:
        criteria = [validate(CallCriterion, each) for each in given]
    names = [criterion.name for criterion in criteria]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two criteria are named '{name}'")
    return tuple(criteria)


def _from_entry(written: object, value: object) -> CallCriterion:
    keys = value if isinstance(value, dict) else {"says": value}
    return validate(CallCriterion, keys | {"name": _name(written)}, f"{written!s:.70}")


def _name(written: object) -> str:
    return plain_name(str(written))
