"""Decides, moment by moment, what the caller does.

Every random draw is made from the call's seed and the number of the caller's turn. So a habit
falls in the same turn whatever the channel, the agent or its speed.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from random import Random

from mmtau.audio.speakers.turn_taking import TurnTaking
from mmtau.call.caller_habits.questions import (
    ends_with_step,
    has_question,
    is_amid_statement,
    split_unfinished,
)
from mmtau.fields.locales import ENGLISH
from mmtau.seeds import derive_seed

_MS_PER_MINUTE = 60_000
_BACKCHANNEL_GAP_MS = 3000  # As in τ-Voice.
# From hearing enough to cutting in. People leave about 200 ms between turns, and take 600 ms to
# plan a word (Levinson and Torreira 2015).
_REACTION_MS = (200, 600)
# An agent that may go on by itself gets this much longer. An assumption.
_WAIT_TO_GO_ON_MS = 2000


class Action(Enum):
    WAIT = auto()
    REPLY = auto()
    INTERRUPT = auto()
    BACKCHANNEL = auto()
    COUGH = auto()
    ASIDE = auto()
    PROMPT = auto()
    HANG_UP = auto()


@dataclass(frozen=True)
class Hearing:
    """All that the caller knows of the agent at one moment."""

    words: str = ""
    """The words that have been played, and that the caller hasn't answered yet."""
    talking_ms: int = 0
    """How long the agent's current speech has lasted, or 0 if it is silent."""
    silence_ms: int = 0
    """How long neither party has made a sound."""
    may_go_on: bool = False
    """Whether the silent agent broke off, or has yet to react to an answer that it talked over."""


class Listener:
    """The caller, from the end of one of their turns to the start of the next.

    A caller that can say whether it would cut in after some words does so in `would_cut_in`.
    Any other cuts in after a question, a step to take, or a long stretch of talk.
    """

    def __init__(
        self,
        habits: TurnTaking,
        seed: int,
        turn: int,
        would_cut_in: Callable[[str], bool] | None = None,
        *,
        has_just_cut_in: bool = False,
        language: str = ENGLISH,
    ) -> None:
        rng = partial(rng_for, seed, turn)
        self._habits, self._would_cut_in, self._language = habits, would_cut_in, language
        # The agent may have to say again what was cut off, and the caller then lets it finish.
        drew_an_interruption = rng("interrupts").random() < habits.interrupts
        self._is_ready_to_interrupt = drew_an_interruption and not has_just_cut_in
        self._reaction_ms = rng("reaction").uniform(*_REACTION_MS)
        self._interrupt_at_ms = math.inf
        self._words_considered = ""
        self._backchannels = _RandomTimes(
            habits.backchannels_per_minute, rng("backchannels"), _BACKCHANNEL_GAP_MS
        )
        self._coughs = _RandomTimes(habits.coughs_per_minute, rng("coughs"))
        self._asides = _RandomTimes(habits.asides_per_minute, rng("asides"))
        self.prompts = 0
        """How many times the caller has prompted the agent."""

    def decide(self, listened_ms: int, agent: Hearing) -> Action:
        """What to do now. Ask whenever the caller is silent; `listened_ms` starts at 0."""
        if agent.talking_ms:
            action = self._while_agent_talks(listened_ms, agent)
        elif agent.words:
            # A caller who is about to answer does nothing else.
            wait_ms = self._habits.reply_after_ms + agent.may_go_on * _WAIT_TO_GO_ON_MS
            return Action.REPLY if agent.silence_ms >= wait_ms else Action.WAIT
        else:
            action = self._while_agent_is_silent(agent)
        if action is not Action.WAIT:
            return action
        if self._coughs.take_if_due(listened_ms):
            return Action.COUGH
        return Action.ASIDE if self._asides.take_if_due(listened_ms) else Action.WAIT

    def _while_agent_talks(self, listened_ms: int, agent: Hearing) -> Action:
        if self._is_ready_to_interrupt and agent.words != self._words_considered:
            self._words_considered = agent.words
            if self._has_heard_enough(agent):
                self._interrupt_at_ms = listened_ms + self._reaction_ms
                self._is_ready_to_interrupt = False
        if listened_ms >= self._interrupt_at_ms:
            return Action.INTERRUPT
        is_due = self._backchannels.is_due(agent.talking_ms)
        if is_due and is_amid_statement(agent.words, self._language):
            self._backchannels.take_if_due(agent.talking_ms)
            return Action.BACKCHANNEL
        return Action.WAIT

    def _has_heard_enough(self, agent: Hearing) -> bool:
        if self._would_cut_in:
            return self._would_cut_in(agent.words)
        words, language = agent.words, self._language
        sentences, unfinished = split_unfinished(words, language)
        is_at_sentence_end = bool(sentences) and not unfinished
        is_tired = agent.talking_ms >= self._habits.listens_ms and is_at_sentence_end
        return is_tired or has_question(words, language) or ends_with_step(words, language)

    def _while_agent_is_silent(self, agent: Hearing) -> Action:
        if agent.silence_ms < self._habits.prompt_after_ms:
            return Action.WAIT
        if self.prompts == self._habits.prompts:
            return Action.HANG_UP
        self.prompts += 1
        return Action.PROMPT


def rng_for(seed: int, turn: int, habit: str) -> Random:
    """The source of one habit's draws in one of the caller's turns."""
    return Random(derive_seed(seed, "turn-taking", turn, habit))


def yields(habits: TurnTaking, overlap_ms: int, *, caller_cut_in: bool) -> bool:
    """Whether the caller stops, now that both have been talking for `overlap_ms`."""
    return overlap_ms >= (habits.hold_ms if caller_cut_in else habits.yield_after_ms)


class _RandomTimes:
    """The times of something that happens at random (a Poisson process), with a least gap."""

    def __init__(self, per_minute: float, rng: Random, gap_ms: int = 0) -> None:
        self._per_ms, self._rng, self._gap_ms = per_minute / _MS_PER_MINUTE, rng, gap_ms
        self._due_ms = self._draw_wait()

    def is_due(self, now_ms: int) -> bool:
        return now_ms >= self._due_ms

    def take_if_due(self, now_ms: int) -> bool:
        """Whether it is time. If so, the next time is drawn."""
        if not self.is_due(now_ms):
            return False
        self._due_ms = now_ms + self._draw_wait()
        return True

    def _draw_wait(self) -> float:
        return self._gap_ms + self._rng.expovariate(self._per_ms) if self._per_ms else math.inf
