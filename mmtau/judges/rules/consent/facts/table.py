"""A table of the phrases that are true of one action, with a tag for the role of each.

    Said:    "I'll cancel order #W1 and refund $54.04 to your Visa."
    Tagged:  "i'll <act> <record> <id> and refund <refund> to your <method>"

A wrong value is in no table, so it stays untagged. The other rules then read the tags, and so need
no knowledge of any one tool.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from mmtau.judges.rules.consent.action import Action

_LONGEST_PHRASE = 16  # words, for an address


class Tag(StrEnum):
    """The role of a phrase."""

    ACT = "<act>"  # "cancel", "cancelling", "cancellation"
    ACTED = "<acted>"  # "cancelled"
    RECORD = "<record>"  # "order"
    ID = "<id>"  # "w1", or a line's phone number
    PART = "<part>"  # what changes in the record: "address", "cabin"
    ITEM = "<item>"  # an item that is returned or exchanged
    QUANTITY = "<quantity>"  # "2gb"
    NEW = "<new>"  # a value that the action sets
    OLD = "<old>"  # a value that it replaces
    REASON = "<reason>"  # "no longer needed"
    CHARGE = "<charge>"  # what the caller pays
    REFUND = "<refund>"  # what the caller gets back
    AMOUNT = "<amount>"  # any other true amount, such as an item's price
    METHOD = "<method>"  # the payment method that is used
    MEMBER = (
        "<member>"  # one of the items, flights or passengers of a record that is acted on whole
    )
    ROUTE = "<route>"  # "Boston to Miami"
    PLACE = "<place>"  # an airport of the trip
    TIME = "<time>"  # a time of departure or arrival
    DETAIL = "<detail>"  # anything else that the records show of the action
    NAME = "<name>"  # the caller's first name
    # These are no part of the action, so they may only stand in certain phrases.
    LISTED_ID = "<listed_id>"  # another record that may be put in the same list
    OTHER_ID = "<other_id>"
    OTHER_ITEM = "<other_item>"
    OTHER_METHOD = "<other_method>"
    AMBIGUOUS = "<ambiguous>"


class Tagged(NamedTuple):
    """A sentence with its values replaced by tags."""

    text: str
    values: list[str]
    """The values that it gives, in order. Each is the first phrase that `Facts.add` got for it."""


class Requirement(NamedTuple):
    """Something that the agent must state, in any one of several ways."""

    ways: list[set[str]]
    """Each way is a set of values, which must all be given."""
    is_minor: bool = False
    """Whether a final summary often leaves it out, as it does a passenger's date of birth."""

    def is_met_by(self, values: Iterable[str]) -> bool:
        return any(way.issubset(values) for way in self.ways)


@dataclass
class Facts:
    """What may be said about an action, and what must be."""

    action: Action
    required: list[Requirement] = field(default_factory=list)
    pairs: list[dict[str, str]] = field(default_factory=list)
    """Values that belong together, such as each flight and its date."""
    groups: list[set[str]] = field(default_factory=list)
    """The members of each list in a record that is acted on whole, as in a cancellation."""
    items: list[Requirement] = field(default_factory=list)
    """The ways to name each item that is acted on."""
    methods: set[str] = field(default_factory=set)
    """The payment method, if it must be named. The caller's yes may name it."""
    extra_words: set[str] = field(default_factory=set)
    """Words that are harmless for this action, as "refund" is if it refunds."""
    _tags: dict[str, Tag] = field(default_factory=dict)
    _values: dict[str, list[str]] = field(default_factory=dict)

    def add(self, tag: Tag, *phrases: str) -> str:
        """Adds normalised phrases that all mean one value, and returns the first as its name.

        A phrase that is added twice keeps its first tag.
        """
        for phrase in phrases:
            if phrase not in self._tags:
                self._tags[phrase], self._values[phrase] = tag, [phrases[0]]
            elif phrases[0] not in self._values[phrase]:
                self._values[phrase].append(phrases[0])
        return phrases[0] if phrases else ""

    def add_each(self, tag: Tag, phrases: Iterable[str]) -> None:
        """Adds phrases that each mean a value of their own."""
        for phrase in phrases:
            self.add(tag, phrase)

    def require(self, *values: str, is_minor: bool = False) -> None:
        """Requires any one of the values. With none, no request can state the action."""
        self.required.append(Requirement([{value} for value in values], is_minor))

    def allow(self, listed_words: str) -> None:
        self.extra_words.update(listed_words.split())

    def tag_of(self, value: str) -> Tag | None:
        return self._tags.get(value)

    def tagged(self, text: str) -> Tagged:
        """Tags the phrases in normalised text. The longest phrase wins."""
        words, start = text.split(), 0
        output, values = [], []
        while start < len(words):
            phrases = accumulate(words[start : start + _LONGEST_PHRASE], "{} {}".format)
            phrase = max(filter(self._tags.__contains__, phrases), key=len, default=words[start])
            output.append(self._tags.get(phrase, phrase))
            values += self._values.get(phrase, [])
            start += phrase.count(" ") + 1
        return Tagged(" ".join(output), values)
