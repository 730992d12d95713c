"""Computes every figure of agreement, in one pass over the rated conversations.

A *rater* is a judge, a person, or the known truth of conversations with planted faults. The
*record* is the stored conversation, which proves some labels without any rater. A *slice* is a
subset of the conversations, such as those with one persona.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel

from mmtau.analysis.agreement.blind_spots import Answer, answers_to_probes
from mmtau.analysis.agreement.disputes import Dispute, can_differ, find_dispute
from mmtau.analysis.agreement.judge_record import JudgeCollector, JudgeRecord
from mmtau.analysis.agreement.ranking import RankedJudge, rank_judges
from mmtau.analysis.agreement.rating_table import (
    LabelRatings,
    Numbering,
    PairAgreement,
    RatingTable,
)
from mmtau.analysis.agreement.ratings import RECORD, Rated, Raters, flatten_by_rater, proven_labels
from mmtau.analysis.breakdown import Facts
from mmtau.analysis.criteria.against_people import CriterionAgreement
from mmtau.errors import InputError
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.metrics.tally import tally
from mmtau.records import TRANSFER_TOOL, Assessment, Conversation
from mmtau.stats.agreement import krippendorff_alpha
from mmtau.stats.sequential import Looks

Aspect = Literal["escalation", "faults", "persona"]
"""A way to slice a run. The number of faults and the persona are what makes a call difficult."""

_SliceKey = tuple[Aspect, str | int]


class RaterAgreement(BaseModel, frozen=True):
    """How far the raters agree with each other on some conversations."""

    conversations: int
    pairs: tuple[PairAgreement, ...]
    """One for each label and each pair of raters who both gave it."""
    alpha: dict[str, float | None]
    """Krippendorff's alpha by label, over all raters but a panel. None if ratings never vary."""


class AgreementSlice(RaterAgreement, frozen=True):
    """The raters' agreement on a part of the run, such as the calls that were transferred."""

    by: Aspect
    value: str | int


class Agreement(RaterAgreement, frozen=True):
    """All that `mmtau agreement` reports."""

    raters: tuple[str, ...]
    judges: tuple[JudgeRecord, ...]
    against_truth: tuple[RankedJudge, ...] = ()
    """The judges from the best to the worst, if the conversations were planted."""
    informed: tuple[str, ...]
    """Judges that take the checkable labels from the record, and so can't get them wrong."""
    slices: tuple[AgreementSlice, ...]
    compared: int
    """On how many conversations two or more raters answered the same question."""
    disputed: int
    """How many of those the raters differ on."""
    disputes: tuple[Dispute, ...]
    """The most important of the disputed conversations."""
    complete: bool
    """Whether every judge has judged every scored conversation."""
    rubrics: dict[str, tuple[str, ...]] = {}
    """The raters whose labels follow each rubric, by its version."""
    criteria: tuple[CriterionAgreement, ...] = ()
    """The rulings on each of the user's criteria, against each person who labelled it."""

    @property
    def has_reference(self) -> bool:
        """Whether any rater is a person or the known truth."""
        return len(self.raters) > len(self.judges)


