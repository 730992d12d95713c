"""Phrases for what an agent may tell about a record, although the tool call doesn't change it.

    Agent: "Reservation ZFA04Y is in economy, from DEN to BOS on May 17. You have travel insurance,
            so it can be cancelled."

The members of a list, such as a reservation's passengers, count only if all of them are named.
"Cancel the reservation for Sam Lee" might otherwise mean one seat of two.
"""

import re

from mmtau.fields.vocabulary import AIRPORTS
from mmtau.judges.rules.consent.action import CALLER_IDS, Action
from mmtau.judges.rules.consent.patterns import (
    NOTHING,
    day_and_time,
    either,
    is_in,
    literal,
    money,
    number,
)
from mmtau.judges.rules.consent.phrases.arguments import entry
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.records import Record, number_under, records_under

_DEPARTS = "(?:(?:departing|departure|departs|leaving|leaves) )?"
_CLOCK_TIME = re.compile(r"\d\d:\d\d:\d\d")
_REASON_LABEL = r"(?:the )?reason(?: for (?:the )?cancellation)?(?: is)?"
_AIRLINE_REASONS = r"(?:a )?change of plans?|health(?: reasons)?|weather"
# Why an action is allowed or wanted. No value can be checked here, so these are all the words that
# such grounds may have: "your booking was made within the last 24 hours", "you are unwell".
_GROUNDS_WORD = either(
    *"""the a your this it you is are was were has have and for of to due cancellation reason
    reservation booking order ticket travel insurance made created booked within last 24 hours
    health reasons related unwell sick ill illness weather change plan plans changed double
    mistake still pending delivered business class in it's covered covers status feeling""".split()  # noqa: SIM905
)
_CONCLUSION = r"(?:you are|you're|it is|it's) eligible|it qualifies|i can"
_GROUNDS = f"{_GROUNDS_WORD}(?: {_GROUNDS_WORD}){{0,20}}"


def add_details(wording: Wording, action: Action, said: str) -> None:
    """Adds the true details of an action. `said` is the agent's normalised message."""
    record = action.target
    found = _permission(action) + _caller(action)
    if "status" in record:
        found.append(f"(?:been )?{literal(record['status'])}")
    if action.kind == "send":
        found.append("for (?:this|your) reservation|for the (?:delayed|cancell?ed) flight")
    if action.kind in ("return", "exchange"):
        found.append(f"status will be updated to {action.kind} requested")
    if "item_ids" not in action.call.arguments:
        items = [literal(item.get("name", "")) for item in records_under(record, "items")]
        found += _if_all_named(items, said, label="items?|includes|contains")
    if "flights" in record or "flights" in action.call.arguments:
        found += _trip(action, said)
    wording.details += found
    if action.kind == "cancel":
        wording.forbidden += _cancels_only_some(action)


def _cancels_only_some(action: Action) -> list[str]:
    """Patterns for a sentence that speaks of cancelling, and names only some members of a list."""
    record = action.target
    lists = [
        [literal(item.get("name", "")) for item in records_under(record, "items")],
        [literal(each.get("flight_number", "")) for each in records_under(record, "flights")],
        _passenger_names(record),
    ]
    found = []
    for members in lists:
        if len(set(members)) > 1:
            names_all = "".join(rf"(?=.*\b{member}\b)" for member in members)
            # "The order with the lamp" only says which order it is.
            describes = rf".*\b(?:with|has|containing) (?:the|an?|your) {either(*members)}"
            found.append(rf"^(?=.*\bcancel)(?!{names_all}|{describes}).*\b{either(*members)}\b")
    return found


def _passenger_names(trip: Record) -> list[str]:
    passengers = records_under(trip, "passengers")
    return [literal(f"{each.get('first_name')} {each.get('last_name')}") for each in passengers]


def _permission(action: Action) -> list[str]:
    """Patterns for saying that the action is allowed, and for a reason that no argument holds."""
    is_allowed = either(
        f"(?:which means it )?can be {action.participle}(?: at any time)?",
        f"eligible (?:for {action.bare_noun}|to {action.verb} (?:it|(?:the|this) reservation))",
    )
    found = [is_allowed, f"(?:once|after) (?:{action.participle}|{action.bare_noun}|confirmed)"]
    found.append(f"^(?:since|because|as) {_GROUNDS}(?= {_CONCLUSION}|(?: it)? {is_allowed})")
    found.append(f"(?:eligible for|qualifies for|allows(?: for)?) (?:an? )?{action.bare_noun}")
    if action.kind == "cancel" and "reason" not in action.call.arguments:
        found.append(f"(?:{_REASON_LABEL}|due to|for) (?:{_AIRLINE_REASONS})")
        found.append(f"^reason(?: for cancellation)? {_GROUNDS}$")
        found.append(r"within the (?:last )?24 hours?(?: cancellation)?(?: window)?")
        found.append("within 24 hours of booking|covers(?= cancellation| health| weather)")
    return found


def _caller(action: Action) -> list[str]:
    """Patterns for the caller's own id and membership."""
    arguments = action.call.arguments
    found = [f"user id {literal(arguments[name])}" for name in CALLER_IDS if name in arguments]
    for record in action.seen.all:
        if "membership" in record:
            found.append(f"{literal(record['membership'])} member")
    return found


