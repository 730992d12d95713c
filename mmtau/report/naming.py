"""Gives a run's conditions short names, such as "retail · phone at 10 dB · hard".

A name mentions only the factors (settings such as domain, channel or persona) that differ between
the run's conditions.
"""

from collections.abc import Iterable

from mmtau.analysis.results import Results
from mmtau.records import Condition
from mmtau.records.conditions import FACTORS, NESTED_FACTORS, default_of
from mmtau.report.numbers import decibels
from mmtau.report.table import Cell, Query
from mmtau.wording import language_name

_LEADING_FACTORS = ("domain", "agent", "channel")
"""The factors that come first in a name. They are shown even when they have their default value."""
_PART_OF_CHANNEL = ("modality", "snr")
"""The factors that aren't shown separately, because `channel_name` includes them."""


class Naming:
    """Names conditions by the factors that vary among them, and links to their conversations."""

    def __init__(self, conditions: Iterable[Condition]) -> None:
        self._positions = {condition: index for index, condition in enumerate(conditions)}
        self._factors = []
        # `dict.fromkeys` drops duplicates and keeps the order.
        for factor in dict.fromkeys([*_LEADING_FACTORS, *NESTED_FACTORS]):
            words = {_word(condition, factor) for condition in self._affected_by(factor)}
            if len(words) > 1 and factor not in _PART_OF_CHANNEL:
                self._factors.append(factor)
        # Without a leading factor, the condition that has only defaults would have no name.
        if not any(factor in _LEADING_FACTORS for factor in self._factors):
            self._factors.insert(0, "channel")

    def _affected_by(self, factor: str) -> list[Condition]:
        """The conditions to which a factor applies. Text has no speakers, for example."""
        if factor == "channel" or not FACTORS[factor].voice_only:
            return list(self._positions)
        return [condition for condition in self._positions if condition.modality == "voice"]

    @property
    def heading(self) -> str:
        """The heading of a column of names. It lists the factors if there are several."""
        if len(self._factors) == 1:
            return "Condition"
        return underscores_to_spaces(" · ".join(self._factors)).capitalize()

    def name(self, condition: Condition) -> str:
        """Returns the condition's short name."""
        words = [_word(condition, factor) for factor in self._factors]
        return " · ".join(word for word in words if word)

    def position(self, condition: Condition) -> int:
        """Returns the condition's index in the run. Links in the HTML report use this index."""
        return self._positions[condition]

    def query(self, condition: Condition, **filters: str | int) -> Query:
        """Returns the filter that lists this condition's conversations, narrowed by `filters`."""
        return {"condition": self.position(condition), **filters}

    def cell(self, condition: Condition) -> Cell:
        """The condition's name, as a link to its conversations."""
        return Cell(self.name(condition), click_filter=self.query(condition))


def name_conditions(results: Results) -> Naming:
    """Returns a `Naming` that gives a short name and a link for each of the run's conditions."""
    return Naming(result.condition for result in results.conditions)


def channel_name(condition: Condition) -> str:
    """Returns the name of the condition's channel, such as "text", "phone" or "phone at 10 dB"."""
    name = condition.channel or condition.modality
    return name if condition.snr is None else f"{name} at {decibels(condition.snr)}"


def underscores_to_spaces(identifier: str) -> str:
    """Makes an identifier readable: "wrong_decision" becomes "wrong decision"."""
    return identifier.replace("_", " ")


def confusion_name(said: str, heard: str | None) -> str:
    """Says how a part of a critical field was misheard, such as "2 → 9" or "5 dropped"."""
    if heard is None:
        return "lost whole"
    if said and heard:
        return f"{said} → {heard}"
    return f"{said} dropped" if said else f"{heard} added"


def _word(condition: Condition, factor: str) -> str:
    """Returns one factor's part of a condition's name, or "" for a default that isn't shown."""
    if factor == "channel":
        return channel_name(condition)
    value = getattr(condition, factor)
    if factor == "language":
        return language_name(value)
    if factor == "speakers" and condition.modality == "voice":
        return str(value)
    if factor not in _LEADING_FACTORS and value == default_of(factor):
        return ""
    if factor not in _LEADING_FACTORS and value == "none":
        return f"no {underscores_to_spaces(factor)}"
    return str(value)