def measure_agreement(
    conversations: Iterable[Rated],
    raters: Raters,
    tasks: Facts | None = None,
    *,
    sample: Collection[str] = (),
    scoring: Scoring | None = None,
    seed: int = 0,
    most_disputes: int = 50,
    with_verdicts: bool = True,
    looks: Looks = (),
) -> Agreement:
    """Compares the raters, and measures each judge. Reads `conversations` once, in any order.

    `sample` holds the ids of the conversations that were drawn at random for people to label.
    """
    _refuse_shared_names(raters)
    random_sample = frozenset(sample)
    table = RatingTable([*raters.names, RECORD])
    collectors = [JudgeCollector(judge) for judge in raters.judges]
    ids: list[str] = []
    task_ids: list[str] = []
    finished: list[int] = []
    slices: dict[_SliceKey, list[int]] = defaultdict(list)
    compared = disputed = 0
    disputes: list[Dispute] = []
    answers: dict[str, list[Answer]] = defaultdict(list)
    rubrics: dict[str, set[str]] = defaultdict(set)

    for number, rated in enumerate(conversations):
        conversation = rated.conversation
        ids.append(conversation.id)
        task_ids.append(f"{conversation.condition.domain}/{conversation.task_id}")
        assessment = Assessment(conversation=conversation, checks=rated.checks)
        unlabelled = tally(assessment, spoiled=rated.spoiled)
        for name in raters.independent:
            if labels := rated.by(name):
                rubrics[labels.rubric].add(name)
        by_people = rated.by_each(raters.people)
        for collector in collectors:
            collector.add(number, rated, unlabelled, by_people, random_sample)
        if not unlabelled.finished:
            continue
        finished.append(number)
        by_rater = flatten_by_rater(rated, raters)
        table.add(number, {**by_rater, RECORD: proven_labels(rated)})
        for judge in raters.judges:
            answers[judge] += answers_to_probes(rated, by_rater, judge, raters.truth)
        for key in _slices_of(conversation, tasks or {}):
            slices[key].append(number)
        compared += can_differ(by_rater)
        if dispute := find_dispute(conversation.id, by_rater):
            disputed += 1
            disputes = heapq.nsmallest(most_disputes, [*disputes, dispute], key=Dispute.sort_key)

    # Conversations on one task aren't independent, so intervals treat them as one cluster. A
    # planted conversation is a cluster by itself, because it has its own fault and wording.
    numbering = Numbering.of(ids, clusters=ids if raters.truth else task_ids)
    ratings = table.by_label(numbering)
    estimator = Estimator(scoring or load_scoring(), seed)
    judges = [
        collector.record(
            collectors[0],
            ratings,
            raters,
            numbering,
            estimator,
            with_verdicts,
            tasks or {},
            looks,
        )
        for collector in collectors
    ]
    overall = _compare_raters(ratings, raters, numbering.conversations[finished])
    return Agreement(
        **dict(overall),
        raters=tuple(raters.names),
        judges=tuple(judges),
        against_truth=tuple(rank_judges(ratings, raters, answers)),
        informed=tuple(raters.informed),
        slices=_compare_in_slices(ratings, raters, slices, numbering),
        compared=compared,
        disputed=disputed,
        disputes=tuple(disputes),
        complete=all(judge.judged == judge.scored for judge in judges),
        rubrics={version: tuple(sorted(rubrics[version])) for version in sorted(rubrics)},
    )


def _refuse_shared_names(raters: Raters) -> None:
    for name, count in Counter(raters.names).items():
        if count > 1:
            raise InputError(f"two raters are named '{name}'")


def _slices_of(conversation: Conversation, tasks: Facts) -> list[_SliceKey]:
    """The slices that a conversation belongs to."""
    escalation = "not transferred"
    for turn in conversation.turns:
        if any(call.name == TRANSFER_TOOL and not call.error for call in turn.tool_calls):
            escalation = "transferred"
    condition = conversation.condition
    keys: list[_SliceKey] = [("escalation", escalation), ("persona", condition.persona)]
    if facts := tasks.get((condition.domain, conversation.task_id)):
        keys.append(("faults", facts.faults))
    return keys


def _compare_in_slices(
    ratings: Sequence[LabelRatings],
    raters: Raters,
    slices: Mapping[_SliceKey, list[int]],
    numbering: Numbering,
) -> tuple[AgreementSlice, ...]:
    """Compares the raters in each slice. An aspect with a single value is left out."""
    if len(raters.names) < 2:
        return ()
    values_per_aspect = Counter(aspect for aspect, _ in slices)
    compared = []
    for (aspect, value), numbers in sorted(slices.items()):
        if values_per_aspect[aspect] > 1:
            agreement = _compare_raters(ratings, raters, numbering.conversations[numbers])
            compared.append(AgreementSlice(**dict(agreement), by=aspect, value=value))
    return tuple(compared)


def _compare_raters(
    ratings: Sequence[LabelRatings], raters: Raters, conversations: Collection[int]
) -> RaterAgreement:
    pairs: list[PairAgreement] = []
    alpha = {}
    for label_ratings in ratings:
        chosen = label_ratings.within(conversations)
        compared = [chosen.compare(first, second) for first, second in raters.pairs]
        if any(compared):
            pairs += filter(None, compared)
            alpha[chosen.label] = krippendorff_alpha(chosen.codes_of(raters.independent))
    return RaterAgreement(conversations=len(conversations), pairs=tuple(pairs), alpha=alpha)
