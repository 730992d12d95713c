"""All that can be said of a stored run in numbers. Every report is a view of it."""

from collections import Counter
from collections.abc import Iterator

from mmtau.errors import InputError
from mmtau.experiment.entries import PANEL, About, Rater
from mmtau.experiment.store import Store
from mmtau.inputs.settings import unknown
from mmtau.metrics.agreement.panel import majority
from mmtau.metrics.breakdown import TaskFacts
from mmtau.metrics.results import Results, measure
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.records import Assessment, Labels, TaskKey, Usage

_SMALLEST_PANEL = 3
"""Two judges have no majority where they differ."""


class RaterStatus(Rater, frozen=True):
    judged: int
    total: int
    failures: dict[str, int]
    """How many conversations are unjudged, by reason."""
    warnings: tuple[str, ...]


class Analysis(Results, frozen=True):
    about: About
    callers: tuple[str, ...]
    judge: str | None
    """Whose labels the judged metrics rest on."""
    raters: tuple[RaterStatus, ...]
    spending: dict[str, Usage]
    outages: dict[str, int]
    """How many conversations are unscored, by reason."""
    broken_off: dict[str, int]
    """How many conversations failed without reaching their end, by reason."""
    warnings: dict[str, int]
    """How many conversations have each warning, or each flag on their grade."""


def analyse(
    store: Store,
    judge: str | None = None,
    *,
    scoring: str | None = None,
    all_judged: bool = False,
) -> Analysis:
    """`scoring` names a preset to use in place of the run's own."""
    about, arms = store.about(), store.arms()
    judge = choose_judge(store, judge)
    outages: Counter[str] = Counter()
    broken_off: Counter[str] = Counter()
    warnings: Counter[str] = Counter()

    def noting_trouble() -> Iterator[Assessment]:
        for assessment in labelled(store, judge):
            conversation = assessment.conversation
            warnings.update(conversation.warnings)
            if conversation.grade:
                warnings.update(conversation.grade.flags)
                if not conversation.ending.is_finished:
                    broken_off[conversation.ending_detail or conversation.ending] += 1
            else:
                outages[conversation.ending_detail] += 1
            yield assessment

    results = measure(
        noting_trouble(),
        task_facts(store),
        scoring=scoring_of(store, scoring),
        planned=store.planned(),
        people=store.labels_by_people(),
        profiles={arm.condition.persona: arm.profile for arm in arms},
        all_judged=all_judged,
    )
    conditions = results.conditions
    if not about.gives_verdicts:
        conditions = tuple(each.model_copy(update={"readiness": None}) for each in conditions)
    complete = results.complete and store.is_complete()
    return Analysis(
        **dict(results) | {"conditions": conditions, "complete": complete},
        about=about,
        callers=tuple(dict.fromkeys(arm.caller for arm in arms if arm.caller)),
        judge=judge,
        raters=tuple(_status(store, rater) for rater in store.raters()),
        spending=store.spending(),
        outages=dict(outages.most_common()),
        broken_off=dict(broken_off.most_common()),
        warnings=dict(warnings.most_common()),
    )


def task_facts(store: Store) -> dict[TaskKey, TaskFacts]:
    idle = store.passed_when_idle()
    return {
        key: TaskFacts(task.intent, len(task.faults), key in idle)
        for key, task in store.tasks().items()
    }


def scoring_of(store: Store, preset: str | None = None) -> Scoring:
    return load_scoring(preset) if preset else Scoring.model_validate(store.about().scoring)


def choose_judge(store: Store, name: str | None = None) -> str | None:
    """Unless one is named: the panel of three or more models, or the first model, or the rules."""
    if name is None:
        voters = panel_of(store)
        return PANEL if len(voters) >= _SMALLEST_PANEL else voters[0].name if voters else None
    known = [rater.name for rater in store.raters() if rater.kind != "person"]
    known += [PANEL] if len(panel_of(store)) > 1 else []
    if name not in known:
        raise InputError(f"{store.folder}: {unknown('judge', name, known)}")
    return name


def panel_of(store: Store) -> list[Rater]:
    """One vote for each judge, however often it sat. The rules vote only where no other does."""
    judges = store.judges()
    return [rater for rater in judges if rater.kind != "rules"] or judges


def labelled(store: Store, judge: str | None) -> Iterator[Assessment]:
    """The run's conversations, one at a time, with the labels of this judge or of the panel."""
    voters = panel_of(store) if judge == PANEL else [r for r in store.raters() if r.name == judge]
    for assessment in store.assessments():
        votes = [store.labels(rater, assessment.conversation.id) for rater in voters]
        yield assessment.model_copy(update={"labels": joint_labels(votes)})


def joint_labels(votes: list[Labels | None]) -> Labels | None:
    """A panel with a member missing has not judged: its majority could still change."""
    cast = [labels for labels in votes if labels]
    if not cast or len(cast) < len(votes):
        return None
    return cast[0] if len(cast) == 1 else majority(cast)


def _status(store: Store, rater: Rater) -> RaterStatus:
    return RaterStatus(
        **dict(rater),
        judged=len(store.judged_ids(rater)),
        total=len(store.scored_ids()),
        failures=dict(Counter(store.failures(rater).values()).most_common()),
        warnings=tuple(store.warnings(rater)),
    )
