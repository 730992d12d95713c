"""Rewrites the words that the parsers look for, such as `arroba` and `me llamo`, in English.

Other words stay as they are. The parsers take them for nouns or names.
"""

import re
from functools import cache

from mmtau.fields.currencies import BY_CENT, BY_CODE
from mmtau.fields.locales import ENGLISH, cldr
from mmtau.fields.locales.conventions import basics, conventions
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, UNITS, WEEKDAYS
from mmtau.fields.reading.rewritten import WORD_END, WORD_START, Rewritten, any_of, compiled, key_of
from mmtau.fields.rewriting import Match

# The signs that are said within values. The at sign stays a sign, since "at" is also a preposition.
_SIGNS = {sign: basics(ENGLISH).signs[sign][0] for sign in "._-+/%'"} | {"@": "@"}
_JOINS_A_NAME = r"(?:dot|underscore|dash|@)"
_CHARACTERS_OF_CONTEXT = 12
# A longer word with a capital is no name, but the "El" of "El Paso" and the surname Su are.
_LONGEST_NAME_LIKE_A_WORD = 3
_PARTICLES = re.compile(
    rf"\b[A-Z][a-z]++((?: {any_of(context_words.NAME_PARTICLES)}\b)++)(?= [A-Z][a-z])"
)


def with_english_fillers(text: Rewritten, language: str) -> Rewritten:
    """Rewrites each hesitation, and each aside between commas, as `um`."""
    rules = conventions(language)
    hesitation = rf"(?<![^\s…¿¡]){any_of(rules.hesitations.split())}(?![\w@']|[.-]\w)"
    aside = rf"(?:^|(?<=[.,?!…] ))(?<!\bno, ){any_of(rules.asides)}(?=,|…|\.\.\.)"
    return text.sub(f"{hesitation}|{aside}", lambda match: None if match[0].isupper() else "um")


def with_english_words(text: Rewritten, language: str, keep: frozenset[str]) -> Rewritten:
    """Rewrites the names of signs, units and currencies, and then the glossary's words."""
    names, glossary = _names(language), glossary_of(language)
    particles: set[int] = set()

    def name(match: Match) -> str | None:
        key = key_of(match[0])
        return names.get(key) if keep.isdisjoint(key.split()) else None

    def word(match: Match) -> str | None:
        key = key_of(match[0])
        is_kept = match.start() in particles or not keep.isdisjoint(key.split())
        if is_kept or key not in glossary or _is_in_a_value(match, language):
            return None
        is_elided = key.endswith("'")
        return f"{glossary[key]} " if is_elided else glossary[key]

    # A phrase of the glossary may contain a name, as "más bien" does, so both are matched.
    text = text.sub(rf"{WORD_START}{any_of([*names, *_phrases(language)])}{WORD_END}", name)
    particles.update(name_particles(text.plain))
    return text.sub(rf"{WORD_START}(?<!\w-){any_of(glossary)}(?:(?<=')|{WORD_END}(?!-\w))", word)


@cache
def glossary_of(language: str) -> dict[str, str]:
    """Returns the English of each word or phrase that isn't the name of a sign or a unit."""
    in_english = dict.fromkeys(WEEKDAYS.values())  # each once, in order
    weekdays = dict(zip(cldr.weekdays(language), in_english, strict=True))
    entries = weekdays | conventions(language).glossary
    return {key_of(words): english for words, english in entries.items()}


def name_particles(text: str) -> set[int]:
    """Returns the positions of the characters of the `de la` in `Ana de la Cruz`."""
    return {at for match in _PARTICLES.finditer(text) for at in range(*match.span(1))}


def cue_follows(text: str, position: int, language: str) -> bool:
    """Whether the speaker corrects what ends at this position, with a word such as `perdón`."""
    return compiled(_cue(language)).match(text, position) is not None


def plural_follows(text: str, position: int, language: str) -> bool:
    """Whether a word follows that a number could count, as `maletas` does in `las 3 maletas`."""
    word = compiled(r" ([^\W\d_]+s)\b").match(text, position)
    if word is None:
        return False
    english = glossary_of(language).get(key_of(word[1]), "")
    return english not in {*FUNCTION_WORDS, *WEEKDAYS.values()}


@cache
def _cue(language: str) -> str:
    entries = glossary_of(language).items()
    cues = [words for words, english in entries if english in ("sorry", "I mean", "no, wait")]
    return rf"[,. ]+(?:no[, ]+)?{any_of(cues)}\b"


def _phrases(language: str) -> list[str]:
    return [words for words in glossary_of(language) if " " in words]


@cache
def _names(language: str) -> dict[str, str]:
    """Returns the English for each name of a sign, a unit or a currency."""
    rules = conventions(language)
    names: dict[str, str] = {}
    for short, unit_names in cldr.units(language).items():
        if unit := UNITS.get(short) or cldr.UNIT_IDS.get(short):
            names |= dict.fromkeys(unit_names, unit if unit.endswith("second") else f"{unit}s")
    for code, currency in BY_CODE.items():
        names |= dict.fromkeys(cldr.currency(code, language), currency.plural)
    for code, own in rules.money.currencies.items():
        cents = BY_CODE[code].cents if code in BY_CODE else ""
        names |= dict.fromkeys(own.cent, cents if cents in BY_CENT else "cents")
    for sign, english in _SIGNS.items():
        names |= dict.fromkeys(rules.signs[sign], english)
    return {key_of(name): english for name, english in names.items()}


def _is_in_a_value(match: Match, language: str) -> bool:
    """Whether a word of the glossary is rather a letter, a name or a part of an email address."""
    word = match[0]
    before = match.string[max(0, match.start() - _CHARACTERS_OF_CONTEXT) : match.start()]
    after = match.string[match.end() : match.end() + _CHARACTERS_OF_CONTEXT]
    if re.search(rf"{_JOINS_A_NAME} $", before) or re.match(rf" {_JOINS_A_NAME}(?!\w)", after):
        return True
    starts_sentence = re.search(r"(?:^|[.?!:] |\n)[¿¡\"“*_ ]*$", before) is not None
    if len(word) == 1 and word.isupper():
        # A letter that is said by another name, as Y is, can start a sentence before a number.
        is_own_name = key_of(word) in conventions(language).letters.get(word, [])
        prose_follows = re.match(" [a-z]{2}" if is_own_name else r" (?:[A-Z]?[a-z]|\d)", after)
        return not (starts_sentence and prose_follows)
    if word.isupper() and not word.endswith("'"):
        return True
    return word.istitle() and len(word) <= _LONGEST_NAME_LIKE_A_WORD and not starts_sentence
