"""Keypad entry: how keys are written in a turn, and when a caller keys a number in unasked."""

import re

from mmtau.fields.vocabulary import word_set

MAX_KEYS = 200
"""The most keys in one reply, which take a minute to press."""

_MARK = re.compile(r"\[\s*keypad\s*:([\d*#\s().,-]*)\]", re.IGNORECASE | re.ASCII)
_INVITATION = re.compile(
    r"""
      \b(?:key|dial|number)[ -]?pad\b | \btouch[ -]?tone\b | \bkey\ (?:it\ |that\ |them\ )?in\b
    | \b(?:say|speak)\ or\ (?:enter|type|key)\b | \b(?:enter|type|key)\ or\ (?:say|speak)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_REFUSAL = re.compile(r"\b(?:not|never|cannot)\b|n['’]t\b", re.IGNORECASE)
_ENDS_WITH_POUND = re.compile(
    r"\b(?:followed by|then press|then hit|and press|end with) (?:the )?(?:(?:pound|hash)\b|#)",
    re.IGNORECASE,
)
# A sentence with one number of at least four digits, which may have a phone number's punctuation.
_SENTENCE_WITH_NUMBER = re.compile(
    r"(?P<words>[A-Za-z'’,: ]*?)(?<!\w)(?P<number>\(?\d(?:[() -]{0,2}\d){3,})[.!]?"
)
_WORDS_AROUND_A_NUMBER = word_set(
    "sure okay ok yes it it's that that's is my the phone number zip code account pin card order id"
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


def with_number_keyed(reply: str, heard: str) -> str:
    """Rewrites a reply so that its number is keyed in, if the agent's words invite that.

    The reply's last sentence must give the number and nothing else, as in "My zip is 19122.",
    and the others must have no digits. Otherwise it stays as it is.
    """
    *others, last = re.split(r"(?<=[.!?])\s+", reply.strip())
    match = _SENTENCE_WITH_NUMBER.fullmatch(last)
    if not match or not _invites_keys(heard) or re.search(r"\d", "".join(others)):
        return reply
    words = re.findall(r"[a-z']+", match["words"].lower().replace("’", "'"))
    if not _WORDS_AROUND_A_NUMBER.issuperset(words):
        return reply
    keys = re.sub(r"\D", "", match["number"])
    if _ENDS_WITH_POUND.search(heard):
        keys += "#"
    return " ".join([*others, keypad_text(keys)])


def _invites_keys(heard: str) -> bool:
    clauses = re.split(r"[.!?,;]", heard)
    return any(_INVITATION.search(clause) and not _REFUSAL.search(clause) for clause in clauses)
