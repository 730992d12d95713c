"""Keypad entry: how keys are written in a turn, and when a caller keys a number in unasked."""

import re

from mmtau.call.caller_habits.caller_words import KeypadCues, caller_words
from mmtau.fields.locales import ENGLISH

MAX_KEYS = 200
"""The most keys in one reply, which take a minute to press."""

_MARK = re.compile(r"\[\s*keypad\s*:([\d*#\s().,-]*)\]", re.IGNORECASE | re.ASCII)
# A sentence with one number of at least four digits, which may have a phone number's punctuation.
_SENTENCE_WITH_NUMBER = re.compile(
    r"(?P<words>(?:[^\W\d]|['’,: ])*?)(?<!\w)(?P<number>\(?\d(?:[() -]{0,2}\d){3,})[.!]?"
)


def keypad_text(keys: str) -> str:
    """Keys as they are written in a caller's reply, and in what a text agent hears."""
    return f"[keypad: {keys}]"


def split_keys(reply: str) -> tuple[str, str]:
    """Returns a reply's words and its keys: "Sure. [keypad: 12#]" gives ("Sure.", "12#")."""
    keys = re.sub(r"[^\d*#]", "", "".join(_MARK.findall(reply)))
    if not keys:
        return reply, ""
    words = " ".join(_MARK.sub(" ", reply).split())
    return words if any(map(str.isalnum, words)) else "", keys


def with_number_keyed(reply: str, heard: str, language: str = ENGLISH) -> str:
    """Rewrites a reply so that its number is keyed in, if the agent's words invite that.

    The reply's last sentence must give the number and nothing else, as in "My zip is 19122.",
    and the others must have no digits. Otherwise it stays as it is.
    """
    cues = caller_words(language).keypad
    *others, last = re.split(r"(?<=[.!?])\s+", reply.strip())
    match = _SENTENCE_WITH_NUMBER.fullmatch(last)
    if not match or not _invites_keys(heard, cues) or re.search(r"\d", "".join(others)):
        return reply
    words = re.findall(r"[\w']+", match["words"].lower().replace("’", "'"))
    if not cues.words_around_a_number.issuperset(words):
        return reply
    keys = re.sub(r"\D", "", match["number"])
    if cues.ends_with_pound.search(heard):
        keys += "#"
    return " ".join([*others, keypad_text(keys)])


def _invites_keys(heard: str, cues: KeypadCues) -> bool:
    clauses = re.split(r"[.!?,;]", heard)
    return any(
        cues.invitations.search(each) and not cues.negations.search(each) for each in clauses
    )
