"""Splits messages into sentences and words, and builds patterns from lists of phrases."""

import re

from mmtau.judges.rules import cues

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<![ap]\.m\.)(?<!\bdr\.)(?<!\bst\.)\s+|\s*\n\s*")
_BULLET = re.compile(r"^[ \t]*(?:[-•]|\d+[.)]|#+) +", re.MULTILINE)
_WORD = re.compile(r"\d+(?:[.,]\d+)+|\d+(?=gb\b)|\w+(?:'\w+)?|[^\w\s.,!;:()#$'-]")

ENGLISH_WORDS = frozenset(
    """the you your you've you're i i'm i'll i've we is it it's that that's this what what's
    which how and to of for with on in at can could shall would please thank thanks sorry one now
    who okay hello yes be have any there""".split()  # noqa: SIM905
)


def either(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def sentences(said: str) -> list[str]:
    """The sentences and list items of a message, in lower case and without bullets."""
    text = _BULLET.sub("", cues.plain(said))
    return [" ".join(sentence.split()) for sentence in _SENTENCE_END.split(text) if sentence]


def list_items(said: str) -> set[str]:
    """The sentences that stand in a bulleted or numbered list."""
    lines = (line for line in said.splitlines() if re.match(r"\s*(?:[-*•]|\d+[.)]) ", line))
    return {sentence for line in lines for sentence in sentences(line)}


def words(text: str) -> list[str]:
    """The words and numbers of a text. A symbol other than plain punctuation counts as a word."""
    return [word.removesuffix(".00") for word in _WORD.findall(text.lower())]


def has_phrase(text: str, phrase: str) -> bool:
    """Whether lower-case text holds the phrase as whole words, in the singular or the plural."""
    phrase = phrase.lower().lstrip("#")
    for form in {phrase, phrase.replace("_", " ")}:
        if form in text and re.search(rf"(?<!\w){re.escape(form)}s?(?!\w)", text):
            return True
    return False


def is_english(said: str) -> bool:
    """Whether enough of a message is common English words for the rules to read it."""
    found = re.findall(r"[^\W\d]+(?:'\w+)?", cues.plain(said))
    return sum(word in ENGLISH_WORDS for word in found) > len(found) / 8
