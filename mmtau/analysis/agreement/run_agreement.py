"""Reads the labels that judges and people (*raters*) gave to a stored run, and compares them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mmtau.analysis.agreement.ratings import Panel, Rated, Raters
from mmtau.analysis.agreement.results import Agreement, measure_agreement
from mmtau.analysis.agreement.selection import Selection, choose_for_labelling
from mmtau.analysis.criteria.against_people import agreement_on_criteria
from mmtau.analysis.judge_choice import choose_judge, panel_of
from mmtau.analysis.run_analysis import joint_labels, scoring_of, task_facts
from mmtau.records import Labels
from mmtau.store import Store
from mmtau.store.manifest import PANEL, Rater


def assess_agreement(store: Store, *, even_alone: bool = False) -> Agreement | None:
    """Measures the agreement of the run's raters.

    Returns None if the run has no rater. It also returns None if the rules judge is the only rater,
    unless `even_alone` is set.
    """
    raters = store.raters()
    only_rules = [rater.kind for rater in raters] == ["rules"]
    if not raters or (only_rules and not even_alone):
        return None
    random_sample: set[str] = set()
    for rater in raters:
        random_sample.update(rater.random_sample)
    agreement = measure_agreement(
        _read_conversations(store),
        _read_raters(store),
        task_facts(store),
        sample=random_sample,
        scoring=scoring_of(store),
        with_verdicts=store.manifest().gives_verdicts,
        looks=store.manifest().looks,
    )
    people = [rater.name for rater in raters if rater.kind == "person"]
    if not people or not store.manifest().criteria.definitions:
        return agreement
    criteria = agreement_on_criteria(_read_conversations(store), people)
    return agreement.model_copy(update={"criteria": criteria})


def worth_labelling(store: Store, informative: int, random: int) -> Selection:
    """Chooses that many informative and random conversations for people to label."""
    return choose_for_labelling(
        _read_conversations(store), _read_raters(store), informative=informative, random=random
    )


def _read_raters(store: Store) -> Raters:
    chosen = choose_judge(store)
    judges = []
    if chosen:
        judges = [chosen, *(judge.name for judge in store.judges() if judge.name != chosen)]
    panel = None
    if chosen == PANEL:
        panel = Panel(PANEL, [member.name for member in panel_of(store)])
    raters = store.raters()
    return Raters(
        judges=judges,
        people=[rater.name for rater in raters if rater.kind == "person"],
        truth=next((rater.name for rater in raters if rater.kind == "truth"), None),
        panel=panel,
        informed=[judge.name for judge in store.judges() if judge.kind == "rules"],
    )


def _read_conversations(store: Store) -> Iterator[Rated]:
    """The run's conversations, and then the earlier attempts that ended in an outage."""
    raters = store.raters()
    panel = panel_of(store) if choose_judge(store) == PANEL else []
    for assessments, spoiled in ((store.assessments(), False), (store.spoiled_attempts(), True)):
        for assessment in assessments:
            labels = _read_labels(store, assessment.conversation.id, raters, panel)
            yield Rated(
                assessment.conversation, assessment.checks, labels, spoiled, assessment.rulings
            )


def _read_labels(
    store: Store, conversation_id: str, raters: Sequence[Rater], panel: Sequence[Rater]
) -> dict[str, list[Labels]]:
    """Each rater's first judgement of a conversation, followed by its repeats."""
    stored = {rater.name: store.labels(rater, conversation_id) for rater in raters}
    by_rater = defaultdict(list)
    for rater in raters:
        original = rater.repeat_of or rater.name
        labels = stored[rater.name]
        # If the first judgement failed, skip its repeats, or one would be taken for the first.
        if labels and stored[original]:
            by_rater[original].append(labels)
    if majority := joint_labels([stored[member.name] for member in panel]):
        by_rater[PANEL].append(majority)
    return dict(by_rater)
