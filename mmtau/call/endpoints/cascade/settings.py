"""The cascade's settings, and the `cascade` section of a config, which can sweep them."""

import math
import re
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    RootModel,
    ValidationError,
    model_validator,
)

from mmtau.errors import InputError
from mmtau.inputs.settings import Settings, explain
from mmtau.inputs.value_types import as_list, without_repeats

MEASURED = "measured"
MAX_MS = 60_000
MAX_COMBINATIONS = 1000

# Nobody sweeps 1 ms against 200 ms, so "1,200" is one number, and so is "10,000".
_WITH_THOUSANDS = re.compile(r"[1-9],\d{3}|\d+,0\d\d")

Milliseconds = Annotated[int, Field(ge=0, le=MAX_MS)]


def _measured_or_number(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    text = given.strip().lower()
    if text != MEASURED and not text.isdecimal():
        raise ValueError(f"should be milliseconds or '{MEASURED}', not {given!r:.60}")
    return text


class CascadeSettings(Settings):
    """When the cascade takes and gives up a turn, and how long each of its stages takes."""

    end_of_turn_ms: Annotated[int, Field(ge=20, le=MAX_MS)] = 700
    """The silence after which the caller is taken to have finished."""
    barge_in_ms: Milliseconds = 500
    """How much of the caller's speech stops the agent's."""
    asr_delay_ms: Milliseconds = 200
    reply_delay_ms: Annotated[
        Milliseconds | Literal["measured"], BeforeValidator(_measured_or_number)
    ] = 600
    """The agent's time to reply. "measured" takes its real time, with that of its tools."""
    tool_delay_ms: Milliseconds = 400
    """What each batch of tool calls adds to a reply's set delay."""
    tts_delay_ms: Milliseconds = 200


def parse_assignments(given: Any) -> Any:
    """Converts flags such as `end_of_turn_ms=200,500` to a dict. Anything else is left alone."""
    flags = [given] if isinstance(given, str) else given
    if not isinstance(flags, list | tuple) or not all(isinstance(flag, str) for flag in flags):
        return given
    values: dict[str, str] = {}
    for flag in flags:
        before, *pairs = re.split(r"([A-Za-z][\w-]*)\s*=", flag)
        if before.strip() or not pairs:
            raise ValueError(f"write NAME=VALUE, such as end_of_turn_ms=500, not {flag!r:.60}")
        for name, value in zip(pairs[::2], pairs[1::2], strict=True):
            if name in values:
                raise ValueError(f"the key '{name}' appears twice")
            values[name] = value.strip(" ,")
    return values


def _as_values(given: Any) -> Any:
    if isinstance(given, str):
        if _WITH_THOUSANDS.fullmatch(given):
            raise ValueError(f"write {given.replace(',', '')} for one value, not {given}")
        return [value.strip() for value in given.split(",")]
    return as_list(given)


_Values = Annotated[tuple[int | str, ...], AfterValidator(without_repeats)]


class CascadeSweep(RootModel[dict[str, _Values]], frozen=True):
    """The values given for each setting. A setting with several values is *swept*."""

    root: dict[str, _Values] = {}

    @model_validator(mode="before")
    @classmethod
    def _check_each_value(cls, given: Any) -> Any:
        given = parse_assignments(given)
        if not isinstance(given, dict):
            return given
        checked = {}
        for name, written in CascadeSettings.with_plain_keys(given).items():
            if not (values := _as_values(written)):
                raise ValueError(f"'{name}' has no value")
            checked[name] = [_checked(name, value) for value in values]
        return checked

    @property
    def fixed(self) -> dict[str, int | str]:
        """The settings that all conditions share, with the defaults of those that aren't given."""
        single = {name: values[0] for name, values in self.root.items() if len(values) == 1}
        return CascadeSettings.model_validate(single).model_dump(exclude=set(self.swept))

    @property
    def swept(self) -> dict[str, tuple[int | str, ...]]:
        given = [name for name in CascadeSettings.model_fields if name in self.root]
        return {name: self.root[name] for name in given if len(self.root[name]) > 1}

    def labels(self) -> list[str | None]:
        """The values of the `cascade` factor: one for each combination of the swept settings."""
        choices = [[f"{name}={value}" for value in values] for name, values in self.swept.items()]
        if (count := math.prod(map(len, choices))) > MAX_COMBINATIONS:
            raise InputError(f"the limit is {MAX_COMBINATIONS:,} cascades in a run, not {count:,}")
        return [" ".join(combination) or None for combination in product(*choices)]


def _checked(name: str, value: Any) -> int | str:
    try:
        checked: int | str = getattr(CascadeSettings.model_validate({name: value}), name)
    except ValidationError as error:
        cause = explain(error).partition(": ")[2]
        raise ValueError(f"{name}: {cause}") from None
    return checked
