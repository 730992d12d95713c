"""Typed settings, with errors that name the file, the key and the nearest valid one."""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

from mmtau.errors import InputError
from mmtau.inputs.characters import first_invisible
from mmtau.inputs.plain_yaml import WrittenNumber, read_yaml

ModelT = TypeVar("ModelT", bound=BaseModel)


def _as_text(given: object) -> object:
    if isinstance(given, WrittenNumber):
        return given.written
    return str(given) if type(given) in (int, float) else given


Text = Annotated[str, BeforeValidator(_as_text)]
"""People and older files write ids and required values as bare numbers."""

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
"""Text that isn't blank."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """A message that refuses `name` and offers what the user may have meant."""
    known = list(known)
    if character := first_invisible(name):
        return f"unknown {what} {name!r}, which has {character} in it"
    if nearest := difflib.get_close_matches(name.lower(), known, n=1):
        return f"unknown {what} '{name}'; did you mean '{nearest[0]}'?"
    shown = ", ".join(known[:25]) + (", …" if len(known) > 25 else "")
    return f"unknown {what} '{name}'; choose from {shown}"


class Settings(BaseModel):
    """Values that a user writes. Keys ignore case, and may have `-` or a space for `_`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        return cls.with_plain_keys(given) if isinstance(given, dict) else given

    @classmethod
    def with_plain_keys(cls, given: dict[Any, Any]) -> dict[str, Any]:
        """The values under their fields' names. An unknown or repeated key is a ValueError."""
        values = {}
        for written, value in given.items():
            key = str(written).strip().lower().replace("-", "_").replace(" ", "_")
            if key not in cls.model_fields:
                raise ValueError(unknown("key", str(written), cls.model_fields))
            if key in values:
                raise ValueError(f"the key '{key}' appears twice")
            values[key] = value
        return values


def explain(error: ValidationError) -> str:
    """The first problem, in one line."""
    problem = error.errors()[0]
    path = problem["loc"]
    # The value itself is shown, which says more than its place in a list would.
    if path and isinstance(path[-1], int) and not isinstance(problem["input"], dict | list):
        path = path[:-1]
    where = ".".join(map(str, path))
    if problem["type"] == "missing":
        return f"'{where}' is missing"
    if problem["type"] == "value_error":
        cause = problem["msg"].removeprefix("Value error, ")
    else:
        expected = problem["msg"].removeprefix("Input ")
        if problem["type"] == "model_type":
            expected = "should be keys and values"
        given = problem["input"]
        # A collection may hold a credential, and is too long to help anyway.
        shown = f"a {type(given).__name__}" if isinstance(given, dict | list) else f"{given!r:.60}"
        shown = "empty" if given is None else shown
        cause = f"{expected[0].lower()}{expected[1:]}, not {shown}"
        if isinstance(given, str) and (character := first_invisible(given[:60].replace("\n", ""))):
            cause += f", which has {character} in it"
    return f"{where}: {cause}" if where else cause


def validate(model: type[ModelT], given: object, source: object = None) -> ModelT:
    """`given` as a `model`, or an error that begins with its `source`."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InputError(f"{source}: {explain(error)}" if source else explain(error)) from error


def read_settings(model: type[ModelT], path: Path) -> ModelT:
    given = read_yaml(path)
    if given is None:
        raise InputError(f"{path}: the file is empty")
    return validate(model, given, path)
