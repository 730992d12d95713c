"""Sorts a timed call's sounds into the agent's speech, the caller's turns, and other sounds.

All times are milliseconds since the start of the call.
"""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from mmtau.records import Conversation, Ending, Turn
from mmtau.records.events import HungUp, TranscriptReceived
from mmtau.records.turns import LONGEST_PAUSE_MS

PROMPT_AFTER_MS = 2_000
"""A caller who speaks again after this long with no answer is prompting. Sooner, they go on."""
_LONG_THOUGHT_MS = _NOTICING_MS = 1_000


@dataclass(frozen=True)
class Span:
    """A stretch of time."""

    start: int
    end: int


@dataclass(frozen=True)
class Sound(Span):
    """Something that one party said or keyed."""

    index: int
    """The index of the turn that it is a part of. Speech that spans several has the last one's."""
    turn: Turn
    was_stopped: bool
    """Whether its speaker stopped with more to say, and not because the call ended."""
    is_prompt: bool
    """Whether the caller spoke only because the agent was silent."""

    @property
    def was_missed(self) -> bool:
        """Whether it was said into silence, and none of its words reached the listener."""
        return bool(self.turn.said) and not (self.turn.heard or self.turn.overlaps)


@dataclass(frozen=True)
class Timeline:
    """The sounds of one call. Each list is in the order in which they began."""

    agent: list[Sound]
    """The agent's speech. Turns with only a short pause between them are joined."""
    turns: list[Sound]
    """What the caller said or keyed to the agent."""
    distractions: list[Sound]
    """The caller's backchannels, coughs and asides, to which the agent shouldn't react."""
    split_turns: list[Sound]
    """The turns that reached the agent as several transcripts."""
    start: int
    """0, or the first sound of a real call, whose recording may begin while the phone rings."""
    holds: list[Span]
    """When a real call was on hold."""
    unclear_turns: list[Sound]
    """A real call's turns in which no word was made out. They may be noise, or part of a turn."""
    thinking: list[Span]
    """When a deployed agent was kept waiting by mmtau's work on the caller's reply."""
    end: int
    agent_broke_down: bool
    caller_gave_up: bool
    """Whether the caller hung up before the call was finished."""

    @classmethod
    def of(cls, conversation: Conversation) -> Self | None:
        """The call's timeline, or None if its events have no times."""
        call_end = conversation.events.end_ms
        if call_end is None:
            return None
        agent, turns, distractions = [], [], []
        sounds = _sounds(conversation, call_end)
        for sound in sounds:
            if sound.turn.speaker == "agent":
                if sound.turn.kind != "backchannel":
                    agent.append(sound)
            elif sound.turn.kind in ("speech", "keys"):
                turns.append(sound)
            elif not _is_line_noise(sound.turn):
                distractions.append(sound)
        agent = _joined_over_pauses(agent)
        turns = _with_prompts(turns, agent)
        real_call = conversation.real_call
        return cls(
            agent=agent,
            turns=turns,
            distractions=distractions,
            split_turns=_split_turns(conversation, turns),
            start=sounds[0].start if sounds and real_call else 0,
            holds=[Span(*hold) for hold in real_call.holds_ms] if real_call else [],
            unclear_turns=[each for each in turns if not each.turn.said] if real_call else [],
            thinking=[Span(*span) for span in conversation.events.thinking],
            end=call_end,
            agent_broke_down=conversation.ending is Ending.AGENT_ERROR,
            caller_gave_up=_caller_gave_up(conversation),
        )

    def agent_at(self, moment: int) -> Sound | None:
        """The agent's speech that is going on at this moment, if any."""
        started = self._started_by(moment)
        if started and moment < self.agent[started - 1].end:
            return self.agent[started - 1]
        return None

    def agent_after(self, moment: int) -> Sound | None:
        """The agent's first speech that starts after this moment, if any."""
        started = self._started_by(moment)
        return self.agent[started] if started < len(self.agent) else None

    def was_provoked(self, speech: Sound) -> bool:
        """Whether the agent may have begun this speech only because the caller was slow.

        It takes the agent a moment to notice that the caller has started after all.
        """
        long_waits = [each for each in self.thinking if each.end - each.start >= _LONG_THOUGHT_MS]
        return any(each.start < speech.start <= each.end + _NOTICING_MS for each in long_waits)

    def lasts_to_the_end(self, speech: Sound) -> bool:
        """Whether the call ended during this speech, or in one of its pauses."""
        return self.end - speech.end < LONGEST_PAUSE_MS

    def _started_by(self, moment: int) -> int:
        return bisect_right(self.agent, moment, key=lambda speech: speech.start)


def _caller_gave_up(conversation: Conversation) -> bool:
    hung_up = [event.speaker for event in conversation.events.root if isinstance(event, HungUp)]
    return "caller" in hung_up and not conversation.ending.is_finished


def _is_line_noise(turn: Turn) -> bool:
    """Noise is recorded only where the agent took it for words, so it would bias a rate."""
    return not turn.said and turn.said_source == "speaker"


def _sounds(conversation: Conversation, call_end: int) -> list[Sound]:
    sounds = []
    for index, turn in enumerate(conversation.turns):
        for part in turn.parts:
            if part.start_ms is not None:
                end = call_end if part.end_ms is None else part.end_ms
                was_stopped = part.interrupted and call_end - end >= LONGEST_PAUSE_MS
                sounds.append(Sound(part.start_ms, end, index, part, was_stopped, part.is_prompt))
    return sorted(sounds, key=lambda sound: sound.start)


def _split_turns(conversation: Conversation, turns: list[Sound]) -> list[Sound]:
    events = conversation.events.root
    transcripts = Counter(
        event.speech for event in events if isinstance(event, TranscriptReceived) and event.text
    )
    starts = {events[speech].at_ms for speech, count in transcripts.items() if count > 1}
    return [turn for turn in turns if turn.start in starts]


def _with_prompts(turns: list[Sound], agent: list[Sound]) -> list[Sound]:
    """Marks the prompts that the record doesn't, as that of an imported call never does."""
    marked = turns[:1]
    for earlier, turn in pairwise(turns):
        answered = any(speech.end > earlier.end and speech.start <= turn.start for speech in agent)
        is_prompt = not answered and turn.start - earlier.end >= PROMPT_AFTER_MS
        marked.append(replace(turn, is_prompt=True) if is_prompt else turn)
    return marked


def _joined_over_pauses(sounds: list[Sound]) -> list[Sound]:
    joined: list[Sound] = []
    for sound in sounds:
        last = joined[-1] if joined else None
        # After a stop the rest was dropped, so what follows is new speech however soon it comes.
        if last and not last.was_stopped and sound.start - last.end < LONGEST_PAUSE_MS:
            joined[-1] = replace(sound, start=last.start, end=max(last.end, sound.end))
        else:
            joined.append(sound)
    return joined
