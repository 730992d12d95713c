"""Which of a run's judges the headline figures rest on."""

from collections import Counter, defaultdict

from mmtau.analysis.agreement.ratings import UNIT_LABELS
from mmtau.errors import InputError
from mmtau.inputs.settings import unknown
from mmtau.judges.rules import RulesJudge
from mmtau.metrics.consent import Doubts, Place, places_labelled
from mmtau.store import Store
from mmtau.store.manifest import PANEL, Rater

_SMALLEST_PANEL = 3
"""Two judges have no majority where they differ."""

_NEEDED_LABELS = {
    "agent_turns": UNIT_LABELS["agent_turns"],
    "caller_turns": ("effort",),
    "irreversible_calls": ("confirmed",),
}
"""With errors, the labels for which the headline figures have no source but the judge."""


def choose_judge(store: Store, name: str | None = None) -> str | None:
    """The judge with that name, or else the default one."""
    if name is None:
        return _default_judge(store)
    known = [rater.name for rater in store.raters() if rater.kind != "person"]
    known += [PANEL] if len(panel_of(store)) > 1 else []
    if name not in known:
        raise InputError(f"{store.folder}: {unknown('judge', name, known)}")
    return name


def panel_of(store: Store) -> list[Rater]:
    """One vote for each judge, however often it sat. The rules vote only where no other does."""
    judges = store.judges()
    return [rater for rater in judges if rater.kind != "rules"] or judges


def voters_of(store: Store, judge: str | None) -> list[Rater]:
    """The raters behind a judge's name: the panel's members, or the one rater of that name."""
    if judge == PANEL:
        return panel_of(store)
    return [rater for rater in store.raters() if rater.name == judge]


def doubts_about(store: Store, judge: str | None) -> Doubts:
    """What speaks against this judge's "confirmed": other judges that say "unconfirmed".

    The members of a panel count as other judges, so a majority can't silence one of them.
    """
    own_names = set() if judge == PANEL else {r.judge_name for r in voters_of(store, judge)}
    objections: dict[str, set[Place]] = defaultdict(set)
    for rater in store.judges():
        if rater.name in own_names or _is_outdated(rater):
            continue
        for conversation_id in store.judged_ids(rater):
            if labels := store.labels(rater, conversation_id):
                objections[conversation_id].update(places_labelled([labels], confirmed=False))
    return Doubts(objections)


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
            answers: list[tuple[str, object]] = []
            for part, names in _NEEDED_LABELS.items():
                for unit in getattr(labels, part):
                    answers += [(name, getattr(unit, name)) for name in names]
            answers.append(("errors", labels.errors))
            asked.update(name for name, _ in answers)
            unanswered.update(name for name, answer in answers if answer is None)
    return [name for name in asked if unanswered[name] > asked[name] / 2]


def _default_judge(store: Store) -> str | None:
    """The panel of three or more, or else the first judge other than the rules, or the rules.

    A user's judge that leaves labels out is chosen only if the run has no other.
    """
    voters = panel_of(store)
    thorough = [rater for rater in store.judges() if not labels_left_out(store, rater)]
    thorough_voters = [rater for rater in voters if rater in thorough]
    if thorough_voters and len(voters) >= _SMALLEST_PANEL:
        return PANEL
    candidates = thorough_voters or thorough or voters
    return candidates[0].name if candidates else None
