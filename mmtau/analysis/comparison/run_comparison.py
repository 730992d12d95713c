"""Compares two stored runs: what `mmtau compare` does."""

from collections.abc import Collection, Iterable, Iterator

from mmtau.analysis.comparison.baseline_flags import changed_speakers, how_to_match
from mmtau.analysis.comparison.channel_changes import dropped_two_way, edited_channels
from mmtau.analysis.comparison.differences import (
    Comparison,
    ConditionGap,
    NothingInCommonError,
    compare,
)
from mmtau.analysis.comparison.rubrics import LabelSource, label_sources
from mmtau.analysis.comparison.settings import SettingChange, setting_changes
from mmtau.analysis.judge_choice import doubts_about
from mmtau.analysis.run_analysis import labelled, labelled_spoiled, scoring_of
from mmtau.domains.data_versions import is_same_task
from mmtau.metrics.definitions import METRICS
from mmtau.records import CURRENT_RUBRIC, Assessment, Condition, TaskKey
from mmtau.runner.resume_keys import DATA_VERSION
from mmtau.store import Store
from mmtau.wording import counted, describe, short_list


class RunComparison(Comparison, frozen=True):
    """A comparison, with what else differs between the two stored runs."""

    judges: tuple[str | None, str | None]
    """The judge whose labels are used for the earlier run, and for the later run."""
    rubrics: tuple[str | None, str | None]
    """The rubric that those labels follow. If the two differ, no judged metric is compared."""
    relabelled: tuple[bool, bool]
    """Whether today's rules labelled the earlier run, and the later run, for this comparison."""
    by_people: tuple[bool, bool]
    """Whether people labelled any of the earlier run, and any of the later run."""
    changed_tasks: tuple[TaskKey, ...]
    """The tasks that are left out because the same id has different content in the two runs."""
    unshared_tasks: tuple[int, int]
    """The number of tasks that only the earlier run has, and that only the later run has."""
    settings: tuple[SettingChange, ...]

    def cautions(self, earlier: str, later: str) -> Iterator[str]:
        """Warnings about what the comparison leaves out, and about differences in judging.

        `earlier` and `later` are the names that the warnings use for the two runs.
        """
        yield from self.unknown_consents()
        yield from self._label_cautions(earlier, later)
        if any(pairing.delays == ("set", "set") for pairing in self.pairings):
            yield "The agent's delays were set in both runs, so its real speed isn't compared."
        if any(pairing.delays == ("measured", "measured") for pairing in self.pairings):
            yield "The agent's own time was measured in both runs, so a busy machine can change it."
        for change in self.settings:
            if change.name == DATA_VERSION:
                yield (
                    f"{earlier.capitalize()} used version {change.before} of the built-in data and "
                    f"{later} version {change.after}, so details of their tasks differ. "
                    "--data-version chooses it."
                )
        if tasks := self.unshared_tasks[1]:
            yield f"Left out: {counted(tasks, 'task')} that only {later} has."
        paired = []
        for pairing in self.pairings:
            paired += [pairing.before, pairing.after]
            for unknown in pairing.not_compared:
                yield f"Not compared in {pairing.name}: {unknown} of {later}."
        for condition in self.only_after:
            yield f"Only {later} has {describe(condition, paired)}."

    def _label_cautions(self, earlier: str, later: str) -> Iterator[str]:
        before, after = (judge or "nobody" for judge in self.judges)
        if before != after:
            yield (
                f"{earlier.capitalize()} was judged by {before} and {later} by {after}, so a "
                "change in a judged metric may be the judges' doing. Add one judge to both with "
                "`mmtau judge`."
            )
        elif any(self.relabelled):
            older = earlier if self.relabelled[0] else later
            yield (
                f"{older.capitalize()} was labelled under an earlier rubric, so the rules labelled "
                f"it again for this comparison, under rubric {CURRENT_RUBRIC}. Its stored labels "
                "are unchanged."
            )
        elif self.rubrics[0] == self.rubrics[1] and any(
            change.name == f"version of judge {before}" for change in self.settings
        ):
            yield "The judge changed between the runs. `mmtau judge` labels the older one again."
        if len(set(self.by_people)) > 1:
            only = earlier if self.by_people[0] else later
            yield f"People labelled only {only}, so a change in IAS may be their corrections."


