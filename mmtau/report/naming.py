"""Short names for a run's conditions."""

from collections.abc import Iterable

from mmtau.records import Condition
from mmtau.report.table import Cell, Query

_FACTORS = ("domain", "agent", "mode", "policy", "persona", "injection")


class Naming:
    """Names a condition by the factors that vary within the run, which `heading` lists."""

    def __init__(self, conditions: Iterable[Condition]) -> None:
        self._places = {condition: place for place, condition in enumerate(conditions)}
        self._factors = [
            factor
            for factor in _FACTORS
            if len({getattr(condition, factor) for condition in self._places}) > 1
        ]
        self._by_line = len(set(map(line_name, self._places))) > 1 or not self._factors

    @property
    def heading(self) -> str:
        factors = self._factors + ["channel"] * self._by_line
        return " · ".join(factors).capitalize() if self._factors else "Condition"

    def name(self, condition: Condition) -> str:
        words = [getattr(condition, factor) for factor in self._factors]
        return " · ".join(words + [line_name(condition)] * self._by_line)

    def place(self, condition: Condition) -> int:
        return self._places[condition]

    def query(self, condition: Condition, **filters: str | int) -> Query:
        return {"condition": self.place(condition), **filters}

    def cell(self, condition: Condition) -> Cell:
        return Cell(self.name(condition), behind=self.query(condition))


def line_name(condition: Condition) -> str:
    name = condition.channel or condition.modality
    return name if condition.snr is None else f"{name} at {condition.snr:g} dB"


def spaced(identifier: str) -> str:
    return identifier.replace("_", " ")
