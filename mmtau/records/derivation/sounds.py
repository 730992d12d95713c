"""Derives a conversation's sounds from its events. Each is a `Turn`, with its tool calls."""

from collections.abc import Iterable
from typing import Any

from mmtau.records.events import (
    Event,
    KeysPressed,
    PlaybackCleared,
    SpeechEnded,
    SpeechStarted,
    ToolCalled,
    ToolReturned,
    TranscriptReceived,
)
from mmtau.records.turns import Party, Turn

_Fields = dict[str, Any]
"""The fields of a turn or a tool call, which later events fill in."""

_NO_RESULT = "Error: the call ended before the tool returned"


def derive_sounds(events: Iterable[Event]) -> tuple[Turn, ...]:
    """The sounds, in the order in which they began. Raises `ValueError` if the events don't fit."""
    builder = _TurnBuilder()
    for position, event in enumerate(events):
        if event.seq != position:
            raise ValueError(f"event {position} has the sequence number {event.seq}")
        try:
            builder.add(event)
        except KeyError as error:
            raise ValueError(f"event {position} can't refer to event {error}") from None
    return builder.finish()


class _TurnBuilder:
    """Builds turns from events, one event at a time."""

    def __init__(self) -> None:
        self._drafts: list[_Fields] = []
        # Both are keyed by the `seq` of the event that began the turn or the call.
        self._turns: dict[int, _Fields] = {}
        self._calls: dict[int, _Fields] = {}
        self._calls_awaiting_turn: dict[Party, list[_Fields]] = {}

    def add(self, event: Event) -> None:
        match event:
            case SpeechStarted():
                self._start_speech(event)
            case SpeechEnded():
                self._end_speech(event)
            case TranscriptReceived():
                self._add_transcript(event)
            case PlaybackCleared():
                self._turns[event.speech].update(interrupted=True, unplayed=event.unplayed)
            case KeysPressed():
                self._press_keys(event)
            case ToolCalled():
                self._start_call(event)
            case ToolReturned():
                self._end_call(event)

    def finish(self) -> tuple[Turn, ...]:
        self._add_wordless_turns()
        for draft in self._drafts:
            spoken = draft.get("spoken")
            draft.setdefault("heard", draft["said"] if spoken is None else spoken)
        return tuple(Turn.model_validate(draft) for draft in self._drafts)

    def _add_wordless_turns(self, *, but_for: Party | None = None) -> None:
        """Gives tool calls that no speech followed a turn of their own."""
        for speaker in list(self._calls_awaiting_turn):
            if speaker != but_for:
                calls = self._calls_awaiting_turn.pop(speaker)
                self._drafts.append({"speaker": speaker, "said": "", "tool_calls": calls})

    def _start_speech(self, event: SpeechStarted) -> None:
        turn = self._start_turn(event, event.kind)
        turn["latency"] = {"reply": event.reply_seconds, "tts": event.tts_seconds}
        turn["is_prompt"] = event.is_prompt

    def _start_turn(self, event: SpeechStarted | KeysPressed, kind: str) -> _Fields:
        turn: _Fields = {"speaker": event.speaker, "kind": kind, "said": "", "latency": {}}
        turn["start_ms"] = event.at_ms
        if kind in ("speech", "keys"):
            self._add_wordless_turns(but_for=event.speaker)
        turn["tool_calls"] = self._calls_awaiting_turn.pop(event.speaker, [])
        self._turns[event.seq] = turn
        self._drafts.append(turn)
        return turn

    def _end_speech(self, event: SpeechEnded) -> None:
        self._turns[event.speech].update(
            said=event.text,
            spoken=event.spoken,
            said_source=event.source,
            end_ms=event.at_ms,
            audio=event.audio,
            audio_seconds=event.audio_seconds,
        )

    def _add_transcript(self, event: TranscriptReceived) -> None:
        turn = self._turns[event.speech]
        heard = " ".join(filter(None, [turn.get("heard"), event.text]))
        turn.update(heard=heard, heard_source=event.source)
        if event.asr_seconds is not None:
            turn["latency"]["asr"] = turn["latency"].get("asr", 0.0) + event.asr_seconds

    def _press_keys(self, event: KeysPressed) -> None:
        turn = self._start_turn(event, "keys")
        turn["said"] = event.keys
        if event.at_ms is not None:
            turn["end_ms"] = event.at_ms + event.duration_ms

    def _start_call(self, event: ToolCalled) -> None:
        self._add_wordless_turns(but_for=event.speaker)
        call = dict(event.request)
        call.update(aside=event.aside, effect=event.effect, critical=event.critical)
        call.update(reported=event.reported, at_ms=event.at_ms)
        # This stays as the result unless a `ToolReturned` event follows.
        call.update(result=_NO_RESULT, error=True)
        self._calls[event.seq] = call
        self._calls_awaiting_turn.setdefault(event.speaker, []).append(call)

    def _end_call(self, event: ToolReturned) -> None:
        self._calls[event.call].update(
            result=event.result, error=event.error, identifies=event.identifies
        )
