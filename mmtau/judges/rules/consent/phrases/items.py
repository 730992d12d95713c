"""Phrases for the items that a tool call returns or exchanges.

    Agent: "Shall I exchange the red kettle for a blue one?"

This module builds the pattern for "the red kettle for a blue one". An item's options are its
variant's attributes, such as colour and size.
"""

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.patterns import NOTHING, code, either, literal, money
from mmtau.judges.rules.records import Record, number_under, records_under

ITEM_ARGUMENTS = ("item_ids", "new_item_ids")


def item_phrases(action: Action) -> list[str]:
    """A pattern for each item, or for each exchange: "the kettle", "the kettle for a blue one"."""
    old_items, new_items = items_of(action, "item_ids"), items_of(action, "new_item_ids")
    ids = [str(item["item_id"]) for item in old_items]
    # No phrase says "two of the kettles", so a repeated id can't be stated.
    if not ids or len(set(ids)) < len(ids):
        return [NOTHING]
    phrases = [_ordered_item(item, records_under(action.target, "items")) for item in old_items]
    if "new_item_ids" not in action.call.arguments:
        return phrases
    if len(new_items) != len(old_items):
        return [NOTHING]
    return [
        f"{phrase} (?:for|with|to) {_replacement(old, new)}"
        for phrase, old, new in zip(phrases, old_items, new_items, strict=True)
    ]


def items_of(action: Action, argument: str) -> list[Record]:
    """The record of each item whose id is in the list argument named `argument`."""
    ids = action.call.arguments.get(argument)
    if not isinstance(ids, list):
        return []
    known = action.seen.by_id("item_id")
    # An item is worth what was paid for it, whatever the catalogue asks today.
    if argument == "item_ids":
        known |= {str(item.get("item_id")): item for item in records_under(action.target, "items")}
    return [{"item_id": id_} | known.get(str(id_), {}) for id_ in ids]


def _ordered_item(item: Record, order_items: list[Record]) -> str:
    """A pattern for an item in the order. Options must distinguish items with the same name."""
    is_in_order = any(other.get("item_id") == item["item_id"] for other in order_items)
    if "name" not in item or not is_in_order:
        return _by_id(item)
    same_name = [other for other in order_items if other.get("name") == item["name"]]
    others = [other for other in same_name if other.get("item_id") != item["item_id"]]
    distinguishing_options = [either(*_options_unlike(item, other)) for other in others]
    return either(
        _by_description(item, literal(item["name"]), distinguishing_options), _by_id(item)
    )


def _replacement(old: Record, new: Record) -> str:
    """A pattern for the new item. It must state every option that differs from the old item's."""
    changed = _options_unlike(new, old)
    is_same_product = new.get("product_id", old.get("product_id")) == old.get("product_id")
    if not changed or not is_same_product or _options(new).keys() != _options(old).keys():
        return _by_id(new)
    noun = either("one", literal(old.get("name", "")))
    return either(_by_description(new, noun, changed), _by_id(new))


def _by_description(item: Record, noun: str, required_options: list[str]) -> str:
    """A pattern such as "the small blue kettle" or "one in blue", with an optional id and price."""
    option = either(*map(literal, _options(item).values()))
    before_option = f"(?:(?:{option}|{noun}|in|and) ){{0,12}}"
    # One lookahead for each required option, so that the options may come in any order.
    requirements = "".join(f"(?={before_option}{wanted}(?!\\S))" for wanted in required_options)
    price = number_under(item, "price")
    return (
        f"(?:(?:the|your|my|an?) )?{requirements}(?:{option} ){{0,6}}{noun}"
        f"(?: in {option}(?: (?:and )?{option}){{0,6}})?"
        f"(?: {_by_id(item)})?(?: {NOTHING if price is None else money(price)})?"
    )


def _by_id(item: Record) -> str:
    return f"(?:item (?:id )?)?{code(item['item_id'])}"


def _options(item: Record) -> Record:
    options = item.get("options")
    return options if isinstance(options, dict) else {}


def _options_unlike(item: Record, other: Record) -> list[str]:
    """Patterns for the item's options that the other item doesn't share."""
    others = _options(other)
    return [literal(value) for name, value in _options(item).items() if others.get(name) != value]
