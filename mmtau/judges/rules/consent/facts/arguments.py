"""Facts from a tool call's plain arguments: amounts, addresses, dates, reasons and choices.

For example, `gb_amount=2` gives the value "2gb". It is required, so "Shall I add some data?" isn't
a complete request for that tool call.
"""

from pydantic import JsonValue

from mmtau.fields.locales.en.vocabulary import STATES
from mmtau.judges.rules.consent.action import CALLER_IDS, NOTES, PAYMENT_IDS, is_id, name_words
from mmtau.judges.rules.consent.facts.flights import TRIP_ARGUMENTS, is_about_a_trip
from mmtau.judges.rules.consent.facts.table import Facts, Tag
from mmtau.judges.rules.consent.facts.values import combined, day, phrase, weekday_and_time
from mmtau.judges.rules.consent.figures import in_digits, money
from mmtau.judges.rules.records import Record

_ADDRESS_PARTS = ("address1", "address2", "city", "state", "zip", "country")
_THEM = ["it", "them", "the order", "the item", "the items", "that order", "this order", "that"]
_REASONS = {
    "no longer needed": [
        *combined(["i", "you"], ["", "just"], "no longer need", _THEM),
        *combined(["i", "you"], ["", "just"], "don't need", _THEM, ["anymore", "any more"]),
    ],
    "ordered by mistake": [
        *combined(["i", "you"], ["ordered", "placed"], _THEM, ["by mistake", "by accident"]),
        *combined(["placed by mistake", "a mistake", "ordered by accident"]),
    ],
}
# An airline's tool takes no reason, so any of the usual ones may be given.
_OTHER_REASONS = [
    *combined(["", "a"], ["change of plan", "change of plans", "change in plans"]),
    *combined(["my", "your"], "plans", ["", "have"], "changed"),
    *("health", "health reasons", "illness", "unwell", "sick", "ill", "weather", "weather reasons"),
]
_DATA_WORDS = """data mobile plan account line extra more additional another per gb gigabyte gig
    rate should get back online again work working restore fix internet connection service speed
    messages picture mms refueling top up"""


def add_arguments(facts: Facts) -> None:
    """Adds each argument but items, trips, payment methods and ids, which have other modules."""
    action = facts.action
    arguments = dict(action.call.arguments)
    elsewhere = [action.target_key, "item_ids", "new_item_ids", *CALLER_IDS, *PAYMENT_IDS, *NOTES]
    for name in [*elsewhere, *(TRIP_ARGUMENTS if is_about_a_trip(action) else ())]:
        arguments.pop(str(name), None)
    _add_reason(facts)
    if "address1" in arguments:
        _add_address(facts, {name: arguments.pop(name, "") for name in _ADDRESS_PARTS})
    unchanged = [name for name in arguments if arguments[name] == action.target.get(name)]
    if not action.changed_part or len(unchanged) == len(arguments):
        unchanged = []
    choices = [name for name, value in arguments.items() if isinstance(value, str)]
    for name, value in arguments.items():
        if value is None or value == "":
            continue
        if isinstance(value, int | float) and not isinstance(value, bool) and not is_id(name):
            stated = _add_number(facts, name, value)
        else:
            phrases = _with_its_role(name, value, is_only_choice=choices == [name])
            stated = facts.add(Tag.NEW, *phrases)
            if action.changed_part and (old := phrase(action.target.get(name))):
                facts.add(Tag.OLD, old)
        if name not in unchanged:
            facts.require(stated)


def _add_reason(facts: Facts) -> None:
    arguments = facts.action.call.arguments
    if "reason" in arguments:
        reason = phrase(arguments["reason"])
        facts.add(Tag.REASON, reason, *_REASONS.get(reason, []))
    elif facts.action.kind == "cancel":
        facts.add(Tag.REASON, *_OTHER_REASONS, *_REASONS)
        for phrases in _REASONS.values():
            facts.add(Tag.REASON, *phrases)


def _add_number(facts: Facts, name: str, value: float) -> str:
    """Adds gigabytes, money or a count, and returns its value."""
    if round(value, 2) != value or value < 0:
        return ""
    number, unit = in_digits(value), name_words(name)
    if "gb" in unit:
        facts.allow(_DATA_WORDS)
        facts.add(Tag.PART, "data", "mobile data")
        # "I can add up to 2 GB" gives a limit, and not the amount that is added.
        limits = [f"{in_digits(half / 2)}gb" for half in range(1, 21) if half / 2 >= value]
        leads = ["up to", "a maximum of", "the maximum of", "the maximum is", "the limit is"]
        leads += combined("the most i can add", ["", "in a billing cycle", "at once"], "is")
        facts.add(Tag.PART, *combined(leads, limits, ["", "at a time", "per billing cycle"]))
        return facts.add(Tag.QUANTITY, f"{number}gb")
    if name == "amount":
        return facts.add(Tag.QUANTITY, money(value))
    # The unit is required, as in "to 3 seats". A bare "3" could be a total or an increase.
    labels = [" ".join(unit).removesuffix("s") + ending for ending in ("", "s")]
    counts = combined(number, labels) + combined(labels, number)
    return facts.add(Tag.NEW, *combined(["to", "for", "with", "and"], counts))


def _add_address(facts: Facts, address: Record) -> None:
    """Requires the whole address, in its usual order."""
    facts.require(facts.add(Tag.NEW, *_address_phrases(address)))
    owners = [facts.action.target]
    if facts.action.target_key is None:
        owners = [record for record in facts.action.seen.all if "payment_methods" in record]
    for owner in owners:
        if isinstance(old := owner.get("address"), dict):
            facts.add(Tag.OLD, *_address_phrases(old))


def _address_phrases(address: Record) -> list[str]:
    street, unit, city, state, zip_code, country = (
        phrase(address.get(name)) for name in _ADDRESS_PARTS
    )
    countries = [country]
    if country in ("", "usa", "us", "united states"):
        countries = ["", "usa", "united states"]
    states, zip_labels = [state, STATES.get(state, state)], ["", "zip", "zip code"]
    return combined(street, unit, ["", "in"], city, states, zip_labels, zip_code, countries)


def _with_its_role(name: str, value: JsonValue, *, is_only_choice: bool) -> list[str]:
    """The phrases for a value together with the words for its role: "from checking"."""
    first, *others = name_words(name)
    label = " ".join(word for word in [first, *others] if word != "id")
    if value is True or value == "yes":
        return [f"with {label}"]
    if value is False or value == "no":
        return combined(["without", "with no"], label)
    if isinstance(value, dict):
        value = " ".join(map(str, value.values()))
    if isinstance(value, list):
        entries = [phrase(each) for each in value]
        listed = [" and ".join(entries), f"{' '.join(entries[:-1])} and {''.join(entries[-1:])}"]
        return combined(["to", "on", "for", "with"], ["", label], listed) if entries else [""]
    said = combined(["", "your", "the", "my"], phrase(value))
    if day(value):
        times = weekday_and_time(value)[1:]
        said = combined(day(value), combined(["", "at"], times) if times else "")
    if first in ("from", "to", "new"):
        thing = ["", " ".join(word for word in others if word != "id")]
        return combined("from" if first == "from" else "to", thing, said, thing)
    labelled = combined(["", "the", "new"], label, said)
    # With several values, or a name such as `sender`, a bare "to Ann" wouldn't show the role.
    if not is_only_choice or name in ("sender", "source", "origin", "payer"):
        return labelled
    return labelled + combined(["to", "for", "on"] if day(value) else "to", said, ["", label])
