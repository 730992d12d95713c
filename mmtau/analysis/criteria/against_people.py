"""Measures how far the rulings on each criterion agree with people's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from mmtau.analysis.agreement.ratings import Rated
from mmtau.metrics.estimates import Estimate
from mmtau.records import Ruling, TaskKey
from mmtau.stats.agreement import cohen_kappa


class CriterionAgreement(BaseModel, frozen=True):
    """One criterion's rulings against one person's. Both say that a call broke it, or didn't."""

    criterion: str
    by: str
    """Who made the rulings: "record" or "model"."""
    person: str
    raw: Estimate
    """The share of calls on which both agree."""
    kappa: Estimate
    missed: tuple[str, ...]
    """The ids of the calls in which only the person found it broken."""
    false_alarms: tuple[str, ...]
    """The ids of the calls in which only the ruling did."""
    unknown: int
    """How many calls that the person labelled have no ruling to compare."""


class _Pair(NamedTuple):
    conversation: str
    task: TaskKey
    ruling: Ruling
    theirs: Ruling


def agreement_on_criteria(
    conversations: Iterable[Rated], people: Sequence[str]
) -> tuple[CriterionAgreement, ...]:
    pairs: dict[tuple[str, str], list[_Pair]] = defaultdict(list)
    for rated in conversations:
        conversation = rated.conversation
        task = conversation.condition.domain, conversation.task_id
        for person in people:
            labels = rated.by(person)
            for theirs in labels.rulings if labels else ():
                for ruling in filter(theirs.is_about, rated.rulings):
                    pairs[ruling.name, person].append(_Pair(conversation.id, task, ruling, theirs))
    return tuple(_compare(person, found) for (_, person), found in sorted(pairs.items()))


def _compare(person: str, labelled: Sequence[_Pair]) -> CriterionAgreement:
    pairs = [each for each in labelled if each.ruling.outcome not in ("unknown", "unjudged")]
    ours = np.array([each.ruling.outcome == "broken" for each in pairs], dtype=int)
    theirs = np.array([each.theirs.outcome == "broken" for each in pairs], dtype=int)
    _, tasks = np.unique([str(each.task) for each in pairs], return_inverse=True)
    kappa = cohen_kappa(ours, theirs, tasks) if pairs else None
    agrees = [(task, int(same), 1) for task, same in zip(tasks, ours == theirs, strict=True)]
    return CriterionAgreement(
        criterion=labelled[0].ruling.name,
        by=labelled[0].ruling.by,
        person=person,
        raw=Estimate.of_share(agrees),
        kappa=Estimate(**kappa._asdict(), n=len(pairs)) if kappa else Estimate(),
        missed=tuple(pairs[at].conversation for at in np.flatnonzero(theirs > ours)),
        false_alarms=tuple(pairs[at].conversation for at in np.flatnonzero(ours > theirs)),
        unknown=len(labelled) - len(pairs),
    )
