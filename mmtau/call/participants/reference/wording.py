"""What a participant says and listens for, kept in YAML apart from its logic."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mmtau.call.participants.reference.hearing import spot
from mmtau.inputs.settings import Settings, read_settings
from mmtau.records import Speaker
from mmtau.seeds import derive_seed

Variants = dict[str, str | list[str]]


@dataclass(init=False)
class Line:
    """Something to say: its key in the wording, and what fills its blanks."""

    key: str
    values: dict[str, object]

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values


class _WordingFile(Settings):
    says: Variants
    says_simply: Variants
    """Takes the place of `says`: plain words for the agent, and few for the caller."""
    hears: dict[str, dict[str, list[str]]]
    """Cues, by what is being listened for."""


class Wording:
    """One participant's lines for one call. A line that comes up again is put another way."""

    def __init__(self, domain: str, speaker: Speaker, seed: int) -> None:
        self._file = _read(domain, speaker)
        self._seed = seed
        self._uses: Counter[str] = Counter()

    def say(self, lines: Iterable[Line], *, simply: bool) -> str:
        return " ".join(filter(None, (self._put(line, simply) for line in lines)))

    def hear(self, topic: str, text: str) -> list[str]:
        return list(dict.fromkeys(spot(self._file.hears[topic], text)))

    def _put(self, line: Line, simply: bool) -> str:
        simple = simply and line.key in self._file.says_simply
        variants = (self._file.says_simply if simple else self._file.says)[line.key]
        if not isinstance(variants, str):
            index = derive_seed(self._seed, line.key) + self._uses[line.key]
            variants = variants[index % len(variants)]
        self._uses[line.key] += 1
        return variants.format(**line.values)


def listed(things: Iterable[str], conjunction: str = "and") -> str:
    *others, last = things
    return f"{', '.join(others)} {conjunction} {last}" if others else last


@cache
def _read(domain: str, speaker: Speaker) -> _WordingFile:
    """The lines of every call, and on top of them the domain's."""
    folder = Path(__file__).parent
    shared, own = (
        read_settings(_WordingFile, place / f"{speaker}.yaml")
        for place in (folder, folder / domain)
    )
    return _WordingFile(
        says=shared.says | own.says,
        says_simply=shared.says_simply | own.says_simply,
        hears={
            topic: shared.hears.get(topic, {}) | own.hears.get(topic, {})
            for topic in shared.hears | own.hears
        },
    )
