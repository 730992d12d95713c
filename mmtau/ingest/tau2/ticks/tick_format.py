"""The parts of a tick that mmtau reads. A tick has one *chunk* of audio from each party.

These are dataclasses with slots, since a run has hundreds of thousands of ticks.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mmtau.ingest.tau2.message_format import Message, RecordedToolCall

DEFAULT_TICK_SECONDS = 0.2
MAX_TICKS = 100_000
"""The most ticks in one call. τ-Voice ends a call after 6,000."""

TickSeconds = Annotated[float, Field(ge=0.01, le=1)]
InsertType = Literal["vocal_tic", "non_directed_phrase"]


@dataclass(frozen=True, slots=True)
class Insert:
    """A cough, sneeze or sniffle (a *vocal tic*), or words to someone in the room."""

    type: InsertType
    text: str = ""


@dataclass(frozen=True, slots=True)
class Effects:
    speech_insert: Insert | None = None


@dataclass(frozen=True, slots=True)
class Decision:
    """What the simulated caller chose to do, such as "backchannel" or "stop_talking"."""

    action: str


@dataclass(frozen=True, slots=True)
class Chunk:
    """What one party sent in one tick."""

    content: str | None = None
    """The characters that were played in this tick."""
    contains_speech: bool | None = True
    turn_taking_action: Decision | None = None
    speech_effects: Effects | None = None
    source_effects: Effects | None = None

    @property
    def action(self) -> str | None:
        return self.turn_taking_action.action if self.turn_taking_action else None

    @property
    def insert_in_turn(self) -> Insert | None:
        return self.speech_effects.speech_insert if self.speech_effects else None

    @property
    def insert_out_of_turn(self) -> Insert | None:
        if self.contains_speech or not self.source_effects:
            return None
        return self.source_effects.speech_insert


SILENCE = Chunk(contains_speech=False)


@dataclass(frozen=True, slots=True)
class Tick:
    """One step of a call. Its time is its position in the list, times the length of a tick."""

    tick_id: int
    agent_chunk: Chunk | None = None
    user_chunk: Chunk | None = None
    agent_tool_calls: tuple[RecordedToolCall, ...] | None = None
    agent_tool_results: tuple[Message, ...] | None = None
    user_tool_calls: tuple[RecordedToolCall, ...] | None = None
    user_tool_results: tuple[Message, ...] | None = None
    tick_duration_seconds: TickSeconds | None = None


def _within_limit(given: Any) -> Any:
    if isinstance(given, list) and len(given) > MAX_TICKS:
        raise ValueError(f"a call can have at most {MAX_TICKS:,} ticks, not {len(given):,}")
    return given


Ticks = Annotated[list[Tick], BeforeValidator(_within_limit)]
