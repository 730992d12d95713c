"""Writes abbreviations, capitals and symbols as they are spoken, and tidies the punctuation."""

import re

from mmtau.fields.locales.en.vocabulary import (
    BEFORE_PLACE_NAME,
    CARDINALS,
    COMPASS_POINTS,
    FUNCTION_WORDS,
    SYMBOLS,
    SYMBOLS_BEFORE_NUMBERS,
    UNITS,
    word_set,
)
from mmtau.fields.parsers.streets import ADDRESS_ABBREVIATIONS, expand_abbreviation
from mmtau.fields.rewriting import Match, Rules
from mmtau.fields.spoken.pronunciation import ID_END, ID_START, mark_identifier, say_letters
from mmtau.fields.text.tokenizer import tokenize, tokens_without_edges
from mmtau.fields.text.writing_systems import is_combining_mark

# Words that are said as words even in capitals.
_SAID_AS_WORDS = (FUNCTION_WORDS - {"id", "am", "us", "ok"}) | word_set(
    """sim pin ram led all any bad do end fix get go new of off one out two too try use way why
    active always amoled before cancel change denied failed locked really refund return urgent"""
)
_SHORTHAND = {"e.g.": "for example", "i.e.": "that is", "w/o": "without", "w/": "with"}
_SHORTHAND |= {"n/a": "not applicable", "24/7": "twenty-four seven", "and/or": "and or"}
_SHORTHAND |= {"mr.": "Mister", "mrs.": "Missus", "vs.": "versus", "approx.": "approximately"}
_COMPARISONS = {"<=": "at most", ">=": "at least", "!=": "is not", "≠": "is not"}
# A spelled letter or a number in words.
_CHARACTER = rf"(?:[A-Z]|{'|'.join(CARDINALS)})"
_MAYBE_ABBREVIATION = re.compile(
    rf"\b(?:{'|'.join(sorted(ADDRESS_ABBREVIATIONS))})\b", re.IGNORECASE
)


def say_places(sentence: str) -> str:
    """Writes out the abbreviations of addresses, such as `N`, `St.` and `OR`."""
    if not any(match[0][0].isupper() for match in _MAYBE_ABBREVIATION.finditer(sentence)):
        return sentence
    tokens = tokenize(sentence)
    for at, token in reversed(list(enumerate(tokens_without_edges(sentence)))):
        if word := expand_abbreviation(tokens, at):
            rest = sentence[token.end :]
            # Remove the abbreviation's full stop, unless it may end the sentence.
            precedes_name = word in BEFORE_PLACE_NAME.values() or word in COMPASS_POINTS.values()
            if re.match(r"\.(?:,| [a-z\d])", rest) or (precedes_name and re.match(r"\. ?\w", rest)):
                rest = re.sub(r"^\.(?=\w)", " ", rest).removeprefix(".")
            sentence = sentence[: token.start] + word.title() + rest
    return sentence


def _say_capitals(match: Match) -> str:
    """Spells initialisms and six-letter booking codes, and says other capitals as a word."""
    letters, plural = match[1], "'s" if match[2] else ""
    if letters in ("AM", "PM", "ID", "OK"):
        return match[0]
    has_vowel = re.search("[AEIOU]", letters)
    if letters.lower() in _SAID_AS_WORDS or (has_vowel and len(letters) not in (2, 3, 6)):
        return match[0].lower()
    if len(letters) > 4:
        return mark_identifier(say_letters(letters))
    # Hyphens are quicker than commas, but after one an A sounds like the article.
    spelled = say_letters(letters) if "A" in letters[1:] else "-".join(letters)
    return spelled + plural


def _say_shouted_words(match: Match) -> str:
    """Puts a run of words in capitals into lower case, if it contains a common word."""
    return match[0].lower() if _SAID_AS_WORDS & set(match[0].lower().split()) else match[0]


def _say_data_rate(match: Match) -> str:
    """Says `Mb/s` in bits and `MB/s` in bytes."""
    prefix, unit = match.groups()
    size = {"k": "kilo", "m": "mega", "g": "giga"}[prefix.lower()]
    return f" {size}{'bytes' if unit == 'B' else 'bits'} per second"


# These run before the rules for numbers.
SHORTHAND_RULES: Rules = (
    (
        rf"(?ai)(?<![\w/])(?:{'|'.join(map(re.escape, _SHORTHAND))})(?![\w/])",
        lambda m: _SHORTHAND[m[0].lower()],
    ),
    # The ending of "item(s)"
    (r"\(s\)", "s"),
    (r" ?(<=|>=|!=|≠) ?", lambda m: f" {_COMPARISONS[m[1]]} "),
    # "in < 5" becomes "in <5", which the last of these rules reads as "less than 5".
    (r"(?<!\S)([<>]) (?=[$€£]?\d)", r"\1"),
    # 2^8
    (r"(?<=\d)\^(?=\d)", " to the power of "),
    # Mb/s or MB/s
    (r"(?<![^\W\d])([kKMG])(b|bit|B)/s(?:ec)?\b", _say_data_rate),
    (r" ?(?:->|[⇒➔➡⟶]) ?", " to "),
    # ~5, <$5 or >5
    (r"(?<!\S)[~<>](?=[$€£]?\d)", lambda m: f"{SYMBOLS_BEFORE_NUMBERS[m[0]]} "),
)
# The marks around identifiers, and spare spaces and commas, are removed.
TIDYING_RULES: Rules = (
    (f"[{ID_START}{ID_END}]", ""),
    (r"\s++", " "),
    (r" (?=[.,;:!?])|^[ .,;:!?]++", ""),
    (r"(?<=[.,;:!?]),++|,++(?=[.;:!?]| ?$)", ""),
)
# These run last.
WORD_RULES: Rules = (
    # GB or Mbps without a number
    (r"\b[KMGT](?:B|bps)\b", lambda m: UNITS.get(m[0].lower(), m[0])),
    # Three or more words in capitals: PLEASE DO NOT
    (r"\b[A-Z]{2,}+(?: [A-Z]++\b){2,}+", _say_shouted_words),
    # One word in capitals: SMS or SIMs
    (r"\b([A-Z]{2,}+)(s)?\b", _say_capitals),
    # D-A-V-I-S gets commas, because an A after a hyphen is pronounced as the article.
    (
        r"(?<![\w'-])[A-Z](?:[ -][A-Z](?![\w'])){2,}+",
        lambda m: say_letters(m[0][::2]) if "A" in m[0][1:] else m[0],
    ),
    (rf"[{''.join(SYMBOLS)}]", lambda m: f" {SYMBOLS[m[0]]} "),
    # Slashes, dashes and brackets become pauses.
    (r"(?<=[\w\x03])/(?=[\w\x02])|[—–()\[\]]|(?<!\S)[-/]++(?!\S)", ", "),
    # Other symbols are dropped. Accents and vowel signs are kept, though \w doesn't match them.
    (rf"[^\w\s.,;:!?'{ID_START}{ID_END}-]", lambda m: m[0] if is_combining_mark(m[0]) else " "),
    # A semicolon separates an identifier from neighbouring letters or digits. It makes a longer
    # pause than the commas within the identifier.
    (rf"{ID_END}[\s,]*+(?={ID_START}|(?!I[ ']){_CHARACTER}\b)", "; "),
    (rf"\b((?!I\b){_CHARACTER})[\s,]++{ID_START}", r"\1; "),
    *TIDYING_RULES,
)
