"""Measures how long the agent left the caller waiting.

A *gap* runs from the end of one speech of the agent's to the start of its next. The first gap opens
with the call, and the last closes with it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mmtau.metrics.turn_taking.timeline import Sound, Span, Timeline
from mmtau.records.turns import REACTION_MS

DEAD_AIR_MS = 5_000
"""A longer silence of the agent's is dead air."""
NEVER_ANSWERED_MS = 30_000
"""The least wait of a turn that was never answered, so that hanging up doesn't shorten it."""


@dataclass(frozen=True)
class Response:
    """The agent's answer to one turn of the caller's, or the lack of one."""

    turn: int
    wait_ms: int
    """From the end of the turn to the agent's first sound, however many prompts that took."""
    in_time: bool
    """Whether it came before the caller had to prompt."""
    ever_came: bool
    was_heard: bool = True
    """Whether the agent got the turn. If not, or if it is unclear, the wait isn't its speed."""


@dataclass(frozen=True)
class _Gap(Span):
    before: Sound | None
    after: Sound | None
    turns: list[Sound]
    """The caller's turns in it, from the first that waits for an answer."""


def responses(timeline: Timeline) -> Iterator[Response]:
    """A response for each gap in which the caller waited for one."""
    for gap in _gaps(timeline):
        if not gap.turns or gap.turns[0].end > gap.end:
            continue
        turn, *prompts = gap.turns
        wait = gap.end - turn.end
        heard = not turn.was_missed and turn not in timeline.unclear_turns
        if gap.after:
            yield Response(turn.index, wait, in_time=not prompts, ever_came=True, was_heard=heard)
        elif prompts or wait > DEAD_AIR_MS or timeline.caller_gave_up or timeline.agent_broke_down:
            wait = max(wait, NEVER_ANSWERED_MS)
            yield Response(turn.index, wait, in_time=False, ever_came=False, was_heard=heard)
        # Otherwise the call ended before an answer was due, as it does after a goodbye.


def dead_air(timeline: Timeline) -> Iterator[Span]:
    """The long silences that the agent left. The caller's prompts don't end one."""
    for gap in _gaps(timeline):
        start = _agents_turn_from(gap)
        if start is not None and not gap.turns:
            # The caller was about to speak, so the agent's wait begins once it has thought.
            thought = [each.end for each in timeline.thinking if start <= each.start < gap.end]
            start = max(thought, default=start)
        if start is not None and gap.end - start > DEAD_AIR_MS:
            yield Span(start, gap.end)


def _agents_turn_from(gap: _Gap) -> int | None:
    """The time from which it was for the agent to speak, or None if it wasn't."""
    if gap.turns:
        first = gap.turns[0]
        if first.was_missed and not first.is_prompt:
            # That is a loss of hearing. The agent owes an answer only once it hears something.
            return next((turn.end for turn in gap.turns if not turn.was_missed), None)
        return gap.start if first.is_prompt else first.end
    # Nobody spoke, as after "One moment". After a question, the silence is the caller's.
    asked = gap.before is not None and gap.before.turn.said.rstrip().endswith("?")
    return gap.start if gap.after and not asked else None


def _gaps(timeline: Timeline) -> Iterator[_Gap]:
    for before, after in pairwise([None, *timeline.agent, None]):
        start = before.end if before else timeline.start
        end = after.start if after else timeline.end
        if any(hold.start < end and start < hold.end for hold in timeline.holds):
            continue
        turns = [turn for turn in timeline.turns if turn.start < end and _is_open(turn, before)]
        yield _Gap(start, end, before, after, _from_first_wait(turns))


def _is_open(turn: Sound, speech: Sound | None) -> bool:
    """Whether the turn still needs an answer once the agent has ended this speech."""
    if speech is None or turn.end >= speech.end:
        return True
    # A short interruption can be over before the agent has stopped for it.
    stopped_for_it = speech.was_stopped and speech.end - turn.end <= REACTION_MS
    return stopped_for_it and turn.start >= speech.start


def _from_first_wait(turns: list[Sound]) -> list[Sound]:
    """Drops the leading turns after which the caller went on without waiting for an answer."""
    for position, following in enumerate(turns[1:]):
        if following.is_prompt:
            return turns[position:]
    return turns[-1:]
