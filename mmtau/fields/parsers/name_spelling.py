"""Reads spelled names, and corrects a name by its spelling: `Shane Cole, that's S-H-A-Y-N-E`.

A *run* is a sequence of spelled letters. Its `value` is those letters joined, such as `shayne`. A
*hint* gives only one letter, as in `Shayne with a Y`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, SEPARATORS
from mmtau.fields.parsers.name_words import can_be_name, name_start, written_name
from mmtau.fields.text.spelling import letter
from mmtau.fields.text.spelling_hints import fits_hint, spelling_hints
from mmtau.fields.text.tokens import Found, Pause, Tokens
from mmtau.fields.text.writing_systems import plain_letters

# The most words between a name and its spelling, as in "and my last name is spelled".
_MOST_LINK_WORDS = 7
# How similar, from 0 to 1, spelled letters must be to a word to count as its spelling. Less is
# needed if a word such as "spelled" announces them.
_MIN_SIMILARITY_IF_ANNOUNCED = 0.25
_MIN_SIMILARITY = 0.5


class CorrectedName(NamedTuple):
    """A name that the words after it confirm or correct."""

    heard: list[str]
    """Its words before the correction."""
    name: Found


def letter_runs(tokens: Tokens) -> Iterator[Found]:
    """Yields each run of two or more spelled letters that isn't the start of a code."""
    stop = 0
    for first in range(len(tokens)):
        if first < stop or not _is_letter(tokens, first):
            continue
        letters = []
        stop = first
        while _is_letter(tokens, stop):
            token = tokens[stop]
            if stop > first and token.pause == Pause.BREAK and token.gap != "; ":
                break
            letters.append(letter(token) or token.text)
            stop += 1
            if tokens[stop].text in ("apostrophe", "hyphen") and _is_letter(tokens, stop + 1):
                stop += 1
        in_code = tokens[stop].kind == "number" or tokens[stop].text in SEPARATORS
        if len(letters) > 1 and not in_code:
            yield Found("".join(letters), first, stop)


def _is_letter(tokens: Tokens, at: int) -> bool:
    """Whether a token is a spelled letter. An `I` or `a` that starts a clause is a word."""
    token = tokens[at]
    if not letter(token):
        return token.is_spelled
    if token.raw == "a" and tokens[at - 1].text == "with":
        return False  # "Shayne with a Y"
    after = tokens[at + 1]
    starts_clause = after.kind == "word" and after.gap == " " and not letter(after)
    is_word = token.text in ("i", "a") and starts_clause and token.pause > tokens[at - 1].pause
    return not is_word


def divide_spelling(tokens: Tokens, run: Found, heard: list[str]) -> list[str]:
    """Splits a spelled name into words: as the name was said, or else at its longest pause."""
    letters = run.value
    if len(heard) > 1:
        given, family = heard[0], heard[-1]
        if letters in heard:
            return heard
        if len(letters) <= max(len(given), len(family)) + 1:
            return [letters]  # Too few for both words.
        if letters.startswith(given) and len(letters) > len(given) + 1:
            return [given, letters.removeprefix(given)]
        if letters.endswith(family) and len(letters) > len(family) + 1:
            return [letters.removesuffix(family), family]
    pauses = [token.pause for token in tokens[run.first + 1 : run.stop]]
    each_token_is_a_letter = len(pauses) == len(letters) - 1
    if each_token_is_a_letter and pauses.count(max(pauses)) == 1:
        cut = pauses.index(max(pauses)) + 1
        if 1 < cut < len(letters) - 1:
            return [letters[:cut], letters[cut:]]
    return [letters]


def stop_of_spelled_word(tokens: Tokens, run: Found) -> int:
    """Returns the index just after the word that a run of letters spells.

    Linking words are skipped. In `Shane, that's S-H-A-Y-N-E`, it is the index after `Shane`.
    """
    at = run.first
    while run.first - at < _MOST_LINK_WORDS and (
        tokens[at - 1].text in context_words.BEFORE_SPELLING
        or tokens[at - 1].raw.lower() == "first"
    ):
        at -= 1
    return at


