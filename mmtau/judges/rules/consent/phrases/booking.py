"""Phrases for a tool call that books flights, with the airline domain's arguments.

    Agent: "I'll book flight HAT139 on May 20, one way from Boston to Miami, in economy class, for
            Pat Lee, born May 17, 1980, with 1 checked bag and no insurance. I'll charge $180 to
            your credit card. Shall I go ahead?"

Every part of that is required. The number of paid bags isn't, because the charge includes them.
"""

from mmtau.judges.rules.consent.action import Action
from mmtau.judges.rules.consent.patterns import NOTHING, either, literal, money, number
from mmtau.judges.rules.consent.phrases.arguments import entry
from mmtau.judges.rules.consent.phrases.payment import names_of_method
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.records import number_under, records_under

_ARGUMENTS = {
    *("user_id", "origin", "destination", "flight_type", "cabin", "flights", "passengers"),
    *("payment_methods", "total_baggages", "nonfree_baggages", "insurance"),
}


def books_flights(action: Action) -> bool:
    """Whether the tool call is a booking with exactly the arguments that this module knows."""
    return action.kind == "book" and action.call.arguments.keys() == _ARGUMENTS


def add_booking(wording: Wording, action: Action) -> None:
    """Adds the phrases for the flights, the route, the cabin, the passengers and the payments."""
    arguments = action.call.arguments
    flights = _in_order([f"(?:flight )?{entry(f)}" for f in records_under(arguments, "flights")])
    passengers = _in_order([entry(person) for person in records_under(arguments, "passengers")])
    details = [
        f"(?:as a )?{literal(arguments['flight_type'])}",
        f"from {_airport(action, 'origin')} to {_airport(action, 'destination')}",
        f"in {literal(arguments['cabin'])}(?: class)?",
        f"for {passengers}",
        f"(?:with|and) {_bags(action)}",
        f"(?:with|and) {'' if arguments['insurance'] == 'yes' else 'no '}(?:travel )?insurance",
    ]
    charges = _charges(action)
    wording.objects.append(f"(?:you on )?{flights}")
    wording.modifiers += details
    wording.clauses.append(f"(?:(?:i'll|i will) )?charge {charges}")
    wording.required += [flights, *details, charges]


def _in_order(patterns: list[str]) -> str:
    return " (?:and )?".join(patterns) or NOTHING


def _airport(action: Action, argument: str) -> str:
    """A pattern for an airport's code, or for its city if a tool listed no other airport there."""
    code = str(action.call.arguments[argument])
    cities = {iata: record.get("city") for iata, record in action.seen.by_id("iata").items()}
    city = cities.pop(code, None)
    if city is None or city in cities.values():
        return literal(code)
    return either(f"{literal(city)}(?: {literal(code)})?", literal(code))


def _bags(action: Action) -> str:
    count = number_under(action.call.arguments, "total_baggages")
    if count is None:
        return NOTHING
    return f"{either(number(count), 'no') if count == 0 else number(count)} (?:checked )?bags?"


def _charges(action: Action) -> str:
    """A pattern for each payment's amount and method: "$40 to your gift card and $9 to ..."."""
    charges = []
    for payment in records_under(action.call.arguments, "payment_methods"):
        amount = number_under(payment, "amount")
        if amount is None:
            return NOTHING
        method = either(*names_of_method(action, str(payment.get("payment_id"))))
        charges.append(f"{money(amount)} to (?:your |the )?{method}")
    return _in_order(charges)
