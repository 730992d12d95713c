"""Reads a timed call's sounds as a *dialogue*: turns that alternate, as they do in a strict call.

A *message* is a sound that tells the other party something. A turn is a run of one party's messages
and tool calls. Backchannels, coughs, asides and prompts ("Hello?") neither start a turn nor add to
its words. They stay among the `parts` of the turn during which they came.
"""

import re
from collections.abc import Iterator, Sequence

from mmtau.records.turns import Latency, Party, TextSource, Turn

_OVERLAP_MS = 250
"""People often answer on the last syllable of a question, so a shorter overlap isn't one."""
_CUT_OFF = "…"
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")


def as_dialogue(sounds: Sequence[Turn]) -> tuple[Turn, ...]:
    """The dialogue's turns. If the sounds have no times, they are the turns already."""
    if all(sound.start_ms is None for sound in sounds):
        return tuple(sounds)
    runs: list[list[Turn]] = [[]]
    speaker: Party | None = None
    for sound in _with_overlaps(sounds):
        if _takes_the_turn(sound):
            if speaker not in (None, sound.speaker):
                runs.append([])
            speaker = sound.speaker
        runs[-1].append(sound)
    return tuple(_turn_of(run) for run in runs)


def _takes_the_turn(sound: Turn) -> bool:
    return sound.is_message or bool(sound.tool_calls)


def _with_overlaps(sounds: Sequence[Turn]) -> Iterator[Turn]:
    """Marks each sound that began before the other party had finished."""
    speaks_until: dict[Party, int] = {"agent": 0, "caller": 0}
    for sound in sounds:
        other: Party = "agent" if sound.speaker == "caller" else "caller"
        overlaps = sound.start_ms is not None and sound.start_ms + _OVERLAP_MS < speaks_until[other]
        if sound.is_message:
            speaks_until[sound.speaker] = max(speaks_until[sound.speaker], sound.end_ms or 0)
        yield sound.model_copy(update={"overlaps": overlaps})


def _turn_of(parts: Sequence[Turn]) -> Turn:
    speaker = next(filter(_takes_the_turn, parts), parts[0]).speaker
    messages = [part for part in parts if part.is_message]
    turn = _joined(messages) if messages else Turn(speaker=speaker, said="", heard="")
    tool_calls = tuple(call for part in parts for call in part.tool_calls)
    return turn.model_copy(update={"tool_calls": tool_calls, "parts": tuple(parts)})


def _joined(messages: Sequence[Turn]) -> Turn:
    """One party's messages as one turn."""
    first, last = messages[0], messages[-1]
    if len(messages) == 1:
        return first
    said = _joined_text(messages, [each.said for each in messages])
    voiced = _joined_text(messages, [each.voiced for each in messages])
    all_arrived = all(each.heard == each.voiced for each in messages)
    heard = voiced if all_arrived else " ".join(each.heard for each in messages if each.heard)
    # The first message answers the other party, and the last is what they answer.
    latency = Latency(reply=first.latency.reply, tts=first.latency.tts, asr=last.latency.asr)
    seconds = [each.audio_seconds for each in messages if each.audio_seconds is not None]
    return Turn(
        speaker=first.speaker,
        said=said,
        spoken=None if voiced == said else voiced,
        heard=heard,
        audio_seconds=sum(seconds) if seconds else None,
        latency=latency,
        kind="keys" if all(each.kind == "keys" for each in messages) else "speech",
        start_ms=first.start_ms,
        end_ms=last.end_ms,
        overlaps=first.overlaps,
        interrupted=last.interrupted,
        unplayed=_never_played(messages, said),
        said_source=_least_certain([each.said_source for each in messages]),
        heard_source=_least_certain([each.heard_source for each in messages]),
    )


def _joined_text(messages: Sequence[Turn], texts: Sequence[str]) -> str:
    """Joins the messages' texts. What an agent says again, as it starts over, is kept once."""
    joined = texts[0]
    for earlier, text in zip(messages, texts[1:], strict=False):
        kept = _before_restart(joined, text) if earlier.speaker == "agent" else joined
        if kept and kept == joined and earlier.interrupted and earlier.speaker == "agent":
            kept += _CUT_OFF  # Otherwise the words on both sides could read as one value.
        joined = f"{kept} {text}".strip()
    return joined


def _before_restart(earlier: str, later: str) -> str:
    """The earlier text, up to the sentence from which the later one repeats it."""
    starts = [0, *(match.end() for match in _SENTENCE_BREAK.finditer(earlier))]
    for start in starts:
        if later.startswith(earlier[start:]):
            return earlier[:start].rstrip()
    return earlier


def _never_played(messages: Sequence[Turn], said: str) -> str:
    dropped = [each.unplayed for each in messages[:-1] if each.unplayed not in said]
    return " ".join(dict.fromkeys([*dropped, messages[-1].unplayed])).strip()


def _least_certain(sources: Sequence[TextSource]) -> TextSource:
    return max(sources, key=["speaker", "recognizer", "unknown"].index)
