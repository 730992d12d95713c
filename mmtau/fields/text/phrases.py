"""Merges phrases such as `twenty five`, `double n` and `M as in Mike` into single tokens."""

from mmtau.fields.currencies import BY_SIGN
from mmtau.fields.locales.en.vocabulary import (
    CARDINALS,
    FUNCTION_WORDS,
    LETTER_NAMES,
    ORDINALS,
    SEPARATORS,
    SPELLING_ALPHABET,
    TWO_WORD_PUNCTUATION,
)
from mmtau.fields.text.tokens import EDGE, Pause, Token, Tokens, TokenType

_REPEATS = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4}
# The words at which a phrase can be recognised.
_KEY_WORDS = {
    *CARDINALS,
    *ORDINALS,
    *_REPEATS,
    "oh",
    "o",
    "as",
    "for",
    "like",
    *(first for first, _ in TWO_WORD_PUNCTUATION),
}


def merge_phrases(tokens: list[Token], text: str) -> Tokens:
    """Returns the tokens of a text with each phrase replaced by one token."""
    output: list[Token] = []
    done = 0
    key_words = [at for at, token in enumerate(tokens) if token.text in _KEY_WORDS]
    for at in key_words:
        if at >= done and _stands_apart(tokens, at):
            output += tokens[done:at]
            done = _merge_phrase(tokens, at, output, text)
    return (*output, *tokens[done:])


def _stands_apart(tokens: Tokens, at: int) -> bool:
    """Whether a word is separate from its neighbours, unlike the `SIX` of `A2SIX9`."""
    before, after = tokens[at - 1], tokens[at + 1]
    glued_on = before.kind != "edge" and not tokens[at].gap and before.raw not in BY_SIGN
    return not glued_on and (after.kind == "edge" or bool(after.gap) or after.raw == "%")


def _merge_phrase(tokens: Tokens, at: int, output: list[Token], text: str) -> int:
    """Appends the token for the phrase at `at` to `output`, and returns the index after it."""
    token, after = tokens[at], tokens[at + 1]
    before = output[-1] if output else EDGE

    def merged(first: Token, stop: int, value: str, kind: TokenType) -> Token:
        end = tokens[stop - 1].end
        return first._replace(text=value, kind=kind, raw=text[first.start : end], end=end)

    is_scale = CARDINALS.get(token.text, 0) >= 100
    # The "second" of "per second" and the "million" of "1.5 million" stay words.
    is_rate = (before.text, token.text) == ("per", "second")
    is_unit = is_rate or (is_scale and before.kind == "number")
    if (token.text in CARDINALS or token.text in ORDINALS) and not is_unit:
        value, stop = _number_words(tokens, at)
        if is_scale and before.text == "a":
            token = output.pop()
        kind: TokenType = "ordinal" if tokens[stop - 1].text in ORDINALS else "number"
        output.append(merged(token, stop, str(value), kind))
        return stop
    if _starts_repeat(tokens, at, before) and (said := _repeated(token, after)):
        output.append(merged(token, at + 2, said, "number" if said.isdecimal() else "word"))
        return at + 2
    if after.gap == " " and (mark := TWO_WORD_PUNCTUATION.get((token.text, after.text))):
        output.append(merged(token, at + 2, mark, "word"))
        return at + 2
    if example := _example_word(tokens, at, before):
        output[-1] = merged(before, example + 1, tokens[example].text[0], "word")
        return example + 1
    if _is_zero(tokens, at, before):
        token = token._replace(text="0", kind="number")
    output.append(token)
    return at + 1


def _number_words(tokens: Tokens, first: int) -> tuple[int, int]:
    """Reads the longest well-formed number in words. Returns its value and the index after it."""
    total = 0  # the finished thousands, millions and so on
    group = 0  # the part below a thousand that is being read
    next_limit = 10**15  # the next small number must be below this: 10 after "twenty"
    last_scale = 10**15  # the next scale must be below this: no "million" after "thousand"
    stop = at = first
    while True:
        word = tokens[at].text
        value = CARDINALS.get(word, ORDINALS.get(word))
        if value is None:
            break
        can_be_multiplied = group > 0 or stop == first
        if value < 100:
            if stop > first and not _continues(tokens, at, value, next_limit):
                break
            group += value
            next_limit = 10 if value >= 20 else 0
        elif value == 100 and group < 100 and can_be_multiplied:
            group = (group or 1) * 100
            next_limit = 100
        elif 100 < value < last_scale and can_be_multiplied:
            total += (group or 1) * value
            group, next_limit, last_scale = 0, 1000, value
        else:
            break
        stop = at = at + 1
        if value >= 100 and tokens[at].text == "and":
            at += 1
        # "One thousand, two hundred" is one number, but "twenty, five" is two.
        longest_pause = Pause.COMMA if value > 100 else Pause.SPACE
        if word in ORDINALS or tokens[at].pause > longest_pause:
            break
    return total + group, stop


