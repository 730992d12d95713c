"""Recognises routine sentences, which can't turn the conversation to another record.

    Caller: "Hi, my mobile data isn't working well."    Routine.
    Caller: "My son lost his mobile."                   Not routine: it may mean another line.

"Shall I suspend the line?" is only clear if nothing was said about another line. No list could hold
every way to say that, so this module lists what is known to be harmless instead: greetings, and the
sentences of the scripted caller and of the reference telecom agent.
"""

import re
from functools import cache
from pathlib import Path

import yaml

from mmtau.fields.locales.en.vocabulary import SPELLING_ALPHABET
from mmtau.inputs.presets import preset_names
from mmtau.judges.rules.consent.figures import MONTHS
from mmtau.judges.rules.consent.patterns import either
from mmtau.judges.rules.consent.text import sentences, words
from mmtau.judges.rules.records import SeenRecords
from mmtau.personas.persona import load_persona

_REFERENCE_FOLDER = Path(__file__).parents[3] / "call" / "participants" / "reference"
PHRASEBOOKS = [
    _REFERENCE_FOLDER / name
    for name in ("agent.yaml", "caller.yaml", "telecom/agent.yaml", "telecom/caller.yaml")
]
"""The files that list what the scripted caller and the reference telecom agent can say."""
_GREETING = r"(?:hi|hello|good (?:morning|afternoon|evening))"
_HOW_CAN_I_HELP = r"how (?:can|may) i help(?: you)?(?: today)? \?"
# A blank in a phrasebook's sentence, such as "{price:.2f}". It is read as the word "blankprice".
_BLANK = re.compile(r"\$?\{([a-z]+)[^}]*\}")
# One word of a number, an id, a date or a spelling.
_FIGURE = either(r"[^\s\d]*\d\S*", "[a-z]", *MONTHS)
_FIGURES = f"{_FIGURE}(?: {_FIGURE}){{0,40}}"
_LABEL = either("first name", "last name", "date of birth")
_DICTATED_WORD = either(
    _FIGURE, "space", "hyphen", "apostrophe", "x ray", *sorted(SPELLING_ALPHABET)
)
# What may fill each kind of blank, other than those that hold figures.
_FILLINGS = {
    "name": "blankname",
    "label": _LABEL,
    "labels": f"{_LABEL}(?: (?:and )?{_LABEL})*",
    "value": f"{_DICTATED_WORD}(?: {_DICTATED_WORD}){{0,40}}",
    "country": r"(?:the )?(?:(?:new|south|united) )?\w+",
    "speed": "(?:very )?(?:poor|fair|good)",
}


def is_routine(sentence: str, seen: SeenRecords) -> bool:
    """Whether a sentence is routine. A name in it must be in a record that the agent saw."""
    if sentence in _small_talk():
        return True
    text = words(sentence)
    for record in seen.all:
        if "full_name" in record:
            text = text.replace(words(str(record["full_name"])), "blankname")
    return bool(_routine_pattern().fullmatch(text))


def without_small_talk(reply: list[str]) -> list[str]:
    return [sentence for sentence in reply if sentence not in _small_talk()]


@cache
def _small_talk() -> frozenset[str]:
    """The sentences of small talk that the scripted caller takes from the built-in personas."""
    found = set()
    for name in preset_names("personas"):
        for remark in load_persona(name).traits.remarks:
            found.update(sentences(remark))
    return frozenset(found)


@cache
def _routine_pattern() -> re.Pattern[str]:
    patterns = [_GREETING, _HOW_CAN_I_HELP]
    for template in _templates():
        for sentence in sentences(_BLANK.sub(r"blank\1", template)):
            escaped = re.escape(words(sentence))
            patterns.append(re.sub(r"blank([a-z]+)", _filling, escaped))
    return re.compile(f"(?:{_GREETING} )?{either(*patterns)}")


def _filling(blank: re.Match[str]) -> str:
    return _FILLINGS.get(blank[1], _FIGURES)


def _templates() -> list[str]:
    """All that the phrasebooks can say, with the blanks unfilled."""
    found: list[str] = []
    for path in PHRASEBOOKS:
        phrasebook = yaml.safe_load(path.read_text("utf-8"))
        for texts in [*phrasebook["says"].values(), *phrasebook["says_simply"].values()]:
            found += texts if isinstance(texts, list) else [texts]
    return found
