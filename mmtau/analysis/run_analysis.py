"""Reads a stored run and computes all of its figures. Every report shows this analysis.

A *rater* is anyone who labels conversations: a judge or a person. The *panel* is the majority vote
of several judges.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from mmtau.analysis.agreement.panel import majority
from mmtau.analysis.breakdown import TaskFacts
from mmtau.analysis.judge_choice import (
    choose_judge,
    describe_rubrics,
    doubts_about,
    labels_left_out,
    rubric_of,
    voters_of,
)
from mmtau.analysis.languages.engines import Engines, engines_by_language
from mmtau.analysis.results import ConditionResult, Results
from mmtau.analysis.results.measuring import measure
from mmtau.analysis.scope import stored_settings
from mmtau.analysis.scope.own_backend import BackendEvidence, describe_backends
from mmtau.analysis.scope.tested import Scope, find_scope
from mmtau.call.unused_tools import unused_tool_warnings
from mmtau.errors import InputError
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.metrics.turn_taking.definitions import YIELD_RATE
from mmtau.records import CURRENT_RUBRIC, Assessment, Condition, Labels, TaskKey, Usage
from mmtau.store import Store
from mmtau.store.manifest import Rater, RunManifest

Source = Literal["record", "rules", "model", "custom", "truth", "person"]
"""Where a figure comes from: the conversation's record, or the labels of that kind of rater."""


class RaterStatus(Rater, frozen=True):
    """A rater, and how many of the run's conversations it has labelled."""

    judged: int
    total: int
    rubrics: tuple[str, ...] = ()
    """The versions of the rubrics that its labels follow. There is normally one."""
    failures: dict[str, int]
    """How many conversations are unjudged, by reason."""
    warnings: tuple[str, ...]
    left_out: tuple[str, ...]
    """The labels that a user's own judge mostly leaves unknown."""


class Analysis(Results, frozen=True, serialize_by_alias=True):
    """A run's results, with how it was made and what went wrong in it."""

    manifest: RunManifest = Field(serialization_alias="about")
    scope: Scope
    """What the whole run was tested on. Each verdict has its own scope too."""
    callers: tuple[str, ...]
    judge: str | None
    """The name of the judge whose labels are used for the judged metrics."""
    rubric: str | None = None
    """The version of the rubric that those labels follow."""
    sources: dict[str, tuple[Source, ...]] = Field(default_factory=dict)
    """For each metric, where its figures come from: the record, or which kind of judge."""
    invented_facts: int | None = None
    """How many facts the judge found that the agent made up. None if it isn't asked for them."""
    raters: tuple[RaterStatus, ...]
    spending: dict[str, Usage]
    outages: dict[str, int]
    """How many conversations were lost to outages, by reason."""
    broken_off: dict[str, int]
    """How many conversations failed without reaching their end, by reason."""
    warnings: dict[str, int]
    """How many conversations have each warning, or each flag on their grade."""
    setup_warnings: tuple[str, ...] = ()
    """Signs that the agent isn't connected properly, so that its scores mean little."""
    own_backend: tuple[str, ...] = ()
    """For agents with their own backend: what is unknown, and what rests on their own word."""
    engines: dict[str, Engines] = Field(default_factory=dict)
    """The speech engines of each language."""
    explained: frozenset[str] = Field(default=frozenset(), exclude=True)
    """The ids of the calls that `mmtau explain` has finished with."""

    cascades: frozenset[Condition] = Field(default=frozenset(), exclude=True)
    """The conditions in which mmtau's own cascade listened and spoke for the agent."""

    @property
    def raters_by_rubric(self) -> dict[str, list[str]]:
        """The names of the judges and people whose labels follow each rubric, by its version."""
        names: dict[str, list[str]] = {}
        for rater in self.raters:
            for version in () if rater.repeat_of else rater.rubrics:
                names.setdefault(version, []).append(rater.name)
        return dict(sorted(names.items()))

    def mixed_rubrics(self) -> Iterator[str]:
        """A sentence on the rubrics, if the run's labels follow several."""
        if len(self.raters_by_rubric) < 2:
            return
        if "+" in (self.rubric or ""):
            outcome = f"The figures of {self.judge} mix them"
        else:
            outcome = f"The judged figures follow rubric {self.rubric}"
        yield f"{describe_rubrics(self.raters_by_rubric)} {outcome}."

    def partial_judges(self) -> Iterator[str]:
        """A sentence for each of the user's judges that leaves labels out."""
        for rater in self.raters:
            if rater.left_out and rater.is_distinct_judge:
                if rater.name == self.judge:
                    outcome = "The metrics that need them are unknown"
                else:
                    outcome = f"The figures rest on {self.judge}"
                labels = ", ".join(rater.left_out)
                yield f"Judge {rater.name} leaves these labels unknown: {labels}. {outcome}."


