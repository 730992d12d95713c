"""Rewrites text as a person would say it on the phone, so that a synthesiser can't misread it."""

import re
import unicodedata
from functools import cache, lru_cache

from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.conventions import has_conventions
from mmtau.fields.locales.en.spoken.dates import WEEKDAY_RULES
from mmtau.fields.locales.en.spoken.identifiers import SNAKE_CASE_RULES, URL_RULES, say_keys
from mmtau.fields.locales.en.spoken.numbers import NUMBER_RULES
from mmtau.fields.locales.en.spoken.words import SHORTHAND_RULES, WORD_RULES, say_places
from mmtau.fields.parsers.fractions import FRACTION_SIGNS
from mmtau.fields.registry import built_in_kinds, configured_kinds, when_kinds_change
from mmtau.fields.rewriting import Rule, Rules, apply_rules
from mmtau.fields.spoken.other_languages import speaker_of
from mmtau.fields.spoken.pronunciation import ID_END, ID_START
from mmtau.fields.text.markdown import sentences

# These run before Unicode normalisation, which would make "2½" into "21⁄2" and "™" into "TM".
_SIGNS: Rules = (
    (rf"(?<=\d)(?=[{FRACTION_SIGNS}])", " "),
    ("[™℠]", ""),
    (r"(?<=\d) ?m²", " square meters"),
    (r"(?<=\d) ?ft²", " square feet"),
    ("²", " squared"),
    ("³", " cubed"),
)
# Typographic characters become plain ones, and invisible ones are dropped.
_CHARACTERS: Rules = (
    ("[’‘]", "'"),
    ("[‐‑−]", "-"),
    ("⁄", "/"),
    (f"[\u00ad\u200b-\u200d\ufeff{ID_START}{ID_END}]", ""),
)


@lru_cache(maxsize=256)
def spoken_form(text: str, *, language: str = ENGLISH) -> str:
    """Returns the text to give a synthesiser, which is empty if nothing is speakable."""
    if has_conventions(language):
        speaker = speaker_of(language)
        text, say = speaker.prepare(text), speaker.say
    else:
        text, say = apply_rules(_SIGNS, text), _say_in_english
    said = []
    for sentence in sentences(unicodedata.normalize("NFKC", text), language):
        words = say(apply_rules(_CHARACTERS, sentence)).strip()
        if any(map(str.isalnum, words)):
            said.append(words)
    for index, sentence in enumerate(said[:-1]):
        if sentence[-1] not in ".!?:;,":
            said[index] = f"{sentence}."
    return " ".join(said)


when_kinds_change(spoken_form.cache_clear)


def _say_in_english(sentence: str) -> str:
    """Rewrites one sentence, going from the most specific rules to the most general."""
    sentence = apply_rules(URL_RULES, sentence)
    for kind in configured_kinds().values():
        sentence = apply_rules(kind.speech_rules, sentence)
    sentence = apply_rules(_rules_of_kinds(spoken_first=True), sentence)
    sentence = apply_rules(SNAKE_CASE_RULES, sentence)
    sentence = apply_rules(SHORTHAND_RULES, sentence)
    sentence = apply_rules(WEEKDAY_RULES, sentence)
    sentence = say_keys(say_places(sentence))
    if re.search(r"\d", sentence):
        sentence = apply_rules(_rules_of_kinds(spoken_first=False), sentence)
        sentence = apply_rules(NUMBER_RULES, sentence)
    return apply_rules(WORD_RULES, sentence)


@cache
def _rules_of_kinds(spoken_first: bool) -> Rules:
    """Collects the built-in kinds' speech rules."""
    collected: list[Rule] = []
    for kind in built_in_kinds().values():
        if kind.is_spoken_first == spoken_first:
            collected += kind.speech_rules
    return collected
