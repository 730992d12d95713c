"""Phrases for a tool call's plain arguments: amounts, addresses, dates, reasons and choices.

For example, `gb_amount=2` gives a pattern for "2 GB of data" and "two more gigabytes". The pattern
is required, so "Shall I add some data?" isn't a complete request for that tool call.
"""

import re

from pydantic import JsonValue

from mmtau.fields.vocabulary import STATES
from mmtau.judges.rules.consent.action import (
    CALLER_IDS,
    NOTES,
    PAYMENT_IDS,
    Action,
    is_id,
    name_words,
)
from mmtau.judges.rules.consent.patterns import (
    NOTHING,
    code,
    day_and_time,
    either,
    literal,
    money,
    number,
)
from mmtau.judges.rules.consent.phrases.items import ITEM_ARGUMENTS
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.records import Record, number_under, records_under

GIGABYTES = "(?:gb|gigabytes?|gigs?)"
_ADDRESS_PARTS = ("address1", "address2", "city", "state", "zip", "country")
_PERSON = ("first_name", "last_name", "dob")
_USUAL_REASONS = ("no longer needed", "ordered by mistake")
_REASON_AS_CLAUSE = {
    "no longer needed": r"(?:i|you) no longer need (?:it|them)"
    r"|(?:i|you) don't need (?:it|them) any ?more",
    "ordered by mistake": r"(?:i|you) ordered (?:it|them) by mistake",
}
_BEFORE_REASON = (
    r"(?:as|because|since|(?:with |for )?(?:the )?reason(?: for cancellation)?(?: is| being)?)"
    r"(?: it's| it is| it was)?"
)


def add_arguments(wording: Wording, action: Action, noun: str) -> None:
    """Adds the phrases for each argument but items, flights, payment methods and the main id.

    `noun` is a pattern for what is acted on, as in "a $50 certificate".
    """
    arguments = dict(action.call.arguments)
    flights = "flights" if action.changed_part == "flights" else None  # See flights.py.
    for name in (action.target_key, flights, *CALLER_IDS, *PAYMENT_IDS, *ITEM_ARGUMENTS, *NOTES):
        arguments.pop(str(name), None)
    wording.terms.append(reason_phrase(action))
    if "address1" in arguments:
        _add_address(wording, {name: arguments.pop(name, "") for name in _ADDRESS_PARTS})
    if action.changed_part and action.added_bags:
        del arguments["total_baggages"]
        if _charges_for_bags(action):
            del arguments["nonfree_baggages"]  # The charge, which must be stated, stands for it.
        _add_bags(wording, action)
    unchanged = _unchanged_arguments(action, arguments)
    if not wording.required and arguments and len(unchanged) == len(arguments):
        unchanged = []  # The tool call changes nothing, so the request must say what it sets.
    wording.details += _present_values(action, arguments)
    choices = [name for name, value in arguments.items() if isinstance(value, str)]
    for name, value in arguments.items():
        if value is None or value == "":
            continue
        if isinstance(value, int | float) and not isinstance(value, bool) and not is_id(name):
            phrase = _add_number(wording, name, value, noun)
        else:
            phrase = _value_phrase(action, name, value, is_only_choice=choices == [name])
            wording.terms.append(phrase)
        if name not in unchanged:
            wording.required.append(phrase)


def _add_bags(wording: Wording, action: Action) -> None:
    """Requires the number of bags that are added. The new total may be given too."""
    bags = f"(?:the )?{number(action.added_bags)} (?:more |extra )?(?:checked )?bags?"
    total = number(number_under(action.call.arguments, "total_baggages") or 0)
    wording.details.append(f"total (?:checked )?bags {total}|{total} (?:bags )?in (?:all|total)")
    wording.objects.append(bags)
    wording.required.append(f"add(?:ing)? {bags}")


