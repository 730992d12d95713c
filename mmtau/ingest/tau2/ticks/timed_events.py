"""Turns a call's ticks into its events, in the order of time."""

from collections.abc import Callable, Iterator, Sequence

from mmtau.ingest.tau2.message_format import Message, RecordedToolCall
from mmtau.ingest.tau2.messages import tool_calls
from mmtau.ingest.tau2.ticks.speeches import spoken_turns
from mmtau.ingest.tau2.ticks.tick_format import Tick
from mmtau.ingest.tau2.ticks.tracks import Tracks
from mmtau.records import EventLog, Party, ToolCall
from mmtau.records.event_log import EventWriter

Declare = Callable[[Party, ToolCall], ToolCall]
"""Adds what the domain knows of a tool to a call of it. It is given the calls in their order."""


def events_of(
    ticks: Sequence[Tick], tracks: Tracks, declare: Declare, hung_up: Party | None
) -> EventLog:
    """The call's speech, tool calls and hang-up, each with its time."""
    writer = EventWriter()
    # Tool calls are written first, so that they stay ahead of speech that starts in their tick.
    for index, speaker, call in _calls(ticks):
        writer.add_tool_call(speaker, declare(speaker, call), at_ms=index * tracks.tick_ms)
    for turn in spoken_turns(tracks):
        writer.add_turn(turn)
    if hung_up:
        writer.add("hung_up", at_ms=len(ticks) * tracks.tick_ms, speaker=hung_up)
    return writer.in_order_of_time()


def _calls(ticks: Sequence[Tick]) -> Iterator[tuple[int, Party, ToolCall]]:
    for index, tick in enumerate(ticks):
        # A result is in the tick of its call, or in the next.
        nearby = ticks[index : index + 2]
        if tick.agent_tool_calls:
            results = [each.agent_tool_results for each in nearby]
            for call in _with_results(tick.agent_tool_calls, results):
                yield index, "agent", call
        if tick.user_tool_calls:
            results = [each.user_tool_results for each in nearby]
            for call in _with_results(tick.user_tool_calls, results):
                yield index, "caller", call


def _with_results(
    requests: Sequence[RecordedToolCall], by_tick: Sequence[Sequence[Message] | None]
) -> tuple[ToolCall, ...]:
    # A result that has no id can only be matched by its position.
    ids = {None, "", *(request.id for request in requests)}
    results = []
    for in_tick in by_tick:
        results += [result for result in in_tick or () if result.id in ids]
    return tool_calls(requests, results, aside="")
