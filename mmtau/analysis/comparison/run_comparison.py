"""Holds a stored run against an earlier one."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping

from pydantic import BaseModel, JsonValue

from mmtau.analysis.comparison.differences import (
    Comparison,
    ConditionGap,
    NothingInCommonError,
    compare,
)
from mmtau.analysis.judge_choice import choose_judge, doubts_about, panel_of
from mmtau.analysis.run_analysis import labelled, labelled_spoiled, scoring_of
from mmtau.records import Assessment, Condition, TaskKey
from mmtau.store import Store
from mmtau.store.manifest import PANEL
from mmtau.wording import counted, describe, some


class SettingChange(BaseModel, frozen=True):
    name: str
    before: JsonValue
    after: JsonValue

    def in_words(self) -> str:
        return f"{self.name}: {_shown(self.before)} → {_shown(self.after)}"


class RunComparison(Comparison, frozen=True):
    judges: tuple[str | None, str | None]
    """Whose labels each run's judged metrics rest on."""
    by_people: tuple[bool, bool]
    """Whether people labelled some of each run."""
    changed_tasks: tuple[TaskKey, ...]
    """Left out, since the same id stands for another task in each run."""
    unshared_tasks: tuple[int, int]
    """How many of each run's tasks the other lacks."""
    settings: tuple[SettingChange, ...]

    def cautions(self, earlier: str, later: str) -> Iterator[str]:
        """What the figures leave out or may owe to the judges, given the runs' names."""
        yield from self.unknown_consents()
        yield from self._unlike_labels(earlier, later)
        if tasks := self.unshared_tasks[1]:
            yield f"Left out: {counted(tasks, 'task')} that only {later} has."
        paired = [c for pairing in self.pairings for c in (pairing.before, pairing.after)]
        for condition in self.only_after:
            yield f"Only {later} has {describe(condition, paired)}."

    def _unlike_labels(self, earlier: str, later: str) -> Iterator[str]:
        before, after = (judge or "nobody" for judge in self.judges)
        if before != after:
            yield (
                f"{earlier.capitalize()} was judged by {before} and {later} by {after}, so a "
                "change in a judged metric may be the judges' doing. Add one judge to both with "
                "`mmtau judge`."
            )
        elif any(change.name == f"version of judge {before}" for change in self.settings):
            yield "The judge changed between the runs. `mmtau judge` labels the older one again."
        if len(set(self.by_people)) > 1:
            only = earlier if self.by_people[0] else later
            yield f"People labelled only {only}, so a change in IAS may be their corrections."


def compare_runs(before: Store, after: Store, judge: str | None = None) -> RunComparison:
    """Both runs are scored with the later one's weights, and by one judge if they share any."""
    old_tasks, new_tasks = before.tasks(), after.tasks()
    changed = tuple(key for key, task in old_tasks.items() if new_tasks.get(key, task) != task)
    if changed and len(changed) == len(old_tasks.keys() & new_tasks.keys()):
        raise NothingInCommonError(
            f"{before.folder} and {after.folder} have no task in common: the same ids stand "
            "for other tasks, as they do when the seed differs"
        )
    judges = _judges(before, after, judge)
    people = before.labels_by_people(), after.labels_by_people()
    comparison = compare(
        _kept(labelled(before, judges[0]), changed),
        _kept(labelled(after, judges[1]), changed),
        scoring=scoring_of(after),
        planned_before=_planned(before, changed),
        planned_after=_planned(after, changed),
        people_before=people[0],
        people_after=people[1],
        spoiled_before=_kept(labelled_spoiled(before, judges[0]), changed),
        spoiled_after=_kept(labelled_spoiled(after, judges[1]), changed),
        doubts_after=doubts_about(after, judges[1]),
    )
    gaps = list(comparison.gaps)
    if changed:
        reason = (
            "Left out, since the id stands for another task in each run: "
            f"{counted(len(changed), 'task')} ({some([task for _, task in changed])})."
        )
        gaps.append(ConditionGap(condition="", kind="comparable", reason=reason))
    complete = comparison.complete and before.is_complete() and after.is_complete()
    if comparison.complete and not complete:
        # A judge other than the chosen one has conversations left.
        reason = f"The {'run' if before.is_complete() else 'baseline'} is incomplete."
        gaps.append(ConditionGap(condition="", kind="complete", reason=reason))
    return RunComparison(
        **dict(comparison) | {"complete": complete, "gaps": tuple(gaps)},
        judges=judges,
        by_people=(bool(people[0]), bool(people[1])),
        changed_tasks=changed,
        unshared_tasks=(len(old_tasks.keys() - new_tasks), len(new_tasks.keys() - old_tasks)),
        settings=_setting_changes(_settings(before), _settings(after)),
    )