def _present_values(action: Action, arguments: Record) -> list[str]:
    """Patterns for a line such as "Current cabin: economy", for each value that is updated."""
    found = []
    for name in arguments:
        if action.changed_part and isinstance(old := action.target.get(name), str):
            found.append(f"^current {literal(name)}(?: class)? {literal(old)}(?: class)?$")
    return found


def _charges_for_bags(action: Action) -> bool:
    """Whether the tool call adds paid bags, and the records show a new payment for them."""
    before = number_under(action.target, "nonfree_baggages")
    after = number_under(action.call.arguments, "nonfree_baggages")
    if before is None or after is None or after <= before:
        return False
    payments_before = records_under(action.target, "payment_history")
    return 0 < len(payments_before) < len(records_under(action.result, "payment_history"))


def _unchanged_arguments(action: Action, arguments: Record) -> list[str]:
    """The arguments of an update that repeat the record's value, and so needn't be stated."""
    if not action.changed_part:
        return []
    record = action.target
    return [name for name in arguments if name in record and _keeps(arguments[name], record[name])]


def _keeps(new: JsonValue, old: JsonValue) -> bool:
    """Whether a new value equals the old one. The old one may have more fields, such as a price."""
    if isinstance(new, list) and isinstance(old, list):
        return len(new) == len(old) and all(map(_keeps, new, old))
    if isinstance(new, dict) and isinstance(old, dict):
        return bool(new) and all(name in old and _keeps(new[name], old[name]) for name in new)
    return new == old


def reason_phrase(action: Action) -> str:
    """A pattern for the tool call's reason, as in "because it is no longer needed"."""
    return f"{_BEFORE_REASON} {reason(action)}"


def reason(action: Action) -> str:
    """A pattern for the `reason` argument. A cancellation without one accepts the usual reasons."""
    if "reason" in action.call.arguments:
        given = action.call.arguments["reason"]
        return either(literal(given), _REASON_AS_CLAUSE.get(str(given), NOTHING))
    return either(*_USUAL_REASONS) if action.kind == "cancel" else NOTHING


def _add_number(wording: Wording, name: str, value: float, noun: str) -> str:
    """Adds the phrases for gigabytes, money or a count. Returns the pattern for the value."""
    unit = name_words(name)
    if "gb" in unit:
        more = "(?:more |extra |additional )?"
        phrase = (
            f"(?:(?:the|an extra|an additional|another) )?{number(value)} {more}{GIGABYTES}"
            f"(?: of {more}(?:mobile )?data)?"
        )
        wording.objects += [phrase, f"(?:your|my) (?:mobile )?data with {phrase}"]
        wording.terms.append(f"(?:with|(?:for )?adding) {phrase}")
    elif name == "amount":
        phrase = money(value)
        # "Send you $100" doesn't say that it is a certificate, so only money may go unnamed.
        is_money = noun == NOTHING or re.fullmatch(noun, "money") or re.fullmatch(noun, "funds")
        of_what = f"(?: {noun})?" if is_money else f" {noun}"
        wording.objects += [f"(?:you )?(?:an? |the )?{phrase}{of_what}"]
        wording.objects += [f"(?:you )?an? {noun} (?:of|for) {phrase}"]
        if not is_money:
            wording.required.append(noun)
    else:
        # The unit is required, as in "to 3 seats". A bare "3" could be a total or an increase.
        label = f"{re.escape(' '.join(unit).removesuffix('s'))}s?"
        phrase = f"(?:to|for|with|and) (?:{number(value)} {label}|{label} {number(value)})"
        wording.terms.append(phrase)
    return phrase


