"""Runs a gate on a stored run: what `mmtau gate` does."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mmtau.analysis.comparison.differences import NothingInCommonError
from mmtau.analysis.comparison.run_comparison import RunComparison, compare_runs
from mmtau.analysis.evidence import Gap
from mmtau.analysis.gate.checks import gate
from mmtau.analysis.gate.outcome import GateResult
from mmtau.analysis.gate.requirements import parse_requirement
from mmtau.analysis.run_analysis import Analysis, analyse, scope_of
from mmtau.analysis.scope.tested import Scope
from mmtau.analysis.verdict.language import LEAST_LANGUAGE_MATCH
from mmtau.errors import InputError
from mmtau.metrics.definitions import LANGUAGE_MATCH
from mmtau.records.conversations import CHANNELS_SEEM_SWAPPED
from mmtau.store import Store, read_run
from mmtau.store.database import holds_run
from mmtau.wording import counted, language_name, short_list


def gate_run(
    run: Path,
    requirements: Sequence[str],
    baseline: Path | None = None,
    judge: str | None = None,
    allowed_bad_files: int = 0,
) -> GateResult:
    """Checks the run in a folder against requirements, and against the run in another folder."""
    criteria = [*_criteria_of(run), *_criteria_of(baseline)]
    parsed = [parse_requirement(text, criteria) for text in requirements]
    if not parsed and not baseline:
        raise InputError("a gate needs a requirement or a baseline")
    comparison, gaps = None, []
    with read_run(run) as store:
        _refuse_planted(store)
        analysis = analyse(store, judge)
        tags = {tag for task in store.tasks().values() for tag in task.tags}
        required_tags = [each.tag for each in parsed if each.tag and each.tag in tags]
        by_tag = {tag: analyse(store, judge, tag=tag) for tag in set(required_tags)}
        if baseline:
            with read_run(baseline) as earlier:
                _refuse_planted(earlier)
                try:
                    comparison = compare_runs(earlier, store, judge)
                except NothingInCommonError as error:
                    reason = f"The baseline checks nothing, since {str(error).rstrip('.')}."
                    gaps.append(Gap(kind="comparable", reason=reason))
    gaps += [*_unfinished_judges(analysis), *_unfinished_import(analysis)]
    bad_files, about_bad_files = _bad_files(analysis)
    if bad_files > allowed_bad_files:
        advice = f"If the other calls will do, add --allow-bad-files {bad_files}."
        gaps.append(Gap(kind="complete", reason=" ".join([*about_bad_files, advice])))
        about_bad_files = []
    result = gate(analysis, parsed, comparison, gaps, by_tag)
    cautions = (*result.cautions, *about_bad_files, *_cautions(analysis, comparison))
    if LANGUAGE_MATCH.name not in {each.metric for each in parsed}:
        cautions += tuple(_answers_in_another_language(analysis))
    scope = _scope(result, analysis, comparison)
    return result.model_copy(update={"cautions": cautions, "scope": scope})


def _criteria_of(folder: Path | None) -> list[str]:
    if not folder or not holds_run(folder):
        return []
    with read_run(folder) as store:
        return list(store.manifest().criteria.versions)


def _scope(
    result: GateResult, analysis: Analysis, comparison: RunComparison | None
) -> Scope | None:
    """The scope of the conditions that were checked, which `where` can narrow."""
    names = {check.condition for check in result.checks}
    paired = {pairing.after for pairing in comparison.pairings} if comparison else set()
    checked = [
        each for each in analysis.conditions if each.name in names or each.condition in paired
    ]
    return scope_of(checked, analysis.manifest) if checked else None


def _refuse_planted(store: Store) -> None:
    """Raises an error for a run of synthetic conversations that were written to test judges."""
    if store.manifest().origin == "planted":
        raise InputError(
            f"{store.folder} holds planted conversations, which say nothing of an agent"
        )


def _unfinished_judges(analysis: Analysis) -> Iterator[Gap]:
    """A `Gap` (missing evidence) for each judge that hasn't labelled every conversation.

    This is needed because the results only show what the chosen judge is missing.
    """
    for rater in analysis.raters:
        if rater.is_judge and rater.judged < rater.total:
            reason = (
                f"Judge {rater.name} has labelled {rater.judged} of {rater.total} conversations"
            )
            if rater.failures:
                reason += f". The commonest cause: {next(iter(rater.failures))}"
            yield Gap(kind="complete", reason=f"{reason.rstrip('.')}.")


def _unfinished_import(analysis: Analysis) -> Iterator[Gap]:
    if (call_import := analysis.manifest.call_import) and call_import.files_left:
        files = counted(call_import.files_left, "file")
        yield Gap(kind="complete", reason=f"The import stopped with {files} to go.")


def _bad_files(analysis: Analysis) -> tuple[int, list[str]]:
    """How many files of real calls were skipped or seem to be misread, and sentences on them.

    They may be the worst calls: one in which the agent never spoke is skipped as mono.
    """
    call_import = analysis.manifest.call_import
    skipped = list(call_import.skipped) if call_import else []
    swapped = analysis.warnings.get(CHANNELS_SEEM_SWAPPED, 0)
    sentences = []
    if skipped:
        files = counted(len(skipped), "file")
        sentences.append(f"The import skipped {files}: {short_list(skipped)}.")
    if swapped:
        sentences.append(f"In {counted(swapped, 'call')}, {CHANNELS_SEEM_SWAPPED}.")
    if call_import and call_import.other_files:
        sentences.append(f"Not calls, and so not counted: {short_list(call_import.other_files)}.")
    return len(skipped) + swapped, sentences


def _answers_in_another_language(analysis: Analysis) -> Iterator[str]:
    """The simulated caller understands English, so a requirement on success doesn't show this."""
    for result in analysis.conditions:
        measured = result.metrics.get(LANGUAGE_MATCH.name)
        if measured and measured.value is not None and measured.value < LEAST_LANGUAGE_MATCH:
            yield (
                f"In {result.name}, the agent spoke {language_name(result.language)} in "
                f"{LANGUAGE_MATCH.show(measured.value)} of its turns. To fail on that, add "
                f"--require '{LANGUAGE_MATCH.name}>={LEAST_LANGUAGE_MATCH}'."
            )


def _cautions(analysis: Analysis, comparison: RunComparison | None) -> Iterator[str]:
    """Warnings for the user that don't fail the gate."""
    yield from analysis.own_backend
    yield from analysis.manifest.remarks
    if reasons := analysis.broken_off:
        broken = counted(sum(reasons.values()), "conversation")
        yield f"{broken} broke off, and so failed. The commonest cause: {next(iter(reasons))}."
    if sum(rater.is_distinct_judge for rater in analysis.raters) > 1:
        yield f"Judged metrics rest on {analysis.judge}; --judge chooses another."
    yield from analysis.partial_judges()
    yield from analysis.mixed_rubrics()
    if comparison:
        shared = comparison.judges[1]
        if shared != analysis.judge:
            yield f"The comparison with the baseline rests on {shared}, which judged both runs."
        yield from comparison.cautions("the baseline", "the run")
        if changes := [change.in_words() for change in comparison.settings]:
            yield f"These settings differ from the baseline's: {'; '.join(changes)}."
