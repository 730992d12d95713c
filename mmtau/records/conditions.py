"""Conditions, and the factors that they are made of.

A *factor* is a setting that an experiment can vary, such as the persona. A *condition* gives every
factor one value. To add a factor, add a field to `Condition`: config keys, flags, plans, names,
filters and exports all follow from `FACTORS`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel

Modality = Literal["text", "voice"]
Injection = Literal["none", "static", "dynamic"]
Mode = Literal["default", "no-user", "oracle-plan"]
TurnTaking = Literal["strict", "duplex"]

REFERENCE = "reference"
"""The name of the built-in, rule-based agent."""
REFERENCE_NO_READBACK = "reference-no-readback"
"""The name of the same agent when it never reads a value back or asks for a spelling."""
REFERENCE_GIVES_UP = "reference-gives-up"
"""The name of the same agent when it transfers the call at the first mishearing."""
REFERENCE_AGENTS = (REFERENCE, REFERENCE_NO_READBACK, REFERENCE_GIVES_UP)

SortKey = Callable[[Any], Any]


def _listed_first(*values: str) -> SortKey:
    """A sort key that puts these values first, in this order, and the others alphabetically."""

    def key(value: str | None) -> tuple[int, str]:
        position = values.index(value) if value in values else len(values)
        return position, value or ""

    return key


def _quietest_first(snr: float | None) -> float:
    return -math.inf if snr is None else -snr


def _parse_cascade(label: str | None) -> dict[str, int | str]:
    settings: dict[str, int | str] = {}
    for assignment in (label or "").split():
        name, _, value = assignment.partition("=")
        settings[name] = int(value) if value.isdecimal() else value
    return settings


def _shortest_first(label: str | None) -> list[tuple[str, float]]:
    settings = _parse_cascade(label).items()
    return [(name, value if isinstance(value, int) else math.inf) for name, value in settings]


@dataclass(frozen=True, kw_only=True)
class Factor:
    """Describes a field of `Condition`: its command-line flag, its order, and what it affects."""

    help: str
    """The description of its flag."""
    metavar: str = "NAMES"
    """The placeholder for its values in `--help`."""
    nesting: int
    """Its rank when conditions are sorted. They are sorted first by the lowest-ranked factor."""
    sort_key: SortKey = str
    """Orders its values in tables."""
    voice_only: bool = False
    """Whether it only affects speech. In a text condition it then keeps its default."""
    sets_difficulty: bool = False
    """Whether it decides how hard the test is. If so, a run and its baseline must agree on it."""


class Condition(BaseModel, frozen=True):
    """One combination of an experiment's factors."""

    domain: Annotated[
        str,
        Factor(
            help="The business: telecom, retail, airline or file.py:name. [default: telecom]",
            nesting=10,
        ),
    ]
    modality: Annotated[
        Modality,
        Factor(help="text or voice. [default: both]", nesting=70, sets_difficulty=True),
    ] = "text"
    channel: Annotated[
        str | None,
        Factor(
            help="What speech goes through: a preset, such as clean, phone or cafe, or a file. "
            "[default: phone]",
            nesting=80,
            sort_key=_listed_first("perfect", "clean"),
            voice_only=True,
            sets_difficulty=True,
        ),
    ] = None
    snr: Annotated[
        float | None,
        Factor(
            help="Signal-to-noise ratios to replace a channel's own. Lower is noisier.",
            metavar="DB,...",
            nesting=90,
            sort_key=_quietest_first,
            voice_only=True,
            sets_difficulty=True,
        ),
    ] = None
    persona: Annotated[
        str,
        Factor(
            help="The caller's manner: a preset, such as easy or hard; a file; or task, for each "
            "task's own. [default: none]",
            nesting=50,
            sort_key=_listed_first("none"),
            sets_difficulty=True,
        ),
    ] = "none"
    injection: Annotated[
        Injection,
        Factor(
            help="What the agent is told about the caller: none, static (the true profile) or "
            "dynamic (a guessed one). [default: none]",
            nesting=60,
            sort_key=_listed_first(*get_args(Injection)),
        ),
    ] = "none"
    mode: Annotated[
        Mode,
        Factor(
            help="default, no-user (a ticket in place of a caller) or oracle-plan (the agent is "
            "told the steps).",
            nesting=30,
            sets_difficulty=True,
        ),
    ] = "default"
    policy: Annotated[
        str,
        Factor(
            help="How much of the policy the agent gets: full, none or without:RULE. "
            "[default: full]",
            nesting=40,
        ),
    ] = "full"
    agent: Annotated[
        str,
        Factor(
            help="The agent to test: a model, file.py:name, a URL, twilio:URL or realtime:MODEL. "
            "[default: reference, which is rule-based]",
            metavar="SPEC",
            nesting=20,
        ),
    ] = REFERENCE
    speakers: Annotated[
        str,
        Factor(
            help="How callers sound: studio, mixed, accented or a file. [default: studio]",
            nesting=75,
            sort_key=_listed_first("studio", "mixed", "accented"),
            voice_only=True,
            sets_difficulty=True,
        ),
    ] = "studio"
    asr: Annotated[
        str | None,
        Factor(
            help="The recogniser: whisper[:MODEL], openai-whisper[:MODEL], a model or "
            "file.py:name. ENGINE+detect isn't told the language. [default: whisper]",
            metavar="ENGINES",
            nesting=72,
            voice_only=True,
        ),
    ] = None
    """The recogniser, in a run that compares several. None means the run's only recogniser."""
    turn_taking: Annotated[
        TurnTaking,
        Factor(
            help="strict, or duplex, in which both sides can talk at once. [default: strict]",
            nesting=95,
            sort_key=_listed_first(*get_args(TurnTaking)),
            voice_only=True,
            sets_difficulty=True,
        ),
    ] = "strict"
    cascade: Annotated[
        str | None,
        Factor(
            help="A duplex agent's timing, such as end_of_turn_ms=300,700. Repeatable.",
            metavar="NAME=MS,...",
            nesting=97,
            sort_key=_shortest_first,
            voice_only=True,
        ),
    ] = None
    """The cascade's swept settings, such as "end_of_turn_ms=300". None if none is swept."""
    language: Annotated[
        str,
        Factor(
            help="The languages that callers speak, such as en,es. [default: en]",
            metavar="CODES",
            nesting=45,
            sort_key=_listed_first("en"),
            sets_difficulty=True,
        ),
    ] = "en"
    """The code of the caller's language. The policy, tools and database aren't translated."""

    @property
    def cascade_settings(self) -> dict[str, int | str]:
        """The cascade's swept settings, by name."""
        return _parse_cascade(self.cascade)

    def in_text(self) -> "Condition":
        """The text version of this condition: the same, without speech."""
        update: dict[str, Any] = {"modality": "text"}
        for name, factor in FACTORS.items():
            if factor.voice_only:
                update[name] = default_of(name)
        return self.model_copy(update=update)

    def sort_key(self) -> list[Any]:
        """Orders conditions as tables list them."""
        return [FACTORS[name].sort_key(getattr(self, name)) for name in NESTED_FACTORS]


def default_of(factor: str) -> Any:
    """The value of a factor in a condition that doesn't name it."""
    return Condition.model_fields[factor].default


FACTORS: dict[str, Factor] = {
    name: field.metadata[0] for name, field in Condition.model_fields.items()
}
"""Every factor by its name, in the order of exports' columns."""

NESTED_FACTORS = tuple(sorted(FACTORS, key=lambda name: FACTORS[name].nesting))
"""The factors' names, in the order by which plans and tables sort conditions."""
