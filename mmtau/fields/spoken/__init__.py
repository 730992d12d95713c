"""Text as a person would say it on the phone, so that a synthesiser can't misread it."""

import re
import unicodedata
from functools import lru_cache

from mmtau.fields.fractions import FRACTION_SIGNS
from mmtau.fields.spoken import datetimes, identifiers, money, numbers, words
from mmtau.fields.spoken.basics import CLOSE, OPEN, apply, rules
from mmtau.fields.spoken.layout import sentences

# Before Unicode normalisation, which would make "2½" into "21⁄2" and "™" into "TM".
_SIGNS = rules(
    (rf"(?<=\d)(?=[{FRACTION_SIGNS}])", " "),
    ("[™℠]", ""),
    (r"(?<=\d) ?m²", " square meters"),
    (r"(?<=\d) ?ft²", " square feet"),
    ("²", " squared"),
    ("³", " cubed"),
)
_CHARACTERS = rules(
    ("[’‘]", "'"),
    ("[‐‑−]", "-"),
    ("⁄", "/"),
    (f"[\u00ad\u200b-\u200d\ufeff{OPEN}{CLOSE}]", ""),
)
_BEFORE_NUMBERS = [*identifiers.WRITTEN_ADDRESSES, *words.SHORTHAND, *datetimes.WEEKDAY_RANGES]
# From the most particular kind of number to the most general.
_NUMBERS = [
    *identifiers.PHONES_AND_CODES,
    *datetimes.DATES_AND_TIMES,
    *numbers.FRACTIONS,
    *money.MONEY,
    *numbers.NUMBERS,
]


@lru_cache(maxsize=256)
def spoken_form(text: str) -> str:
    """What a synthesiser should be given; empty if nothing is speakable."""
    text = unicodedata.normalize("NFKC", apply(_SIGNS, text))
    lines = [line for line in map(_say, sentences(text)) if line]
    closed = [line if line[-1] in ".!?:;," else f"{line}." for line in lines[:-1]]
    return " ".join(closed + lines[-1:])


def _say(line: str) -> str:
    line = apply(_BEFORE_NUMBERS, apply(_CHARACTERS, line))
    line = identifiers.say_keys(words.say_places(line))
    if re.search(r"\d", line):
        line = apply(_NUMBERS, line)
    line = apply(words.WORDS, line)
    return line.strip() if any(map(str.isalnum, line)) else ""
