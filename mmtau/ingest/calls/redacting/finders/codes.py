"""Finds numbers and codes: cards, phones, ids, and words that are spelled out.

A *run* is a row of numbers and letters, which may have a few words among them, as in `4111, um,
for 22`. Any run that is long enough is personal, whether or not it is a valid value of some kind.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import SEPARATORS, UNITS, word_set
from mmtau.fields.text.disfluencies import corrected
from mmtau.fields.text.self_corrections import has_cue
from mmtau.fields.text.spelling import letter, plain_characters
from mmtau.fields.text.tokens import EDGE_TOKENS, Pause, Token, Tokens
from mmtau.ingest.calls.redacting.finders.measures import measure_tokens
from mmtau.ingest.calls.redacting.labels import NUMBER, kinds_named
from mmtau.ingest.calls.redacting.passages import Mention, Passage

SPELLING = "spelling"

_FEWEST_DIGITS = 4
_FEWEST_DIGITS_AFTER_A_LABEL = 3
_FEWEST_CHARACTERS = 5
_FEWEST_SPELLED_LETTERS = 3
_MOST_FILLERS = 5
_MOST_WORDS_AROUND_AN_ANSWER = 3
# How a recogniser may write a digit.
_SOUND_ALIKES = {
    "oh": "0", "o": "0", "won": "1", "to": "2", "too": "2", "tree": "3", "free": "3", "for": "4",
    "fore": "4", "sex": "6", "sick": "6", "ate": "8", "nein": "9", "niner": "9",
}  # fmt: skip
_FILLERS = {*context_words.HESITATIONS, *SEPARATORS, *_SOUND_ALIKES} | word_set(
    """and then its it is thats sorry i mean no wait okay ok yes yeah right so next last the
    followed by let lets me see hold hang on like you know double triple hundred thousand space
    mm mhm huh a or star pound actually said"""
)
_NOT_CODES = {
    *UNITS,
    "am",
    "pm",
    "id",
    "ok",
    "pin",
    "cvv",
    "cvc",
    "ssn",
    "zip",
    "dob",
    "iban",
    "lte",
}
_JUST_BEFORE_A_CODE = re.compile(r"\b(number|code|id|pin)( is|:)? $", re.IGNORECASE)
# How many letters and digits a value of each kind has. A card or an SSN may be its last four.
_LENGTHS: dict[str, Sequence[int]] = {
    "card": (4, *range(12, 21)),
    "ssn": (4, 9),
    "phone": range(7, 16),
    "zip": (5, 6, 7, 9),
    "passcode": range(3, 9),
    "account": range(4, 35),
}


@dataclass(frozen=True)
class Run:
    """The tokens from `first` up to `stop`, and the letters and digits that they say."""

    first: int
    stop: int
    characters: str
    is_measure: bool
    """Whether it reads as amounts, dates or times, with hardly anything else."""

    @property
    def digits(self) -> int:
        return sum(map(str.isdecimal, self.characters))


def find_codes(passage: Passage) -> Iterator[Mention]:
    """Yields each run that could be personal."""
    tokens = passage.tokens
    is_asked_for = any(kind in _LENGTHS or kind == NUMBER for kind in passage.requested)
    words = sum(token.kind == "word" for token in tokens)
    is_the_answer = is_asked_for and words <= _MOST_WORDS_AROUND_AN_ANSWER
    end = 0
    for run in runs_in(passage):
        start = tokens[run.first].start
        lead_in, end = passage.text[end:start], tokens[run.stop - 1].end
        if run.is_measure and not (is_the_answer or _announces_a_code(lead_in)):
            continue
        kinds = [*reversed(kinds_named(lead_in)), *passage.topics]
        is_a_short_answer = is_the_answer and run.digits > 1
        if is_a_short_answer or _is_long_enough(run, tokens[run.first : run.stop], kinds):
            meant = _as_meant(run, passage.text[start:end])
            yield passage.mention(_kind(meant, kinds), run.first, run.stop, meant.characters)


def _as_meant(run: Run, written: str) -> Run:
    """The run with the value that its speaker corrected it to, as in `555 0143, sorry, 0144`."""
    meant = plain_characters(corrected(written).text, read_spelling_alphabet=True)
    is_corrected = has_cue(written) and meant.isdecimal() and len(meant) >= _FEWEST_DIGITS
    return replace(run, characters=meant) if is_corrected else run


def runs_in(passage: Passage) -> Iterator[Run]:
    """Yields every run, however short."""
    tokens, measures = passage.tokens, measure_tokens(passage)
    groups: list[list[int]] = []
    for at in range(len(tokens) - EDGE_TOKENS):
        if not _is_in_a_code(tokens, at):
            continue
        if groups and _continues(tokens, groups[-1][-1], at, measures):
            groups[-1].append(at)
        else:
            groups.append([at])
    for group in groups:
        yield _run(tokens, group, measures)


def _run(tokens: Tokens, group: Sequence[int], measures: set[int]) -> Run:
    members = set(group)
    first, stop = group[0], group[-1] + 1
    # Part of an id such as mei_li_8935, or of one that is said with "underscore".
    while first > 0 and _is_attached(tokens, first):
        first -= 1
    while tokens[stop].kind != "edge" and _is_attached(tokens, stop):
        stop += 1
    characters = ""
    for at in range(first, stop):
        token = tokens[at]
        if at in members:
            characters += letter(token) or _SOUND_ALIKES.get(token.text, token.text)
        elif group[0] < at < group[-1]:
            characters += _SOUND_ALIKES.get(token.text, "")
        elif token.text not in SEPARATORS:
            characters += token.text
    unexplained = sum(len(tokens[at].text) for at in members - measures)
    # A recogniser can write a phone number as `5:55, 1:23, 4`.
    is_long = len(characters) >= _LENGTHS["phone"][0]
    most_unexplained = 0 if is_long else 2
    is_measure = not members.isdisjoint(measures) and unexplained <= most_unexplained
    return Run(first, stop, characters, is_measure)


def _is_in_a_code(tokens: Tokens, at: int) -> bool:
    before, token, after = tokens[at - 1], tokens[at], tokens[at + 1]
    if token.kind != "word":
        return token.kind == "number" and not (after.text == "digits" and len(token.text) <= 2)
    if token.raw in ("a", "A", "I", "i"):
        is_spelled = _is_letter(before) and token.pause <= Pause.COMMA
        return is_spelled or _is_letter(after) or (after.kind == "number" and token.raw == "A")
    if _is_letter(token):
        return True
    if token.text in _SOUND_ALIKES and _is_among_sound_alikes(tokens, at):
        return True
    if token.raw.isupper() and after.kind == "number" and not after.gap:
        return True
    is_beside_a_number = "number" in (before.kind, after.kind)
    is_capitals = token.raw.isupper() and token.text not in _NOT_CODES
    return is_capitals and (is_beside_a_number or len(token.raw) == 6)  # As a booking's code is.


def _is_among_sound_alikes(tokens: Tokens, at: int) -> bool:
    """Whether it is in a row that sounds like a PIN, such as `free for 2 ate`."""
    for first in range(max(0, at - _FEWEST_DIGITS + 1), at + 1):
        row = tokens[first : first + _FEWEST_DIGITS]
        words = [token.text for token in row if token.kind != "number"]
        if len(words) > 1 and all(word in _SOUND_ALIKES for word in words):
            return True
    return False


def _is_letter(token: Token) -> bool:
    return token.kind == "word" and (bool(letter(token)) or token.is_spelled)


def _is_attached(tokens: Tokens, at: int) -> bool:
    """Whether a token and the one before it belong to one id."""
    before, token = tokens[at - 1], tokens[at]
    if "underscore" in (before.text, token.text):
        return True
    return not token.gap and before.raw.isalnum() and token.raw.isalnum()


def _continues(tokens: Tokens, last: int, at: int, measures: set[int]) -> bool:
    """Whether the token at `at` belongs to the run that has so far reached `last`."""
    between = tokens[last + 1 : at]
    if last in measures or at in measures:
        return not between and tokens[at].pause <= Pause.COMMA
    if not between:
        return True
    if any(kinds_named(token.raw) for token in between):
        return False
    others = [token for token in between if token.text not in _FILLERS]
    if not others:
        return len(between) <= _MOST_FILLERS
    # One word of any sort may be a misheard digit, if digits are being read out.
    is_read_out = tokens[last - 1].kind == "number" or tokens[at + 1].kind == "number"
    is_read_out |= min(len(tokens[last].text), len(tokens[at].text)) > 2
    return len(between) == 1 and is_read_out


def _announces_a_code(lead_in: str) -> bool:
    """Whether it ends as "my PIN is" does. What follows is then a code, even if it reads `4:30`."""
    if _JUST_BEFORE_A_CODE.search(lead_in):
        return True
    words = lead_in.split()[-3:]
    return words[-1:] == ["is"] and any(kind in _LENGTHS for kind in kinds_named(" ".join(words)))


def _is_long_enough(run: Run, tokens: Tokens, kinds: Sequence[str]) -> bool:
    if not run.digits:
        spelled = sum(len(letter(token) or token.text) for token in tokens if _is_letter(token))
        is_labelled = NUMBER in kinds and len(run.characters) >= _FEWEST_CHARACTERS
        return (
            spelled >= _FEWEST_SPELLED_LETTERS or is_labelled or (spelled > 1 and "name" in kinds)
        )
    if kinds:
        return len(run.characters) >= _FEWEST_DIGITS_AFTER_A_LABEL
    return run.digits >= _FEWEST_DIGITS or len(run.characters) >= _FEWEST_CHARACTERS


def _kind(run: Run, kinds: Sequence[str]) -> str:
    """Goes by the labels whose values have this length, and then by the length alone."""
    if not run.digits:
        return "name" if "name" in kinds else NUMBER if NUMBER in kinds else SPELLING
    for kind in kinds:
        if len(run.characters) in _LENGTHS.get(kind, ()):
            return kind
    if re.fullmatch(r"\d{13,19}", run.characters):
        return "card"
    is_in_groups = run.stop - run.first > 1
    if re.fullmatch(r"1?\d{10}", run.characters) and (is_in_groups or NUMBER not in kinds):
        return "phone"
    return NUMBER