def _add_address(wording: Wording, address: Record) -> None:
    """Requires the whole address, in its usual order. Only "USA" may be left out."""
    lines = [literal(address[name]) for name in ("address1", "address2", "city") if address[name]]
    if state := str(address["state"]).lower():
        lines.append(either(STATES.get(state, NOTHING), literal(state)))
    if address["zip"]:
        lines.append(f"(?:zip (?:code )?)?{code(address['zip'])}")
    country = f" {literal(address['country'])}"
    if address["country"] in ("", "USA", "US", "United States"):
        country = "(?: usa| united states)?"
    # The address may stand on a line of its own, after "to:" or "New address:".
    role = "(?:to(?: the (?:new )?address)?|new (?:shipping |delivery )?address(?: is| will be)?)"
    whole = " ".join(lines)
    wording.terms += [f"{role} {whole}{country}", f"{role}$", f"^{whole}{country}$"]
    wording.required.append(f"{role}\\s{whole}{country}")


def _value_phrase(action: Action, name: str, value: JsonValue, *, is_only_choice: bool) -> str:
    """A pattern for a value and the words for its role: "from checking", "to business class"."""
    first, *others = name_words(name)
    label = re.escape(" ".join(word for word in [first, *others] if word != "id"))
    if value is True or value == "yes":
        return f"with {label}"
    if value is False or value == "no":
        return f"(?:without|with no) {label}"
    if isinstance(value, list):
        listed = _entries(value, action.target.get(name) if action.changed_part else None)
        entries = " (?:and )?".join(f"(?:{label}? )?{each}" for each in listed)
        return f"(?:to|on|for|with) {entries or NOTHING}"

    said = f"(?:(?:your|the|my) )?{entry(value)}"
    if first in ("from", "to", "new"):
        thing = re.escape(" ".join(word for word in others if word != "id"))
        preposition = "from" if first == "from" else "to"
        return f"{preposition} (?:{thing} )?{said}(?: {thing})?"
    labelled = f"(?:(?:to|for|with|and) )?(?:the )?{label} {said}"
    # With several values, or a name such as `sender`, a bare "to Ann" wouldn't show the role.
    if not is_only_choice or name in ("sender", "source", "origin", "payer"):
        return labelled
    old_value = literal(action.target.get(name, ""))
    preposition = "(?:to|for|on)" if day_and_time(value) else f"(?:from {old_value}(?: class)? )?to"
    ways = [labelled, f"{preposition} {said}(?: class)?(?: {label})?"]
    if action.changed_part:
        ways.append(f"^new {label}(?: class)? {said}(?: class)?$")
        ways.append(f"{label}(?: class)? {old_value} → {said}")
    return either(*ways)


def _entries(new: list[JsonValue], old: JsonValue) -> list[str]:
    """A pattern for each entry of a list. A date of birth that stays the same may be left out."""
    replaced = old if isinstance(old, list) and len(old) == len(new) else [None] * len(new)
    found = []
    for after, before in zip(new, replaced, strict=True):
        pattern = entry(after)
        if isinstance(after, dict) and isinstance(before, dict):
            rest = {name: value for name, value in after.items() if name != "dob"}
            if after.get("dob") == before.get("dob"):
                pattern = either(pattern, entry(rest))
        found.append(pattern)
    return found


def entry(value: JsonValue) -> str:
    """A pattern for a value, or for all the values of an object in order: "HAT001 on May 20"."""
    if isinstance(value, dict):
        if value.keys() <= set(_PERSON):
            return _person(value)
        return " (?:on )?".join(map(entry, value.values())) or NOTHING
    if moment := day_and_time(value):
        weekday, *date_and_time = moment
        return f"(?:{weekday} )?{' (?:at )?'.join(date_and_time)}"
    return literal(value)


def _person(person: Record) -> str:
    """A pattern for a passenger: "Pat Lee, born May 17, 1980". A date of birth needs its year."""
    parts = [literal(person[name]) for name in ("first_name", "last_name") if name in person]
    if "dob" in person:
        year = re.escape(str(person["dob"])[:4])
        date = entry(person["dob"])
        parts.append(
            f"(?:born |dob |date of birth )?(?:on )?(?:(?={year} ){date}|{date}(?<= {year}))"
        )
    return " ".join(parts) or NOTHING
