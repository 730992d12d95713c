"""Writes web addresses, names with underscores and phone keys as they are spoken."""

import re

from mmtau.fields.rewriting import Match, Rules
from mmtau.fields.spoken.pronunciation import mark_identifier, say_digits, spell
from mmtau.fields.text.keypad import keypad_keys
from mmtau.fields.text.markdown import URL


def _say_url(match: Match) -> str:
    return spell(match[0], keep_words=True).replace(", dot, ", " dot ")


def _say_snake_case(match: Match) -> str:
    """Says a name with underscores.

    A user id is spelled letter by letter. `gift_card_123` is said as words, digits and
    `underscore`. `toggle_data` becomes `toggle data`.
    """
    if not re.search(r"\d$", match[0]):
        return match[0].replace("_", " ")
    is_user = re.fullmatch(r"[^_]+_[^_]+_\d{4}", match[0])
    return mark_identifier(spell(match[0], keep_words=not is_user))


def say_keys(sentence: str) -> str:
    """Replaces the phone's star and pound keys by their names."""
    for name, start, end in reversed(list(keypad_keys(sentence))):
        before = re.sub(r"\d+$", lambda digits: say_digits(digits[0]), sentence[:start])
        after = re.sub(r"^\d+", lambda digits: say_digits(digits[0]), sentence[end:])
        sentence = f"{before} {name} {after}"
    return sentence


URL_RULES: Rules = ((URL.pattern, _say_url),)
# Matches words joined by underscores, such as mei_li_8935.
SNAKE_CASE = r"\b[^\W_]++(?:_++[^\W_]++)++"
SNAKE_CASE_RULES: Rules = ((SNAKE_CASE, _say_snake_case),)
