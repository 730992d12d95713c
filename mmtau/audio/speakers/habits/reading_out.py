"""Says an identifier in a speaker's own way: grouped, spelled, with pauses, and with a slip."""

import re
from collections.abc import Sequence
from itertools import groupby
from random import Random
from string import ascii_uppercase, digits

from mmtau.audio.speakers.habits.hesitations import FILLERS
from mmtau.audio.speakers.habits.identifiers import Identifier, is_letter
from mmtau.audio.speakers.habits.settings import Habits
from mmtau.fields import spoken_form
from mmtau.fields.locales.en.vocabulary import DIGITS
from mmtau.fields.spoken.pronunciation import in_words
from mmtau.fields.text.disfluencies import corrected

_ALPHABET = """Alpha Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliet Kilo Lima Mike
    November Oscar Papa Quebec Romeo Sierra Tango Uniform Victor Whiskey X-ray Yankee Zulu"""
_EXAMPLES = """apple boy cat dog elephant Frank George Henry igloo John king lion Mary Nancy orange
    Peter queen Robert Sam Tom umbrella Victor William X-ray yellow zebra"""
_ALPHABET_WORDS = {word[0]: word for word in _ALPHABET.split()}
_EXAMPLE_WORDS = {word[0].upper(): word for word in _EXAMPLES.split()}
_REPEATS = {2: "double", 3: "triple"}
_CUES = ("sorry", "I mean")


def read_out(text: str, identifier: Identifier, habits: Habits, rng: Random) -> str:
    """Returns the text with the identifier in the speaker's words, if a habit changes it."""
    groups = identifier.groups
    if _has_zero_beside_letter(groups):
        habits = habits.model_copy(update={"zero": "zero"})
    said = [_say_group(group, habits) for group in groups]
    gaps = [_gap_after(group, habits, rng) for group in groups[:-1]]

    if slip := _draw_slip(groups, habits, rng):
        index, with_slip, without_slip = slip
        slipped, meant = (
            _replace(text, identifier, [*said[:index], words, *said[index + 1 :]], gaps)
            for words in (with_slip, without_slip)
        )
        # A slip that could be understood in another way is left out. For example, "five five five,
        # sorry, two five five" sounds like a second try at all three digits.
        if corrected(slipped).text == corrected(meant).text:
            return slipped

    is_plain = said == [_say_group(group, Habits()) for group in groups] and set(gaps) <= {", "}
    return text if is_plain else _replace(text, identifier, said, gaps)


def with_pauses(
    text: str, identifier: Identifier, chance: float, rng: Random, language: str
) -> str:
    """Returns the text with the identifier in a language's words, if a silence is drawn in it."""
    said = spoken_form(text[identifier.start : identifier.end], language=language)
    # The words around it may make it something else in this language, such as an amount.
    if said not in spoken_form(text, language=language):
        return text
    groups = said.split(", ")
    gaps = ["... " if rng.random() < chance else ", " for _ in groups[1:]]
    return _replace(text, identifier, groups, gaps) if "... " in gaps else text


def _has_zero_beside_letter(groups: Sequence[str]) -> bool:
    """Whether an "oh" could be taken for the letter O, which would change the value."""
    return re.search("[A-Z]0|0[A-Z]", "".join(groups)) is not None


def _say_group(group: str, habits: Habits) -> str:
    if is_letter(group):
        return _say_letter(group, habits)
    if not group.isdecimal():
        return group
    if habits.grouping == "digits":
        return _say_digits(group, habits)
    # An odd digit goes first: 555 is "five fifty-five".
    odd = len(group) % 2
    words = [_say_digits(group[:odd], habits)] if odd else []
    for at in range(odd, len(group), 2):
        words.append(_say_pair(group[at : at + 2], habits))
    return " ".join(words)


def _say_letter(letter: str, habits: Habits) -> str:
    if habits.spelling == "alphabet":
        return _ALPHABET_WORDS[letter]
    if habits.spelling == "words":
        # The comma keeps an A from being pronounced as the article.
        return f"{'A,' if letter == 'A' else letter} as in {_EXAMPLE_WORDS[letter]}"
    return letter


def _say_pair(pair: str, habits: Habits) -> str:
    """Says 41 as "forty-one", 05 as "zero five", and 55 perhaps as "double five"."""
    if pair[0] == "0" or (habits.doubles and pair[0] == pair[1]):
        return _say_digits(pair, habits)
    return in_words(int(pair))


def _say_digits(group: str, habits: Habits) -> str:
    words = []
    for digit, run in groupby(group):
        word = habits.zero if digit == "0" else DIGITS[int(digit)]
        count = len(list(run))
        if habits.doubles and count in _REPEATS:
            words.append(f"{_REPEATS[count]} {word}")
        else:
            words += [word] * count
    return " ".join(words)


def _gap_after(group: str, habits: Habits, rng: Random) -> str:
    """Draws what comes between two groups: a comma or a silence, and perhaps a filler."""
    gap = "... " if rng.random() < habits.pauses else ", "
    # The rate of fillers is by word, and each digit is a word.
    words = len(group) if group.isdecimal() else 1
    if rng.random() < words * habits.fillers / 100:
        gap += f"{rng.choice(FILLERS)}, "
    return gap


def _draw_slip(groups: Sequence[str], habits: Habits, rng: Random) -> tuple[int, str, str] | None:
    """Draws at most one slip. Returns its group's index, and that group with and without it.

    That group is said one digit at a time, so that it is plain what the correction replaces.
    """
    careful = habits.model_copy(update={"grouping": "digits", "doubles": False})
    for index, group in enumerate(groups):
        if not (group.isdecimal() or is_letter(group)):
            continue
        for at, right in enumerate(group):
            if rng.random() >= habits.corrections / 100:
                continue
            # Without 0, I and O, since "oh" and "I" are words too.
            others = digits[1:] if group.isdecimal() else re.sub("[IO]", "", ascii_uppercase)
            wrong = rng.choice(others.replace(right, ""))
            start, rest = _say_group(group[:at] + wrong, careful), _say_group(group[at:], careful)
            return index, f"{start}, {rng.choice(_CUES)}, {rest}", _say_group(group, careful)
    return None


def _replace(text: str, identifier: Identifier, said: Sequence[str], gaps: Sequence[str]) -> str:
    """Puts the spoken groups in the identifier's place."""
    before, after = text[: identifier.start], text[identifier.end :]
    if identifier.is_after_another:
        before = re.sub(r"(?<=\w)[ ,]+$", "; ", before)
    if identifier.is_before_another:
        after = re.sub(r"^[ ,]+", "; ", after)
    words = said[0] + "".join(gap + group for gap, group in zip(gaps, said[1:], strict=True))
    return before + words + after
