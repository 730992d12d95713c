"""Facts of the items that a tool call returns or exchanges.

    Agent: "Shall I exchange the red kettle for a blue one?"

"Kettle" is the item, "red" is an old value and "blue" a new one. An item's options are its
variant's attributes, such as colour and size.
"""

from collections import Counter

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.facts.table import Facts, Requirement, Tag
from mmtau.judges.rules.consent.facts.values import combined, phrase
from mmtau.judges.rules.consent.figures import money
from mmtau.judges.rules.records import Record, number_under, records_under

_SIZES = {"s": "small", "m": "medium", "l": "large", "xl": "extra large"}


def items_of(action: Action, argument: str) -> list[Record]:
    """The record of each item whose id is in the list argument named `argument`."""
    ids = action.call.arguments.get(argument)
    if not isinstance(ids, list):
        return []
    known = action.seen.by_id("item_id")
    # An item is worth what was paid for it, whatever the catalogue asks today.
    if argument == "item_ids":
        known = known | {
            str(item.get("item_id")): item for item in records_under(action.target, "items")
        }
    return [{"item_id": id_} | known.get(str(id_), {}) for id_ in ids]


def add_items(facts: Facts) -> None:
    """Adds and requires each item and its replacement, or else adds what the record contains."""
    action = facts.action
    ordered = records_under(action.target, "items")
    if "item_ids" not in action.call.arguments:
        _add_contents(facts, ordered)
        return
    old_items, new_items = items_of(action, "item_ids"), items_of(action, "new_item_ids")
    ids = [item["item_id"] for item in old_items]
    is_exchange = "new_item_ids" in action.call.arguments
    # No phrase says "two of the kettles", so a repeated id can't be stated.
    if (
        not ids
        or len(set(map(str, ids))) < len(ids)
        or (is_exchange and len(new_items) != len(ids))
    ):
        facts.require()
        return
    facts.add(Tag.PART, "items" if len(ids) > 1 else "item")
    facts.allow("item items product stock option options version model variant one ones")
    facts.allow("size color colour material style type match matching closest cheapest bought")
    if is_exchange:
        facts.allow("replacement old receive")
        _add_replacements(facts, list(zip(old_items, new_items, strict=True)))
    for item in old_items:
        _add_item(facts, item, ordered)
    for item in ordered:
        if item.get("item_id") not in ids:
            facts.add(Tag.OTHER_ITEM, *_names(item, ordered))
    _add_prices(facts, old_items)
    _add_prices(facts, new_items)


def _add_contents(facts: Facts, ordered: list[Record]) -> None:
    tag = Tag.MEMBER if facts.action.kind == "cancel" else Tag.DETAIL
    names = {facts.add(tag, *_names(item, ordered)) for item in ordered}
    if tag is Tag.MEMBER:
        facts.groups.append(names)
    for item in ordered:
        for name, value in _options(item).items():
            facts.add(Tag.DETAIL, *_option_phrases(name, value))
    if ordered:
        facts.allow("item items")
        _add_prices(facts, ordered)


def _add_prices(facts: Facts, items: list[Record]) -> None:
    prices = [price for item in items if (price := number_under(item, "price")) is not None]
    facts.add_each(Tag.AMOUNT, map(money, [*prices, sum(prices)] if prices else []))


def _add_item(facts: Facts, item: Record, ordered: list[Record]) -> None:
    """Requires the item by its id, or by its name and what tells it from others of that name."""
    ways = [{facts.add(Tag.ITEM, phrase(item["item_id"]))}]
    options = {
        name: facts.add(Tag.DETAIL, *_option_phrases(name, value))
        for name, value in _options(item).items()
    }
    if "name" in item and any(other.get("item_id") == item["item_id"] for other in ordered):
        name = facts.add(Tag.ITEM, *_names(item, ordered))
        namesakes = [each for each in ordered if each.get("name") == item["name"] and each != item]
        for option, value in options.items():
            if all(option in _options_unlike(item, other) for other in namesakes):
                ways.append({name, value})
        if not namesakes:
            ways.append({name})
    ways = [way for way in ways if "" not in way]
    if "product_id" in item:
        facts.add(Tag.DETAIL, f"product id {phrase(item['product_id'])}")
    facts.items.append(Requirement(ways))
    facts.required.append(Requirement(ways))


def _add_replacements(facts: Facts, swaps: list[tuple[Record, Record]]) -> None:
    """Requires each new item by its id, or by every option in which it differs from the old."""
    gained = [_changed_options(new, old) for old, new in swaps]
    lost = [_changed_options(old, new) for old, new in swaps]
    every_option = Counter(
        phrases[0] for swap in swaps for item in swap for phrases in _changed_options(item, {})
    )
    owners = {}
    for (old, new), new_options, old_options in zip(swaps, gained, lost, strict=True):
        for tag, options in ((Tag.NEW, new_options), (Tag.OLD, old_options)):
            for phrases in options:
                # "Blue" has no one role if the kettle becomes blue and the lamp already is.
                facts.add(Tag.DETAIL if every_option[phrases[0]] > 1 else tag, *phrases)
        for phrases in new_options:
            if sum(phrases in each for each in gained) == 1:
                owners[phrases[0]] = phrase(old.get("name"))
        ways = [{facts.add(Tag.NEW, phrase(new["item_id"]))}]
        owners[phrase(new["item_id"])] = phrase(old.get("name"))
        is_same_product = new.get("product_id", old.get("product_id")) == old.get("product_id")
        if new_options and is_same_product and _options(new).keys() == _options(old).keys():
            ways.append({phrases[0] for phrases in new_options})
        facts.required.append(Requirement(ways))
    if len(swaps) > 1:
        facts.pairs.append(owners)
        if len({old.get("name") for old, _ in swaps}) < len(swaps):
            facts.require()  # With two kettles, the name can't show which one becomes blue.


def _names(item: Record, ordered: list[Record]) -> list[str]:
    """An item's name, and its last word if that is enough: "desk lamp", "lamp"."""
    name = phrase(item.get("name"))
    last_word = name.rpartition(" ")[2]
    others = {phrase(other.get("name")) for other in ordered} - {name}
    return [name] if any(last_word in other.split() for other in others) else [name, last_word]


def _option_phrases(name: str, value: object) -> list[str]:
    """An option with and without its name: "blue", "blue dial", "color blue"."""
    said, label = phrase(value), phrase(name)
    if said == "yes":
        return [f"{label} yes", label]
    if said in ("no", "none"):
        return [f"{label} {said}", *combined(["no", "not", "non", "without"], label)]
    spellings = [said, _SIZES.get(said, said), said.replace(" hours", " hour")]
    labels = [label, *label.split()]
    return [*spellings, *combined(labels, spellings), *combined(spellings, ["", "of"], labels)]


def _options(item: Record) -> Record:
    options = item.get("options")
    return options if isinstance(options, dict) else {}


def _options_unlike(item: Record, other: Record) -> Record:
    others = _options(other)
    return {name: value for name, value in _options(item).items() if others.get(name) != value}


def _changed_options(item: Record, other: Record) -> list[list[str]]:
    """The phrases for each of the item's options that the other item doesn't share."""
    return [_option_phrases(name, value) for name, value in _options_unlike(item, other).items()]
