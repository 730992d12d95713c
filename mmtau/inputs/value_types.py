"""The types of settings' values, which accept the several ways that people write them."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
)

T = TypeVar("T")

MAX_LIST = 1000
"""The most values that one list may have."""


def as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def split_at_commas(given: Any) -> list[Any]:
    values = []
    for item in as_list(given):
        if isinstance(item, str):
            values += [part.strip() for part in item.split(",")]
        else:
            values.append(item)
    check_limit(MAX_LIST, len(values), "values")
    return values


def check_limit(limit: int, number: int, what: str) -> None:
    if number > limit:
        raise ValueError(f"the limit is {limit:,} {what}, not {number:,}")


def without_repeats(values: tuple[T, ...]) -> tuple[T, ...]:
    # A set can't be used here, because a model's settings aren't hashable.
    return tuple(value for index, value in enumerate(values) if value not in values[:index])


def in_lower_case(given: Any) -> Any:
    return given.lower() if isinstance(given, str) else given


def path_as_text(given: Any) -> Any:
    return str(given) if isinstance(given, Path) else given


def name_as_settings(given: Any) -> Any:
    return {"model": given} if isinstance(given, str) else given


ListOf = Annotated[tuple[T, ...], BeforeValidator(split_at_commas), AfterValidator(without_repeats)]
"""A list without duplicates, written as `[easy, hard]`, as `easy,hard` or as a single value."""

OneOrMore = Annotated[ListOf[T], Field(min_length=1)]
AnyCase = Annotated[T, BeforeValidator(in_lower_case)]

NameOr = Annotated[T, BeforeValidator(name_as_settings)]
"""A model's settings. A plain string such as `gpt-4.1` is short for `{model: gpt-4.1}`."""
