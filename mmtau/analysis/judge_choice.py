"""Chooses the judge whose labels are used for a run's metrics, and finds reasons to doubt it.

A *rater* is anyone who labels conversations: a judge or a person. The *panel* is the majority vote
of several judges. The *rules judge* is the built-in judge that uses no model.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mmtau.analysis.agreement.ratings import UNIT_LABELS
from mmtau.errors import InputError
from mmtau.inputs.settings import describe_unknown_name
from mmtau.judges.rules import RulesJudge
from mmtau.metrics.consent import Doubts, Place, places_labelled
from mmtau.records import Labels
from mmtau.records.labels import joint_rubric
from mmtau.store import Store
from mmtau.store.manifest import PANEL, Rater

_SMALLEST_PANEL = 3
"""The fewest judges for a default panel. Two judges have no majority when they disagree."""

_NEEDED_LABELS = {
    "agent_turns": UNIT_LABELS["agent_turns"],
    "caller_turns": ("effort",),
    "irreversible_calls": ("confirmed",),
}
"""The labels that the metrics can get only from a judge, by the field of `Labels` they are in."""


def choose_judge(store: Store, name: str | None = None) -> str | None:
    """The judge with that name, or else the default one."""
    if name is None:
        return _default_judge(store)
    known = [rater.name for rater in store.raters() if rater.kind != "person"]
    if len(panel_of(store)) > 1:
        known.append(PANEL)
    if name not in known:
        raise InputError(f"{store.folder}: {describe_unknown_name('judge', name, known)}")
    return name


def panel_of(store: Store) -> list[Rater]:
    """The judges that vote in the panel. The rules judge votes only if there is no other judge.

    Repeated judgements by the same judge get no extra vote.
    """
    judges = store.judges()
    return [rater for rater in judges if rater.kind != "rules"] or judges


def voters_of(store: Store, judge: str | None) -> list[Rater]:
    """The raters behind a judge's name: the panel's members, or the one rater of that name."""
    if judge == PANEL:
        return panel_of(store)
    return [rater for rater in store.raters() if rater.name == judge]


def rubric_of(store: Store, judge: str | None) -> str | None:
    """The version of the rubric that a rater's labels follow, or None if it has no labels.

    A panel whose members follow different rubrics has them all, as in "1+2".
    """
    rubrics = {rubric for rater in voters_of(store, judge) for rubric in store.rubrics(rater)}
    return joint_rubric(rubrics) or None


def describe_rubrics(raters_by_rubric: Mapping[str, Sequence[str]]) -> str:
    """A sentence that says which raters follow which rubric, for a run that has several."""
    groups = [f"{version}: {', '.join(names)}" for version, names in raters_by_rubric.items()]
    return f"The run's labels follow different rubrics ({'; '.join(groups)})."


def doubts_about(store: Store, judge: str | None) -> Doubts:
    """Finds the reasons not to trust this judge when it labels an action as confirmed.

    There are two. Another judge, even an outvoted member of the panel, may have labelled the action
    as unconfirmed. Or the labels may come from another version of the rules judge, which may have
    mistaken a refusal for a yes.
    """
    own_names = {rater.judge_name for rater in store.raters() if rater.name == judge}
    objections: dict[str, set[Place]] = defaultdict(set)
    for rater in store.judges():
        if rater.name in own_names or _is_outdated(rater):
            continue
        for conversation_id in store.judged_ids(rater):
            if labels := store.labels(rater, conversation_id):
                objections[conversation_id].update(places_labelled([labels], confirmed=False))
    return Doubts(objections, outdated=any(map(_is_outdated, voters_of(store, judge))))


def _is_outdated(rater: Rater) -> bool:
    """Whether its labels come from another version of the rules judge than this one."""
    return rater.kind == "rules" and rater.version != RulesJudge().version


def labels_left_out(store: Store, rater: Rater) -> list[str]:
    """The labels that a user's own judge mostly leaves unknown."""
    if rater.kind != "custom":
        return []
    asked: Counter[str] = Counter()
    unanswered: Counter[str] = Counter()
    for conversation_id in store.finished_ids():
        if labels := store.labels(rater, conversation_id):
            for name, answer in _needed_answers(labels):
                asked[name] += 1
                unanswered[name] += answer is None
    return [name for name in asked if unanswered[name] > asked[name] / 2]


def _needed_answers(labels: Labels) -> Iterator[tuple[str, object]]:
    """Each label that only a judge can give, by name, with this judge's answer."""
    for part, names in _NEEDED_LABELS.items():
        for unit in getattr(labels, part):
            for name in names:
                yield name, getattr(unit, name)
    yield "errors", labels.errors


def _default_judge(store: Store) -> str | None:
    """The panel if it has three or more judges. Otherwise the first judge, with the rules last.

    A user's judge that leaves labels out is chosen only if the run has no other. The panel isn't
    chosen if its members follow different rubrics, since their votes answer different questions.
    """
    voters = panel_of(store)
    thorough = [rater for rater in store.judges() if not labels_left_out(store, rater)]
    thorough_voters = [rater for rater in voters if rater in thorough]
    rubrics = {rubric for rater in voters for rubric in store.rubrics(rater)}
    if thorough_voters and len(voters) >= _SMALLEST_PANEL and len(rubrics) <= 1:
        return PANEL
    candidates = thorough_voters or thorough or voters
    return candidates[0].name if candidates else None
