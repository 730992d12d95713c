"""Validates settings. An error is one line that names the file, the key and the cause."""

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
from mmtau.wording import uncapitalised

ModelT = TypeVar("ModelT", bound=BaseModel)

_MAX_CHOICES_SHOWN = 25
_MAX_CHARACTERS_SHOWN = 60


def _as_text(given: object) -> object:
    if isinstance(given, WrittenNumber):
        return given.written
    return str(given) if type(given) in (int, float) else given


Text = Annotated[str, BeforeValidator(_as_text)]
"""Text that may be written as a bare number, as ids often are."""

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
"""Text that isn't blank."""


def describe_unknown_name(what: str, name: str, known: Iterable[str]) -> str:
    """Builds the error message for an unknown name, with a suggestion or a list of choices."""
    known = list(known)
    if character := first_invisible(name):
        return f"unknown {what} {name!r}, which has {character} in it"
    if nearest := difflib.get_close_matches(name.lower(), known, n=1):
        return f"unknown {what} '{name}'; did you mean '{nearest[0]}'?"
    shown = ", ".join(known[:_MAX_CHOICES_SHOWN])
    if len(known) > _MAX_CHOICES_SHOWN:
        shown += ", …"
    return f"unknown {what} '{name}'; choose from {shown}"


class Settings(BaseModel):
    """The base class of settings that users write.

    Keys ignore case, and may have `-` or a space for `_`.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _normalise_keys(cls, given: Any) -> Any:
        return cls.with_plain_keys(given) if isinstance(given, dict) else given

    @classmethod
    def with_plain_keys(cls, given: dict[Any, Any]) -> dict[str, Any]:
        """Renames each key to its field's name. An unknown or repeated key is a ValueError."""
        values = {}
        for written, value in given.items():
            key = str(written).strip().lower().replace("-", "_").replace(" ", "_")
            if key not in cls.model_fields:
                raise ValueError(describe_unknown_name("key", str(written), cls.model_fields))
            if key in values:
                raise ValueError(f"the key '{key}' appears twice")
            values[key] = value
        return values


def explain(error: ValidationError) -> str:
    """Describes the first problem of a pydantic error in one line."""
    problem = error.errors()[0]
    keys = problem["loc"]
    # A wrong item of a list is shown by its value, which says more than its index would.
    if keys and isinstance(keys[-1], int) and not isinstance(problem["input"], dict | list):
        keys = keys[:-1]
    where = ".".join(map(str, keys))

    if problem["type"] == "missing":
        return f"'{where}' is missing"
    if problem["type"] == "value_error":
        cause = problem["msg"].removeprefix("Value error, ")
    elif problem["type"] == "too_long":
        cause = f"should have at most {problem['ctx']['max_length']:,} items"
    elif problem["type"] in ("model_type", "dataclass_type"):
        cause = f"should be keys and values, not {_describe_value(problem['input'])}"
    else:
        expected = problem["msg"].removeprefix("Input ")
        cause = f"{uncapitalised(expected)}, not {_describe_value(problem['input'])}"
    return f"{where}: {cause}" if where else cause


def _describe_value(given: object) -> str:
    if given is None:
        return "empty"
    if isinstance(given, dict | list):
        # Show only the type: the content may be long, or contain a credential.
        return f"a {type(given).__name__}"
    shown = repr(given)[:_MAX_CHARACTERS_SHOWN]
    if isinstance(given, str):
        start = given[:_MAX_CHARACTERS_SHOWN].replace("\n", "")
        if character := first_invisible(start):
            return f"{shown}, which has {character} in it"
    return shown


def validate(model: type[ModelT], given: object, source: object = None) -> ModelT:
    """Converts `given` to `model`. An error's message begins with `source`, such as a path."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InputError(f"{source}: {explain(error)}" if source else explain(error)) from error


def read_settings(model: type[ModelT], path: Path) -> ModelT:
    """Reads a YAML file and converts it to `model`."""
    given = read_yaml(path)
    if given is None:
        raise InputError(f"{path}: the file is empty")
    return validate(model, given, path)
