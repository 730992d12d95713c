"""All ratings of a run in little memory, and what two raters' columns say of each other."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self, get_args

import numpy as np
from pydantic import BaseModel

from mmtau.analysis.agreement.ratings import LABELS, Sheet, Value
from mmtau.metrics.estimates import Estimate
from mmtau.records import Cause
from mmtau.stats.agreement import Codes, cohen_kappa, share_by_cluster

_VALUES: tuple[Value, ...] = (
    *(True, False, "none", "necessary", "unnecessary", "minor", "critical", "asr", "tool", "agent"),
    *get_args(Cause),
)
_CODES = {value: code for code, value in enumerate(_VALUES)}
_UNKNOWN, _NOT_RATED = -1, -2
# For these labels the thing to detect is a "no"; for the others, anything but "no" and "none".
_FAULT_IS_NO = (
    "necessary",
    "confirmed",
    "right",
    "goal_achieved",
    "error_noticed",
    "error_repaired",
)


class PairAgreement(BaseModel, frozen=True):
    first: str
    second: str
    label: str
    raw: Estimate
    kappa: Estimate
    values: tuple[Value, ...]
    confusion: tuple[tuple[int, ...], ...]
    """Rows are the first rater's values and columns the second's, both in the order of `values`."""


class Detection(BaseModel, frozen=True):
    """How well a rater finds the units whose label truly has that value."""

    label: str
    value: Value
    precision: Estimate
    recall: Estimate
    unknown: float
    """The share of those units that it left unknown; recall is of the others."""


class Numbering(NamedTuple):
    """For each conversation, in the order added, numbers that don't depend on that order."""

    conversations: Codes
    clusters: Codes
    """Conversations with the same number are no independent evidence."""

    @classmethod
    def of(cls, ids: Sequence[str], clusters: Sequence[str]) -> Self:
        return cls(np.argsort(np.argsort(ids)), np.unique(clusters, return_inverse=True)[1])


class Columns(NamedTuple):
    """One label: a row a unit, and a column a rater."""

    label: str
    raters: Sequence[str]
    codes: Codes
    conversations: Codes
    clusters: Codes

    def within(self, conversations: Iterable[int]) -> "Columns":
        return self.take(np.flatnonzero(np.isin(self.conversations, list(conversations))))

    def take(self, rows: Codes) -> "Columns":
        kept = self.codes[rows], self.conversations[rows], self.clusters[rows]
        return Columns(self.label, self.raters, *kept)

    def of(self, raters: Sequence[str]) -> Codes:
        return self.codes[:, [self.raters.index(rater) for rater in raters]]

    def pair(self, first: str, second: str) -> PairAgreement | None:
        """None if they rated no unit in common."""
        a, b, clusters = self._rated_by_both(first, second)
        if not len(a):
            return None
        kappa, used = cohen_kappa(a, b, clusters), np.union1d(a, b)
        return PairAgreement(
            first=first,
            second=second,
            label=self.label,
            raw=Estimate.of_clusters(share_by_cluster(a == b, clusters)),
            kappa=Estimate(**(kappa._asdict() if kappa else {}), n=len(a)),
            values=tuple(_VALUES[code] for code in used),
            confusion=tuple(tuple(int((b[a == row] == col).sum()) for col in used) for row in used),
        )

    def detections(self, rater: str, truth: str) -> Iterator[Detection]:
        given, true, clusters = self._rated_by_both(rater, truth)
        all_given, all_true = self.of([rater, truth]).T
        unknown = all_true[(all_given == _UNKNOWN) & (all_true >= 0)]
        unremarkable = (self.label in _FAULT_IS_NO, "none")
        for code in np.unique(np.concatenate([given, true, unknown])):
            if _VALUES[code] in unremarkable:
                continue
            said, real, abstained = given == code, true == code, int((unknown == code).sum())
            yield Detection(
                label=self.label,
                value=_VALUES[code],
                precision=Estimate.of_clusters(share_by_cluster(real[said], clusters[said])),
                recall=Estimate.of_clusters(share_by_cluster(said[real], clusters[real])),
                unknown=abstained / (abstained + int(real.sum())) if abstained else 0,
            )

    def _rated_by_both(self, first: str, second: str) -> tuple[Codes, Codes, Codes]:
        a, b = self.of([first, second]).T
        both = (a >= 0) & (b >= 0)
        return a[both], b[both], self.clusters[both]


class RatingTable:
    def __init__(self, raters: Sequence[str]) -> None:
        self._raters = raters
        self._rows: dict[str, array[int]] = defaultdict(lambda: array("i"))

    def add(self, conversation: int, sheets: Mapping[str, Sheet]) -> None:
        columns = [sheets.get(rater) for rater in self._raters]
        for key in {key: None for sheet in sheets.values() for key in sheet}:
            self._rows[key[1]].extend([conversation, *(_code(sheet, key) for sheet in columns)])

    def columns(self, numbering: Numbering) -> list[Columns]:
        found = []
        for label in filter(self._rows.__contains__, LABELS):
            rows = np.array(self._rows[label], dtype=np.int64).reshape(-1, 1 + len(self._raters))
            conversations, clusters = (numbers[rows[:, 0]] for numbers in numbering)
            columns = Columns(label, self._raters, rows[:, 1:], conversations, clusters)
            found.append(columns.take(np.argsort(conversations, kind="stable")))
        return found


def _code(sheet: Sheet | None, key: tuple[str, str]) -> int:
    if sheet is None:
        return _NOT_RATED
    return _CODES[sheet[key].value] if key in sheet else _UNKNOWN
