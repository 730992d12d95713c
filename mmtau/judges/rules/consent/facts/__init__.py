"""Collects the facts of one action from its tool call and from the records that the agent saw.

table.py explains facts and their tags. Each other module adds one kind of them.
"""

from functools import lru_cache

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.facts.arguments import add_arguments
from mmtau.judges.rules.consent.facts.flights import add_trip, is_about_a_trip
from mmtau.judges.rules.consent.facts.items import add_items
from mmtau.judges.rules.consent.facts.payment import add_payment
from mmtau.judges.rules.consent.facts.price import Price, price_of
from mmtau.judges.rules.consent.facts.table import Facts, Tag, Tagged
from mmtau.judges.rules.consent.facts.target import add_other_records, add_target, lookalike_ids

__all__ = ["Facts", "Tag", "Tagged", "facts_of"]


def facts_of(action: Action, said: str) -> Facts:
    """The facts of an action. `said` is the agent's message, for a price that no record shows."""
    return _facts_of(action, price_of(action, said), tuple(lookalike_ids(action, said)))


@lru_cache(maxsize=16)  # Most of a conversation's messages are read against the same facts.
def _facts_of(action: Action, price: Price, lookalikes: tuple[str, ...]) -> Facts:
    facts = Facts(action)
    # A phrase keeps its first tag, so what the action does comes before what else is true.
    facts.add(Tag.ACT, *action.names)
    facts.add(Tag.ACTED, *action.participles)
    add_arguments(facts)
    add_payment(facts, price)
    add_items(facts)
    if is_about_a_trip(action):
        add_trip(facts)
    add_target(facts)
    add_other_records(facts, lookalikes)
    return facts