def _continues(tokens: Tokens, at: int, value: int, next_limit: int) -> bool:
    """Whether a word below a hundred belongs to the number before it."""
    after = tokens[at + 1]
    following = CARDINALS.get(after.text, 100) if after.pause <= Pause.SPACE else 100
    # "Eight hundred five five five" is 800 555.
    starts_digits = next_limit >= 100 and value < 10 and following < 10
    after_thousands = tokens[at - 1].text == "thousand" and tokens[at].pause == Pause.COMMA
    is_separate = after_thousands and after.text != "hundred"
    return 0 < value < next_limit and not starts_digits and not is_separate


def _starts_repeat(tokens: Tokens, at: int, before: Token) -> bool:
    """Whether the token is a word such as `double`, and applies to the next token.

    A recogniser that puts a comma after every character also writes `3, double, 2, 4`.
    """
    token, after = tokens[at], tokens[at + 1]
    if token.text not in _REPEATS:
        return False
    if after.pause <= Pause.SPACE:
        return True
    follows_character = len(before.text) == 1 and token.pause == after.pause == Pause.COMMA
    return follows_character and len(after.raw) == 1 and tokens[at + 2].pause >= Pause.COMMA


def _repeated(repeat: Token, token: Token) -> str:
    """Returns what `double five` or `triple N` means (`55`, `nnn`), or else an empty string."""
    if repeat.text == "double" and token.text in ("u", "you"):
        return "w"
    is_letter_name = token.text in LETTER_NAMES and token.text not in FUNCTION_WORDS
    word = LETTER_NAMES[token.text] if is_letter_name else token.text
    character = "0" if word == "oh" else str(CARDINALS.get(word, word))
    return character * _REPEATS[repeat.text] if len(character) == 1 and character.isalnum() else ""


def _example_word(tokens: Tokens, at: int, letter: Token) -> int | None:
    """Returns the index of the `Mike` in `M as in Mike`, or None if this is no such phrase.

    A recogniser gets the example word right more often than the letter, so its initial is used.
    """
    if letter.kind != "word" or len(LETTER_NAMES.get(letter.text, letter.text)) != 1:
        return None
    link, after = tokens[at].text, tokens[at + 1]
    if link == "as" and after.text == "in" and tokens[at + 2].kind == "word":
        is_certain = len(letter.text) == 1 or tokens[at + 2].text[0] == LETTER_NAMES[letter.text]
        return at + 2 if is_certain else None
    example = at + 2 if (link, after.text) == ("like", "in") else at + 1
    if link not in ("for", "like", "as") or tokens[example].text[:1] != letter.text:
        return None
    if tokens[example].text in SPELLING_ALPHABET:
        return example
    is_prose = (letter.text, link) == ("i", "like") or tokens[example].text in FUNCTION_WORDS
    is_in_code = letter.start > 0 and not letter.gap
    if is_prose or is_in_code or not _ends_example(tokens[example + 1]):
        return None
    return example


def _ends_example(after: Token) -> bool:
    """Whether the token after an example word fits a spelling, unlike in `seat A for Anna Lee`."""
    if after.pause > Pause.SPACE or after.kind != "word" or len(after.text) == 1:
        return True
    return after.text in SEPARATORS or after.text in CARDINALS or after.text in ("at", *_REPEATS)


def _is_zero(tokens: Tokens, at: int, before: Token) -> bool:
    """Whether an `oh` or `o` is the digit zero, because it is next to other digits.

    A capital O doesn't count, since it may be the letter, as in `B five O D`.
    """
    if tokens[at].text != "oh" and tokens[at].raw != "o":
        return False
    after = tokens[at + 1]
    digit_after = _starts_digits(tokens, at + 1, follows_number=before.kind == "number")
    pause_before = tokens[at].pause if before.kind == "number" else Pause.BREAK
    pause_after = after.pause if digit_after else Pause.BREAK
    if tokens[at].raw == "o":
        return max(pause_before, pause_after) <= Pause.SPACE
    is_ohio = tokens[at].raw == "OH" and before.kind != "number"
    is_beside_digit = min(pause_before, pause_after) <= Pause.SPACE
    is_between_digits = max(pause_before, pause_after) <= Pause.COMMA
    return not is_ohio and (is_beside_digit or is_between_digits)


def _starts_digits(tokens: Tokens, at: int, *, follows_number: bool) -> bool:
    """Whether digits are read out from here: `five`, `double five` or `fifty-one fifty`."""
    token = tokens[at + 1] if tokens[at].text in _REPEATS else tokens[at]
    value = CARDINALS.get(token.text, 100)
    if token.kind == "number" or token.text == "oh" or value < 10:
        return True
    if value >= 100 or tokens[at].text in _REPEATS:
        return False
    # A pair needs other digits beside it, since "oh twenty dollars" is an exclamation.
    after = tokens[_number_words(tokens, at)[1]]
    if after.pause <= Pause.COMMA and after.text in (*CARDINALS, *_REPEATS, "oh"):
        return True
    return follows_number and after.pause > Pause.SPACE
