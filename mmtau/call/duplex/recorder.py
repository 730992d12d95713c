"""Collects the events of a full-duplex call."""

from collections.abc import Callable
from typing import Any

from mmtau.call.duplex.clock import VirtualClock
from mmtau.records import EventLog, Party, ToolCall, ToolRequest
from mmtau.records.events import Event, ToolCalled, ToolReturned


class EventRecorder:
    """Gives each event its sequence number and its time."""

    def __init__(self, clock: VirtualClock) -> None:
        self._clock = clock
        self._events: list[Event] = []

    def add(self, make: Callable[..., Event], /, **fields: Any) -> int:
        """Records an event of this class, and returns its `seq`. Without `at_ms`, it is now."""
        fields.setdefault("at_ms", self._clock.now_ms)
        self._events.append(make(seq=len(self._events), **fields))
        return len(self._events) - 1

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
        request = {name: getattr(call, name) for name in ToolRequest.model_fields}
        called = self.add(
            ToolCalled,
            speaker=speaker,
            request=request,
            aside=call.aside,
            effect=call.effect,
            critical=call.critical,
            reported=call.reported,
        )
        self.add(
            ToolReturned,
            call=called,
            result=call.result,
            error=call.error,
            identifies=call.identifies,
        )
