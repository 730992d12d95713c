"""Stores all of a run's ratings as integer arrays, to save memory, and compares raters on them.

A *rater* is a judge, a person or the known truth. A *unit* is what a label is about, such as one
turn. A *rating* is the value that a rater gave to one label of one unit. A *cluster* is a group of
conversations that aren't independent, usually those of one task.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from mmtau.analysis.agreement.ratings import LABELS, FlatLabels, RatingKey, Value, all_keys
from mmtau.metrics.estimates import Estimate
from mmtau.records import Cause, ErrorSource
from mmtau.stats.agreement import Codes, cohen_kappa, share_by_cluster

# Every value that a label can have. Its code is its index here.
_VALUES: tuple[Value, ...] = (
    *(True, False, "none"),
    *("necessary", "unnecessary"),  # of an escalation
    *("minor", "critical"),  # of a caller's fault
    *get_args(ErrorSource),
    *get_args(Cause),
)
_CODES = {value: code for code, value in enumerate(_VALUES)}
UNKNOWN = -1
"""The rater labelled the conversation, but left this label unknown."""
NOT_RATED = -2
"""The rater didn't label the conversation."""

# For these labels a "no" is the fault. For the others, any value but "no" and "none" is one.
_FAULT_IS_NO = (
    "necessary",
    "confirmed",
    "right",
    "goal_achieved",
    "error_noticed",
    "error_repaired",
)


class PairAgreement(BaseModel, frozen=True):
    """How far two raters agree on one label."""

    first: str
    second: str
    label: str
    raw: Estimate
    """The share of units to which both gave the same value."""
    kappa: Estimate
    """Cohen's kappa: the agreement beyond what chance would give."""
    values: tuple[Value, ...]
    confusion: tuple[tuple[int, ...], ...]
    """Rows are the first rater's values and columns the second's, both in the order of `values`."""


class Detection(BaseModel, frozen=True):
    """How well a rater finds the units whose label truly has this value."""

    label: str
    value: Value
    precision: Estimate
    recall: Estimate
    unknown: float
    """The share of those units that the rater left unknown. Recall counts only the others."""


class Numbering(NamedTuple):
    """Renumbers conversations, so that results don't depend on the order in which they were read.

    Both arrays are indexed by that order.
    """

    conversations: Codes
    """Each conversation's rank by id."""
    clusters: Codes
    """Each conversation's cluster number."""

    @classmethod
    def of(cls, ids: Sequence[str], clusters: Sequence[str]) -> Self:
        ranks = np.argsort(np.argsort(ids))
        _, cluster_numbers = np.unique(clusters, return_inverse=True)
        return cls(ranks, cluster_numbers)


