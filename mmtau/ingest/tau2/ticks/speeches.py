"""Turns the segments of a call's tracks into timed turns, with their words where there are any."""

from collections.abc import Iterator, Sequence

from mmtau.call.context import split_stop_mark
from mmtau.ingest.tau2.ticks.tracks import Segment, Track, Tracks
from mmtau.records import Party, Turn, TurnKind
from mmtau.records.turns import LONGEST_PAUSE_MS, REACTION_MS
from mmtau.redaction import redact_dialogue

_SENTENCE_ENDS = (".", "?", "!")


def spoken_turns(tracks: Tracks) -> list[Turn]:
    """What both parties said, without their tool calls."""
    return [*_agent_turns(tracks), *_caller_turns(tracks), *_asides(tracks)]


def _agent_turns(tracks: Tracks) -> Iterator[Turn]:
    speeches = _joined_over_pauses(tracks.agent.segments, tracks.tick_ms)
    for speech, words in zip(speeches, _words(tracks.agent, speeches), strict=True):
        stopped = _seems_stopped(tracks, speech, words)
        yield _turn("agent", speech, words, tracks.tick_ms, interrupted=stopped)


def _joined_over_pauses(segments: Sequence[Segment], tick_ms: int) -> list[Segment]:
    joined: list[Segment] = []
    for segment in segments:
        if joined and (segment.start - joined[-1].end) * tick_ms < LONGEST_PAUSE_MS:
            joined[-1] = Segment(joined[-1].start, segment.end)
        else:
            joined.append(segment)
    return joined


def _seems_stopped(tracks: Tracks, speech: Segment, words: str) -> bool:
    """Whether the agent had more to say, which a tick file doesn't record.

    It is taken to, if it fell silent soon after the caller made a sound, and not after a sentence.
    """
    if words.endswith(_SENTENCE_ENDS):
        return False
    earliest = max(speech.start, speech.end - tracks.ticks_in(REACTION_MS))
    sounds = [*tracks.caller.segments, *tracks.caller.inserts]
    return any(earliest <= sound.start < speech.end for sound in sounds)


def _caller_turns(tracks: Tracks) -> Iterator[Turn]:
    caller = tracks.caller
    for segment, words in zip(caller.segments, _words(caller, caller.segments), strict=True):
        kind: TurnKind = "backchannel" if caller.is_backchannel(segment) else "speech"
        around_end = caller.chunks[segment.end - 1 : segment.end + 1]
        gave_way = any(chunk.action == "stop_talking" for chunk in around_end)
        said, _ = split_stop_mark(words)
        yield _turn("caller", segment, said, tracks.tick_ms, kind, interrupted=gave_way)


def _asides(tracks: Tracks) -> Iterator[Turn]:
    for segment, insert in tracks.caller.inserts.items():
        yield _turn("caller", segment, insert.text.lstrip("."), tracks.tick_ms, "aside")


def _words(track: Track, segments: Sequence[Segment]) -> list[str]:
    """Each segment's words. Characters that come in a silent tick go with the speech before."""
    if not segments:
        return []
    starts = [0, *(segment.start for segment in segments[1:])]
    texts = []
    for start, end in zip(starts, [*starts[1:], len(track.chunks)], strict=True):
        texts.append("".join(chunk.content or "" for chunk in track.chunks[start:end]).strip())
    return texts


def _turn(
    speaker: Party,
    segment: Segment,
    words: str,
    tick_ms: int,
    kind: TurnKind = "speech",
    *,
    interrupted: bool = False,
) -> Turn:
    said = redact_dialogue(words)
    return Turn(
        speaker=speaker,
        kind=kind,
        said=said,
        heard=said,
        start_ms=segment.start * tick_ms,
        end_ms=segment.end * tick_ms,
        interrupted=interrupted,
        said_source="speaker" if said else "unknown",
        # The agent listened to audio. A transcript in the file is another model's work.
        heard_source="unknown" if speaker == "caller" else "speaker",
    )
