"""Saying abbreviations, capitals and symbols, and tidying the pauses."""

import re

from mmtau.fields.addresses import ABBREVIATED, written_out
from mmtau.fields.scripts import is_mark
from mmtau.fields.spoken.basics import (
    CLOSE,
    OPEN,
    Match,
    mark_identifier,
    rules,
    say_letters,
)
from mmtau.fields.tokens import content, tokenize
from mmtau.fields.vocabulary import (
    BEFORE_PLACE_NAME,
    CARDINALS,
    COMPASS_POINTS,
    FUNCTION_WORDS,
    SYMBOLS,
    SYMBOLS_BEFORE_NUMBERS,
    UNITS,
    word_set,
)

_SAID_AS_WORDS = (FUNCTION_WORDS - {"id", "am", "us", "ok"}) | word_set(
    """sim pin ram led all any bad do end fix get go new of off one out two too try use way why
    active always amoled before cancel change denied failed locked really refund return urgent"""
)
_SHORTHAND = {"e.g.": "for example", "i.e.": "that is", "w/o": "without", "w/": "with"}
_SHORTHAND |= {"n/a": "not applicable", "24/7": "twenty-four seven", "and/or": "and or"}
_SHORTHAND |= {"mr.": "Mister", "mrs.": "Missus", "vs.": "versus", "approx.": "approximately"}
_COMPARISONS = {"<=": "at most", ">=": "at least", "!=": "is not", "≠": "is not"}
_CHARACTER = rf"(?:[A-Z]|{'|'.join(CARDINALS)})"
_MAYBE_ABBREVIATION = re.compile(rf"\b(?:{'|'.join(sorted(ABBREVIATED))})\b", re.IGNORECASE)


def say_places(line: str) -> str:
    """Writes out the abbreviations of addresses, such as `N`, `St.` and `OR`."""
    if not any(match[0][0].isupper() for match in _MAYBE_ABBREVIATION.finditer(line)):
        return line
    tokens = tokenize(line)
    for at, token in reversed(list(enumerate(content(line)))):
        if word := written_out(tokens, at):
            rest = line[token.end :]
            # The stop of an abbreviation goes with it, unless it may end the sentence.
            leads = word in BEFORE_PLACE_NAME.values() or word in COMPASS_POINTS.values()
            if re.match(r"\.(?:,| [a-z\d])", rest) or (leads and re.match(r"\. ?\w", rest)):
                rest = re.sub(r"^\.(?=\w)", " ", rest).removeprefix(".")
            line = line[: token.start] + word.title() + rest
    return line


def _capitals(match: Match) -> str:
    """Initialisms and six-letter booking codes are spelled; a shouted word isn't."""
    letters, plural = match[1], "'s" if match[2] else ""
    if letters in ("AM", "PM", "ID", "OK"):
        return match[0]
    has_vowel = re.search("[AEIOU]", letters)
    if letters.lower() in _SAID_AS_WORDS or (has_vowel and len(letters) not in (2, 3, 6)):
        return match[0].lower()
    if len(letters) > 4:
        return mark_identifier(say_letters(letters))
    return (say_letters(letters) if "A" in letters[1:] else "-".join(letters)) + plural


def _shouting(match: Match) -> str:
    return match[0].lower() if _SAID_AS_WORDS & set(match[0].lower().split()) else match[0]


def _data_rate(match: Match) -> str:
    """Says `Mb/s` in bits and `MB/s` in bytes."""
    prefix, unit = match.groups()
    size = {"k": "kilo", "m": "mega", "g": "giga"}[prefix.lower()]
    return f" {size}{'bytes' if unit == 'B' else 'bits'} per second"


SHORTHAND = rules(
    (
        rf"(?ai)(?<![\w/])(?:{'|'.join(map(re.escape, _SHORTHAND))})(?![\w/])",
        lambda m: _SHORTHAND[m[0].lower()],
    ),
    (r"\(s\)", "s"),
    (r" ?(<=|>=|!=|≠) ?", lambda m: f" {_COMPARISONS[m[1]]} "),
    (r"(?<= )([<>]) (?=[$€£]?\d)", r"\1"),
    (r"(?<=\d)\^(?=\d)", " to the power of "),
    (r"(?<![^\W\d])([kKMG])(b|bit|B)/s(?:ec)?\b", _data_rate),
    (r" ?(?:->|[⇒➔➡⟶]) ?", " to "),
    (r"(?<!\S)[~<>](?=[$€£]?\d)", lambda m: f"{SYMBOLS_BEFORE_NUMBERS[m[0]]} "),
)
WORDS = rules(
    (r"\b[KMGT](?:B|bps)\b", lambda m: UNITS.get(m[0].lower(), m[0])),
    (r"\b[A-Z]{2,}+(?: [A-Z]++\b){2,}+", _shouting),
    (r"\b([A-Z]{2,}+)(s)?\b", _capitals),
    (
        r"(?<![\w'-])[A-Z](?:[ -][A-Z](?![\w'])){2,}+",
        lambda m: say_letters(m[0][::2]) if "A" in m[0][1:] else m[0],
    ),
    (rf"[{''.join(SYMBOLS)}]", lambda m: f" {SYMBOLS[m[0]]} "),
    (r"(?<=[\w\x03])/(?=[\w\x02])|[—–()\[\]]|(?<!\S)[-/]++(?!\S)", ", "),
    # Python counts the vowel signs of many scripts as no letters.
    (rf"[^\w\s.,;:!?'{OPEN}{CLOSE}-]", lambda m: m[0] if is_mark(m[0]) else " "),
    # The pause between an identifier and more letters or digits must outlast those within it.
    (rf"{CLOSE}[\s,]*+(?={OPEN}|(?!I[ ']){_CHARACTER}\b)", "; "),
    (rf"\b((?!I\b){_CHARACTER})[\s,]++{OPEN}", r"\1; "),
    (f"[{OPEN}{CLOSE}]", ""),
    (r"\s++", " "),
    (r" (?=[.,;:!?])|^[ .,;:!?]++", ""),
    (r"(?<=[.,;:!?]),++|,++(?=[.;:!?]| ?$)", ""),
)
