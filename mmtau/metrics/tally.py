"""All that the metrics keep of a conversation, so that a large run needs little memory."""

from collections.abc import Sequence
from dataclasses import dataclass

from mmtau.metrics.counts import Consent, Count, count, find_consents
from mmtau.records import Assessment, Labels


@dataclass(frozen=True, slots=True)
class Tally:
    id: str
    task: str
    trial: int
    scored: bool
    judged: bool
    counts: dict[str, Count]
    consents: tuple[Consent, ...]

    @property
    def success(self) -> bool | None:
        hits, total, _ = self.counts.get("success", Count(0, 0))
        return bool(hits) if total else None


def tally(assessment: Assessment, people: Sequence[Labels], *, all_judged: bool) -> Tally:
    conversation, labels = assessment.conversation, assessment.labels
    scored = conversation.success is not None
    consents = find_consents(assessment, people)
    return Tally(
        id=conversation.id,
        task=conversation.task_id,
        trial=conversation.trial,
        scored=scored,
        judged=scored and labels is not None,
        counts=count(assessment, consents, all_judged=all_judged),
        consents=consents,
    )
