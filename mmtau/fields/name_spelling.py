"""Names that are spelled, and what the spelling says about the name as it was heard."""

from collections.abc import Iterator

from mmtau.fields import cues
from mmtau.fields.scripts import plain_letters
from mmtau.fields.spelling import letter
from mmtau.fields.spelling_hints import spelling_hints
from mmtau.fields.tokens import Found, Pause, Token, Tokens
from mmtau.fields.vocabulary import FUNCTION_WORDS, SEPARATORS, word_set

_NOT_NAMES = FUNCTION_WORDS | word_set(
    "good morning afternoon evening mode data network service settings calling saver card"
)
_MOST_LINK_WORDS = 7
_MOST_NAME_WORDS = 4
# How alike letters and a word must be for the letters to be its spelling, from 0 to 1.
_ALIKE_IF_ANNOUNCED = 0.25
_ALIKE = 0.5


def is_name(token: Token) -> bool:
    capitalised = token.raw[:1].isupper() and not token.raw.isupper()
    return capitalised and token.kind == "word" and token.text not in _NOT_NAMES


def letter_runs(tokens: Tokens) -> Iterator[Found]:
    stop = 0
    for first in range(len(tokens)):
        if first >= stop and _is_letter(tokens, first):
            letters, stop = [], first
            while _is_letter(tokens, stop) and (
                stop == first or tokens[stop].pause < Pause.BREAK or tokens[stop].gap == "; "
            ):
                letters.append(letter(tokens[stop]) or tokens[stop].text)
                stop += 1
                if tokens[stop].text in ("apostrophe", "hyphen") and _is_letter(tokens, stop + 1):
                    stop += 1
            in_code = tokens[stop].kind == "number" or tokens[stop].text in SEPARATORS
            if len(letters) > 1 and not in_code:
                yield Found("".join(letters), first, stop)


def _is_letter(tokens: Tokens, at: int) -> bool:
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
    """Where a spelled name divides: by the name as it was said, or else at its longest pause."""
    letters = run.value
    if len(heard) > 1:
        given, family = heard[0], heard[-1]
        if letters in heard:
            return heard
        if len(letters) <= max(len(given), len(family)) + 1:
            return [letters]
        if letters.startswith(given) and len(letters) > len(given) + 1:
            return [given, letters.removeprefix(given)]
        if letters.endswith(family) and len(letters) > len(family) + 1:
            return [letters.removesuffix(family), family]
    pauses = [token.pause for token in tokens[run.first + 1 : run.stop]]
    if len(pauses) == len(letters) - 1 and pauses.count(max(pauses)) == 1:
        cut = pauses.index(max(pauses)) + 1
        if 1 < cut < len(letters) - 1:
            return [letters[:cut], letters[cut:]]
    return [letters]


def name_stop_before(tokens: Tokens, run: Found) -> int:
    """Steps back from a spelling over words such as `that's` or `my last name is spelled`."""
    at = run.first
    while run.first - at < _MOST_LINK_WORDS and (
        tokens[at - 1].text in cues.BEFORE_SPELLING or tokens[at - 1].raw.lower() == "first"
    ):
        at -= 1
    return at


