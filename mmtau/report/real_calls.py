"""The first screen's sentences for a run of real calls, which has no pass rate to lead with."""

from collections.abc import Iterator

from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.definitions import UES
from mmtau.metrics.turn_taking.definitions import RESPONSE_P50, RESPONSE_P90
from mmtau.report.numbers import percent
from mmtau.report.overview import facts, scope, timing
from mmtau.report.overview.outcome import Finding
from mmtau.wording import capitalised, counted

_NOT_GRADED = "Real calls get no pass rate or verdict, since nobody knows their tasks."
_MOST_FILES = 5


def main_finding(analysis: Analysis) -> Finding:
    """Leads with the faults of timing, or else with how fast the agent was, or else with effort."""
    calls = counted(sum(result.attempted for result in analysis.conditions), "real call")
    calls += scope.in_languages(analysis.scope.languages)
    faults = [fault.title for result in analysis.conditions for fault in result.timing_faults]
    sentences = [*_speed(analysis), *_effort(analysis)]
    if faults:
        sentences.insert(0, f"the agent's timing needs work: {'; '.join(faults)}.")
    if not sentences:
        return Finding(f"The run has {calls}.", _NOT_GRADED)
    headline, *others = sentences
    return Finding(f"In {calls}, {headline}", " ".join([*map(capitalised, others), _NOT_GRADED]))


def tested(analysis: Analysis) -> str:
    """Says where the calls' words and times come from."""
    sentences = []
    if recognizer := analysis.manifest.versions.get("asr"):
        sentences.append(
            f"The recordings' times come from a voice detector, and their words from "
            f"{recognizer.partition(' (')[0]}. What the agent itself heard isn't known."
        )
    if analysis.manifest.call_import and analysis.manifest.call_import.redaction:
        sentences.append("Personal values were redacted before judging; some may have been missed.")
    sentences.append(facts.sources(analysis))
    if not analysis.manifest.criteria.definitions:
        sentences.append("To check rules of your own, add --criteria to mmtau judge.")
    return " ".join(filter(None, sentences))


def missing_files(analysis: Analysis) -> Iterator[str]:
    """A sentence for the files that an import hasn't reached, and one for each that it skipped."""
    call_import = analysis.manifest.call_import
    assert call_import
    if call_import.files_left:
        yield (
            f"The import stopped with {counted(call_import.files_left, 'file')} to go. "
            "Repeat the same `mmtau import` to finish."
        )
    skipped = list(call_import.skipped.items())
    for name, reason in skipped[:_MOST_FILES]:
        yield f"Skipped {name}: {reason.rstrip('.')}."
    if others := len(skipped[_MOST_FILES:]):
        yield f"Skipped {counted(others, 'more file')}, which `mmtau report --json` lists."


def _speed(analysis: Analysis) -> Iterator[str]:
    for result in timing.timed(analysis):
        median, slow = (result.metrics[each.name].value for each in (RESPONSE_P50, RESPONSE_P90))
        if median is not None and slow is not None:
            yield (
                f"the agent began half of its answers within {RESPONSE_P50.show(median)}, "
                f"and nine in ten within {RESPONSE_P90.show(slow)}."
            )


def _effort(analysis: Analysis) -> Iterator[str]:
    efforts = [result.metrics[UES.name] for result in analysis.conditions]
    shares = [effort.value for effort in efforts if effort.value is not None]
    if shares:
        most = "up to " if len(set(shares)) > 1 else ""
        yield f"callers spent {most}{percent(max(shares))} of their turns repeating or correcting."
