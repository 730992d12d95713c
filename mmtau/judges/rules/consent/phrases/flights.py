"""Phrases for a tool call that books or changes flights, with the airline domain's arguments.

    Agent: "I'll book flight HAT139 on May 20, one way from Boston to Miami, in economy class, for
            Pat Lee, born May 17, 1980, with 1 checked bag and no insurance. I'll charge $180 to
            your credit card. Shall I go ahead?"

Every part of that is required, in any order. The number of paid bags isn't, because the charge
includes them. Nor is the date of birth of a passenger who is on the caller's profile.
"""

from mmtau.fields.vocabulary import AIRPORTS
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


# The airline domain's prices, in dollars. They are only used where they add up to what was paid.
_INSURANCE_PRICE, _BAG_PRICE = 30, 50
_LEG = r"^(?:flight \d|(?:first|second) (?:flight|segment|leg))(?= [a-z])|(?<=\d )then"


def books_flights(action: Action) -> bool:
    """Whether the tool call is a booking with exactly the arguments that this module knows."""
    return action.kind == "book" and action.call.arguments.keys() == _BOOKING_ARGUMENTS


def add_booking(wording: Wording, action: Action) -> None:
    """Adds the phrases for the flights, the route, the cabin, the passengers and the payments."""
    arguments = action.call.arguments
    flights = records_under(arguments, "flights")
    _add_flights(wording, flights, flights)
    origin, destination = airports(action, arguments)
    is_insured = arguments["insurance"] == "yes"
    parts = [
        literal(arguments["flight_type"]),
        f"(?:{origin} to {destination}|origin {origin}\\sdestination {destination})",
        f"(?<!basic ){literal(arguments['cabin'])}",
        either(insurance(arguments), r"^insurance(?= \d| \$)" if is_insured else NOTHING),
        *_passengers(action),
    ]
    bags = number_under(arguments, "total_baggages")
    all_bags = f"(?:{_count(bags)} (?:checked )?bags?|(?:checked bags|baggage) {_count(bags)})"
    wording.terms += [*parts, all_bags]
    wording.required += [*parts, all_bags] if bags != 0 else parts
    wording.details += ["passengers?|flights?|dates?|cheapest", _LEG]
    if len(flights) == 1:
        wording.details.append("nonstop|direct")
    if bags == 0:
        wording.details.append("no (?:checked )?baggage|checked baggage none")
    if len(records_under(arguments, "passengers")) == 1:
        wording.details.append("just for you")
    _add_breakdown(wording, action, all_bags)
    first_flight = literal(flights[0].get("flight_number", "")) if flights else NOTHING
    wording.objects += [f"(?:you on )?(?:flights? )?{first_flight}", "(?:this|the|these) flights?"]
    wording.objects.append("this$")
    # "Instead of the Boston flight" would promise a cancellation too, if that flight was booked.
    if not action.seen.by_id("reservation_id"):
        places = either(*map(literal, sorted(set(AIRPORTS.values()))))
        own = either(origin, destination)
        wording.objects.append(f"this instead of the (?!{own}){places} flight$")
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
        wording.details.append(_LEG)
        if len(new) == 1:
            wording.details.append("nonstop|direct")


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


def _add_breakdown(wording: Wording, action: Action, all_bags: str) -> None:
    """Adds the parts of a booking's price, where the fares are known and the parts add up."""
    arguments = action.call.arguments
    count = len(records_under(arguments, "passengers"))
    paid_bags = number_under(arguments, "nonfree_baggages") or 0
    free_bags = (number_under(arguments, "total_baggages") or 0) - paid_bags
    which_are_free = f"{number(free_bags)} free(?: and)? {number(paid_bags)} paid"
    if not paid_bags:
        which_are_free = either(which_are_free, "(?:all |both )?free")
    wording.details.append(f"{all_bags} {which_are_free}")
    payments = records_under(arguments, "payment_methods")
    paid = sum(number_under(payment, "amount") or 0 for payment in payments)
    for fare in fares(action):
        wording.details.append(f"fares? (?:are |is )?{_for_each(count, fare)}")
        insured = _INSURANCE_PRICE * count if arguments["insurance"] == "yes" else 0
        bag_fees = round(paid - fare * count - insured, 2)
        if insured and bag_fees == _BAG_PRICE * paid_bags:
            priced = f"(?:travel )?insurance (?:is )?{_for_each(count, _INSURANCE_PRICE)}"
            wording.details.append(priced)
        if paid_bags and (not insured or bag_fees == _BAG_PRICE * paid_bags):
            bags = either("bags? (?:are|is|costs?)", f"{all_bags}(?: {which_are_free})?")
            wording.details.append(f"{bags} {money(bag_fees)}")


def _for_each(count: int, price: float) -> str:
    """A pattern for a price that each passenger pays: "3 x $30 = $90", "$30 each" or "$90"."""
    each, total = money(price), money(round(price * count, 2))
    return either(
        f"{number(count)} [x×] {each} = {total}", f"{each} (?:each|per passenger|per person)", total
    )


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
