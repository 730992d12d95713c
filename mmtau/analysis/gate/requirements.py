"""Parses a gate's requirements, such as `mrs.low>=0.7 where channel=phone`.

That example requires the low end of the interval of the metric `mrs` (the Modality Robustness
Score) to be at least 0.7, in every condition whose channel is `phone`.
"""

import operator
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from mmtau.errors import InputError
from mmtau.inputs.settings import describe_unknown_name
from mmtau.metrics.definitions import METRICS, define, is_built_in
from mmtau.metrics.kinds.base import Metric
from mmtau.records.conditions import FACTORS, Condition

_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "≥": operator.ge,
    "<=": operator.le,
    "≤": operator.le,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
# Matches a whole requirement, such as "pass_1.low >= 70% where channel=phone".
_FORM = re.compile(
    rf"""
    (?P<metric>[\w^@-]+)                      # pass_1
    (?:\.(?P<bound>\w+))? \s*                 # .low (optional)
    (?P<relation>{"|".join(_RELATIONS)}) \s*  # >=
    (?P<number>[+-]?(?:\d+\.?\d*|\.\d+)) \s*  # 70
    (?P<percent>%)?                           # % (optional)
    (?:\s+where\s+(?P<where>.+))?             # where channel=phone (optional)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TAG = "tag"
_BOUNDS = ("value", "low", "high")


@dataclass(frozen=True)
class Requirement:
    """A threshold that a metric must meet."""

    text: str
    """The requirement as the user wrote it."""
    metric: str
    bound: str
    """Which number must meet it: the metric's value, or the low or high end of its interval."""
    relation: str
    threshold: float
    where: dict[str, str]
    """The value that each named factor must have for the requirement to apply."""
    tag: str | None = None
    """If set, the metric is computed on the scenarios with this tag."""

    def applies_to(self, condition: Condition) -> bool:
        where = self.where.items()
        return all(_matches(getattr(condition, factor), wanted) for factor, wanted in where)

    def met_by(self, number: float) -> bool:
        # Rounded so that 0.56 / 0.8 counts as 0.7 despite floating-point error.
        return _RELATIONS[self.relation](round(number, 12), round(self.threshold, 12))


def parse_requirement(text: str, criteria: Collection[str] = ()) -> Requirement:
    """Reads a requirement on a built-in metric or one of these criteria, or raises InputError."""
    text = text.strip()
    try:
        return _parse(text, criteria)
    except InputError as error:
        raise InputError(f"requirement {text!r}: {error}") from error


def _parse(text: str, criteria: Collection[str]) -> Requirement:
    match = _FORM.fullmatch(text)
    if not match:
        raise InputError(
            "write it like 'mrs>=0.7' or 'mrs.low>=0.7 where channel=phone', in quotes"
        )
    metric = _find_metric(match["metric"], criteria)
    bound = (match["bound"] or "value").lower()
    if bound not in _BOUNDS:
        raise InputError(describe_unknown_name("bound", bound, _BOUNDS))
    threshold = float(match["number"]) / (100 if match["percent"] else 1)
    if metric.is_share and not 0 <= threshold <= 1:
        raise InputError(f"{metric.name} lies between 0 and 1; write 70% as 0.7 or with its sign")
    if metric.percent and threshold > 1 and not match["percent"]:
        raise InputError(f"{match['number']} would be {threshold:.0%}; write it with a % sign")
    where = _parse_where(match["where"]) if match["where"] else {}
    tag = where.pop(_TAG, "").lower() or None
    return Requirement(text, metric.name, bound, match["relation"], threshold, where, tag)


def _find_metric(written: str, criteria: Collection[str]) -> Metric:
    """The metric of that name, which may be written as in a report: mm-tap, pass^2 or pass@2."""
    name = written.lower().replace("-", "_").replace("^", "_").replace("@", "_at_")
    if not is_built_in(name) and name not in criteria:
        raise InputError(describe_unknown_name("metric", written, [*criteria, "pass_1", *METRICS]))
    return define(name)


def _parse_where(text: str) -> dict[str, str]:
    """Reads "domain=retail, channel=phone". Also accepts "and" for "," and "==" for "="."""
    where = {}
    for part in re.split(r",|\s+and\s+", text):
        name, _, wanted = re.sub("=+", "=", part).partition("=")
        name, wanted = name.strip().lower(), wanted.strip()
        if not wanted:
            raise InputError(f"{part.strip()!r} should be like 'channel=phone'")
        if name not in (*FACTORS, _TAG):
            raise InputError(describe_unknown_name("setting", name, [*FACTORS, _TAG]))
        if name in where:
            raise InputError(f"'{name}' appears twice")
        where[name] = wanted
    return where


def _matches(value: str | float | None, wanted: str) -> bool:
    """Whether a factor has the wanted value: the same number, or the same text in any case."""
    if isinstance(value, float | int):
        is_number = bool(re.fullmatch(r"[+-]?\d+(\.\d*)?", wanted))
        return is_number and float(wanted) == value
    return str(value).casefold() == wanted.casefold()
