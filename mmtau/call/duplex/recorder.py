"""Collects the events of a full-duplex call."""

import threading
from collections.abc import Callable
from typing import Any

from mmtau.call.duplex.clock import Clock
from mmtau.records import EventLog, Party, ToolCall
from mmtau.records.event_log import request_fields, result_fields
from mmtau.records.events import (
    Event,
    KeysPressed,
    SpeechEnded,
    SpeechStarted,
    ToolCalled,
    ToolReturned,
)


class EventRecorder:
    """Gives each event its sequence number and its time."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._events: list[Event] = []
        self._adding = threading.Lock()  # In a live call, tools run in another thread than frames.

    def add(self, make: Callable[..., Event], /, **fields: Any) -> int:
        """Records an event of this class, and returns its `seq`. Without `at_ms`, it is now."""
        fields.setdefault("at_ms", self._clock.now_ms)
        with self._adding:
            self._events.append(make(seq=len(self._events), **fields))
            return len(self._events) - 1

    def amend(self, seq: int, /, **fields: Any) -> None:
        """Fills in what wasn't known yet when an event was recorded."""
        self._events[seq] = self._events[seq].model_copy(update=fields)

    def sounds_of(self, speaker: Party) -> dict[int, str]:
        """The words or keys of each sound that a party has finished, by its first event's `seq`."""
        sounds = {}
        for event in self._events:
            if isinstance(event, KeysPressed) and event.speaker == speaker:
                sounds[event.seq] = event.keys
            elif isinstance(event, SpeechEnded):
                start = self._events[event.speech]
                if isinstance(start, SpeechStarted) and start.speaker == speaker:
                    sounds[start.seq] = event.text if event.spoken is None else event.spoken
        return sounds

    def log(self) -> EventLog:
        return EventLog(tuple(self._events))

    @property
    def turn_index(self) -> int:
        """The index of the turn that the agent is preparing."""
        turns = self.log().turns
        has_begun = bool(turns) and turns[-1].speaker == "agent"
        return len(turns) - has_begun

    def new_call_id(self) -> str:
        return f"call_{len(self._events)}"

    def add_tool_call(self, speaker: Party, call: ToolCall) -> None:
        called = self.add(ToolCalled, speaker=speaker, **request_fields(call))
        self.add(ToolReturned, call=called, **result_fields(call))
