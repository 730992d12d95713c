"""Lists the speech engines of each language. By default they differ, which blurs a comparison."""

from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel

from mmtau.records import ConditionSetup


class Engines(BaseModel, frozen=True):
    """The engines that spoke for one language's callers, and those that heard them."""

    synthesizers: tuple[str, ...]
    recognizers: tuple[str, ...]


def engines_by_language(setups: Iterable[ConditionSetup]) -> dict[str, Engines]:
    """By the language's code. Text has none, and nor has a run that didn't record them."""
    by_language = defaultdict(list)
    for setup in setups:
        if setup.synthesizer:
            by_language[setup.condition.language].append(setup)
    return {
        language: Engines(
            synthesizers=_distinct(setup.synthesizer for setup in own),
            recognizers=_distinct(setup.recognizer for setup in own),
        )
        for language, own in by_language.items()
    }


def _distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(sorted({name for name in names if name}))
