"""Adds fillers, repeats and restarts to a turn, in places where they can't change its meaning."""

import re
from collections.abc import Sequence
from random import Random

from mmtau.audio.speakers.habits.settings import Habits
from mmtau.fields.locales.en.context_words import REPEATABLE
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, word_set

FILLERS = ("um", "uh")

Word = re.Match[str]

_LONGEST_RESTART = 3
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|nothing|neither|nor)\b|n['’]t\b", re.IGNORECASE)
_END_OF_CLAUSE = re.compile(r"[,.;:!?\n]|$")
# These can join the parts of a value, as in "ten to three", "B for boy" and "June the fifth".
_LINKS = word_set("to and for with like the am about")
# A label such as "last name" or "phone number" stays in one piece.
_LABELS = word_set("name number phone order email zip")
_BEFORE_A_VALUE = word_set("is it's that's")
_ANSWERS = word_set("yes yeah no nope sure okay please thanks hi hello")


def with_hesitations(text: str, habits: Habits, rng: Random) -> str:
    """Returns the text with fillers, repeats and restarts, at most one before each word.

    How many there are is drawn from the number of words, so the rates hold although only some
    places are safe. A turn with too few safe places gets fewer.
    """
    words = list(re.finditer(r"\S+", text))
    free = list(range(len(words)))
    rng.shuffle(free)
    added: dict[int, str] = {}
    taken: set[int] = set()
    # The habit with the fewest safe places chooses first.
    for rate, hesitate in (
        (habits.restarts, _restart),
        (habits.repeats, _repeat),
        (habits.fillers, _filler),
    ):
        wanted = sum(rng.random() < rate / 100 for _ in words)
        for at in free:
            if not wanted:
                break
            hesitation = hesitate(words, at, rng)
            # Nothing else goes into the words that are said a second time.
            covered = range(at, at + len(hesitation.split()))
            if hesitation and taken.isdisjoint(covered):
                added[at] = hesitation
                taken.update(covered)
                wanted -= 1
    for at in sorted(added, reverse=True):
        text = _insert(text, words[at], added[at])
    return text


def _filler(words: Sequence[Word], at: int, rng: Random) -> str:
    """Returns "um," if it can come before this word, and else an empty string."""
    first_character = words[at][0][0]
    opens_turn = at == 0 and first_character.isalpha()
    precedes_value = at > 0 and _plain(words[at - 1]) in _BEFORE_A_VALUE
    if at > 0 and words[at - 1][0] == "I":
        return ""  # In "I, um, think", the I sounds like a letter.
    if opens_turn or precedes_value or _is_safe_place(words, at):
        return f"{rng.choice(FILLERS)},"
    return ""


def _repeat(words: Sequence[Word], at: int, rng: Random) -> str:
    """Returns the "my," of "my, my phone", or an empty string if the word can't be repeated."""
    if words[at][0] == "I" and at > 0:
        return ""  # After a code or a spelling, "I, I think" would add a letter to it.
    return f"{words[at][0]}," if _can_be_said_twice(words, at, 1) else ""


def _restart(words: Sequence[Word], at: int, rng: Random) -> str:
    """Returns the "I want to..." of "I want to... I want to return it", or an empty string."""
    lengths = [n for n in range(2, _LONGEST_RESTART + 1) if _can_be_said_twice(words, at, n)]
    if not lengths:
        return ""
    return " ".join(word[0] for word in words[at : at + rng.choice(lengths)]) + "..."


def _can_be_said_twice(words: Sequence[Word], at: int, count: int) -> bool:
    """Whether `count` words from `at` are harmless, and their clause goes on after them.

    A clause with a negation is left alone, since "I would... I would not" starts with its opposite.
    """
    if at + count >= len(words) or not _is_safe_place(words, at):
        return False
    if any(_plain(word) not in REPEATABLE for word in words[at : at + count]):
        return False
    if words[at + count - 1][0] == "I" and not words[at + count][0].islower():
        return False  # It is a letter, as in "I A N".
    text, start = words[at].string, words[at].start()
    end = _END_OF_CLAUSE.search(text, start)
    return not _NEGATION.search(text[start : end.start() if end else None])


def _is_safe_place(words: Sequence[Word], at: int) -> bool:
    """Whether the word is a common one that is neither within a value nor after a negation."""
    word = _plain(words[at])
    if word not in REPEATABLE or word in _LABELS:
        return False
    if at == 0:
        return True
    before = words[at - 1][0]
    starts_sentence = before[-1] in ".!?" and not re.fullmatch(r"[A-Z][a-z]{0,2}\.", before)
    if starts_sentence:
        return True
    # A capital within a sentence belongs to a name or a spelling, as in "The Pines" or "M, E, I".
    is_pronoun = word.split("'")[0] == "i" and not re.fullmatch(r"[A-Z],?", before)
    if (words[at][0][0].isupper() and not is_pronoun) or _NEGATION.search(before):
        return False
    return word not in _LINKS or _plain(words[at - 1]) in REPEATABLE | FUNCTION_WORDS


def _insert(text: str, word: Word, hesitation: str) -> str:
    """Puts a hesitation before a word, and moves the sentence's capital letter to it."""
    before, rest = text[: word.start()], text[word.start() :]
    starts_sentence = before.rstrip()[-1:] in ("", ".", "!", "?") and rest[0].isupper()
    if starts_sentence:
        hesitation = hesitation[0].upper() + hesitation[1:]
        common = _plain(word).rstrip(",.!?")
        if common in REPEATABLE | _ANSWERS and common.split("'")[0] != "i":
            rest = rest[0].lower() + rest[1:]
    elif hesitation.rstrip(",") in FILLERS and re.search(r"\w $", before[-2:]):
        before = f"{before[:-1]}, "
    return f"{before}{hesitation} {rest}"


def _plain(word: Word) -> str:
    return word[0].lower().replace("’", "'")
