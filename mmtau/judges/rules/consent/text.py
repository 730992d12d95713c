"""Splits a message into sentences, and reduces each to lower-case words with single spaces."""

import re
from functools import lru_cache

from mmtau.judges.rules import cues
from mmtau.judges.rules.consent.figures import MONTHS, in_digits, with_standard_figures

MOST_WORDS = 120
"""A longer sentence is never read as plain, to keep matching fast."""

# A line break, or a space after an end mark that doesn't belong to "a.m.", "Dr." or "St.".
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<![ap]\.m\.)(?<!\bdr\.)(?<!\bst\.)\s+|\s*\n\s*")
# The bullet, number or heading mark at the start of a text line.
_BULLET = re.compile(r"^[ \t]*(?:[-•]|\d+[.)]|#+) +", re.MULTILINE)
_WORD = re.compile(
    r"""(?P<decimal> \d{1,3}(?:,\d{3})+(?:\.\d\d?)?\b | \d+\.\d\d?(?!\d) )
      | (?P<year>\d{4}) - (?P<month>0[1-9]|1[0-2]) - (?P<day>\d\d) (?:t(?=\d)|\b)
      | (?P<time> \d\d?:\d\d ) (?::\d\d)?
      | \d+(?=gb\b|[ap]m\b)       # the number in "2GB" or "10am"
      | [^\W_]+(?:'\w+)?          # a word, with any apostrophe
      | [^\w\s.,!;:()\#'|-]       # a symbol other than plain punctuation, such as $ or ?
    """,
    re.VERBOSE,
)
_COMMON_ENGLISH = frozenset(
    """the you your you've you're i i'm i'll i've we is it it's that that's this what what's
    which how and to of for with on in at can could shall would please thank thanks sorry one now
    who okay hello yes be have any there""".split()  # noqa: SIM905
)


def sentences(said: str) -> list[str]:
    """The sentences and list items of a message, in lower case and without bullets."""
    text = _BULLET.sub("", cues.plain(said))
    return [" ".join(sentence.split()) for sentence in _SENTENCE_END.split(text) if sentence]


@lru_cache(maxsize=4096)
def words(text: str) -> str:
    """The words, figures and symbols of a text: "Pay $4.50, OK?" gives "pay $4.5 ok ?"."""
    found = []
    for word in _WORD.finditer(cues.plain(text)):
        if word["decimal"]:
            found.append(in_digits(float(word[0].replace(",", ""))))
        elif word["year"]:
            found.append(f"{MONTHS[int(word['month']) - 1]}{int(word['day'])} {word['year']}")
        else:
            found.append(word["time"] or word[0])
    return with_standard_figures(" ".join(found))


def is_english(said: str) -> bool:
    """Whether more than an eighth of the message's words are common English words."""
    found = re.findall(r"[^\W\d]+(?:'\w+)?", cues.plain(said))
    common = sum(word in _COMMON_ENGLISH for word in found)
    return common > len(found) / 8
