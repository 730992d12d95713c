"""The words that a statement of an action may have besides the call's own values."""

import re

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.text import words

_GRAMMAR = """a an the your you you'll you'd it it's its that that's this these those them both all
    each per and to for from with on in at as of by is are be will would i i'll we there there's
    now today then also just so quite perfectly here right away what get gets go goes receive
    comes come ahead proceed process confirm confirmed complete make using ending within back"""
_MONEY = """refund refunded refunds charge charged charges cost costs fee price total amount bill
    difference pay paid payment payments method methods original full money dollars cents credit
    credited debit card gift paypal visa mastercard certificate account balance applied issued
    fare less minus extra additional more free"""
_THINGS = """order reservation line phone number id item items address shipping delivery home
    default apartment suite zip code reason new current pending delivered whole entire which has
    email confirmation instructions details summary safe final action business day days economy
    cabin class flight flights passenger passengers bag bags checked way round trip ordered
    mistake am pm a m p o'clock st nd rd th"""
_NUMBERS = """zero oh one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand half point"""
_TERMS = frozenset(f"{_GRAMMAR} {_MONEY} {_THINGS} {_NUMBERS}".split())
_PROPER_NAME = re.compile(r"(?<=[\w,] )[A-Z][A-Za-z]*\b(?!['’])")


class Terms:
    """The vocabulary in which one message may state an action."""

    def __init__(self, action: Action, said: str) -> None:
        self._verb = re.compile(f"{action.verb}|{action.participle}|{action.noun}")
        # Cities, months and brands can't be listed. `Values` checks the ones that matter.
        names = {name.lower() for name in _PROPER_NAME.findall(said)}
        self._known = _TERMS | action.nouns | action.values.record_words | names

    def cover(self, text: str) -> bool:
        """Whether every word is a number, a name, a word for the action or one of its terms."""
        return all(
            word in self._known
            or word.removesuffix("s") in self._known
            or re.search(r"\d", word)
            or re.fullmatch(r"[a-z?/→%]", word)
            for word in words(self._verb.sub("", text))
        )
