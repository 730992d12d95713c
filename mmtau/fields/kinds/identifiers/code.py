"""Codes of any shape, such as `HAT139`, `6086499569` or `gift_card_123`."""

import re
from collections.abc import Iterator

from mmtau.fields.kind import CodeKind
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, SPELLING_ONLY
from mmtau.fields.parsers.codes import code_characters, is_ordinary_text
from mmtau.fields.parsers.dates import dates
from mmtau.fields.rewriting import Match
from mmtau.fields.spoken.pronunciation import mark_identifier, say_digits, spell
from mmtau.fields.text.boundaries import runs_on, stands_alone
from mmtau.fields.text.spelling import MOST_TOKENS_IN_A_CODE, letter
from mmtau.fields.text.tokenizer import tokens_without_edges
from mmtau.fields.text.tokens import Found, Pause, Token, Tokens
from mmtau.fields.text.user_names import user_name_before

# The shortest codes. Anything shorter is more likely an amount or a word such as "4G".
_FEWEST_DIGITS = 5
_FEWEST_CHARACTERS_WITH_LETTERS = 4

# Labels whose number is said digit by digit: "PIN 2024", "card ending in 2024".
_LABEL = (
    r"(?:extension|ext\.?|code|pin|cvv|cvc|passcode|last (?:four|4)(?: digits)?)(?: is| are|:)?"
)
_ENDING_IN = r"(?:card|visa|mastercard|number|account) end(?:ing|s) (?:in|with)"
# INV-12-34 or AB1234/56, whose numbers must not be read as a range, date or fraction.
CODE_IN_PARTS = r"\b(?![AP]M\b)[A-Z]{1,5}(?:\d++(?:[-/]\d++)++|(?:[-/]\d++){2,}+)(?![\w:])"
# The end of a number that isn't the start of a longer form, such as "2024-05" or "123.45".
_NO_MORE_DIGITS = r"\b(?![-.,:/]\d)"
# An emergency or service number on its own, such as 911, 411 or 112. It doesn't match next to other
# digits, or before a percent sign or a symbol such as €.
_SERVICE_NUMBER = (
    r"(?<![^\s(])(?<!\d )"  # starts a word, and doesn't follow another number
    r"(?:[2-9]11|988|999|112)\b"
    r"(?![-.,:/ ]\d|%| ?[^\x00-\x7f])"  # no more digits or symbol after it
)


def _say_code(match: Match) -> str:
    return mark_identifier(spell(match[0]))


def _say_labelled_digits(match: Match) -> str:
    """Says the number after a label digit by digit."""
    label = re.sub(r"(?i)^ext\b\.?", "extension", match[1])
    return label + mark_identifier(say_digits(match[2]))


def _say_service_number(match: Match) -> str:
    """Says `911` digit by digit, unless it counts something, as in `911 points`."""
    next_word = re.match(r" ([a-z]+)", match.string[match.end() :])
    is_dialled = re.search(
        r"(?i)\b(?:call|dial|text)\w* (?:\d{3},? (?:or )?){0,3}$", match.string[: match.start()]
    )
    is_count = next_word and next_word[1] not in FUNCTION_WORDS
    if is_dialled or (match[0] == "911" and not is_count):
        return mark_identifier(say_digits(match[0]))
    return match[0]


class Code(CodeKind):
    """Any identifier that has a digit. Also used when a kind's name is unknown."""

    name = "code"
    title = "Code"
    order = 110
    speech_rules = (
        (CODE_IN_PARTS, _say_code),
        (rf"(?i)\b({_LABEL} )(\d{{3,}}+){_NO_MORE_DIGITS}", _say_labelled_digits),
        (rf"(?i)\b({_ENDING_IN} )(\d{{3,4}}){_NO_MORE_DIGITS}", _say_labelled_digits),
        (_SERVICE_NUMBER, _say_service_number),
    )

    def find(self, tokens: Tokens) -> Iterator[Found]:
        """Yields each code, skipping dates, times, decimals and ordinary text."""
        starts_of_dates = {found.first for found in dates(tokens)}
        stop = 0
        for at, token in enumerate(tokens):
            if at < stop or token.kind != "number":
                continue
            value, first = _letters_before(tokens, at)
            stop = at + 1
            while stop < at + MOST_TOKENS_IN_A_CODE and _extends_code(tokens, first, stop):
                stop += 1
            value += "".join(map(code_characters, tokens[at:stop])).upper()
            is_time_or_decimal = any(part.gap in (":", ".") for part in tokens[at + 1 : stop])
            if at in starts_of_dates or is_time_or_decimal or not _looks_like_code(value):
                continue
            if stands_alone(tokens, first, stop) and not is_ordinary_text(tokens, first, stop):
                yield Found(value, first, stop)

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        """Yields each place where the code occurs. `B, 2275533` is not the code `2275533`."""
        for found in super().locate(value, normal_form, tokens):
            if not _follows_its_letter(tokens, found.first):
                yield found
        if not re.search(r"\d", value):
            yield from _same_words(value, tokens)


def _same_words(value: str, tokens: Tokens) -> Iterator[Found]:
    """Finds a value that is made of words, such as a drug.

    "Metformin 500" has the value `metformin`, but `REF-ABC-001` doesn't have the value `ABC`.
    """
    wanted = [token.text for token in tokens_without_edges(value)]
    for first in range(len(tokens)):
        stop = first + len(wanted)
        if not wanted or [token.text for token in tokens[first:stop]] != wanted:
            continue
        is_joined_before = first > 0 and tokens[first].pause == Pause.NONE
        if not is_joined_before and tokens[stop].pause != Pause.NONE:
            yield Found(value, first, stop)


def _follows_its_letter(tokens: Tokens, first: int) -> bool:
    """Whether a number comes after a letter that isn't the end of a spelled name, or a size."""
    before, earlier = tokens[first - 1], tokens[first - 2]
    if tokens[first].kind != "number" or tokens[first].pause > Pause.COMMA:
        return False
    is_letter = bool(letter(before)) and _is_in_capitals(before) and before.raw != "I"
    return is_letter and not letter(earlier) and earlier.text not in context_words.LETTERED


def _looks_like_code(value: str) -> bool:
    shortest = _FEWEST_DIGITS if value.isdecimal() else _FEWEST_CHARACTERS_WITH_LETTERS
    return len(value) >= shortest and value[0].isalnum()


def _letters_before(tokens: Tokens, stop: int) -> tuple[str, int]:
    """Returns the letters before a code's first digit, and the index at which they start."""
    if tokens[stop - 1].text == "underscore":
        return user_name_before(tokens, stop)
    first = stop
    while _is_in_capitals(tokens[first - 1]) and first > stop - MOST_TOKENS_IN_A_CODE:
        if tokens[first].pause > (Pause.COMMA if letter(tokens[first - 1]) else Pause.NONE):
            break
        first -= 1
    return "".join(map(code_characters, tokens[first:stop])).upper(), first


def _is_in_capitals(token: Token) -> bool:
    """Whether a token is capitals such as `HAT`, or stands for one: `Bravo`, `H as in Henry`."""
    if token.text in SPELLING_ONLY:
        return True
    return token.raw.isupper() or re.match(r"[A-Z],? as in ", token.raw) is not None


def _extends_code(tokens: Tokens, first: int, at: int) -> bool:
    """Whether the token at `at` continues the code that starts at `first`."""
    if letter(tokens[at]) and tokens[at].text not in ("i", "a"):
        return tokens[at].pause <= Pause.COMMA
    return bool(code_characters(tokens[at])) and runs_on(tokens, first, at)


KIND = Code()
