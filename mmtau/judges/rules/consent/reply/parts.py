"""Cuts a sentence of the caller's reply into parts of known shapes.

    "yes please <act> it thanks"    Assent, a request and a courtesy.

The patterns expect a sentence whose facts are tagged.
"""

from enum import Enum, auto
from typing import NamedTuple

from mmtau.judges.rules.consent.patterns import any_word, either, whole_words
from mmtau.judges.rules.consent.reply import assent
from mmtau.judges.rules.consent.reply.assent import made_of
from mmtau.judges.rules.consent.request.asking import CARRY_OUT, THE_ACTION


class Part(Enum):
    """What a part of a reply does."""

    STRONG_ASSENT = auto()  # "Yes"
    COMMAND = auto()  # "Go ahead"
    VERIFIES = auto()  # "That's correct"
    WEAK_ASSENT = auto()  # "Okay"
    ECHO = auto()  # "I do"
    REQUEST = auto()  # "Please cancel it"
    RESTATEMENT = auto()  # "Cancel it", which can also mean "forget your offer"
    TERMS = auto()  # "Use my Visa"
    ONLY_ITEM = auto()  # "It's just the teapot"
    NOTHING_ELSE = auto()  # "No other changes"
    NEEDS_SERVICE = auto()  # "I need my internet working"
    FAULTS_THE_ITEM = auto()  # "It doesn't fit"
    ASIDE = auto()  # "Thanks for your help"
    COURTESY = auto()  # "Please"


