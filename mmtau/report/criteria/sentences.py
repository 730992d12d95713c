"""What the first screen says of the user's criteria."""

from collections.abc import Iterator

from mmtau.analysis.criteria.results import CitedCall
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.overview.outcome import Finding
from mmtau.wording import counted, listed

_MOST_IN_FULL = 3
_LONGEST_EVIDENCE = 120


def broken_findings(analysis: Analysis) -> list[Finding]:
    """A finding for each criterion that was broken in any condition, the most broken first."""
    sentences = {each.name: each.says for each in analysis.manifest.criteria.definitions}
    broken = {name: calls for name in sentences if (calls := _calls(analysis, name, "broken"))}
    names = sorted(broken, key=lambda name: -len(broken[name]))
    findings = []
    for name in names[:_MOST_IN_FULL]:
        calls, first = broken[name], broken[name][0]
        decided = sum(result.metrics[name].n for result in analysis.conditions)
        broke = "broke" if any(call.by != "model" for call in calls) else "likely broke"
        headline = f"It {broke} {name} in {len(calls):,} of {counted(decided, 'call')}."
        place = f"Task {first.task}" + ("" if first.turn is None else f", turn {first.turn}")
        findings.append(Finding(headline, f"“{sentences[name]}” {place}: {_evidence(first)}"))
    if others := names[_MOST_IN_FULL:]:
        findings.append(Finding(f"Also broken: {listed(others)}."))
    return findings


def how_decided(analysis: Analysis) -> str:
    """A sentence that says which way each criterion was decided, or "" if there are none."""
    names_by_source: dict[str, list[str]] = {}
    for criterion in analysis.manifest.criteria.definitions:
        source = source_of(analysis, criterion.decided_by)
        names_by_source.setdefault(source, []).append(criterion.name)
    parts = [f"{listed(names)}, decided by {source}" for source, names in names_by_source.items()]
    return f"Criteria: {'; '.join(parts)}." if parts else ""


def source_of(analysis: Analysis, by: str) -> str:
    """Who made a ruling: "the record", "a person" or the model's name."""
    if by == "model":
        return analysis.manifest.criteria.model_name or "a model"
    return "the record" if by == "record" else "a person"


def missing_rulings(analysis: Analysis) -> Iterator[str]:
    """A sentence on the calls that have no ruling yet, and one for each criterion left unknown."""
    unjudged = []
    for name in analysis.manifest.criteria.versions:
        unjudged += _calls(analysis, name, "unjudged")
        if unknown := _calls(analysis, name, "unknown"):
            calls = counted(len(unknown), "call")
            yield f"The criterion {name} is unknown in {calls}: {_evidence(unknown[0])}"
    if unjudged:
        calls = counted(len({call.conversation for call in unjudged}), "call")
        why = next((f" ({call.evidence})" for call in unjudged if call.evidence), "")
        yield f"Not judged on the criteria: {calls}{why}. Run `mmtau judge` to continue."


def _calls(analysis: Analysis, name: str, outcome: str) -> list[CitedCall]:
    calls: list[CitedCall] = []
    for result in analysis.conditions:
        for criterion in result.criteria:
            if criterion.name == name:
                calls += getattr(criterion, outcome)
    return calls


def _evidence(call: CitedCall) -> str:
    text = " ".join(call.evidence.split()) or "No evidence was given"
    if len(text) > _LONGEST_EVIDENCE:
        return f"{text[:_LONGEST_EVIDENCE]}…"
    return f"{text.rstrip('.')}."
