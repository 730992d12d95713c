"""Thresholds as users write them, such as `mrs.low>=0.7 where channel=phone`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from mmtau.errors import InputError
from mmtau.inputs.settings import unknown
from mmtau.metrics.definitions import DEFINITIONS, NOT_SHARES, PASS_NAME, define
from mmtau.records import Condition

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
_FORM = re.compile(
    rf"(?P<metric>[\w^@-]+)(?:\.(?P<bound>\w+))?\s*(?P<relation>{'|'.join(_RELATIONS)})\s*"
    r"(?P<number>[+-]?(?:\d+\.?\d*|\.\d+))\s*(?P<percent>%)?(?:\s+where\s+(?P<where>.+))?",
    re.IGNORECASE,
)
_BOUNDS = ("value", "low", "high")


@dataclass(frozen=True)
class Requirement:
    text: str
    metric: str
    bound: str
    relation: str
    threshold: float
    where: dict[str, str]

    def applies_to(self, condition: Condition) -> bool:
        return all(_is(getattr(condition, name), wanted) for name, wanted in self.where.items())

    def met_by(self, number: float) -> bool:
        # 0.56 / 0.8 must count as 0.7, whatever floating point makes of it.
        return _RELATIONS[self.relation](round(number, 12), round(self.threshold, 12))


def parse_requirement(text: str) -> Requirement:
    text = text.strip()
    try:
        return _parse(text)
    except InputError as error:
        raise InputError(f"requirement {text!r}: {error}") from error


def _parse(text: str) -> Requirement:
    if not (match := _FORM.fullmatch(text)):
        raise InputError(
            "write it like 'mrs>=0.7' or 'mrs.low>=0.7 where channel=phone', in quotes"
        )
    metric = re.sub("[-^]", "_", match["metric"].lower()).replace("@", "_at_")
    if metric not in DEFINITIONS and not PASS_NAME.fullmatch(metric):
        raise InputError(unknown("metric", match["metric"], ["pass_1", *DEFINITIONS]))
    bound = (match["bound"] or "value").lower()
    if bound not in _BOUNDS:
        raise InputError(unknown("bound", bound, _BOUNDS))
    threshold = float(match["number"]) / (100 if match["percent"] else 1)
    if metric not in NOT_SHARES and not 0 <= threshold <= 1:
        raise InputError(f"{metric} lies between 0 and 1; write 70% as 0.7 or with its sign")
    if define(metric).percent and threshold > 1 and not match["percent"]:
        raise InputError(f"{match['number']} would be {threshold:.0%}; write it with a % sign")
    where = _parse_where(match["where"]) if match["where"] else {}
    return Requirement(text, metric, bound, match["relation"], threshold, where)


def _parse_where(text: str) -> dict[str, str]:
    where = {}
    for part in re.split(r",|\s+and\s+", text):
        name, _, wanted = (word.strip() for word in re.sub("=+", "=", part).partition("="))
        if not wanted:
            raise InputError(f"{part.strip()!r} should be like 'channel=phone'")
        name = name.lower()
        if name not in Condition.model_fields:
            raise InputError(unknown("setting", name, Condition.model_fields))
        if name in where:
            raise InputError(f"'{name}' appears twice")
        where[name] = wanted
    return where


def _is(value: str | float | None, wanted: str) -> bool:
    if isinstance(value, float | int):
        return bool(re.fullmatch(r"[+-]?\d+(\.\d*)?", wanted)) and float(wanted) == value
    return str(value).casefold() == wanted.casefold()
