"""The base class of all metrics: a description, a unit, and the methods that compute a value.

The other modules of this package implement the methods. These terms are used throughout:

- A `Sample` is the conversations of one condition.
- The *record* is what was stored of a conversation: its turns, tool calls and grade.
- The *all-judged* figures take success and critical fields from the judge instead of the record, as
  the MM-tau-p² paper does.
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
        """The smallest change that matters for a metric whose earlier value was `value`."""
        return max(self.amount, self.share * value)


class Figure(NamedTuple):
    """A metric's value in one sample, and what it is based on."""

    interval: Interval | None
    tasks: int
    unknown: float = 0
    """The share of the labels that were unknown, and so left out."""
    counts: tuple[int, int] | None = None
    """The numerator and the denominator, if it is one count over another."""


class Change(NamedTuple):
    """A metric's change between two samples, on the tasks that both have."""

    before: float
    after: float
    interval: Interval
    tasks: int
    p: float
    """The p-value of the change, before any correction for multiple tests."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric(ABC):
    """A number that describes an agent under one condition."""

    name: str
    """The metric's name in JSON and in a gate's requirements."""
    title: str
    short: str
    """The abbreviation that heads its column."""
    meaning: str
    better: Literal["high", "low"]
    source: Source
    unit: Unit = PERCENT
    voice_only: bool = False
    """Whether it only means something in a voice condition."""
    needs_times: bool = False
    """Whether it is defined only for calls whose events have times, as full-duplex calls do."""
    needs_other_language: bool = False
    """Whether it is measured only where the caller's language isn't English."""
    shown_with: str | None = None
    """The name of a metric that is always shown beside it, since it misleads on its own."""
    has_judged_variant: bool = False
    """Whether the all-judged figures compute it from the judge's labels instead of the record."""
    depends_on_success: bool = False
    """Whether it is computed from which conversations succeeded."""
    depends_on_consent: bool = False
    """Whether a gate's requirement on it fails while the judges disagree about consent."""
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
    """The reason that the gate prints when all of the metric's data is unknown."""
    why_task_left_out: ClassVar[str | None] = None
    """For a metric that must cover every scored task, the reason printed when it doesn't.

    It completes the gate's message "It covers only 3 of 5 tasks: the others ...".
    """

    @abstractmethod
    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        """The metric's value in one sample, with a 95% interval.

        `weights` are those of mm-tap's groups, and `seed` is for bootstrap intervals.
        """

    @abstractmethod
    def compare(self, before: Sample, after: Sample, weights: Weights, seed: int) -> Change | None:
        """The metric's change between two samples, or None if it is undefined in either."""

    @property
    def inputs(self) -> Sequence[Pooled]:
        """The per-conversation counts that the metric is computed from.

        Their unknown labels are filled in to find the metric's worst and best case.
        """
        return ()

    @property
    def text_inputs(self) -> Sequence[Pooled]:
        """The counts that the metric reads from the text version of a voice condition."""
        return ()

    def is_side_effect(
        self, change: Difference, supported: Mapping[str, Difference], pair: tuple[Sample, Sample]
    ) -> bool:
        """True if `change` only follows from other changes, and so is neither better nor worse.

        By default, that is when the metric favours giving up and pass^1 moved the opposite way. For
        example, an agent that stops giving up succeeds more often, and also costs more.

        `pair` is the samples before and after. `supported` has all statistically significant
        changes between them, by metric name.
        """
        success = supported.get("pass_1")
        return self.favours_giving_up and success is not None and success.worse != change.worse

    def value_when_idle(self, idle_pass_rate: float) -> float | None:
        """What an agent that does nothing scores, if that follows from its pass rate."""
        return idle_pass_rate if self.depends_on_success else None

    def source_in(self, *, all_judged: bool) -> Source:
        """The evidence that the metric needs, in the all-judged figures or the default ones."""
        return "judged" if all_judged and self.has_judged_variant else self.source

    @property
    def percent(self) -> bool:
        """Whether the metric is shown as a percentage."""
        return self.unit is PERCENT

    def show(self, value: float) -> str:
        return self.unit.show(value)

    def show_change(self, change: float) -> str:
        return self.unit.show_change(change)