def compare_runs(before: Store, after: Store, judge: str | None = None) -> RunComparison:
    """Compares a run with an earlier one, using the later run's weights for both."""
    advice = how_to_match(before, after)
    try:
        comparison = _compare_runs(before, after, judge)
    except NothingInCommonError as error:
        if not advice:
            raise
        raise NothingInCommonError(f"{error}. {advice}") from error
    if not advice:
        return comparison
    gap = ConditionGap(condition="", kind="comparable", reason=advice)
    return comparison.model_copy(update={"gaps": (*comparison.gaps, gap)})


def _compare_runs(before: Store, after: Store, judge: str | None) -> RunComparison:
    old_tasks, new_tasks = before.tasks(), after.tasks()
    changed = tuple(
        key for key, task in old_tasks.items() if not is_same_task(task, new_tasks.get(key, task))
    )
    if changed and len(changed) == len(old_tasks.keys() & new_tasks.keys()):
        raise NothingInCommonError(
            f"{before.folder} and {after.folder} have no task in common: the same ids stand "
            "for other tasks, as they do when a sheet was edited, when the seed differs or, for "
            "hard tasks, Faker's version"
        )
    old, new = label_sources(before, after, judge)
    rubrics_differ = bool(old.rubric and new.rubric and old.rubric != new.rubric)
    people = before.labels_by_people(), after.labels_by_people()
    comparison = compare(
        _kept(old.with_labels(labelled(before, old.judge)), changed),
        _kept(new.with_labels(labelled(after, new.judge)), changed),
        scoring=scoring_of(after),
        planned_before=_planned(before, changed),
        planned_after=_planned(after, changed),
        people_before=people[0],
        people_after=people[1],
        spoiled_before=_kept(old.with_labels(labelled_spoiled(before, old.judge)), changed),
        spoiled_after=_kept(new.with_labels(labelled_spoiled(after, new.judge)), changed),
        doubts_after=doubts_about(after, new.judge),
        rubrics_differ=rubrics_differ,
        looks_before=before.manifest().looks,
        looks_after=after.manifest().looks,
    )
    gaps = list(comparison.gaps)
    if rubrics_differ:
        gaps.append(ConditionGap(condition="", kind="comparable", reason=_across_rubrics(old, new)))
    if changed:
        reason = (
            "Left out, since the id stands for another task in each run: "
            f"{counted(len(changed), 'task')} ({short_list([task for _, task in changed])})."
        )
        gaps.append(ConditionGap(condition="", kind="comparable", reason=reason))
    for find_changes in (changed_speakers, edited_channels, dropped_two_way):
        for reason in find_changes(before, after):
            gaps.append(ConditionGap(condition="", kind="comparable", reason=reason))
    complete = comparison.complete and before.is_complete() and after.is_complete()
    if comparison.complete and not complete:
        # A judge other than the chosen one has conversations left.
        reason = f"The {'run' if before.is_complete() else 'baseline'} is incomplete."
        gaps.append(ConditionGap(condition="", kind="complete", reason=reason))
    return RunComparison(
        **dict(comparison) | {"complete": complete, "gaps": tuple(gaps)},
        judges=(old.judge, new.judge),
        rubrics=(old.rubric, new.rubric),
        relabelled=(old.relabelled, new.relabelled),
        by_people=(bool(people[0]), bool(people[1])),
        changed_tasks=changed,
        unshared_tasks=(len(old_tasks.keys() - new_tasks), len(new_tasks.keys() - old_tasks)),
        settings=setting_changes(before, after),
    )


def _across_rubrics(old: LabelSource, new: LabelSource) -> str:
    """Says which metrics two runs with different rubrics aren't compared on, and what to do."""
    names = ", ".join(each.short for each in METRICS.values() if each.source != "checked")
    return (
        f"Not compared: {names}. The baseline's labels follow rubric {old.rubric}, and the run's "
        f"rubric {new.rubric}. Label both by one, with `mmtau judge RUN --judge NAME --rubric "
        "RUBRIC`."
    )


def _kept(assessments: Iterable[Assessment], left_out: Collection[TaskKey]) -> Iterator[Assessment]:
    """The conversations whose tasks aren't left out."""
    left_out = set(left_out)
    for assessment in assessments:
        conversation = assessment.conversation
        if (conversation.condition.domain, conversation.task_id) not in left_out:
            yield assessment


def _planned(store: Store, left_out: Collection[TaskKey]) -> dict[Condition, int]:
    """The number of planned conversations in each condition.

    If any task is left out, every number is 0, so that its conversations aren't reported as
    missing.
    """
    return dict.fromkeys(store.planned(), 0) if left_out else store.planned()