def _judges(before: Store, after: Store, named: str | None) -> tuple[str | None, str | None]:
    """A change of judge would pass for a change in the agent."""
    own = choose_judge(before, named), choose_judge(after, named)
    voters = [[rater.name for rater in panel_of(store)] for store in (before, after)]
    if named or (own[0] == own[1] and (own[0] != PANEL or set(voters[0]) == set(voters[1]))):
        return own
    old, new = ([r.name for r in store.raters() if r.is_judge] for store in (before, after))
    shared = [name for name in (own[1], own[0], *voters[1], *new) if name in old and name in new]
    return (shared[0], shared[0]) if shared else own


def _kept(assessments: Iterable[Assessment], left_out: Collection[TaskKey]) -> Iterator[Assessment]:
    left_out = set(left_out)
    for assessment in assessments:
        conversation = assessment.conversation
        if (conversation.condition.domain, conversation.task_id) not in left_out:
            yield assessment


def _planned(store: Store, left_out: Collection[TaskKey]) -> dict[Condition, int]:
    """The conversations of tasks that are left out must not count as never attempted."""
    return dict.fromkeys(store.planned(), 0) if left_out else store.planned()


def _settings(store: Store) -> list[dict[str, JsonValue]]:
    manifest = store.manifest()
    judges = {f"judge {r.name}": r.version[:12] for r in store.raters() if r.is_judge}
    if len(voters := panel_of(store)) > 1:
        judges[f"judge {PANEL}"] = ", ".join(sorted(f"{r.name} {r.version[:6]}" for r in voters))
    # Tasks are compared one by one, and a set's version also changes with its size.
    versions = {name: v for name, v in manifest.versions.items() if not name.endswith(" tasks")}
    return [
        {"origin": manifest.origin, **manifest.config, "scoring": manifest.scoring},
        manifest.resume_keys,
        {"version of": {**versions, **judges}},
    ]


def _setting_changes(
    before: list[dict[str, JsonValue]], after: list[dict[str, JsonValue]]
) -> tuple[SettingChange, ...]:
    """What only one run pins, or has a version of, follows from a change in the config."""
    changes: dict[str, SettingChange] = {}
    for place, (old, new) in enumerate(zip(before, after, strict=True)):
        for change in _differences("", old, new):
            if place == 0 or None not in (change.before, change.after):
                changes.setdefault(change.name, change)
    return tuple(changes.values())


def _differences(name: str, before: JsonValue, after: JsonValue) -> Iterator[SettingChange]:
    if isinstance(before, list) and isinstance(after, list):
        old, new = [*map(_model_name, before)], [*map(_model_name, after)]
        if old != new:
            yield SettingChange(name=name, before=old, after=new)
        else:
            for one, other in zip(before, after, strict=True):
                yield from _differences(f"{name} {_model_name(one)}", one, other)
    elif isinstance(before, Mapping) and isinstance(after, Mapping):
        for key in before | after:
            yield from _differences(f"{name} {key}".strip(), before.get(key), after.get(key))
    elif before != after:
        yield SettingChange(name=name, before=before, after=after)


def _model_name(entry: JsonValue) -> JsonValue:
    return entry.get("model", entry) if isinstance(entry, dict) else entry


def _shown(value: JsonValue) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return "unset" if value is None else text if len(text) <= 120 else f"{text[:120]}…"
