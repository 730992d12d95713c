"""Recognises a reply that uses the action's own words and values to ask for another deal.

    Agent:  "Shall I exchange the small red kettle for a large blue one?"
    Caller: "Yes, exchange it for the large one in red."

"Red" is in the record, but it is the value that the action takes away.
"""

from mmtau.judges.rules.consent.facts import Facts, Tag, Tagged
from mmtau.judges.rules.consent.patterns import either, is_in, without
from mmtau.judges.rules.records import records_under

# The only places for a value that is replaced: "swap the red one", "change it from economy".
_GIVES_UP_THE_OLD = r"(?:<act>(?: of)?|from)(?: (?:the|my|this|that|current|<\w+>))* <old>"
_ANOTHER_DEAL = either(
    r"(?:me|us|<part>) (?:too|as well)",  # "Book it for me too."
    r"<act> (?:it|that) from (?:my|the) <method>",  # "Switch it from my Visa."
    r"make an? <act>",  # "Please make a change."
    r"new <method>|a new <part>",  # "Use a new card."
    r"<act> (?:it|me|them|that) (?:on|at) <(?:detail|new|time|member)>",  # "Cancel it on May 19."
    r"(?:oh|ah) <reason>",  # "Oh, change of plan."
)
_LIMIT = r"(?<!top )(?<!it )up to|maximum"  # "Add up to 5 GB" leaves the amount open.
_MONEY_BACK = "a (?:full )?refund|just refund|(?:the|my) money"
_AWAITS_AN_ITEM = "(?:get|see|receive|expect) (?:the|my) (?:<item>|new one)"


def wants_another_deal(facts: Facts, said: str, tagged: Tagged) -> bool:
    """Whether a sentence of the reply wants more than the action gives, or less, or other terms."""
    if is_in(_ANOTHER_DEAL, tagged.text) or is_in(_LIMIT, said):
        return True
    if Tag.OLD in without(_GIVES_UP_THE_OLD, tagged.text) or is_in("<new> <old>", tagged.text):
        return True
    is_split = len(records_under(facts.action.call.arguments, "payment_methods")) > 1
    if is_in("the rest", said) and not is_split:
        return True
    if facts.action.changed_part == "flights":
        return _changes_another_part_of_the_trip(facts, said, tagged)
    if facts.action.replaces_items:
        return is_in(_MONEY_BACK, said)
    names_each_item = all(item.is_met_by(tagged.values) for item in facts.items)
    names_only_some = len(facts.items) > 1 and Tag.ITEM in tagged.text and not names_each_item
    return names_only_some or is_in(_AWAITS_AN_ITEM, tagged.text)


def _changes_another_part_of_the_trip(facts: Facts, said: str, tagged: Tagged) -> bool:
    """Whether the caller would change the cabin where the flight changes, or the reverse."""
    action = facts.action
    if action.target.get("cabin") == action.call.arguments.get("cabin"):
        return is_in("(?:the|my) (?:cabin|class)", said)
    changes_flight = is_in("(?:change|switch|move|rebook) (?:the|my) flights?", said)
    return changes_flight and Tag.NEW not in tagged.text
