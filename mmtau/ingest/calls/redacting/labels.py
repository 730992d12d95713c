"""Finds *labels*: words such as "zip code", which say what kind of value comes next."""

import re

NUMBER = "number"
"""The kind of a number or a code of which nothing more is known."""

WORDS_BY_KIND = {
    "email": r"e-? ?mail( address)?",
    "birth date": r"birth ?(date|day)?|d\.?o\.?b|born",
    "expiry": r"expiry|expiration|exp|(card|it|and) expires?|valid thru",
    "passcode": r"pin|cv[cv]2?|csc|otp|pass ?code|(security|verification|access) code|on the back",
    "password": r"pass ?(word|phrase)|maiden name|(security|secret) (word|answer)|user ?name"
    r"|^secret$|security question|first pet|(city|town) were you born",
    "ssn": r"ssn|social( security)?|national insurance|tax id",
    "card": r"card(?! ?holder)|visa|master ?card|amex",
    "phone": r"(tele|cell)?phone|mobile|cell|tel|fax|call ?back|(call|reach|text) (me|you) (at|on)",
    "zip": r"zip ?(code)?|post(al)? ?code",
    "address": r"address|street|(i|you) live",
    "account": r"account|iban|routing|sort code",
    "name": r"(sur|first|last|full|nick)?name|card ?holder|who['’]s calling"
    r"|who (am i|do i have the pleasure of) (speaking|talking)",
    NUMBER: r"number|code|id|digits?|reference|confirmation|passport|licen[cs]e|extension"
    r"|end(ing|s) (in|with)|last (four|4)",
}
_KINDS = list(WORDS_BY_KIND)
_LABEL = re.compile(
    "|".join(
        rf"\b(?P<kind{index}>{words})\b" for index, words in enumerate(WORDS_BY_KIND.values())
    ),
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"""
    \b(what|who|tell|give|need|provide|confirm|verify|spell|say|read|repeat|enter|state|share
      |(can|could|may)[ ](i|we))\b[^.?!]{0,30}\b(your|the|full|am[ ]i|calling|you[ ]born)\b
    |^\W*(and[ ]|now[ ])?(your|the)\b[^.]*\?  # And your zip code?
    |^\W*(\w+\W+){1,4}(please\W*|(?<=\?))$    # Zip code, please.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LABEL_REACH = 60
"""A label applies to a value that begins within this many characters."""


def kinds_named(text: str) -> list[str]:
    """The kinds that a text has labels of, in order."""
    return [
        _KINDS[int(str(label.lastgroup).removeprefix("kind"))] for label in _LABEL.finditer(text)
    ]


def kinds_before(text: str, position: int) -> list[str]:
    """The kinds that are named shortly before a position, the nearest first."""
    return kinds_named(text[max(0, position - _LABEL_REACH) : position])[::-1]


def kinds_requested(text: str) -> list[str]:
    """The kinds that a text asks for, as "What's your zip code?" does."""
    sentences = re.split(r"(?<=[.?!])\s+", text)
    return [kind for each in sentences if _REQUEST.search(each) for kind in kinds_named(each)]
