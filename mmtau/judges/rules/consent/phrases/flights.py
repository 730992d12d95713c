"""Phrases for a tool call that books or changes flights, with the airline domain's arguments.

    Agent: "I'll book flight HAT139 on May 20, one way from Boston to Miami, in economy class, for
            Pat Lee, born May 17, 1980, with 1 checked bag and no insurance. I'll charge $180 to
            your credit card. Shall I go ahead?"

Every part of that is required, in any order. The number of paid bags isn't, because the charge
includes them. Nor is the date of birth of a passenger who is on the caller's profile.
"""

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.patterns import NOTHING, either, literal, money, number
from mmtau.judges.rules.consent.phrases.arguments import entry
from mmtau.judges.rules.consent.phrases.details import airports, fares, insurance
from mmtau.judges.rules.consent.phrases.payment import ON_FILE, names_of_method
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.records import Record, number_under, records_under

_BOOKING_ARGUMENTS = {
    *("user_id", "origin", "destination", "flight_type", "cabin", "flights", "passengers"),
    *("payment_methods", "total_baggages", "nonfree_baggages", "insurance"),
}


def books_flights(action: Action) -> bool:
    """Whether the tool call is a booking with exactly the arguments that this module knows."""
    return action.kind == "book" and action.call.arguments.keys() == _BOOKING_ARGUMENTS


def add_booking(wording: Wording, action: Action) -> None:
    """Adds the phrases for the flights, the route, the cabin, the passengers and the payments."""
    arguments = action.call.arguments
    flights = records_under(arguments, "flights")
    _add_flights(wording, flights, flights)
    origin, destination = airports(action, arguments)
    parts = [
        literal(arguments["flight_type"]),
        f"(?:{origin} to {destination}|origin {origin}\\sdestination {destination})",
        f"(?<!basic ){literal(arguments['cabin'])}",
        insurance(arguments),
        *_passengers(action),
    ]
    bags = number_under(arguments, "total_baggages")
    all_bags = f"(?:{_count(bags)} (?:checked )?bags?|(?:checked bags|baggage) {_count(bags)})"
    wording.terms += [*parts, all_bags]
    wording.required += [*parts, all_bags] if bags != 0 else parts
    wording.details.append("passengers?|flights?|dates?")
    if len(records_under(arguments, "passengers")) == 1:
        wording.details.append("just for you")
    if bag_fees := _bag_fees(action):
        wording.details.append(f"bags (?:are|is|cost) {money(bag_fees)}")
    first_flight = literal(flights[0].get("flight_number", "")) if flights else NOTHING
    wording.objects += [f"(?:you on )?(?:flights? )?{first_flight}", "(?:this|the|these) flights?"]
    _add_payments(wording, action)


def add_new_flights(wording: Wording, action: Action) -> None:
    """Adds the phrases for the flights that a change puts into a reservation."""
    before, after = (
        records_under(each, "flights") for each in (action.target, action.call.arguments)
    )
    kept = [_key(flight) for flight in before]
    new = [flight for flight in after if _key(flight) not in kept]
    _add_flights(wording, new, after)
    if len(after) < len(before) and not (new and _has_same_ends(action, before, after)):
        wording.required.append(NOTHING)  # No phrase says that a part of the trip is dropped.
    # "From HAT001" would name the new flight as the old one.
    for flight in new:
        wording.forbidden.append(f"from (?:flight )?{literal(flight.get('flight_number'))}")
    if new:
        wording.terms.append("new flights?|flights?")


def _key(flight: Record) -> tuple[str, str]:
    return str(flight.get("flight_number")), str(flight.get("date"))


def _has_same_ends(action: Action, before: list[Record], after: list[Record]) -> bool:
    """Whether two itineraries are known to start at the same airport, and to end at the same."""
    known = action.seen.by_id("flight_number")
    start = known.get(_key(after[0])[0], {}).get("origin")
    end = known.get(_key(after[-1])[0], {}).get("destination")
    return bool(start) and (start, end) == (before[0].get("origin"), before[-1].get("destination"))


def _add_flights(wording: Wording, to_state: list[Record], itinerary: list[Record]) -> None:
    """Requires each flight's number and date, and forbids a number beside another's date."""
    any_flight = either(*(literal(flight.get("flight_number")) for flight in itinerary))
    any_date = either(*(entry(flight.get("date")) for flight in itinerary))
    for flight in to_state:
        flight_number, date = literal(flight.get("flight_number")), entry(flight.get("date"))
        wording.terms += [flight_number, date]
        wording.required += [flight_number, date]
        between = rf"(?:(?!{any_flight}|{any_date})\S+ )*"
        wording.forbidden.append(rf"{flight_number} {between}(?!{date}(?!\S)){any_date}(?!\S)")
    # Dates that come before their flights must at least come in the order of the trip.
    dates = list(dict.fromkeys(entry(flight.get("date")) for flight in to_state))
    numbers = [literal(flight.get("flight_number")) for flight in to_state]
    wording.required += [r"(?!\S)[\s\S]*?".join(each) for each in (dates, numbers) if each]


def _passengers(action: Action) -> list[str]:
    """A pattern for each passenger, with the date of birth unless the profile already has it."""
    on_profile = []
    for record in action.seen.all:
        name = record.get("name")
        if "membership" in record and isinstance(name, dict):
            on_profile += [name | {"dob": record.get("dob")}]
            on_profile += records_under(record, "saved_passengers")
    found = []
    for person in records_under(action.call.arguments, "passengers"):
        name = {key: value for key, value in person.items() if key != "dob"}
        found.append(either(entry(person), entry(name)) if person in on_profile else entry(person))
    return found if found and len(set(found)) == len(found) else [NOTHING]


def _bag_fees(action: Action) -> float:
    """What an uninsured booking cost beyond its fares, or 0 if the result doesn't show that."""
    arguments = action.call.arguments
    if arguments["insurance"] != "no" or not arguments["nonfree_baggages"]:
        return 0
    paid = sum(
        number_under(each, "amount") or 0 for each in records_under(arguments, "payment_methods")
    )
    passengers = len(records_under(arguments, "passengers"))
    return next((round(paid - fare * passengers, 2) for fare in fares(action)), 0)


def _count(count: float | None) -> str:
    if count is None:
        return NOTHING
    return either(number(count), "no", "none") if count == 0 else number(count)


def _add_payments(wording: Wording, action: Action) -> None:
    """Requires each payment's amount and method: "$40 to your gift card and $9 to your Visa"."""
    payments = records_under(action.call.arguments, "payment_methods")
    amounts = [number_under(payment, "amount") or 0 for payment in payments]
    wording.terms += ["(?:(?:i'll|i will) )?charged?|cost|using|paid"]
    wording.terms.append(f"total (?:cost |price )?(?:is )?{money(round(sum(amounts), 2))}")
    for payment, amount in zip(payments, amounts, strict=True):
        names = names_of_method(action, str(payment.get("payment_id")))
        method = f"(?:your |the |my )?{either(*names)}(?: {ON_FILE})?"
        paid = either(f"{money(amount)} (?:to|on|from|using) {method}", f"{method} {money(amount)}")
        wording.terms.append(paid)
        if len(payments) == 1:
            wording.terms += [method, money(amount)]
            wording.required += [method, money(amount)]
        else:
            wording.required.append(paid)
    if not payments:
        wording.required.append(NOTHING)