@dataclass
class _Problems:
    """Counts what went wrong in conversations, so that the run needn't be read a second time."""

    outages: Counter[str] = field(default_factory=Counter)
    broken_off: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)
    explained: set[str] = field(default_factory=set)
    invented_facts: int = 0
    backends: dict[str, BackendEvidence] = field(default_factory=dict)
    """What was seen of each agent's own backend, by the agent's name."""

    def count(self, assessment: Assessment) -> Assessment:
        """Counts a conversation's problems, and returns it unchanged for use in `map`."""
        conversation = assessment.conversation
        self.warnings.update(conversation.warnings)
        if assessment.labels and assessment.labels.errors:
            self.invented_facts += sum(error.invented for error in assessment.labels.errors)
        if assessment.experiment and assessment.experiment.finding:
            self.explained.add(conversation.id)
        if conversation.backend and conversation.status != "outage":
            evidence = self.backends.setdefault(conversation.condition.agent, BackendEvidence())
            evidence.add(conversation.backend, tools_seen=conversation.tools_seen)
        if conversation.grade:
            self.warnings.update(conversation.grade.flags)
            if not conversation.ending.is_finished:
                self.broken_off[conversation.ending_detail or conversation.ending] += 1
        elif conversation.status == "outage":
            self.outages[conversation.ending_detail] += 1
        return assessment


def analyse(
    store: Store,
    judge: str | None = None,
    *,
    scoring: str | None = None,
    all_judged: bool = False,
    tag: str | None = None,
) -> Analysis:
    """Analyses a stored run. `scoring` names a preset to use in place of the run's own.

    With `tag`, the figures are those of the conversations whose scenarios have that tag.
    """
    manifest, setups = store.manifest(), store.condition_setups()
    judge = choose_judge(store, judge)
    problems = _Problems()
    criteria = {each.name: each.decided_by for each in manifest.criteria.definitions}
    facts = task_facts(store)
    if all_judged and manifest.call_import:
        raise InputError("--all-judged can't grade real calls: no judge knows their tasks")

    def is_included(assessment: Assessment) -> bool:
        conversation = assessment.conversation
        return not tag or tag in facts[conversation.condition.domain, conversation.task_id].tags

    results = measure(
        map(problems.count, filter(is_included, labelled(store, judge))),
        facts,
        spoiled=filter(is_included, labelled_spoiled(store, judge)),
        scoring=scoring_of(store, scoring),
        planned=None if tag else store.planned(),
        people=store.labels_by_people(),
        doubts=doubts_about(store, judge),
        profiles={setup.condition.persona: setup.profile for setup in setups},
        all_judged=all_judged,
        looks=manifest.looks,
        first_agent=stored_settings.first_agent(manifest),
        criteria={
            name: "checked" if source == "record" else "judged" for name, source in criteria.items()
        },
    )
    conditions = tuple(_with_scoped_verdict(each, manifest) for each in results.conditions)
    complete = results.complete and store.is_complete()
    rubric, kinds = rubric_of(store, judge), _kinds_of(store, judge)
    looked_for_inventions = problems.invented_facts or (kinds, rubric) == (
        ("model",),
        CURRENT_RUBRIC,
    )
    return Analysis(
        **dict(results) | {"conditions": conditions, "complete": complete},
        manifest=manifest,
        scope=scope_of(conditions, manifest),
        # `dict.fromkeys` drops duplicates and keeps the order.
        callers=tuple(dict.fromkeys(setup.caller for setup in setups if setup.caller)),
        judge=judge,
        rubric=rubric,
        sources=_sources(conditions, kinds) | {name: (by,) for name, by in criteria.items()},
        invented_facts=problems.invented_facts if looked_for_inventions else None,
        raters=tuple(_status(store, rater) for rater in store.raters()),
        spending=store.spending(),
        outages=dict(problems.outages.most_common()),
        broken_off=dict(problems.broken_off.most_common()),
        warnings=dict(problems.warnings.most_common()),
        setup_warnings=_setup_warnings(store),
        own_backend=describe_backends(problems.backends, {each.agent for each in conditions}),
        engines=engines_by_language(setups),
        explained=frozenset(problems.explained),
        cascades=frozenset(setup.condition for setup in setups if setup.cascade),
    )


