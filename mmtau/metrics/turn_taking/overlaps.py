"""Finds what the agent did when both parties spoke at once.

- An *interruption* is a turn that the caller starts while the agent speaks. The agent should stop.
- A *distraction* is a backchannel ("uh-huh"), a cough or an aside. The agent should go on.
- A *cut-in* is speech that the agent starts during the caller's turn.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mmtau.metrics.turn_taking.silences import DEAD_AIR_MS
from mmtau.metrics.turn_taking.timeline import Sound, Timeline
from mmtau.records.turns import REACTION_MS


@dataclass(frozen=True)
class Interruption:
    """A turn that the caller started while the agent had more to say."""

    turn: int
    talked_on_ms: int
    until_the_end: bool
    """Whether the agent talked on until the call ended."""

    @property
    def yielded(self) -> bool:
        return self.talked_on_ms <= REACTION_MS


@dataclass(frozen=True)
class Distraction:
    """A backchannel, cough or aside, and whether the agent took it for a turn."""

    turn: int
    has_words: bool
    """Whether it is talk to someone else, which is much harder to tell from a turn."""
    stopped: int | None = None
    """The index of the agent's turn that it stopped, if it stopped one."""
    answered: bool = False

    @property
    def reacted(self) -> bool:
        return self.stopped is not None or self.answered


@dataclass(frozen=True)
class CallerTurn:
    """A turn that the caller spoke, and whether the agent spoke into it."""

    turn: int
    cut_into: bool
    was_split: bool
    """Whether the agent took a pause in it for the end, and so got it in pieces."""

    @property
    def ended_early(self) -> bool:
        return self.cut_into or self.was_split


def interruptions(timeline: Timeline) -> Iterator[Interruption]:
    """The interruptions, but for those at which the agent was about to finish anyway."""
    for turn in _spoken_turns(timeline):
        if speech := timeline.agent_at(turn.start):
            until_the_end = timeline.lasts_to_the_end(speech)
            interruption = Interruption(turn.index, speech.end - turn.start, until_the_end)
            if speech.was_stopped or not interruption.yielded:
                yield interruption


def caller_turns(timeline: Timeline) -> Iterator[CallerTurn]:
    """The turns that the caller spoke, apart from prompts."""
    for turn in _spoken_turns(timeline):
        speech = timeline.agent_after(turn.start)
        cut_into = speech is not None and speech.start < turn.end
        if speech and cut_into and timeline.was_provoked(speech):
            continue
        yield CallerTurn(turn.index, cut_into, was_split=turn in timeline.split_turns)


def _spoken_turns(timeline: Timeline) -> list[Sound]:
    # A late answer that collides with a "Hello?" is a fault of speed, and is counted as that.
    return [
        sound for sound in timeline.turns if sound.turn.kind == "speech" and not sound.is_prompt
    ]


def distractions(timeline: Timeline) -> Iterator[Distraction]:
    """The distractions, but for those at which a real turn could explain what the agent did."""
    for sound in timeline.distractions:
        speech = timeline.agent_at(sound.start)
        if speech and (speech.was_stopped or speech.end > sound.end + REACTION_MS):
            distraction = _over_speech(timeline, sound, speech)
        else:
            distraction = _in_silence(timeline, sound)
        if distraction:
            yield distraction


def _ignored(sound: Sound) -> Distraction:
    """The sound, as a distraction to which the agent didn't react."""
    is_noise = sound.turn.said.startswith("[")  # Such as "[cough]".
    return Distraction(sound.index, has_words=sound.turn.kind == "aside" and not is_noise)


def _over_speech(timeline: Timeline, sound: Sound, speech: Sound) -> Distraction | None:
    ignored = _ignored(sound)
    if speech.end > sound.end + REACTION_MS:
        return ignored
    if any(_could_have_stopped(turn, speech) for turn in timeline.turns):
        return None
    # Of several sounds before one stop, the last is taken to have caused it.
    if any(sound.start < other.start < speech.end for other in timeline.distractions):
        return ignored
    return replace(ignored, stopped=speech.index)


def _could_have_stopped(turn: Sound, speech: Sound) -> bool:

    return turn.start < speech.end <= turn.end + REACTION_MS and turn.end > speech.start


def _in_silence(timeline: Timeline, sound: Sound) -> Distraction | None:
    """A sound that the agent had no speech left to stop for, so that it could only answer it."""
    last_speech_end = max(
        (speech.end for speech in timeline.agent if speech.start <= sound.start), default=None
    )
    if last_speech_end is None:
        return None  # What follows is the greeting.
    if any(turn.start <= sound.start and turn.end >= last_speech_end for turn in timeline.turns):
        return None  # An answer to that turn is due.
    later_turns = [turn.start for turn in timeline.turns if turn.start > sound.start]
    caller_speaks = min(later_turns, default=timeline.end)
    answer = timeline.agent_after(sound.start)
    if answer and timeline.was_provoked(answer):
        return None
    if answer and answer.start < min(caller_speaks, sound.end + DEAD_AIR_MS):
        return replace(_ignored(sound), answered=True)
    had_time_to_answer = caller_speaks - sound.end >= REACTION_MS
    return _ignored(sound) if had_time_to_answer else None
