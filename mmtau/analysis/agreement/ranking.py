"""Scores and ranks judges against the known truth of planted conversations.

A judge's *score* is its balanced accuracy. Every label has the same weight, and within a label the
*cases* (things to be found, such as misheard turns) weigh as much as all other answers together. So
a judge that finds nothing scores a half. An unknown is not right, and nor is any label of a
conversation that the judge left unjudged: no judge gains by avoiding what is hard.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from mmtau.analysis.agreement.blind_spots import Answer, BlindSpot, find_blind_spots
from mmtau.analysis.agreement.rating_table import LabelRatings
from mmtau.analysis.agreement.ratings import Raters
from mmtau.metrics.estimates import Estimate
from mmtau.stats.intervals import ALPHA, Clusters, Floats, rate_interval
from mmtau.stats.significance import sign_flip_p

# The record decides `right`. The others describe an error or a failure once it is found, so scoring
# them would count one miss several times.
_UNSCORED_LABELS = ("right", "error_source", "error_noticed", "error_repaired", "cause")


class RankedJudge(BaseModel, frozen=True):
    """How one judge does against the truth."""

    name: str
    rank: int
    """One more than the number of judges that are better beyond chance, so judges can share one.

    It is never better than the rank of a judge with a higher score.
    """
    score: Estimate
    unanswered: float
    """The part of the score that it lost by giving no answer."""
    blind_spots: tuple[BlindSpot, ...] | None
    """None if none was looked for, which takes the hard planted set."""


def rank_judges(
    ratings: Sequence[LabelRatings], raters: Raters, answers: Mapping[str, Sequence[Answer]]
) -> list[RankedJudge]:
    """The judges, best first. `answers` has each judge's answers to the planted probes."""
    if not raters.truth:
        return []
    rows = _ScoredRows(ratings, raters.truth, raters.judges)
    if not rows.weights.any():
        return []
    earned = {judge: rows.by_conversation(rows.is_right(judge)) for judge in raters.judges}
    panel = raters.panel.name if raters.panel else None
    # A panel comes after a judge that does as well alone.
    order = sorted(earned, key=lambda judge: (-round(earned[judge].sum(), 9), judge == panel))
    ranked, rank = [], 1
    for judge in order:
        better = sum(_is_better(other, earned[judge]) for other in earned.values())
        rank = max(rank, 1 + better)
        ranked.append(
            RankedJudge(
                name=judge,
                rank=rank,
                score=rows.score(earned[judge]),
                unanswered=float(rows.by_conversation(rows.is_unanswered(judge)).sum()),
                blind_spots=tuple(find_blind_spots(answers[judge])) if answers[judge] else None,
            )
        )
    return ranked


def _is_better(first: Floats, second: Floats) -> bool:
    """Whether the first judge earned more than the second beyond chance, call by call."""
    return bool(first.sum() > second.sum()) and sign_flip_p(first - second) < ALPHA


class _ScoredRows:
    """Every true label that counts towards the score, with its weight. The weights add up to 1."""

    def __init__(self, ratings: Sequence[LabelRatings], truth: str, judges: Sequence[str]) -> None:
        groups = list(_groups(ratings, truth))
        self._judges = list(judges)
        self._codes = np.zeros((0, 1 + len(judges)), dtype=np.int64)
        self._conversations = np.zeros(0, dtype=np.int64)
        self.weights = np.zeros(0)
        if groups:
            self._codes = np.concatenate([group.codes_of([truth, *judges]) for group in groups])
            self._conversations = np.concatenate([group.conversations for group in groups])
            sizes = np.array([len(group.codes) for group in groups])
            self.weights = np.repeat(1 / (sizes * len(groups)), sizes)

    def is_right(self, judge: str) -> NDArray[np.bool_]:
        return np.asarray(self._given(judge) == self._codes[:, 0])

    def is_unanswered(self, judge: str) -> NDArray[np.bool_]:
        return self._given(judge) < 0

    def by_conversation(self, chosen: NDArray[np.bool_]) -> Floats:
        """The weight of the chosen rows in each conversation."""
        return np.bincount(self._conversations, self.weights * chosen).astype(float)

    def score(self, earned: Floats) -> Estimate:
        """The score and its interval, from the weight that was earned in each conversation."""
        available = np.bincount(self._conversations, self.weights).astype(float)
        observations = np.bincount(self._conversations).astype(float)
        interval = rate_interval(Clusters(earned, available, observations))
        return Estimate(**interval._asdict(), n=int((available > 0).sum()))

    def _given(self, judge: str) -> NDArray[np.int64]:
        return self._codes[:, 1 + self._judges.index(judge)]


def _groups(ratings: Sequence[LabelRatings], truth: str) -> Iterator[LabelRatings]:
    """For each scored label that has both, its cases and its other rows with a known truth."""
    for label_ratings in ratings:
        true = label_ratings.codes_of([truth])[:, 0]
        cases = label_ratings.is_fault(true)
        others = (true >= 0) & ~cases
        if label_ratings.label not in _UNSCORED_LABELS and cases.any() and others.any():
            yield label_ratings.take(np.flatnonzero(cases))
            yield label_ratings.take(np.flatnonzero(others))
