"""A run's raters side by side: its judges, their panel, people, and planted truth."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, repeat

from mmtau.analysis.agreement.disputes import Selection, choose_for_labelling
from mmtau.analysis.agreement.ratings import Rated, Raters
from mmtau.analysis.agreement.results import Agreement, measure_agreement
from mmtau.analysis.judge_choice import choose_judge, panel_of
from mmtau.analysis.run_analysis import joint_labels, scoring_of, task_facts
from mmtau.store import Store
from mmtau.store.manifest import PANEL


def assess_agreement(store: Store, *, even_alone: bool = False) -> Agreement | None:
    """None where the rules are the only rater, unless `even_alone`."""
    stored = store.raters()
    if not stored or (not even_alone and [rater.kind for rater in stored] == ["rules"]):
        return None
    return measure_agreement(
        _rated(store),
        _raters(store),
        task_facts(store),
        sample={id for rater in stored for id in rater.random_sample},
        scoring=scoring_of(store),
        with_verdicts=store.manifest().gives_verdicts,
    )


def worth_labelling(store: Store, informative: int, random: int) -> Selection:
    return choose_for_labelling(
        _rated(store), _raters(store), informative=informative, random=random
    )


def _raters(store: Store) -> Raters:
    stored, headline = store.raters(), choose_judge(store)
    judges = [rater.name for rater in store.judges()]
    return Raters(
        judges=list(dict.fromkeys([headline, *judges] if headline else [])),
        people=[rater.name for rater in stored if rater.kind == "person"],
        truth=next((rater.name for rater in stored if rater.kind == "truth"), None),
        panel=(PANEL, [rater.name for rater in panel_of(store)]) if headline == PANEL else None,
        informed=[rater.name for rater in store.judges() if rater.kind == "rules"],
    )


def _rated(store: Store) -> Iterator[Rated]:
    raters = store.raters()
    panel = panel_of(store) if choose_judge(store) == PANEL else []
    current = zip(store.assessments(), repeat(False))
    for assessment, spoiled in chain(current, zip(store.spoiled_attempts(), repeat(True))):
        given = {rater.name: store.labels(rater, assessment.conversation.id) for rater in raters}
        by_rater = defaultdict(list)
        for rater in raters:
            first = rater.repeat_of or rater.name
            # A repeat can't stand in for a first judgement that failed.
            if given[first] and (labels := given[rater.name]):
                by_rater[first].append(labels)
        if joint := joint_labels([given[rater.name] for rater in panel]):
            by_rater[PANEL].append(joint)
        yield Rated(assessment.conversation, assessment.checks, dict(by_rater), spoiled)
