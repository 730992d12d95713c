"""Phrases for the items that a tool call returns or exchanges.

    Agent: "Shall I exchange the red kettle for a blue one?"

This module builds the pattern for "the red kettle for a blue one". An item's options are its
variant's attributes, such as colour and size.
"""

from mmtau.judges.rules.consent.action import Action, name_words
from mmtau.judges.rules.consent.patterns import NOTHING, code, either, list_of, literal, money
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.records import Record, number_under, records_under

ITEM_ARGUMENTS = ("item_ids", "new_item_ids")

_ONLY_ONCE = either(
    r"(?:an|each|this) order allows only one (?:exchange or return|return or exchange)",
    r"(?:an order's items|(?:the )?items(?: in (?:this|an|the) order)?)"
    r" can (?:be (?:changed|modified|exchanged) only|only be (?:changed|modified|exchanged)) once",
    r"(?:after that|afterwards) the order (?:can't|cannot) be (?:changed|modified)"
    r"(?: or cancell?ed)?(?: again)?",
    r"(?:so )?please tell me now if you want any other changes(?: to it)?",
    r"nothing about the order can be changed afterwards",
    r"this (?:action )?can (?:only be done|be done only) once(?: per order)?",
    r"once (?:this|the) (?:modification|change) is made no further changes(?: or cancellations)?"
    r" can be (?:done|made)(?: to this order)?",
)


def add_items(wording: Wording, action: Action, record: str) -> None:
    """Adds and requires the phrases for each item. `record` is a pattern for their order."""
    old_items, new_items = items_of(action, "item_ids"), items_of(action, "new_item_ids")
    ids = [str(item["item_id"]) for item in old_items]
    is_exchange = "new_item_ids" in action.call.arguments
    # No phrase says "two of the kettles", so a repeated id can't be stated.
    if not ids or len(set(ids)) < len(ids) or (is_exchange and len(new_items) != len(ids)):
        wording.required.append(NOTHING)
        return
    order_items = records_under(action.target, "items")
    ordered = [_ordered_item(item, order_items) for item in old_items]
    wording.terms.append(f"(?:from|in|on|of) {record}")
    wording.details += [_ONLY_ONCE, _items_left_alone(order_items, ids)]
    only_change = either(*ordered, "this|that") if len(ids) == 1 else NOTHING
    wording.details.append(f"if {only_change} is (?:the|your) only (?:item|change)")
    if len(ids) == 1:
        wording.terms.append(f"^it's just {ordered[0]}$")
    if is_exchange:
        replacements = [
            _replacement(old, new) for old, new in zip(old_items, new_items, strict=True)
        ]
        _add_exchanges(wording, action, ordered, replacements)
    else:
        wording.objects.append(list_of(either(*ordered)))
        wording.details += [f"^{either(*ordered)}$", "items? to (?:return|be returned)"]
        wording.objects.append("the following items?")
        wording.terms.append("^(?:the )?refund method")
        # "Return the kettle to you" has it going the wrong way.
        wording.forbidden.append(r"^(?:(?!refund).)*\bto you\b")
        wording.required += ordered


def _add_exchanges(wording: Wording, action: Action, old: list[str], new: list[str]) -> None:
    """Adds the ways to say which item replaces which."""
    swaps = []
    for before, after in zip(old, new, strict=True):
        swap = f"{before} (?:for|with|to) {after}"
        passive = f"{before} will be {action.participle} (?:for|with|to) {after}"
        listed = f"current item {before}", f"new item {after}"
        ways = [swap, passive, r"\n".join(listed)]
        swaps.append(swap)
        wording.details += [passive, *listed]
        if len(old) == 1:
            # "If the teapot is your only change, I'll swap it for the glass one."
            swaps.append(f"it (?:for|with|to) {after}")
            ways.append(f"{before} (?:\\S+ )*?{action.verb} {swaps[-1]}")
        wording.required.append(either(*ways))
    wording.objects.append(list_of(either(*swaps)))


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


def _items_left_alone(order_items: list[Record], changed_ids: list[str]) -> str:
    """A pattern for "leave the lamp unchanged", about an item that the tool call doesn't touch."""
    changed = [item.get("name") for item in order_items if item.get("item_id") in changed_ids]
    others = [literal(item.get("name")) for item in order_items if item.get("name") not in changed]
    item = f"(?:the |your |an? )?{either(*others)}"
    return either(
        f"(?:leave|keep) {item} (?:unchanged|as (?:it )?is)",
        f"{item} (?:will remain unchanged|stays as (?:it )?is)",
        f"it also has {list_of(item)}$",
    )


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
    noun = either("one|option|version|model", literal(old.get("name", "")))
    return either(_by_description(new, noun, changed), _by_id(new))


def _by_description(item: Record, noun: str, required_options: list[str]) -> str:
    """A pattern such as "the small blue kettle" or "one in blue", with an optional id and price."""
    option = either(*(_option(name, value) for name, value in _options(item).items()))
    before_option = f"(?:(?:{option}|{noun}|in|with|and|an?) ){{0,12}}"
    # One lookahead for each required option, so that the options may come in any order.
    requirements = "".join(f"(?={before_option}{wanted}(?!\\S))" for wanted in required_options)
    price = number_under(item, "price")
    amount = NOTHING if price is None else money(price)
    return (
        f"(?:(?:the|your|my|an?) )?(?:current )?{requirements}(?:{option} ){{0,6}}{noun}"
        f"(?: (?:in |with (?:an? )?)?{option}(?: (?:and )?{option}){{0,6}})?"
        f"(?: {_by_id(item)})?(?: (?:price |priced at |at )?{amount})?"
    )


def _option(name: str, value: object) -> str:
    """A pattern for an option, with or without its name: "blue", "blue dial", "color: blue"."""
    label = either(" ".join(name_words(name)), *name_words(name))
    if str(value).lower() in ("yes", "no", "none"):
        return f"{label} {literal(value)}"  # A bare "no" could belong to any other word.
    return f"(?:{label} )?{literal(value)}(?: {label})?"


def _by_id(item: Record) -> str:
    return f"(?:item (?:id )?)?{code(item['item_id'])}"


def _options(item: Record) -> Record:
    options = item.get("options")
    return options if isinstance(options, dict) else {}


def _options_unlike(item: Record, other: Record) -> list[str]:
    """Patterns for the item's options that the other item doesn't share."""
    others = _options(other)
    options = _options(item).items()
    return [_option(name, value) for name, value in options if others.get(name) != value]
