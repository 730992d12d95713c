"""Reads a goal back from the instructions of a built-in airline task.

The built-in tasks were released without a `goal`, and must not change. Their instructions were
written from one by `Goal.instructions`, so the patterns here mirror the sentences in goal.py.
"""

import datetime as dt
import re
from collections.abc import Callable
from typing import Any

from mmtau.domains.airline.goal import Goal

_IDENTITY = re.compile(r"What you know: You are (?P<name>.+), and your user id is (?P<id>\S+)\.")
_KNOWN_CARD = re.compile(r" Your \w+ credit card ends in \d{4}\.")
_REASONS = re.compile(r"Why you are calling: (.+?)\n\n", re.DOTALL)
_WISH = re.compile(
    r"You want to (?P<request>.+?)\."
    r"(?: When you are asked .* instead ask to (?P<second_thought>.+)\."
    r"| Only if that is refused, ask to (?P<fallback>.+)\.)?"
)
_TRIP = r"(?P<trip>reservation \w+ \(.+?\)|your trip from [\w ]+? to [A-Z]\w+(?: [A-Z]\w+)*)"
_KNOWN_TRIP = re.compile(r"(?:reservation (\w+) \()?your trip from (.+) to ([\w ]+)\)?")
_DATE = r"(?P<date>\w+ \d+, \d{4})"
_BAGS = r"(?P<bags>\w+) checked bags?"
_REQUESTS = {
    "cancel": rf"cancel {_TRIP}, because of (?P<reason>.+)",
    "change_flight": (
        rf"replace the flight from (?P<origin>.+?) to (?P<destination>.+?) in {_TRIP} with the"
        rf" cheapest nonstop one on {_DATE} .+"
    ),
    "change_cabin": rf"move {_TRIP} to (?P<cabin>[a-z ]+) class .+",
    "add_bags": rf"add {_BAGS} to {_TRIP}, .+",
    "remove_bag": rf"take one checked bag off {_TRIP}",
    "replace_passenger": rf"replace (?P<leaving>.+?) with (?P<joining>.+\)) in {_TRIP}",
    "remove_passenger": rf"take (?P<leaving>.+) off {_TRIP}",
    "compensate": rf"be compensated .* a flight in {_TRIP} is (?P<claim>\w+)",
    "book": (
        rf"book .* flight from (?P<origin>.+?\)) to (?P<destination>.+?\)) on {_DATE} that has"
        rf" room in (?P<cabin>[a-z ]+) class, for (?P<passengers>.+), with {_BAGS} in all and"
        r" (?P<insured>with|no) insurance,"
        r" paying (?:with all of your (?P<voucher>.+) and the rest )?by credit card"
    ),
}
_MAX_LENGTH = 5000
"""Generated instructions are far shorter. The limit keeps matching fast."""


def read_goal(instructions: str) -> Goal | None:
    """The goal that gives exactly these instructions, or None if they were written another way."""
    if len(instructions) > _MAX_LENGTH:
        return None
    # The card's digits are no part of the goal.
    instructions = _KNOWN_CARD.sub("", instructions)
    try:
        goal = _goal(instructions)
    except ValueError:
        return None
    return goal if str(goal.instructions()) == instructions else None


def _goal(instructions: str) -> Goal:
    identity, reasons = _IDENTITY.search(instructions), _REASONS.search(instructions)
    if not (identity and reasons):
        raise ValueError("no name or no reason for the call")
    wishes, questions = [], []
    for line in reasons[1].splitlines():
        if line.startswith("You want to be told"):
            trip = re.search(_TRIP, line)
            questions.append({"trip": _trip(trip[0]) if trip else None})
        else:
            parts = _match(_WISH, line).groupdict()
            wishes.append({role: _request(words) for role, words in parts.items() if words})
    caller = {"name": _name(identity["name"]), "user_id": identity["id"]}
    return Goal.model_validate(caller | {"wishes": wishes, "questions": questions})


def _request(words: str) -> dict[str, Any]:
    for kind, pattern in _REQUESTS.items():
        if found := re.fullmatch(pattern, words):
            request = {"kind": kind}
            for name, value in found.groupdict().items():
                if value:
                    request[name] = _READERS.get(name, str)(value)
            return request
    raise ValueError(f"an unknown request: {words}")


def _place(words: str) -> str | dict[str, str]:
    """A city, or an airport such as "Boston (BOS)"."""
    city, _, code = words.removesuffix(")").partition(" (")
    return {"city": city, "code": code} if code else city


def _voucher(words: str) -> dict[str, str]:
    amount, kind = words.removeprefix("$").split(" ", 1)
    return {"amount": amount, "kind": kind}


def _trip(words: str) -> dict[str, Any]:
    reservation_id, origin, destination = _match(_KNOWN_TRIP, words).groups()
    return {"reservation_id": reservation_id, "origin": origin, "destination": destination}


def _traveller(words: str) -> dict[str, Any]:
    name, born = words.removesuffix(")").split(" (born ")
    return {"name": _name(name), "birth_date": _date(born)}


def _name(words: str) -> dict[str, str]:
    first, last = words.split(" ", 1)
    return {"first_name": first, "last_name": last}


def _date(words: str) -> dt.date:
    return dt.datetime.strptime(words, "%B %d, %Y").date()


def _match(pattern: re.Pattern[str], words: str) -> re.Match[str]:
    if found := pattern.fullmatch(words):
        return found
    raise ValueError(f"not a generated sentence: {words}")


_READERS: dict[str, Callable[[str], Any]] = {
    "trip": _trip,
    "origin": _place,
    "destination": _place,
    "date": _date,
    "cabin": lambda words: words.replace(" ", "_"),
    "bags": lambda words: 0 if words == "no" else int(words),
    "insured": lambda words: words == "with",
    "leaving": _name,
    "joining": _traveller,
    "passengers": lambda words: [_traveller(each) for each in words.split(", then ")],
    "voucher": _voucher,
}
"""What turns the words in a group of `_REQUESTS` into the request's field of the same name."""
