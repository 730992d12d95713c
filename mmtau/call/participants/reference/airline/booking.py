"""How the reference agent books a one-way trip on the cheapest nonstop flight."""

from collections.abc import Sequence

from mmtau.call.participants.reference.agent import Dialogue
from mmtau.call.participants.reference.airline.policy import Refusal
from mmtau.call.participants.reference.airline.proposal import (
    Proposal,
    flights_argument,
    say_flights,
    say_method,
    say_passenger,
)
from mmtau.call.participants.reference.airline.request_details import RequestDetails
from mmtau.call.participants.reference.airline.wording import ordinal, say_cabin, say_count, say_day
from mmtau.call.participants.reference.phrasebook import Phrase, as_list
from mmtau.domains.airline.bookings import Passenger, PaymentMethod

_ORDER_OF_PAYMENT = ("certificate", "gift_card", "credit_card")


def book(details: RequestDetails) -> Dialogue[Proposal]:
    """Asks for all that a booking needs. Names come last, since they take longest to repeat."""
    policy, user = details.policy, details.user
    origin, destination = route = yield from details.route()
    day = yield from details.day()
    cabin = yield from details.cabin()
    count = yield from details.passenger_count()
    bags = yield from details.bags()
    insured = yield from details.insurance()
    in_words = {
        "origin": origin,
        "destination": destination,
        "cabin": say_cabin(cabin),
        "bags": say_count(bags, "checked bag"),
        "insurance": "travel insurance" if insured else "no insurance",
    }
    party = say_count(count, "passenger")
    read_back = Phrase("check_booking", day=say_day(day), count=party, **in_words)
    yield from details.check(read_back, has_digits=True)
    policy.check_passenger_count(count)
    offers = details.lookups.flights_with_room(route, day, cabin, count)
    if not offers:
        raise Refusal("no_flight")
    flight = offers[0]
    paid_bags = policy.paid_bags(bags, user, cabin, count)
    price_each = flight.price + (policy.insurance_fee() if insured else 0)
    total = price_each * count + policy.bag_fee() * paid_bags
    methods = yield from details.payment_methods(list(user.payment_methods.values()))
    shares = _shares(total, methods)
    passengers = yield from _passengers(details, count)
    return Proposal(
        Phrase(
            "will_book",
            flights=say_flights([flight]),
            passengers=as_list(map(say_passenger, passengers)),
            charges=as_list(f"${amount} to your {say_method(method)}" for method, amount in shares),
            **in_words,
        ),
        "book_reservation",
        {
            "user_id": user.user_id,
            "origin": flight.origin,
            "destination": flight.destination,
            "flight_type": "one_way",
            "cabin": cabin,
            "flights": flights_argument([flight]),
            "passengers": [passenger.model_dump() for passenger in passengers],
            "payment_methods": [{"payment_id": way.id, "amount": part} for way, part in shares],
            "total_baggages": bags,
            "nonfree_baggages": paid_bags,
            "insurance": "yes" if insured else "no",
        },
        total,
    )


def _passengers(details: RequestDetails, count: int) -> Dialogue[list[Passenger]]:
    """Everyone who travels. The customer comes first, with the details in their profile."""
    user = details.user
    passengers = []
    if (yield from details.caller_travels()):
        passengers.append(Passenger(**user.name.model_dump(), dob=user.dob))
    while len(passengers) < count:
        passenger = yield from details.new_passenger(ordinal(len(passengers) + 1))
        passengers.append(passenger)
    return passengers


def _shares(total: int, methods: Sequence[PaymentMethod]) -> list[tuple[PaymentMethod, int]]:
    """What each method pays. Vouchers are used up first, in the policy's order."""
    shares = []
    unpaid = total
    for method in sorted(methods, key=lambda method: _ORDER_OF_PAYMENT.index(method.source)):
        share = unpaid if method.source == "credit_card" else min(unpaid, int(method.amount))
        if share:
            shares.append((method, share))
            unpaid -= share
    if unpaid:
        raise Refusal("too_little")
    return shares
