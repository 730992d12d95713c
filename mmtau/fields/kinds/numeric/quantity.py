"""Counts and measures, such as the `2.5` of `2.5 GB`."""

import re
from collections.abc import Iterator

from mmtau.fields.kind import ParsedKind
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS
from mmtau.fields.parsers.amounts import Amount, amounts_outside_dates
from mmtau.fields.parsers.fractions import is_common_fraction
from mmtau.fields.rewriting import Match
from mmtau.fields.spoken.pronunciation import in_words, say_amount
from mmtau.fields.text.boundaries import counts_something
from mmtau.fields.text.tokens import Found, Pause, Tokens

# A fraction with an optional whole number, such as "3/4" or "1 1/2", but not part of "3/4/24".
_FRACTION = r"(?<![\w.,:/$-])(?:(\d{1,3}) )?(\d\d?)/(\d\d?)\b(?!/|[.,]\d)"


def _say_fraction(match: Match) -> str:
    """Says `3/4` as `three quarters`, and `1 1/2` as `one and a half`."""
    whole, top, bottom = match.groups()
    text_after = match.string[match.end() :]
    if not whole and re.match(r" (?:stars?|rating)\b", text_after):
        return f"{top} out of {bottom}"
    if not is_common_fraction(top, bottom):
        return match[0]
    part = {"2": "half", "4": "quarter"}.get(bottom) or in_words(int(bottom), "ordinal")
    fraction = f"one {part}" if top == "1" else f"{in_words(int(top))} {part}s"
    if whole and fraction in ("one half", "one quarter"):
        return f"{say_amount(whole)} and a {part}"
    if whole:
        return f"{say_amount(whole)} and {fraction}"
    if part == "half" and re.match(r" (?:off|price)\b", text_after):
        return "half"
    return fraction


class Quantity(ParsedKind):
    """A number that counts or measures something, whatever its unit."""

    name = "quantity"
    title = "Quantity"
    order = 140
    speech_rules = ((_FRACTION, _say_fraction),)

    def find(self, tokens: Tokens) -> Iterator[Found]:
        for amount in amounts_outside_dates(tokens):
            if not _is_one_as_a_word(tokens, amount):
                yield Found(f"{amount.value.normalize():f}", amount.first, amount.stop)


def _is_one_as_a_word(tokens: Tokens, amount: Amount) -> bool:
    """Whether the word `one` is not a count, as in `one moment` or `the cheaper one`."""
    at = amount.first
    if amount.value != 1 or amount.stop != at + 1:
        return False
    before, one, after = tokens[at - 1], tokens[at], tokens[at + 1]
    next_two_words = f"{after.text} {tokens[at + 2].text}"
    starts_set_phrase = {after.text, next_two_words} & context_words.AFTER_ONE_IN_A_SET_PHRASE
    if after.pause <= Pause.SPACE and starts_set_phrase:
        return True
    if after.text == "minute":
        # "Just one minute" asks the caller to wait, while "it takes one minute" is a count.
        return one.pause >= Pause.COMMA or at == 0 or before.text in ("just", "me")
    if not one.in_words or one.pause > Pause.SPACE:
        return False
    if before.text in context_words.BEFORE_PRONOUN_ONE:
        return before.text in ("no", "which") or not counts_something(tokens, at)
    is_adjective = before.kind == "word" and before.text not in FUNCTION_WORDS
    follows_adjective = is_adjective and tokens[at - 2].text in context_words.BEFORE_PRONOUN_ONE
    return follows_adjective and not counts_something(tokens, at)


KIND = Quantity()
