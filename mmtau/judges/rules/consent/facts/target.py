"""Facts of the target, which is the record that a tool call acts on, and of its rivals.

A rival is another record of the same kind, such as the caller's other order.
"""

import re
from collections.abc import Iterable

from mmtau.judges.rules.consent.action import CALLER_IDS, Action, is_id, name_words
from mmtau.judges.rules.consent.facts.table import Facts, Tag
from mmtau.judges.rules.consent.facts.values import code, combined, day, phrase, weekday_and_time
from mmtau.judges.rules.consent.text import words
from mmtau.judges.rules.records import Record, records_under

# Other nouns for a whole record. "Flight" and "ticket" are parts of a reservation, so they aren't.
_SYNONYMS = {
    "reservation": ("booking", "trip"),
    "booking": ("reservation",),
    "slot": ("appointment", "visit"),
    "appointment": ("visit",),
    "line": ("phone line", "phone number"),
    "rx": ("prescription",),
    "certificate": ("travel certificate", "voucher"),
}
# Words for the part of a record that a tool changes, by the last word of the tool's name.
_PARTS = {
    "address": ["address", "shipping address", "delivery address"],
    "payment": ["payment", "payment method"],
}
_HOME_ADDRESS = combined(["home", "default", "account", "profile"], ["", "shipping"], "address")
_HOME_ADDRESS += combined("address on", ["your account", "your profile", "file", "my account"])
_DRUG_KEYS = ("drug", "drug_name", "medication", "medicine")
_WORDS_ONLY = re.compile(r"\D{3,30}")  # A longer value is free text.


def add_target(facts: Facts) -> None:
    """Adds the record's id, its noun, the part that changes and the values that describe it."""
    action = facts.action
    noun = facts.add(Tag.RECORD, *_nouns(action))
    id_ = facts.add(Tag.ID, *identifiers(action.target_id, action.target))
    if action.changed_part == "address" and not action.target_key:
        facts.require(facts.add(Tag.RECORD, *_HOME_ADDRESS))
    elif "amount" in action.call.arguments and not id_ and noun not in ("", "money", "funds"):
        facts.require(noun)  # "Send you $100" doesn't say that it is a certificate.
        facts.allow("compensation gesture goodwill inconvenience delay delayed flight reservation")
    thing = action.things[-1] if action.things else noun
    if thing not in _nouns(action) and thing != "items":
        part = facts.add(Tag.PART, *_PARTS.get(thing, [thing]))
        if not facts.required:
            facts.require(part)  # `cancel_insurance` acts on a part, so the part must be named.
        if thing == "address" and action.target_key:
            facts.require(noun, id_)  # "Change your address" alone could mean the home address.
    for key in _DRUG_KEYS:
        facts.add(Tag.RECORD, phrase(action.target.get(key)))
    for phrases in descriptions(action.target):
        facts.add(Tag.DETAIL, *phrases)
    facts.add_each(Tag.DETAIL, (word for word in action.things if word in ("pending", "delivered")))
    if action.kind == "cancel":
        facts.add(Tag.RECORD, "whole thing")
    if action.changed_part or action.kind in ("exchange", "book"):
        facts.allow("new")
    _add_caller(facts)


def _nouns(action: Action) -> list[str]:
    """The nouns for the kind of record, from the name of its id or else of the tool."""
    named = name_words(action.target_key)[:-1] if action.target_key else []
    named = named or action.things[-1:]
    if not named:
        return []
    nouns = [" ".join(named), *_SYNONYMS.get(named[-1], ())]
    if action.kind == "cancel" and action.target.get("flight_type") == "one_way":
        nouns.append("flight")
    may_be_several = action.kind == "cancel" or action.companions or action.calls_on_same_yes
    return nouns + [f"{noun}s" for noun in nouns if may_be_several]


def _add_caller(facts: Facts) -> None:
    """Adds the caller's name and id. Agents don't read the id out, so the records must show it."""
    arguments, seen = facts.action.call.arguments, facts.action.seen.all
    for name in CALLER_IDS:
        looked_up = [record[name] for record in seen if record.get(name)]
        if looked_up and arguments.get(name, looked_up[-1]) != looked_up[-1]:
            facts.require()
        elif looked_up:
            facts.add(Tag.DETAIL, f"user id {phrase(looked_up[-1])}", phrase(looked_up[-1]))
    for record in [*seen, facts.action.result]:
        parts = record.get("name")
        own = parts.get("first_name") if isinstance(parts, dict) else record.get("full_name")
        facts.add(Tag.NAME, phrase(own or record.get("user_id")).partition(" ")[0])


def add_other_records(facts: Facts, lookalikes: Iterable[str]) -> None:
    """Adds the ids of the rivals, and others that were said and only look like the target's."""
    action = facts.action
    if action.target_key is None:
        return
    fellows = [other for other in action.companions if other.call.name == action.call.name]
    facts.add_each(Tag.LISTED_ID, (phrase(other.target_id) for other in fellows))
    # "Cancel #W1 and #W2" states all there is to say about #W1, whatever becomes of #W2.
    tag = Tag.OTHER_ID if facts.required else Tag.LISTED_ID
    for id_, record in rivals(action).items():
        facts.add(tag, *identifiers(id_, record))
    facts.add_each(tag, lookalikes)


def identifiers(id_: object, record: Record) -> list[str]:
    """The phrases for a record's id and its phone number."""
    return code(id_) + (code(record["phone_number"]) if record.get("phone_number") else [])


def rivals(action: Action) -> dict[str, Record]:
    """The other records of the same kind, by id. A record that wasn't looked up is {}."""
    key = str(action.target_key)
    found: dict[str, Record] = {id_: {} for id_ in action.seen.listed_ids(key)}
    for other in action.calls_on_same_yes:
        found[str(other.arguments.get(key))] = {}
    found |= action.seen.by_id(key)
    found.pop(action.target_id, None)
    return found


def lookalike_ids(action: Action, said: str) -> list[str]:
    """The ids and phone numbers in a message that have the shape of the target's, but aren't."""
    found = []
    for own in (phrase(action.target_id), phrase(action.target.get("phone_number"))):
        # A short run of digits could as well be a zip code.
        if re.search(r"\d", own) and not re.fullmatch(r"\d{1,5}", own):
            shape = re.sub(r"\d", r"\\d", re.escape(own))
            found += [id_ for id_ in re.findall(rf"\b{shape}\b", words(said)) if id_ != own]
    return found


def descriptions(record: Record) -> list[list[str]]:
    """The phrases for each value by which a record may be described, such as "pending"."""
    found = []
    for name, value in record.items():
        is_text = isinstance(value, str) and not is_id(name) and value.lower() != "yes"
        if is_text and _WORDS_ONLY.fullmatch(str(value)) and name not in ("origin", "destination"):
            found.append([phrase(value)])
    dates = [value for value in record.values() if day(value)]
    if len(dates) == 1 and any(
        name.startswith(("start", "date", "time", "when")) for name in record
    ):
        found += [day(dates[0]), *([each] for each in weekday_and_time(dates[0]))]
    if "room" in record:
        found.append([f"room {phrase(record['room'])}"])
    return found + [[phrase(item.get("name"))] for item in records_under(record, "items")]
