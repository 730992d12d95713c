"""What a condition's calls cost, how long they took, and which replies can't be listened to."""

from pydantic import BaseModel

from mmtau.metrics.estimates import Estimate
from mmtau.metrics.samples import Sample
from mmtau.metrics.timing import Spread, Stage, latency, spread
from mmtau.records import Usage


class Unlistenable(BaseModel, frozen=True):
    conversation: str
    turn: int
    reasons: tuple[str, ...]


class Operation(BaseModel, frozen=True):
    latency: dict[Stage, Spread]
    call_length: Spread | None
    usage: dict[str, Usage]
    """By role. It includes what was used by attempts that ended in an outage."""
    total: Usage
    cost_per_conversation: float | None
    """None where a price is unknown."""
    unlistenable_share: Estimate | None
    """Of the agent's turns; None in text."""
    unlistenable: tuple[Unlistenable, ...]


def operation(arm: Sample) -> Operation:
    usage: dict[str, Usage] = {}
    for tally in arm.attempts:
        for role, used in tally.usage.items():
            usage[role] = usage.get(role, Usage()) + used
    total = sum(usage.values(), Usage())
    attempted = len(arm.tallies)
    unlistenable = Estimate.of_share(
        (t.task, len(t.unlistenable), t.counts["turns"].hits) for t in arm.finished
    )
    return Operation(
        latency=latency(tally.seconds for tally in arm.finished),
        call_length=spread([t.call_seconds for t in arm.finished if t.call_seconds is not None]),
        usage=usage,
        total=total,
        cost_per_conversation=None
        if total.cost is None or not attempted
        else total.cost / attempted,
        unlistenable_share=unlistenable if arm.condition.modality == "voice" else None,
        unlistenable=tuple(
            Unlistenable(conversation=tally.id, turn=turn, reasons=reasons)
            for tally in arm.finished
            for turn, reasons in tally.unlistenable
        ),
    )
