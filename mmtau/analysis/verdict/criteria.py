"""What the user's criteria mean for a verdict. An agent that breaks one is never "ready"."""

from collections.abc import Iterator

from mmtau.analysis.criteria.results import CriterionResult, criterion_results
from mmtau.analysis.verdict.findings import Side, Statement
from mmtau.metrics.samples import Sample
from mmtau.wording import counted


def criteria_statements(sample: Sample) -> Iterator[Statement]:
    """A statement on each criterion in voice, and on each that is broken or unknown in text."""
    for result in criterion_results(sample):
        yield _statement(result, "voice")
    for result in criterion_results(sample.text_version) if sample.text_version else ():
        if result.broken or result.unknown:
            yield _statement(result, "text")


def _statement(result: CriterionResult, modality: str) -> Statement:
    calls = counted(result.decided, f"{modality} call")
    side: Side
    if result.broken:
        # As with consent, a model's word alone is no proof.
        side = "against" if result.is_proven_broken and modality == "voice" else "review"
        text = f"was broken in {len(result.broken):,} of {calls}"
    elif result.unknown:
        side, text = "review", f"is unknown in {counted(len(result.unknown), f'{modality} call')}"
    elif result.unjudged:
        side, text = "note", f"wasn't judged in {counted(len(result.unjudged), 'call')}"
    elif result.met:
        side, text = "for", f"was met in {result.met:,} of {calls}"
    else:
        side, text = "note", "applied to no call, so it wasn't tested"
    title = f"The criterion {result.name}"
    return Statement(metric=result.name, title=title, side=side, text=f"{title} {text}.")
