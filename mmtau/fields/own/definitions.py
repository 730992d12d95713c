"""Reads the config's `fields:`, and makes a kind of each definition.

fields:
  rx_number: {pattern: "RX-#######"}
  drug: {file: drugs.txt, hints: true, say: {lisinopril: lie-sin-oh-pril}}
"""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from mmtau.errors import InputError
from mmtau.fields.kind import Kind
from mmtau.fields.own.list_kind import ListKind
from mmtau.fields.own.shapes import SpelledKind, as_regex, check_shape
from mmtau.fields.registry import built_in_kinds, using_kinds
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import Settings, Text, Words, validate
from mmtau.inputs.spreadsheet import plain_name
from mmtau.inputs.word_lists import MAX_CHARACTERS, MAX_ENTRIES, read_word_list

MAX_KINDS = 50
MAX_PATTERNS = 100
MAX_REGEX_CHARACTERS = 2000
_SOURCES = ("pattern", "regex", "values", "file")


def _as_list(given: Any) -> Any:
    if given is None:
        raise ValueError('it is empty; put a pattern in quotes, as in "###-####"')
    return given if isinstance(given, list | tuple) else [given]


def _split_at_commas(given: Any) -> Any:
    return given.split(",") if isinstance(given, str) else given


def _check_value(value: str) -> str:
    if len(value) > MAX_CHARACTERS or not any(map(str.isalnum, value)):
        raise ValueError(f"a value has letters or digits, and at most {MAX_CHARACTERS} characters")
    return " ".join(value.split())


_Shape = Annotated[Text, AfterValidator(check_shape)]
_Value = Annotated[Text, AfterValidator(_check_value)]


class KindDefinition(Settings):
    """One kind of field of the user's. docs/fields.md describes each key."""

    name: str
    pattern: Annotated[
        tuple[_Shape, ...], BeforeValidator(_as_list), Field(max_length=MAX_PATTERNS)
    ] = ()
    regex: Annotated[str, Field(max_length=MAX_REGEX_CHARACTERS)] | None = None
    values: Annotated[
        tuple[_Value, ...], BeforeValidator(_split_at_commas), Field(max_length=MAX_ENTRIES)
    ] = ()
    file: str | None = None
    """A file of values. `with_file_read` moves them to `values`, so that a run stores them."""
    say: tuple[tuple[Words, Words], ...] = ()
    """Words, each with how the synthesiser is to say it. It is written as a mapping."""
    hints: bool = False

    @model_validator(mode="before")
    @classmethod
    def _pairs_from_mapping(cls, given: Any) -> Any:
        # A run stores pairs, because a key such as "token" would be masked as a credential.
        if isinstance(given, dict):
            given = cls.with_plain_keys(given)
            if isinstance(given.get("say"), dict):
                given["say"] = list(given["say"].items())
        return given

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.name):
            raise ValueError("write its name in letters, digits and _, such as rx_number")
        if self.name in built_in_kinds():
            raise ValueError("that is a built-in kind of field; give yours another name")
        if sum(bool(getattr(self, key)) for key in _SOURCES) != 1:
            raise ValueError(f"give exactly one of {', '.join(_SOURCES)}")
        if (self.say or self.hints) and (self.pattern or self.regex):
            raise ValueError("'say' and 'hints' need a list, under 'values' or 'file'")
        if self.regex:
            try:
                self.kind()
            except InputError as error:
                raise ValueError(str(error).partition(": ")[2]) from error
        if self.values:
            self._check_pronounced_words()
        return self

    def _check_pronounced_words(self) -> None:
        listed = "\n".join(self.values).lower()
        for word, _ in self.say:
            if not re.search(rf"(?<!\w){re.escape(word.lower())}(?!\w)", listed):
                raise ValueError(f"'say' has {word!r}, which isn't on the list")

    def with_file_read(self) -> Self:
        if not self.file:
            return self
        values = read_word_list(user_path(self.file), column=self.name)
        return validate(type(self), dict(self, file=None, values=values), f"fields: {self.name}")

    def kind(self) -> Kind:
        if self.values:
            return ListKind(self.name, self.values, dict(self.say))
        return SpelledKind(self.name, self.regex or as_regex(self.pattern))


def _from_mapping(given: Any) -> Any:
    """Converts `NAME: DEFINITION` to a list. A list or a pattern can stand for a definition."""
    if not isinstance(given, dict):
        return given
    if len(given) > MAX_KINDS:
        raise ValueError(f"the limit is {MAX_KINDS} kinds of field")
    definitions = []
    for written, keys in given.items():
        if isinstance(keys, list):
            keys = {"values": keys}
        elif not isinstance(keys, dict):
            is_file = re.search(r"\.[a-z]{3,4}$", str(keys))
            keys = {"file" if is_file else "pattern": keys}
        try:
            named = keys | {"name": plain_name(str(written))}
            definitions.append(validate(KindDefinition, named, written))
        except InputError as error:
            raise ValueError(str(error)) from error
    return definitions


def _check_names(definitions: tuple[KindDefinition, ...]) -> tuple[KindDefinition, ...]:
    names = [each.name for each in definitions]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"'{name}' appears twice")
    return definitions


KindDefinitions = Annotated[
    tuple[KindDefinition, ...], BeforeValidator(_from_mapping), AfterValidator(_check_names)
]


def using_definitions(definitions: Iterable[KindDefinition]) -> AbstractContextManager[None]:
    """Within the block, these kinds are known by their names, and shape spoken forms."""
    return using_kinds([each.with_file_read().kind() for each in definitions])


def hints_in(definitions: Iterable[KindDefinition]) -> tuple[str, ...]:
    """The values of the lists that are to be given to the recogniser."""
    hints: list[str] = []
    for each in definitions:
        if each.hints:
            hints += each.with_file_read().values
    return tuple(hints)