def respell(tokens: Tokens, run: Found, words: list[str]) -> list[str] | None:
    """Returns the words of a name as a spelling corrects them; None if it spells something else."""
    after = tokens[run.stop]
    # Letters that run into another word are a misheard spelling, and "at" starts an email's domain.
    breaks_off = after.pause <= Pause.SPACE and after.text not in FUNCTION_WORDS and len(words) > 1
    if after.text == "at" or (breaks_off and after.text not in context_words.LAST_NAME_LABELS):
        return None
    heard = [plain_letters(word) for word in words]
    whole = "".join(heard)
    # A spelling that agrees with the name but stops within its last word corrects nothing.
    is_cut_off = whole.startswith(run.value) and len(heard[0]) < len(run.value) < len(whole) - 1
    if run.value in heard or run.value == whole or (is_cut_off and len(heard) > 1):
        return words

    from rapidfuzz.distance import Levenshtein

    def distance(word: str) -> tuple[int, bool]:
        return Levenshtein.distance(word, run.value), word[:1] != run.value[0]

    nearest = min([*heard, whole], key=distance)
    links = {token.text for token in tokens[stop_of_spelled_word(tokens, run) : run.first]}
    is_announced = bool(links & context_words.ANNOUNCES_SPELLING)
    starts_alike = len(run.value) > 2 and nearest[:1] == run.value[0]
    min_similarity = (
        _MIN_SIMILARITY_IF_ANNOUNCED if is_announced or starts_alike else _MIN_SIMILARITY
    )
    if similarity(nearest, run.value) < min_similarity:
        return None
    if nearest not in heard:
        return [part.title() for part in divide_spelling(tokens, run, heard)]
    corrected = list(words)
    corrected[heard.index(nearest)] = run.value.title()
    return corrected


def corrected_names(tokens: Tokens) -> list[CorrectedName]:
    """Returns each name that a spelling follows."""
    found: list[CorrectedName] = []
    for run in letter_runs(tokens):
        stop = stop_of_spelled_word(tokens, run)
        # A second spelling may follow the first: "Shane Cole, S-H-A-Y-N-E, last name K-O-L-E".
        continues = bool(found) and stop <= found[-1].name.stop
        if continues:
            heard, previous = found[-1]
            first, words = previous.first, previous.value.split()
        else:
            first = name_start(tokens, stop)
            heard = words = written_name(tokens, first, stop).split()
        corrected = respell(tokens, run, words) if words else None
        if not corrected:
            continue
        stop = run.stop
        # The last name may follow the spelling: "Shane, S-H-A-Y-N-E, Cole".
        if len(corrected) == 1 and can_be_name(tokens[stop]) and tokens[stop].pause <= Pause.COMMA:
            last_name = tokens[stop].raw
            heard = [*heard, last_name]
            corrected = [*corrected, last_name]
            stop += 1
        if continues:
            found.pop()
        found.append(CorrectedName(heard, Found(" ".join(corrected), first, stop)))
    return found


def hinted_words(tokens: Tokens) -> dict[str, str | None]:
    """Returns the words of a name that a hint contradicts, each with its correction or None.

    `Shane Cole, Shayne with a Y` gives `{"shane": "Shayne"}`. `Cole with a K` gives `{"cole":
    None}`. A word that is also spelled in full is left out.
    """
    wrong: dict[str, str | None] = {}
    for hint in spelling_hints(tokens):
        is_announced = tokens[hint.first - 1].text in context_words.ANNOUNCES_SPELLING
        stop = hint.first - 1 if is_announced else hint.first
        first = name_start(tokens, stop)
        fitting = [token for token in tokens[first:stop] if fits_hint(token.text, hint)]
        if not fitting:
            wrong |= dict.fromkeys(token.text for token in tokens[first:stop])
        for right in fitting:
            for earlier in filter(can_be_name, tokens[:first]):
                is_alike = similarity(earlier.text, right.text) > _MIN_SIMILARITY
                if is_alike and not fits_hint(earlier.text, hint):
                    wrong[earlier.text] = right.raw
    if wrong:
        for run in letter_runs(tokens):
            wrong.pop(run.value, None)
    return wrong


def similarity(word: str, other: str) -> float:
    """Returns how alike two words are, from 0 to 1."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(word, other)