def _trip(action: Action, said: str) -> list[str]:
    """Patterns for a reservation as it will be after the tool call."""
    trip = action.target | action.call.arguments
    origin, destination = airports(action, trip)
    cabin = literal(trip.get("cabin", ""))
    found = [
        f"(?:cabin (?:class )?)?{cabin}(?: class| cabin)?(?: ticket| flight)?",
        f"(?:(?:trip|flight) type )?{literal(trip.get('flight_type', ''))}(?: trip)?",
        f"(?:(?:flight|trip) )?(?:from )?{origin} (?:to|→) {destination}(?: flight)?",
        f"origin {origin}|destination {destination}",
        f"(?:reservation|booking) (?:from )?{origin} to {destination}",
        r"one of your reservations|(?:covered by|due to having) (?:travel )?insurance",
        insurance(trip),
    ]
    if booked := day_and_time(str(trip.get("created_at", ""))[:10]):
        time = literal(str(trip["created_at"])[11:])
        found.append(f"(?:booked|created|made) on {booked[1]}(?: at {time})?")
    if action.changed_part == "flights" and _keeps_the_flights(action):
        found.append(r"(?:keeping|on|with) the same flights?|(?:the|your) flights stay the same")
    if len(records_under(trip, "passengers")) > 1:
        found.append(_for_everyone(len(records_under(trip, "passengers"))))
    names = _passenger_names(trip)
    found += _if_all_named(names, said, label="passengers?")
    found.append(f"{number(len(names))} passengers?")
    flights = records_under(trip, "flights")
    found += [f"fares? (?:is )?{money(price)}" for price in fares(action)]
    numbers = [literal(flight.get("flight_number", "")) for flight in flights]
    found += _if_all_named(numbers, said, label="flight segments|flights?")
    found += _if_all_named(
        [entry(flight.get("date")) for flight in flights],
        said,
        label="(?:flight )?dates?|scheduled for|returning(?= on)|flights(?= on)",
    )
    if all(is_in(each, said) for each in numbers) or action.kind != "cancel":
        for flight in flights:
            found += _schedule(action, flight)
    return found


def _keeps_the_flights(action: Action) -> bool:
    before, after = (
        [
            (flight.get("flight_number"), flight.get("date"))
            for flight in records_under(each, "flights")
        ]
        for each in (action.target, action.call.arguments)
    )
    return before == after


def _for_everyone(passengers: int) -> str:
    everyone = either(f"all(?: {number(passengers)})?", "both" if passengers == 2 else NOTHING)
    return f"for {everyone}(?: passengers| of you|(?= and|$))"


def airports(action: Action, trip: Record) -> tuple[str, str]:
    """Patterns for a trip's origin and destination: a code, or a city that has no other airport."""
    listed = {code: record.get("city") for code, record in action.seen.by_id("iata").items()}
    cities = AIRPORTS | listed
    found = []
    for code in (str(trip.get("origin", "")), str(trip.get("destination", ""))):
        city = cities.get(code, "")
        with_code = either(
            f"{literal(code)} {literal(city)}", f"(?:{literal(city)} )?{literal(code)}"
        )
        is_only_airport = list(cities.values()).count(city) == 1
        found.append(either(with_code, literal(city)) if is_only_airport else with_code)
    return found[0], found[1]


def insurance(trip: Record) -> str:
    """A pattern for whether a trip is insured: "with insurance", "Insurance: no"."""
    if trip.get("insurance") == "yes":
        # "No bags and insurance" may mean neither.
        word_before = r"(?:with|have|has|(?<!no bags )(?<!no checked bags )and)"
        return f"{word_before} (?:travel )?insurance(?! no)|(?:travel )?insurance (?:yes|included)"
    if trip.get("insurance", "no") != "no":
        return NOTHING
    return r"(?:no|without) (?:travel )?insurance|(?:travel )?insurance (?:no|none)"


def fares(action: Action) -> list[float]:
    """What one passenger pays for all the flights after the tool call, if the result shows it."""
    prices = [number_under(flight, "price") for flight in records_under(action.result, "flights")]
    known = [price for price in prices if price is not None]
    return [round(sum(known), 2)] if known and len(known) == len(prices) else []


def _schedule(action: Action, flight: Record) -> list[str]:
    """Patterns for a flight's airports and its times of departure and arrival."""
    known = action.seen.by_id("flight_number").get(str(flight.get("flight_number")), {})
    origin, destination = airports(action, known)
    found = [f"{origin} (?:to|→) {destination}"]
    for name, value in known.items():
        if isinstance(value, str) and _CLOCK_TIME.fullmatch(value):
            # A time with no label is taken to be the departure.
            label = _DEPARTS if "departure" in name else "arriv(?:ing|al|es) "
            time = either(*day_and_time(f"2000-01-01T{value}")[2:])
            found.append(f"{label}(?:at )?{time}(?: est| eastern)?")
    return found


def _if_all_named(members: list[str], said: str, label: str) -> list[str]:
    """The patterns of a list's members and of its heading, if the message names every member."""
    if members and all(is_in(member, said) for member in members):
        return [*members, label]
    return []
