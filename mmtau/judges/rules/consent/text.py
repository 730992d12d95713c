"""Splits a message into sentences, and reduces each to lower-case words with single spaces."""

import re

from mmtau.judges.rules import cues

# A line break, or a space after an end mark that doesn't belong to "a.m.", "Dr." or "St.".
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<![ap]\.m\.)(?<!\bdr\.)(?<!\bst\.)\s+|\s*\n\s*")
# The bullet, number or heading mark at the start of a text line.
_BULLET = re.compile(r"^[ \t]*(?:[-•]|\d+[.)]|#+) +", re.MULTILINE)
_WORD = re.compile(
    r"""(?P<decimal> \d{1,3}(?:,\d{3})+(?:\.\d\d?)?\b | \d+\.\d\d?(?!\d) )
      | \d+(?=gb\b|[ap]m\b)       # the number in "2GB" or "10am"
      | [^\W_]+(?:'\w+)?          # a word, with any apostrophe
      | [^\w\s.,!;:()\#'-]        # a symbol other than plain punctuation, such as $ or ?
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


def words(text: str) -> str:
    """The words, numbers and symbols of a text: "Pay $4.50, OK?" gives "pay $ 4.5 ok ?"."""
    found = []
    for word in _WORD.finditer(cues.plain(text)):
        if word["decimal"]:
            found.append(in_digits(float(word[0].replace(",", ""))))
        else:
            found.append(word[0])
    return " ".join(found)


def in_digits(number: float) -> str:
    """Formats a number with at most two decimals and no trailing zeros: 4.50 gives "4.5"."""
    return f"{number:.2f}".rstrip("0").rstrip(".")


def is_english(said: str) -> bool:
    """Whether more than an eighth of the message's words are common English words."""
    found = re.findall(r"[^\W\d]+(?:'\w+)?", cues.plain(said))
    common = sum(word in _COMMON_ENGLISH for word in found)
    return common > len(found) / 8