_VALUE = any_word(
    """<record> <id> <listed_id> <part> <item> <quantity> <new> <old> <detail> <method> <charge>
    <refund> <member> <route> <time> <reason>"""
)
_BEFORE_VALUE = any_word(
    r"the my an? this that these those all(?:\sof)? both(?:\sof)? whole entire new current full"
)
_AFTER_VALUE = any_word(r"ones? class cabin version option model id number charge item\sid plan")
# A phrase that is built on a true value: "the large blue one", "my Visa", "the refund".
_NOUN_PHRASE = (
    rf"(?:{_BEFORE_VALUE} )*(?:{_VALUE}(?: {_AFTER_VALUE})*|refund(?: going)?"
    r"|(?:price )?difference)(?!\S)"
)
_LINK = either(
    r"for|to|from|in|on|at|as|of|using|because(?: it's| it is| it was)?|since|→|back (?:to|on)",
    r"with(?! (?:\S+ )?(?:\S+ )?<record>)|and(?= the| my| <| refund)",
)
_FURTHER_VALUES = f"(?:(?: {_LINK})? {_NOUN_PHRASE})*"
# What may follow the action's verb in a restatement.
_VALUES = (
    r"(?: (?:it|them(?: both| all)?|both|all of (?:it|them)|(?:that|this)(?: one)?|us|me"
    rf"|request|process)(?!\S))?{_FURTHER_VALUES}"
)
_WANTS = (
    r"(?:please(?! just)|let's|you (?:can|may)|i(?:(?:'d| would) like| want| wish)(?: you)? to"
    r"|i'm (?:ready|willing|happy) to|i confirm(?: that)? i(?:'d like| would like| want) to)"
)
PROCEED = r"(?:go ahead|proceed|move forward)"
_RESTATES = either(
    rf"(?:{PROCEED} (?:with|and) )?(?:{CARRY_OUT} )?{THE_ACTION}",
    rf"(?:{PROCEED} (?:with|and) )?(?:just )?<act>",
    r"(?:let's )?(?:i'll )?(?:go with|take)(?= the <new>)",
)
_MONEY = r"(?:the |any |my )?(?:full )?(?:refund|(?:price )?difference|charge|amount|money|rest)"
_PAID_FOR = made_of("it the any <detail> <charge> <act> difference refund charges? payment needed")
_TERMS = either(
    rf"(?:(?:{_WANTS}|i'll(?: be)?|i will|just|(?:can|could) you(?: please)?) )?"
    rf"(?:use|pay|paying|put|charge|refund|send|process|issue|apply)(?: it| that| {_MONEY})?"
    rf"{_FURTHER_VALUES}(?: {_LINK})?(?: my| the)? <method>(?: on file)?"
    rf"(?: (?:to pay for|to cover|for){_PAID_FOR})?(?: \?)?",
    r"(?:(?:back )?(?:to|on) )?(?:the|my) (?:<method>|<charge>|<refund>)(?: refund| charge)?"
    r"(?: (?:is|works) (?:fine|okay|ok|good))?|(?:<method>|<charge>) (?:is|works) (?:fine|okay)",
    r"(?:i'm (?:ok|okay|fine|happy|good) (?:with|to)|i accept|i agree to|i confirm)"
    + made_of("paying pay using use have the my charge cost fee refund go going back for to of")
    + f" (?:<charge>|<refund>|<method>|<act>)(?: charge)?(?: (?:for|to) <act>)?{_VALUES}",
    rf"(?:process|issue) the (?:full )?refund{_VALUES}",
    r"(?:(?:because|since|as|(?:the )?reason(?: for (?:the )?<act>)?(?: is)?(?: that)?) )?"
    r"(?:(?:it's|it is|it was|they're|they are) )?<reason>",
    r"(?:the|in) (?:<new> )+(?:one|<item>)|(?:that's )?(?:<record> )?<id>",
    r"the <other_item> (?:can stay|stays|is fine)(?: as (?:it )?is| the same)?",
    r"i(?:'d)? (?:much |really )?(?:prefer|rather have|like|want) the (?:<new> )+(?:one|<item>)",
    r"(?:but )?(?:i'll |i'm )?keep(?:ing)? the <other_item>(?: and (?:the )?<other_item>)*",
    r"i(?: also)?(?: want(?: to make sure i get)?|(?:'d| would) like) a (?:full )?refund"
    r"(?: for this <act>)?",
)
_IN_THE_ORDER = r"(?: (?:in|from|to|for|on) (?:that|this|the|my) <record>)?"
_PATTERN_OF_PART = {
    Part.STRONG_ASSENT: assent.STRONG_ASSENT,
    Part.COMMAND: f"(?:{_WANTS} |just )?{assent.COMMAND}",
    Part.VERIFIES: f"(?<!please ){assent.VERIFIES}",
    Part.WEAK_ASSENT: assent.WEAK_ASSENT,
    Part.ECHO: r"(?:i do|i would|you may|you can|you do)(?= please| thank|$)",
    Part.REQUEST: f"(?:{_WANTS} |(?={PROCEED} |i confirm )(?:i )?){_RESTATES}{_VALUES}",
    Part.RESTATEMENT: f"(?!{THE_ACTION}){_RESTATES}{_VALUES}",
    Part.TERMS: _TERMS,
    Part.ONLY_ITEM: assent.ONLY_ITEM + _IN_THE_ORDER,
    Part.NOTHING_ELSE: assent.NOTHING_ELSE + _IN_THE_ORDER,
    Part.NEEDS_SERVICE: assent.NEEDS_SERVICE,
    Part.FAULTS_THE_ITEM: assent.FAULTS_THE_ITEM,
    Part.ASIDE: assent.ASIDE,
    Part.COURTESY: assent.COURTESY,
}


class Piece(NamedTuple):
    """A stretch of a reply, and what it does."""

    part: Part
    text: str


def cut_into_pieces(text: str) -> list[Piece] | None:
    """Cuts a tagged sentence into known parts, the longest first. None if that can't be done."""
    # The pieces that lead up to each place in the text.
    reached: dict[int, list[Piece]] = {0: []}
    to_read = [0]
    while to_read:
        start = to_read.pop()
        if start >= len(text):
            return reached[start]
        found = []
        for part, pattern in _PATTERN_OF_PART.items():
            if match := whole_words(pattern).match(text, start):
                found.append((match.end() + 1, Piece(part, match[0])))
        for end, piece in sorted(found, key=lambda each: each[0]):
            if end not in reached:
                reached[end] = [*reached[start], piece]
                to_read.append(end)
    return None


def texts_of(pieces: list[Piece], part: Part) -> list[str]:
    """The text of each piece that plays the given part."""
    return [piece.text for piece in pieces if piece.part is part]
