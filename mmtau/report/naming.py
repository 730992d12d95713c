"""Short names for a run's conditions."""

from collections.abc import Iterable

from mmtau.analysis.results import Results
from mmtau.records import Condition
from mmtau.report.numbers import decibels
from mmtau.report.table import Cell, Query

_PLAIN = {"mode": "default", "policy": "full", "persona": "none", "injection": "none"}
"""The values that go without saying."""


class Naming:
    """Names a condition by the factors that vary within the run, which `heading` lists."""

    def __init__(self, conditions: Iterable[Condition]) -> None:
        self._places = {condition: place for place, condition in enumerate(conditions)}
        self._factors = [
            factor
            for factor in ("domain", "agent", "channel", *_PLAIN)
            if len({_word(condition, factor) for condition in self._places}) > 1
        ]
        if not self._factors or self._factors[0] in _PLAIN:
            self._factors.insert(0, "channel")

    @property
    def heading(self) -> str:
        return " · ".join(self._factors).capitalize() if len(self._factors) > 1 else "Condition"

    def name(self, condition: Condition) -> str:
        return " · ".join(filter(None, (_word(condition, factor) for factor in self._factors)))

    def place(self, condition: Condition) -> int:
        return self._places[condition]

    def query(self, condition: Condition, **filters: str | int) -> Query:
        return {"condition": self.place(condition), **filters}

    def cell(self, condition: Condition) -> Cell:
        return Cell(self.name(condition), behind=self.query(condition))


def naming_of(results: Results) -> Naming:
    return Naming(result.condition for result in results.conditions)


def _word(condition: Condition, factor: str) -> str:
    if factor == "channel":
        return line_name(condition)
    value: str = getattr(condition, factor)
    if value == _PLAIN.get(factor):
        return ""
    return "no policy" if (factor, value) == ("policy", "none") else value


def line_name(condition: Condition) -> str:
    name = condition.channel or condition.modality
    return name if condition.snr is None else f"{name} at {decibels(condition.snr)}"


def spaced(identifier: str) -> str:
    return identifier.replace("_", " ")