class LabelRatings(NamedTuple):
    """All ratings of one label."""

    label: str
    raters: Sequence[str]
    codes: Codes
    """A row for each unit, and a column for each rater."""
    conversations: Codes
    """Each row's conversation, as `Numbering` has it."""
    clusters: Codes
    """Each row's cluster, as `Numbering` has it."""

    def within(self, conversations: Iterable[int]) -> "LabelRatings":
        """Only the rows of these conversations."""
        return self.take(np.flatnonzero(np.isin(self.conversations, list(conversations))))

    def take(self, rows: Codes) -> "LabelRatings":
        """Only the rows with these indices, in that order."""
        return self._replace(
            codes=self.codes[rows],
            conversations=self.conversations[rows],
            clusters=self.clusters[rows],
        )

    def codes_of(self, raters: Sequence[str]) -> Codes:
        """The columns of these raters."""
        return self.codes[:, [self.raters.index(rater) for rater in raters]]

    def is_fault(self, codes: Codes) -> NDArray[np.bool_]:
        """Which of these answers find something, such as a misheard turn or a needless one."""
        findings = [code for value, code in _CODES.items() if finds_something(self.label, value)]
        return np.isin(codes, findings)

    def compare(self, first: str, second: str) -> PairAgreement | None:
        """How far two raters agree, or None if they rated no unit in common."""
        by_first, by_second, clusters = self._rated_by_both(first, second)
        if len(by_first) == 0:
            return None
        kappa = cohen_kappa(by_first, by_second, clusters)
        used_codes = np.union1d(by_first, by_second)
        confusion = []
        for first_code in used_codes:
            answers = by_second[by_first == first_code]
            confusion.append(tuple(int((answers == code).sum()) for code in used_codes))
        return PairAgreement(
            first=first,
            second=second,
            label=self.label,
            raw=share_of(by_first == by_second, clusters),
            kappa=Estimate(**(kappa._asdict() if kappa else {}), n=len(by_first)),
            values=tuple(_VALUES[code] for code in used_codes),
            confusion=tuple(confusion),
        )

    def detections(self, rater: str, truth: str) -> Iterator[Detection]:
        """The rater's precision and recall, for each value of this label that is a fault."""
        given, true, clusters = self._rated_by_both(rater, truth)
        all_given, all_true = self.codes_of([rater, truth]).T
        true_where_unknown = all_true[(all_given == UNKNOWN) & (all_true >= 0)]
        codes = np.unique(np.concatenate([given, true, true_where_unknown]))
        for code in codes[self.is_fault(codes)]:
            reported, real = given == code, true == code
            unknown = int((true_where_unknown == code).sum())
            yield Detection(
                label=self.label,
                value=_VALUES[code],
                precision=share_of(real[reported], clusters[reported]),
                recall=share_of(reported[real], clusters[real]),
                unknown=unknown / (unknown + int(real.sum())) if unknown else 0,
            )

    def _rated_by_both(self, first: str, second: str) -> tuple[Codes, Codes, Codes]:
        """Each rater's codes, and the clusters, of the rows in which both gave a value."""
        by_first, by_second = self.codes_of([first, second]).T
        both = (by_first >= 0) & (by_second >= 0)
        return by_first[both], by_second[both], self.clusters[both]


class RatingTable:
    """Collects ratings a conversation at a time."""

    def __init__(self, raters: Sequence[str]) -> None:
        self._raters = raters
        # For each label, its rows in one flat array. A row is a conversation's number, followed
        # by each rater's code.
        self._rows: dict[str, array[int]] = defaultdict(lambda: array("i"))

    def add(self, conversation: int, by_rater: Mapping[str, FlatLabels]) -> None:
        """Adds a row for each unit and label that any rater rated."""
        for unit, label in all_keys(by_rater.values()):
            codes = [_code(by_rater.get(rater), (unit, label)) for rater in self._raters]
            self._rows[label].extend([conversation, *codes])

    def by_label(self, numbering: Numbering) -> list[LabelRatings]:
        """The ratings of each label that has any, sorted by conversation."""
        result = []
        for label in LABELS:
            if label not in self._rows:
                continue
            rows = np.array(self._rows[label], dtype=np.int64).reshape(-1, 1 + len(self._raters))
            numbers, codes = rows[:, 0], rows[:, 1:]
            conversations, clusters = numbering.conversations[numbers], numbering.clusters[numbers]
            ratings = LabelRatings(label, self._raters, codes, conversations, clusters)
            result.append(ratings.take(np.argsort(conversations, kind="stable")))
        return result


def finds_something(label: str, value: Value) -> bool:
    """Whether this answer finds something, such as a misheard turn or a needless one."""
    faultless_answer = label in _FAULT_IS_NO
    return value not in (faultless_answer, "none")


def compare_pair(ratings: Iterable[LabelRatings], first: str, second: str) -> list[PairAgreement]:
    """How far two raters agree, on each label that both gave."""
    compared = [label_ratings.compare(first, second) for label_ratings in ratings]
    return [pair for pair in compared if pair]


def _code(labels: FlatLabels | None, key: RatingKey) -> int:
    if labels is None:
        return NOT_RATED
    return _CODES[labels[key].value] if key in labels else UNKNOWN


def share_of(hits: NDArray[np.bool_], clusters: Codes) -> Estimate:
    """The share of hits, with an interval that allows for the clusters."""
    return Estimate.of_clusters(share_by_cluster(hits, clusters))
