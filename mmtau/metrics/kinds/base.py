"""What every metric has: its description, its unit, and the methods that compute it.

The other modules of this package implement the methods.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from mmtau.metrics.scoring import Weights
from mmtau.stats.intervals import Interval
from mmtau.wording import points

if TYPE_CHECKING:
    from mmtau.metrics.estimates import Difference
    from mmtau.metrics.kinds.pooled import Pooled
    from mmtau.metrics.samples import Sample

Source = Literal["checked", "judged", "mixed"]
"""The evidence that a metric needs: the record alone, a judge's labels, or both."""

Family = Literal["success", "headline", "other"]
"""A group of metrics whose p-values are corrected together."""


class Unit(NamedTuple):
    """How a metric's values and changes are written."""

    show: Callable[[float], str]
    show_change: Callable[[float], str]


def _dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"


PERCENT = Unit(lambda value: f"{points(value)}%", lambda change: f"{change * 100:+.1f} points")
NUMBER = Unit("{:.2f}".format, "{:+.2f}".format)
SECONDS = Unit("{:.2f} s".format, "{:+z.2f} s".format)
DOLLARS = Unit(_dollars, lambda change: ("-" if change < 0 else "+") + _dollars(abs(change)))


class SmallestChange(NamedTuple):
    """The smallest change that matters: a fixed amount or a share, whichever is larger."""

    amount: float = 0
    share: float = 0
    """A share of the earlier value."""

    def from_value(self, value: float) -> float:
        return max(self.amount, self.share * value)


class Figure(NamedTuple):
    """A metric's value in one sample, and what it is based on."""

    interval: Interval | None
    tasks: int
    unknown: float = 0
    """The share of its answers that were unknown."""
    counts: tuple[int, int] | None = None
    """The numerator and the denominator, if it is one count over another."""


class Change(NamedTuple):
    """A metric's change between two samples, on the tasks that both have."""

    before: float
    after: float
    interval: Interval
    tasks: int
    p: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric(ABC):
    """A number that describes an agent under one condition."""

    name: str
    """Its name in JSON and in a gate's requirements."""
    title: str
    short: str
    """The abbreviation that heads its column."""
    meaning: str
    better: Literal["high", "low"]
    source: Source
    unit: Unit = PERCENT
    voice_only: bool = False
    """Whether it only means something in a voice condition."""
    also_judged: bool = False
    """Whether a judge can stand in for the record, as it does in the all-judged figures."""
    rests_on_success: bool = False
    """Whether it is computed from which conversations succeeded."""
    rests_on_consent: bool = False
    """Whether a requirement on it must wait until the judges agree on consent."""
    repeatable: bool = True
    """Whether the same seed gives the same value. Measured times don't."""
    family: Family = "other"
    smallest_change: SmallestChange = SmallestChange()  # noqa: RUF009
    favours_giving_up: bool = False
    """Whether an agent does well on it by giving up early."""
    decides_comparison: bool = True
    """Whether a change in it can make one run better or worse than another."""

    is_share: ClassVar[bool] = False
    """Whether its values lie between 0 and 1."""
    all_unknown: ClassVar[str] = "its labels are all unknown"
    """Why it has no value if nothing that it counts is known."""
    why_task_left_out: ClassVar[str | None] = None
    """If it must cover every scored task: why a task may be missing from it."""

    @abstractmethod
    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        """Its value in one sample, with a 95% interval."""

    @abstractmethod
    def compare(self, before: Sample, after: Sample, weights: Weights, seed: int) -> Change | None:
        """Its change between two samples, or None if it is undefined in either."""

    @property
    def parts(self) -> Sequence[Pooled]:
        """The counts that it is computed from, whose unknowns give its worst and best case."""
        return ()

    @property
    def text_parts(self) -> Sequence[Pooled]:
        """Likewise, the counts that it takes from the text version of a voice condition."""
        return ()

    def is_side_effect(
        self, change: Difference, supported: Mapping[str, Difference], pair: tuple[Sample, Sample]
    ) -> bool:
        """Whether a change in it follows from other changes, and so is neither good nor bad.

        `supported` has all changes between the `pair` of samples that the data supports.
        """
        success = supported.get("pass_1")
        return self.favours_giving_up and success is not None and success.worse != change.worse

    def value_when_idle(self, idle_pass_rate: float) -> float | None:
        """What an agent that does nothing scores, if that follows from its pass rate."""
        return idle_pass_rate if self.rests_on_success else None

    def source_in(self, *, all_judged: bool) -> Source:
        """The evidence that it needs in the all-judged figures, or in the usual ones."""
        return "judged" if all_judged and self.also_judged else self.source

    @property
    def percent(self) -> bool:
        return self.unit is PERCENT

    def show(self, value: float) -> str:
        return self.unit.show(value)

    def show_change(self, change: float) -> str:
        return self.unit.show_change(change)
