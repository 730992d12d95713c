"""Reports the agent's replies that don't work as speech, such as those with a URL or a table.

A `Sample` is the conversations of one condition. It keeps a `Tally` for each conversation: a
summary that already lists these replies. Conversations that ended in an outage are left out.
"""

from pydantic import BaseModel

from mmtau.metrics.definitions import TURNS
from mmtau.metrics.estimates import Estimate
from mmtau.metrics.samples import Sample


class Unlistenable(BaseModel, frozen=True):
    """An agent's turn that doesn't work as speech, and the reasons why."""

    conversation: str
    turn: int
    reasons: tuple[str, ...]


def unlistenable_share(sample: Sample) -> Estimate | None:
    """The share of the agent's turns that don't work as speech, or None for a text condition."""
    if sample.condition.modality != "voice":
        return None
    counts = []
    for tally in sample.finished:
        # The metric is agent turns per conversation, so its numerator (`hits`) is the turn count.
        turns_per_conversation = tally.counts[TURNS.name]
        agent_turns = int(turns_per_conversation.hits)
        counts.append((tally.task, len(tally.unlistenable), agent_turns))
    return Estimate.of_share(counts, sample.alpha)


def unlistenable_turns(sample: Sample) -> tuple[Unlistenable, ...]:
    """Every agent turn in the sample that doesn't work as speech."""
    turns = []
    for tally in sample.finished:
        for turn, reasons in tally.unlistenable:
            turns.append(Unlistenable(conversation=tally.id, turn=turn, reasons=reasons))
    return tuple(turns)
