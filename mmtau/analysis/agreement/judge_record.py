"""Measures one judge: its metrics, its accuracy, and whether choosing it would change a verdict.

A `JudgeRecord` is the result. Elsewhere in this file, "the record" is the stored conversation,
which proves some labels without any judge. A `Tally` is the counts of one conversation, and a
`Sample` is the tallies of one condition. *Planted* faults were put into conversations on purpose,
so their true labels are known.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import combinations

from pydantic import BaseModel

from mmtau.analysis.agreement.correction import Corrected, Observation, correct, observe
from mmtau.analysis.agreement.panel import majority
from mmtau.analysis.agreement.rating_table import (
    Detection,
    LabelRatings,
    Numbering,
    PairAgreement,
    RatingTable,
    compare_pair,
)
from mmtau.analysis.agreement.ratings import RECORD, Rated, Raters, flatten
from mmtau.analysis.agreement.trust import LabelTrust, measure_trust
from mmtau.analysis.breakdown import Facts
from mmtau.analysis.verdict import Status, status_of
from mmtau.metrics.definitions import HEADLINE, MM_TAP
from mmtau.metrics.estimates import Estimate, Estimator, MetricValue
from mmtau.metrics.samples import Sample, arrange
from mmtau.metrics.scoring import Weights
from mmtau.metrics.tally import Tally, relabelled
from mmtau.records import Condition, Labels
from mmtau.stats.intervals import Clusters, rate_difference
from mmtau.stats.sequential import Looks
from mmtau.wording import describe

_Samples = Mapping[Condition, Sample]


class JudgedCondition(BaseModel, frozen=True):
    """One condition's metrics, computed from one judge's labels."""

    name: str
    condition: Condition
    scored: int
    judged: int
    metrics: dict[str, MetricValue]
    """The figures that the report would show if this were the chosen judge."""
    all_judged: dict[str, MetricValue]
    """The same, with success and critical fields also taken from the judge."""
    verdict: Status | None
    corrected: dict[str, Corrected]


class JudgeRecord(BaseModel, frozen=True):
    """All measurements of one judge."""

    name: str
    scored: int
    judged: int
    trust: tuple[LabelTrust, ...]
    """Whether it gives each label reliably, where there is a reference to compare with."""
    leniency: Estimate
    """Its pass rate minus the graded one, on the same conversations: 0.17 is 17 points."""
    accuracy: dict[str, Estimate]
    """How often it is right, for each label that the record can check."""
    self_agreement: tuple[PairAgreement, ...]
    """How far its repeated judgements agree with each other, for each label."""
    detections: tuple[Detection, ...]
    """How well it finds planted faults."""
    conditions: tuple[JudgedCondition, ...]
    corrected: dict[str, Corrected]
    """Its metrics over all conditions together, corrected by people's labels."""
    ranking: tuple[str, ...]
    """Each domain's conditions from the highest mm-tap down, on the metrics that all have."""
    changes_verdict: bool | None
    """Whether a verdict differs from the first judge's.

    None if either judge has conversations left to label, or if there is no verdict.
    """
    changes_ranking: bool | None
    """Whether it orders the conditions differently from the first judge, or None if unknown."""


