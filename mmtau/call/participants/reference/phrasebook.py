"""What the reference agent and the scripted caller say and listen for, read from YAML files.

A *phrase* is a sentence template with a key, such as `sympathy`. A *topic* is a set of *meanings*
to listen for: the topic `yes_or_no` has the meanings `yes` and `no`.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mmtau.call.participants.reference.fuzzy_matching import find_meanings
from mmtau.inputs.settings import Settings, read_settings
from mmtau.records import Party
from mmtau.seeds import derive_seed

Templates = dict[str, str | list[str]]
"""Maps a phrase's key to its text, or to several alternative texts. Blanks are written `{name}`."""


@dataclass(init=False)
class Phrase:
    """Something to say: its key in the phrasebook, and the values for its blanks."""

    key: str
    values: dict[str, object]

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values


class _PhrasebookFile(Settings):
    """The sections of an agent.yaml or a caller.yaml."""

    says: Templates
    says_simply: Templates
    """Simpler versions of texts in `says`: jargon-free for the agent, and shorter for the caller.
    """
    hears: dict[str, dict[str, list[str]]]
    """For each topic, the possible meanings, each with the words that signal it."""


class Phrasebook:
    """Turns phrases into text, and text into meanings, for one participant in one call."""

    def __init__(self, domain: str, speaker: Party, seed: int) -> None:
        self._file = _read(domain, speaker)
        self._seed = seed
        self._times_used: Counter[str] = Counter()

    def render(self, phrases: Iterable[Phrase], *, simply: bool) -> str:
        """The text of these phrases. A phrase with several texts uses them in turn."""
        texts = [self._render_one(phrase, simply) for phrase in phrases]
        return " ".join(text for text in texts if text)

    def meanings_in(self, topic: str, text: str) -> list[str]:
        """The topic's meanings that occur in the text, in order and without repeats."""
        # `dict.fromkeys` drops duplicates and keeps the order.
        return list(dict.fromkeys(find_meanings(self._file.hears[topic], text)))

    def _render_one(self, phrase: Phrase, simply: bool) -> str:
        if simply and phrase.key in self._file.says_simply:
            template = self._file.says_simply[phrase.key]
        else:
            template = self._file.says[phrase.key]
        if isinstance(template, list):
            index = derive_seed(self._seed, phrase.key) + self._times_used[phrase.key]
            template = template[index % len(template)]
        self._times_used[phrase.key] += 1
        return template.format(**phrase.values)


def as_list(things: Iterable[str], conjunction: str = "and") -> str:
    """The things as an English list: "a, b and c"."""
    *others, last = things
    return f"{', '.join(others)} {conjunction} {last}" if others else last


@cache
def _read(domain: str, speaker: Party) -> _PhrasebookFile:
    """Reads the phrasebook that all domains share, and merges the domain's phrasebook over it."""
    folder = Path(__file__).parent
    shared = read_settings(_PhrasebookFile, folder / f"{speaker}.yaml")
    own = read_settings(_PhrasebookFile, folder / domain / f"{speaker}.yaml")
    hears = dict(shared.hears)
    for topic, cues in own.hears.items():
        hears[topic] = hears.get(topic, {}) | cues
    return _PhrasebookFile(
        says=shared.says | own.says, says_simply=shared.says_simply | own.says_simply, hears=hears
    )