def _kinds_of(store: Store, judge: str | None) -> tuple[Source, ...]:
    """The kinds of judge behind a name. A panel may have several."""
    return tuple(sorted({rater.kind for rater in voters_of(store, judge)}))


def _sources(
    results: Iterable[ConditionResult], judge_kinds: tuple[Source, ...]
) -> dict[str, tuple[Source, ...]]:
    by_source: dict[str, tuple[Source, ...]] = {
        "checked": ("record",),
        "judged": judge_kinds,
        "mixed": ("record", *judge_kinds),
    }
    sources: dict[str, tuple[Source, ...]] = {}
    for result in results:
        sources |= {name: by_source[value.source] for name, value in result.all_metrics.items()}
    return sources


def scope_of(results: Iterable[ConditionResult], manifest: RunManifest) -> Scope:
    """What these conditions of a run were tested on, and what they weren't."""
    task_counts, interruptions = {}, 0
    for result in results:
        task_counts[result.condition] = result.finished_tasks
        interruptions += result.metrics[YIELD_RATE.name].n
    return find_scope(task_counts, manifest, interruptions)


def _with_scoped_verdict(result: ConditionResult, manifest: RunManifest) -> ConditionResult:
    """The result with its verdict's scope, or without a verdict if the run can't get one."""
    readiness = None
    if result.readiness and manifest.gives_verdicts:
        readiness = result.readiness.model_copy(update={"scope": scope_of([result], manifest)})
    return result.model_copy(update={"readiness": readiness})


def _setup_warnings(store: Store) -> tuple[str, ...]:
    agents = [setup.condition.agent for setup in store.condition_setups()]
    return tuple(unused_tool_warnings(agents, store.conversations(), store.tasks()))


def task_facts(store: Store) -> dict[TaskKey, TaskFacts]:
    """Each task's intent and number of faults, and whether doing nothing passes it."""
    idle = store.passed_when_idle()
    return {
        key: TaskFacts(task.intent, len(task.faults), key in idle, task.tags)
        for key, task in store.tasks().items()
    }


def scoring_of(store: Store, preset: str | None = None) -> Scoring:
    """The named scoring preset, or else the weights and thresholds stored with the run."""
    return load_scoring(preset) if preset else Scoring.model_validate(store.manifest().scoring)


def labelled(store: Store, judge: str | None) -> Iterator[Assessment]:
    """The run's conversations, one at a time, with the labels of this judge or of the panel."""
    return _with_labels(store, judge, store.assessments())


def labelled_spoiled(store: Store, judge: str | None) -> Iterator[Assessment]:
    """The attempts that ended in an outage before the run was resumed, with their labels."""
    return _with_labels(store, judge, store.spoiled_attempts())


def _with_labels(
    store: Store, judge: str | None, assessments: Iterable[Assessment]
) -> Iterator[Assessment]:
    voters = voters_of(store, judge)
    for assessment in assessments:
        votes = [store.labels(rater, assessment.conversation.id) for rater in voters]
        yield assessment.model_copy(update={"labels": joint_labels(votes)})


def joint_labels(votes: list[Labels | None]) -> Labels | None:
    """The majority vote of these labels, or None if a vote is missing and could change it."""
    given = [labels for labels in votes if labels]
    if not given or len(given) < len(votes):
        return None
    return given[0] if len(given) == 1 else majority(given)


def _status(store: Store, rater: Rater) -> RaterStatus:
    due = store.ids_to_judge().keys()
    return RaterStatus(
        **dict(rater),
        judged=len(due & store.judged_ids(rater)),
        total=len(due),
        rubrics=tuple(store.rubrics(rater)),
        failures=dict(Counter(store.failures(rater).values()).most_common()),
        warnings=tuple(store.warnings(rater)),
        left_out=tuple(labels_left_out(store, rater)),
    )
