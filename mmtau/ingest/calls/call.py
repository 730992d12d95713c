"""A real call as a reader hands it over, and how it becomes a conversation."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mmtau.audio.recordings.stereo import read_blocks, with_silences
from mmtau.audio.sound import Samples
from mmtau.domains.tasks import Scenario, Task
from mmtau.fields.locales import ENGLISH
from mmtau.judges.case import Case
from mmtau.records import (
    CallerSound,
    Condition,
    Conversation,
    Ending,
    EventLog,
    RealCall,
    Side,
    Turn,
)
from mmtau.records.event_log import EventWriter
from mmtau.seeds import fingerprint

SPOKEN = Condition(
    domain="calls", agent="recorded", modality="voice", channel="recorded", turn_taking="duplex"
)
WRITTEN = Condition(domain="calls", agent="recorded")
"""The conditions of real calls: those with times for their speech, and the others."""

_UNKNOWN_TASK = Scenario(instructions="This is a real call, so the caller's task isn't known.")


@dataclass(frozen=True)
class CallAudio:
    """The file that holds a call's sound."""

    path: Path
    agent_channel: Side | None
    """None if both parties are on one channel."""
    silenced: tuple[tuple[int, int], ...] = ()
    """The start and end, in milliseconds, of each stretch that is left out of both channels."""

    def blocks(self) -> Iterator[Samples]:
        """The audio as it is stored: the caller on the left, the agent on the right."""
        for block in with_silences(read_blocks(self.path), self.silenced):
            if self.agent_channel is None:
                yield np.repeat(block.mean(axis=1, keepdims=True), 2, axis=1)
            else:
                yield block if self.agent_channel == "right" else block[:, ::-1]


@dataclass(frozen=True, kw_only=True)
class Call:
    """One real call. Nothing of it has been stored yet."""

    name: str
    """It becomes the task's id."""
    key: str = ""
    """What tells it from another call with the same words and times, such as its id in a file."""
    turns: tuple[Turn, ...]
    """With `start_ms` and `end_ms`, they are single sounds, which may overlap."""
    language: str = ENGLISH
    """The caller's."""
    language_detected: bool = False
    """Whether the recogniser of a recording could hear another language than the caller's."""
    heard_again: tuple[str, ...] = ()
    """Some of a recording's turns, as heard in any language. They aren't stored."""
    audio: CallAudio | None = None
    duration_ms: int | None = None
    """The length of the recording, which may go on after the last turn."""
    tools_seen: bool = False
    """Whether the file would show the agent's tool calls."""
    caller_names: tuple[str, ...] = ()
    """What a transcript calls the caller. They are only for redaction, and aren't stored."""
    caller_sound: CallerSound | None = None
    holds_ms: tuple[tuple[int, int], ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def is_timed(self) -> bool:
        return any(turn.start_ms is not None for turn in self.turns)

    @property
    def digest(self) -> str:
        """A hash of its key, words and times."""
        return fingerprint(self.key, [turn.model_dump(mode="json") for turn in self.turns])[:32]


def as_case(call: Call, task_id: str, origin: RealCall, recording: str | None) -> Case:
    """The call as an ungraded conversation, with a task that has nothing to check."""
    condition = SPOKEN if call.is_timed else WRITTEN
    conversation = Conversation(
        id="",
        task_id=task_id,
        trial=0,
        condition=condition.model_copy(update={"language": call.language}),
        events=_events(call),
        ending=Ending.USER_STOP,
        ending_detail="a real call, of which it isn't known who ended it",
        tools_seen=call.tools_seen,
        recording=recording,
        delays="measured" if call.is_timed else None,
        real_call=origin,
        language_detected=call.language_detected,
        warnings=call.warnings,
    )
    return Case(conversation, Task(id=task_id, user_scenario=_UNKNOWN_TASK), policy="")


def _events(call: Call) -> EventLog:
    writer = EventWriter()
    for turn in call.turns:
        writer.add_turn(turn)
    if call.duration_ms is not None:
        writer.add("hung_up", at_ms=call.duration_ms, speaker=None)
    return writer.in_order_of_time()