class JudgeCollector:
    """Collects one judge's labels, a conversation at a time, and then makes its `JudgeRecord`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._tallies: dict[Condition, list[Tally]] = defaultdict(list)
        self._all_judged_tallies: dict[Condition, list[Tally]] = defaultdict(list)
        self._observations: dict[str, Observation] = {}
        self._repeats = RatingTable(["first", "repeat"])

    def add(
        self,
        number: int,
        rated: Rated,
        unlabelled: Tally,
        people: Sequence[Labels],
        random_sample: Container[str],
    ) -> None:
        """Adds the conversation with that `number`. `unlabelled` is its tally with no labels."""
        conversation = rated.conversation
        assessment = rated.assessed_by(self.name)
        self._tallies[conversation.condition].append(
            relabelled(unlabelled, assessment, people, all_judged=False)
        )
        self._all_judged_tallies[conversation.condition].append(
            relabelled(unlabelled, assessment, people, all_judged=True)
        )
        if not assessment.labels or not unlabelled.finished:
            return
        # Under another rubric, a person differs from the judge by definition and not by its bias.
        peers = [labels for labels in people if labels.rubric == assessment.labels.rubric]
        by_people = majority(peers) if peers and conversation.id in random_sample else None
        self._observations[conversation.id] = observe(conversation, assessment.labels, by_people)
        for first, repeat in combinations(rated.labels[self.name], 2):
            self._repeats.add(number, {"first": flatten(first), "repeat": flatten(repeat)})

    def record(
        self,
        first_judge: "JudgeCollector",
        ratings: Sequence[LabelRatings],
        raters: Raters,
        numbering: Numbering,
        estimator: Estimator,
        with_verdicts: bool,
        facts: Facts,
        looks: Looks,
    ) -> JudgeRecord:
        """Builds the judge's `JudgeRecord`. `ratings` has the ratings of all raters."""
        samples = arrange(self._tallies, {}, looks)
        all_judged = arrange(self._all_judged_tallies, {}, looks)
        first_samples = arrange(first_judge._tallies, {}, looks)

        weights = estimator.scoring.weights
        scores = _mm_tap_scores(samples, weights)
        ranked = sorted(scores, key=lambda condition: (condition.domain, -scores[condition]))
        verdicts = _verdicts(samples, estimator, facts) if with_verdicts else {}
        changes_verdict = changes_ranking = None
        if _is_fully_judged(samples) and _is_fully_judged(first_samples):
            changes_ranking = _order_differs(scores, _mm_tap_scores(first_samples, weights))
            if verdicts:
                changes_verdict = verdicts != _verdicts(first_samples, estimator, facts)

        detections: list[Detection] = []
        if raters.truth:
            for label_ratings in ratings:
                detections += label_ratings.detections(self.name, raters.truth)
        against_record = compare_pair(ratings, self.name, RECORD)
        against_itself = compare_pair(self._repeats.by_label(numbering), "first", "repeat")
        return JudgeRecord(
            name=self.name,
            scored=sum(len(sample.finished) for sample in samples.values()),
            judged=sum(len(sample.judged) for sample in samples.values()),
            trust=tuple(measure_trust(ratings, self.name, raters)),
            leniency=_leniency(samples, all_judged),
            accuracy={pair.label: pair.raw for pair in against_record},
            self_agreement=tuple(against_itself),
            detections=tuple(detections),
            conditions=self._conditions(samples, all_judged, verdicts, estimator),
            corrected=self._corrected(samples.values()),
            ranking=tuple(describe(condition, samples) for condition in ranked),
            changes_verdict=changes_verdict,
            changes_ranking=changes_ranking,
        )

    def _conditions(
        self,
        samples: _Samples,
        all_judged: _Samples,
        verdicts: Mapping[Condition, Status],
        estimator: Estimator,
    ) -> tuple[JudgedCondition, ...]:
        all_judged_estimator = Estimator(estimator.scoring, estimator.seed, all_judged=True)
        return tuple(
            JudgedCondition(
                name=describe(condition, samples),
                condition=condition,
                scored=len(sample.finished),
                judged=len(sample.judged),
                metrics=estimator.metrics(sample, HEADLINE),
                all_judged=all_judged_estimator.metrics(all_judged[condition], HEADLINE),
                verdict=verdicts.get(condition),
                corrected=self._corrected([sample]),
            )
            for condition, sample in samples.items()
        )

    def _corrected(self, samples: Iterable[Sample]) -> dict[str, Corrected]:
        observations = []
        for sample in samples:
            observations += [self._observations[tally.id] for tally in sample.judged]
        return correct(observations)


def _is_fully_judged(samples: _Samples) -> bool:
    return all(sample.finished == sample.judged for sample in samples.values())


def _leniency(graded: _Samples, judged: _Samples) -> Estimate:
    """The judge's pass rate minus the graded one, on the conversations that have both."""
    by_grade, by_judge = [], []
    for condition, sample in graded.items():
        for tally, judged_tally in zip(sample.tallies, judged[condition].tallies, strict=True):
            if tally.success is not None and judged_tally.success is not None:
                task = (condition.domain, tally.task)
                by_grade.append((task, tally.success, 1))
                by_judge.append((task, judged_tally.success, 1))
    if not by_grade:
        return Estimate()
    difference = rate_difference(Clusters.pooled(by_grade), Clusters.pooled(by_judge))
    return Estimate(**difference._asdict(), n=len(by_grade))


def _verdicts(samples: _Samples, estimator: Estimator, facts: Facts) -> dict[Condition, Status]:
    return {
        condition: status_of(sample, estimator, facts)
        for condition, sample in samples.items()
        if condition.modality == "voice"
    }


def _mm_tap_scores(samples: _Samples, weights: Weights) -> dict[Condition, float]:
    """Each condition's mm-tap, on the metrics that all conditions of its domain have."""
    by_domain = defaultdict(list)
    for condition, sample in samples.items():
        if sample.judged:
            by_domain[condition.domain].append(sample)
    scores = {}
    for group in by_domain.values():
        if len(group) > 1:
            # There are no scores if mm-tap is undefined.
            for sample, score in zip(group, MM_TAP.scores(group, weights), strict=False):
                # Rounded, so that floating-point noise doesn't break a tie.
                scores[sample.condition] = round(score.value, 12)
    return scores


def _order_differs(
    scores: Mapping[Condition, float], others: Mapping[Condition, float]
) -> bool | None:
    """Whether two conditions of a domain change places, or None if no domain has two.

    Breaking a tie doesn't count.
    """
    swaps = []
    for a, b in combinations(scores.keys() & others, 2):
        if a.domain == b.domain:
            swaps.append((scores[a] - scores[b]) * (others[a] - others[b]) < 0)
    return any(swaps) if swaps else None
