"""A conversation's events, and the turns that follow from them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from pydantic import RootModel, model_validator

from mmtau.records.derivation.dialogue import as_dialogue
from mmtau.records.derivation.sounds import derive_sounds
from mmtau.records.events import CallerThought, Event
from mmtau.records.tool_calls import ToolCall, ToolRequest
from mmtau.records.turns import Party, Turn

_SEQUENCE_KEYS = ("seq", "speech", "call")
"""The fields of an event that hold a sequence number."""


class EventLog(RootModel[tuple[Event, ...]], frozen=True):
    """The events of one conversation, in order. This is what the store keeps."""

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """The dialogue, which grading, judges and labels refer to."""
        return as_dialogue(derive_sounds(self.root))

    @property
    def sounds(self) -> tuple[Turn, ...]:
        """Every speech, backchannel, aside and keypad entry, in the order in which they began."""
        return tuple(sound for turn in self.turns for sound in turn.sounds)

    @cached_property
    def hearing_known(self) -> bool:
        return all(sound.heard_source != "unknown" for sound in self.sounds)

    @property
    def end_ms(self) -> int | None:
        """The time at which the call ended, or None if its events have no times."""
        times = [event.at_ms for event in self.root] + [sound.end_ms for sound in self.sounds]
        return max((time for time in times if time is not None), default=None)

    @property
    def thinking(self) -> tuple[tuple[int, int], ...]:
        """When the line was silent because mmtau was working on the caller's reply: from and to."""
        spans = []
        for event in self.root:
            if isinstance(event, CallerThought) and event.at_ms is not None:
                spans.append((event.at_ms, event.at_ms + event.duration_ms))
        return tuple(spans)

    def with_thinking(self, spans: Iterable[tuple[int, int]]) -> Self:
        events = list(self.root)
        for start, end in spans:
            events.append(CallerThought(seq=len(events), at_ms=start, duration_ms=end - start))
        return self if len(events) == len(self.root) else type(self)(tuple(events))

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        """Derives the turns, which raises `ValueError` if an event refers to a missing event."""
        _ = self.turns
        return self

    @classmethod
    def from_turns(
        cls, turns: Iterable[Turn], hung_up: Party | None = None, hung_up_ms: int | None = None
    ) -> Self:
        """The events of a conversation whose turns came one after the other, as in a transcript."""
        writer = EventWriter()
        for turn in turns:
            for sound in turn.sounds:
                writer.add_turn(sound)
        if hung_up:
            writer.add("hung_up", at_ms=hung_up_ms, speaker=hung_up)
        return cls.model_validate(writer.events)


def request_fields(call: ToolCall) -> dict[str, Any]:
    """What a `ToolCalled` event keeps of a tool call."""
    return {
        "request": {name: getattr(call, name) for name in ToolRequest.model_fields},
        "aside": call.aside,
        "effect": call.effect,
        "critical": call.critical,
        "reported": call.reported,
    }


def result_fields(call: ToolCall) -> dict[str, Any]:
    """What a `ToolReturned` event keeps of a tool call."""
    return {"result": call.result, "error": call.error, "identifies": call.identifies}


class EventWriter:
    """Converts turns to a list of events."""

    def __init__(self) -> None:
        self.events: list[dict[str, Any]] = []

    def add(self, event_type: str, **fields: object) -> int:
        """Appends an event, and returns its sequence number."""
        seq = len(self.events)
        self.events.append({"type": event_type, "seq": seq, **fields})
        return seq

    def add_turn(self, turn: Turn) -> None:
        for call in turn.tool_calls:
            self.add_tool_call(turn.speaker, call, call.at_ms)
        if turn.kind == "keys":
            self._add_keys(turn)
        else:
            self._add_speech(turn)

    def in_order_of_time(self) -> EventLog:
        """The events so far, sorted by time. One with no time stays behind the event before it."""
        times = [0]
        for event in self.events:
            times.append(times[-1] if event.get("at_ms") is None else event["at_ms"])
        in_order = sorted(self.events, key=lambda event: times[event["seq"] + 1])
        new_seq = {event["seq"]: seq for seq, event in enumerate(in_order)}
        renumbered = []
        for event in in_order:
            numbers = {key: new_seq[event[key]] for key in _SEQUENCE_KEYS if key in event}
            renumbered.append(event | numbers)
        return EventLog.model_validate(renumbered)

    def add_tool_call(self, speaker: Party, call: ToolCall, at_ms: int | None = None) -> None:
        called = self.add("tool_called", at_ms=at_ms, speaker=speaker, **request_fields(call))
        self.add("tool_returned", at_ms=at_ms, call=called, **result_fields(call))

    def _add_keys(self, turn: Turn) -> None:
        duration_ms = (turn.end_ms or 0) - (turn.start_ms or 0)
        pressed = self.add(
            "keys_pressed",
            at_ms=turn.start_ms,
            speaker=turn.speaker,
            keys=turn.said,
            duration_ms=duration_ms,
        )
        self._add_transcript(turn, pressed)

    def _add_speech(self, turn: Turn) -> None:
        """Adds a spoken turn's events. A turn with no words is kept, as an empty message."""
        speech = self.add(
            "speech_started",
            at_ms=turn.start_ms,
            speaker=turn.speaker,
            kind=turn.kind,
            is_prompt=turn.is_prompt,
            reply_seconds=turn.latency.reply,
            tts_seconds=turn.latency.tts,
        )
        if turn.interrupted:
            self.add("playback_cleared", at_ms=turn.end_ms, speech=speech, unplayed=turn.unplayed)
        self.add(
            "speech_ended",
            at_ms=turn.end_ms,
            speech=speech,
            text=turn.said,
            spoken=turn.spoken,
            source=turn.said_source,
            audio=turn.audio,
            audio_seconds=turn.audio_seconds,
        )
        self._add_transcript(turn, speech)

    def _add_transcript(self, turn: Turn, speech: int) -> None:
        arrived_unchanged = turn.heard == turn.voiced and turn.heard_source == "speaker"
        if not arrived_unchanged or turn.latency.asr is not None:
            self.add(
                "transcript_received",
                speech=speech,
                text=turn.heard,
                source=turn.heard_source,
                asr_seconds=turn.latency.asr,
            )
