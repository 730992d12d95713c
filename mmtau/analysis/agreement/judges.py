"""One judge's record: its figures, its accuracy, and what choosing it would change."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import combinations

from pydantic import BaseModel

from mmtau.analysis.agreement.correction import Corrected, Observation, correct, observe
from mmtau.analysis.agreement.panel import majority
from mmtau.analysis.agreement.ratings import Rated, flatten
from mmtau.analysis.agreement.table import Columns, Detection, Numbering, PairAgreement, RatingTable
from mmtau.analysis.verdict import Status, decide
from mmtau.metrics.composite import Composite
from mmtau.metrics.definitions import HEADLINE
from mmtau.metrics.estimates import Estimate, Estimator, MetricValue
from mmtau.metrics.samples import Sample, arrange
from mmtau.metrics.scoring import Weights
from mmtau.metrics.tally import Tally, relabelled
from mmtau.records import Condition, Labels
from mmtau.stats.intervals import Clusters, rate_difference
from mmtau.wording import describe

RECORD = "\0record"
"""The column of what the record proves. No rater can have this name."""


class JudgedCondition(BaseModel, frozen=True):
    name: str
    condition: Condition
    scored: int
    judged: int
    metrics: dict[str, MetricValue]
    """The headline figures, were this the chosen judge."""
    all_judged: dict[str, MetricValue]
    """With success and critical fields from the judge too."""
    verdict: Status | None
    corrected: dict[str, Corrected]


class JudgeRecord(BaseModel, frozen=True):
    name: str
    scored: int
    judged: int
    leniency: Estimate
    """Its pass rate less the checked one, on the same conversations: 0.17 is 17 points."""
    accuracy: dict[str, Estimate]
    """By label, where the record can check it."""
    self_agreement: tuple[PairAgreement, ...]
    """By label, over all pairs of repeats."""
    detections: tuple[Detection, ...]
    """Against the truth."""
    conditions: tuple[JudgedCondition, ...]
    corrected: dict[str, Corrected]
    """Over all conditions together."""
    ranking: tuple[str, ...]
    """Each domain's conditions from the highest mm-tap down, on the members that all have."""
    changes_verdict: bool | None
    """From the first judge's. None where either has conversations left, or there is no verdict."""
    changes_ranking: bool | None


class Docket:
    """Collects what one judge said of each conversation."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._headline: dict[Condition, list[Tally]] = defaultdict(list)
        self._all_judged: dict[Condition, list[Tally]] = defaultdict(list)
        self._observations: dict[str, Observation] = {}
        self._repeats = RatingTable(["first", "repeat"])

    def add(
        self,
        number: int,
        rated: Rated,
        kept: Tally,
        people: Sequence[Labels],
        sample: Container[str],
    ) -> None:
        conversation, assessment = rated.conversation, rated.assessed_by(self.name)
        condition = conversation.condition
        self._headline[condition].append(relabelled(kept, assessment, people, all_judged=False))
        self._all_judged[condition].append(relabelled(kept, assessment, people, all_judged=True))
        if assessment.labels and kept.finished:
            sampled = majority(people) if people and conversation.id in sample else None
            self._observations[conversation.id] = observe(conversation, assessment.labels, sampled)
            for first, repeat in combinations(rated.labels[self.name], 2):
                self._repeats.add(number, {"first": flatten(first), "repeat": flatten(repeat)})

    def record(
        self,
        first: "Docket",
        table: Sequence[Columns],
        truth: str | None,
        numbering: Numbering,
        estimator: Estimator,
        with_verdicts: bool,
    ) -> JudgeRecord:
        arms, all_judged = arrange(self._headline, {}), arrange(self._all_judged, {})
        first_arms = arrange(first._headline, {})
        weights = estimator.scoring.weights
        scores, first_scores = _scores(arms, weights), _scores(first_arms, weights)
        verdicts, first_verdicts = (
            _verdicts(each, estimator) if with_verdicts else {} for each in (arms, first_arms)
        )
        comparable = all(a.finished == a.judged for a in (*arms.values(), *first_arms.values()))
        on_its_own = Estimator(estimator.scoring, estimator.seed, all_judged=True)
        repeats = (columns.pair("first", "repeat") for columns in self._repeats.columns(numbering))
        checked = (columns.pair(self.name, RECORD) for columns in table)
        return JudgeRecord(
            name=self.name,
            scored=sum(len(arm.finished) for arm in arms.values()),
            judged=sum(len(arm.judged) for arm in arms.values()),
            leniency=_leniency(arms, all_judged),
            accuracy={pair.label: pair.raw for pair in checked if pair},
            self_agreement=tuple(pair for pair in repeats if pair),
            detections=tuple(d for c in table if truth for d in c.detections(self.name, truth)),
            conditions=tuple(
                JudgedCondition(
                    name=describe(condition, arms),
                    condition=condition,
                    scored=len(arm.finished),
                    judged=len(arm.judged),
                    metrics=estimator.metrics(arm, HEADLINE),
                    all_judged=on_its_own.metrics(all_judged[condition], HEADLINE),
                    verdict=verdicts.get(condition),
                    corrected=self._corrected([arm]),
                )
                for condition, arm in arms.items()
            ),
            corrected=self._corrected(list(arms.values())),
            ranking=tuple(
                describe(condition, arms)
                for condition in sorted(scores, key=lambda c: (c.domain, -scores[c]))
            ),
            changes_verdict=verdicts != first_verdicts if comparable and verdicts else None,
            changes_ranking=_reordered(scores, first_scores) if comparable else None,
        )

    def _corrected(self, arms: Sequence[Sample]) -> dict[str, Corrected]:
        return correct([self._observations[tally.id] for arm in arms for tally in arm.judged])


def _leniency(checked: Mapping[Condition, Sample], judged: Mapping[Condition, Sample]) -> Estimate:
    outcomes = [
        ((condition.domain, by_check.task), by_check.success, by_judge.success)
        for condition, arm in checked.items()
        for by_check, by_judge in zip(arm.tallies, judged[condition].tallies, strict=True)
        if by_check.success is not None and by_judge.success is not None
    ]
    if not outcomes:
        return Estimate()
    difference = rate_difference(
        Clusters.pooled((task, passed, 1) for task, passed, _ in outcomes),
        Clusters.pooled((task, passed, 1) for task, _, passed in outcomes),
    )
    return Estimate(**difference._asdict(), n=len(outcomes))


def _verdicts(arms: Mapping[Condition, Sample], estimator: Estimator) -> dict[Condition, Status]:
    return {
        condition: decide(arm, estimator).status
        for condition, arm in arms.items()
        if condition.modality == "voice"
    }


def _scores(arms: Mapping[Condition, Sample], weights: Weights) -> dict[Condition, float]:
    scores: dict[Condition, float] = {}
    for domain in dict.fromkeys(condition.domain for condition in arms):
        rivals = [arm for arm in arms.values() if arm.condition.domain == domain and arm.judged]
        composites = Composite.shared(rivals, weights) if len(rivals) > 1 else []
        scores |= {
            a.condition: round(c.value, 12) for a, c in zip(rivals, composites, strict=False)
        }
    return scores


def _reordered(scores: Mapping[Condition, float], others: Mapping[Condition, float]) -> bool | None:
    """Whether some two conditions change places. Breaking a tie doesn't count."""
    pairs = [(a, b) for a, b in combinations(scores.keys() & others, 2) if a.domain == b.domain]
    swapped = any((scores[a] - scores[b]) * (others[a] - others[b]) < 0 for a, b in pairs)
    return swapped if pairs else None