def respell(tokens: Tokens, run: Found, words: list[str]) -> list[str] | None:
    """The words of a name once a spelling has corrected them; None if it spells something else."""
    after = tokens[run.stop]
    breaks_off = after.pause <= Pause.SPACE and after.text not in FUNCTION_WORDS and len(words) > 1
    if after.text == "at" or (breaks_off and after.text not in cues.LAST_NAME_LABELS):
        return None
    heard = [plain_letters(word) for word in words]
    whole = "".join(heard)
    is_cut_off = whole.startswith(run.value) and len(heard[0]) < len(run.value) < len(whole) - 1
    if run.value in heard or run.value == whole or (is_cut_off and len(heard) > 1):
        return words

    from rapidfuzz.distance import Levenshtein

    def distance(word: str) -> tuple[int, bool]:
        return Levenshtein.distance(word, run.value), word[:1] != run.value[0]

    nearest = min([*heard, whole], key=distance)
    links = {token.text for token in tokens[name_stop_before(tokens, run) : run.first]}
    is_announced = bool(links & cues.ANNOUNCES_SPELLING)
    starts_alike = len(run.value) > 2 and nearest[:1] == run.value[0]
    if likeness(nearest, run.value) < (
        _ALIKE_IF_ANNOUNCED if is_announced or starts_alike else _ALIKE
    ):
        return None
    if nearest not in heard:
        return [part.title() for part in divide_spelling(tokens, run, heard)]
    corrected = list(words)
    corrected[heard.index(nearest)] = run.value.title()
    return corrected


def corrections(tokens: Tokens) -> list[tuple[list[str], Found]]:
    """Each name that a spelling follows: its words as heard, and the name as corrected."""
    found: list[tuple[list[str], Found]] = []
    for run in letter_runs(tokens):
        stop = name_stop_before(tokens, run)
        continues = bool(found) and stop <= found[-1][1].stop
        if continues:
            heard, previous = found[-1]
            first, words = previous.first, previous.value.split()
        else:
            first = _name_start(tokens, stop)
            heard = words = written(tokens, first, stop).split()
        corrected = respell(tokens, run, words) if words else None
        if not corrected:
            continue
        stop = run.stop
        # "Shane, S-H-A-Y-N-E, Cole"
        if len(corrected) == 1 and is_name(tokens[stop]) and tokens[stop].pause <= Pause.COMMA:
            last_name = tokens[stop].raw
            heard, corrected, stop = [*heard, last_name], [*corrected, last_name], stop + 1
        if continues:
            found.pop()
        found.append((heard, Found(" ".join(corrected), first, stop)))
    return found


def _name_start(tokens: Tokens, stop: int) -> int:
    """Where the name that ends at `stop` starts. A transcript in lower case shows no capitals."""
    in_lower_case = tokens[stop - 1].raw.islower()
    first = stop
    while stop - first < (2 if in_lower_case else _MOST_NAME_WORDS):
        word = tokens[first - 1]
        if in_lower_case:
            belongs = word.kind == "word" and len(word.text) > 1 and word.text not in _NOT_NAMES
        else:
            belongs = is_name(word) or word.raw in cues.NAME_PARTICLES
        if not belongs or (first < stop and tokens[first].pause > Pause.SPACE):
            break
        first -= 1
    return first


def written(tokens: Tokens, first: int, stop: int) -> str:
    """The words of a name as they stand, with their hyphens."""
    name = ""
    for token in tokens[first:stop]:
        name += ("-" if token.gap == "-" else " ") + token.raw
    return name[1:].removesuffix("'s").removesuffix("’s")


def hinted_words(tokens: Tokens) -> dict[str, str | None]:
    """Maps each word of a name that a hint shows to be wrong to the right word, or to None.

    `Shane Cole, Shayne with a Y` gives the right word. `Cole with a K` only rules `Cole` out.
    """
    wrong: dict[str, str | None] = {}
    for hint in spelling_hints(tokens):
        stop = (
            hint.first - 1 if tokens[hint.first - 1].text in cues.ANNOUNCES_SPELLING else hint.first
        )
        first = _name_start(tokens, stop)
        described = [token for token in tokens[first:stop] if hint.value in token.text]
        if not described:
            wrong |= dict.fromkeys(token.text for token in tokens[first:stop])
        for right in described:
            for earlier in filter(is_name, tokens[:first]):
                if hint.value not in earlier.text and likeness(earlier.text, right.text) > _ALIKE:
                    wrong[earlier.text] = right.raw
    return wrong


def likeness(word: str, other: str) -> float:
    """How alike two words are, from 0 to 1."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(word, other)
