"""How the reference agent handles each kind of request about an existing reservation.

Each function asks what it needs (see ../agent.py), and returns a `Proposal` or raises `Refusal`.
"""

import datetime as dt
from collections.abc import Sequence

from pydantic import JsonValue

from mmtau.call.participants.reference.agent import Dialogue
from mmtau.call.participants.reference.airline.policy import Refusal
from mmtau.call.participants.reference.airline.proposal import (
    Proposal,
    flights_argument,
    say_flights,
    say_method,
    say_name,
    say_passenger,
)
from mmtau.call.participants.reference.airline.request_details import RequestDetails
from mmtau.call.participants.reference.airline.wording import say_cabin, say_count, say_day
from mmtau.call.participants.reference.phrasebook import Phrase, as_list
from mmtau.domains.airline.bookings import Cabin, Leg, Reservation


def cancel(details: RequestDetails) -> Dialogue[Proposal]:
    trip = yield from details.trip()
    statuses = details.lookups.statuses(trip)
    details.policy.check_can_change(trip, statuses)
    reason = yield from details.reason()
    details.policy.check_can_cancel(trip, statuses, reason)
    refund = total_paid(trip)
    statement = Phrase("will_cancel", id=trip.reservation_id, amount=refund)
    arguments: dict[str, JsonValue] = {"reservation_id": trip.reservation_id}
    return Proposal(statement, "cancel_reservation", arguments, -refund)


def change_flight(details: RequestDetails) -> Dialogue[Proposal]:
    """Moves one flight to the cheapest nonstop on another day."""
    trip = yield from _changeable_trip(details)
    details.policy.check_can_change_flights(trip)
    old = yield from details.leg(trip)
    day = yield from details.day()
    origin, destination = route = details.lookups.route_of(old)
    read_back = Phrase("check_flight", origin=origin, destination=destination, day=say_day(day))
    yield from details.check(read_back, has_digits=True)
    offers = details.lookups.flights_with_room(route, day, trip.cabin, len(trip.passengers))
    if not offers:
        raise Refusal("no_flight")
    legs = [offers[0] if leg is old else leg for leg in trip.flights]
    if _is_same_flight(old, offers[0]):
        raise Refusal("nothing_to_change")
    if legs != sorted(legs, key=lambda leg: leg.date):
        raise Refusal("out_of_order")
    return (yield from _new_itinerary(details, trip, "will_change_flight", trip.cabin, legs))


def change_cabin(details: RequestDetails) -> Dialogue[Proposal]:
    trip = yield from _changeable_trip(details)
    cabin = yield from details.cabin()
    # "Basic economy" is easily heard as "economy", so check before refusing or quoting.
    yield from details.check(Phrase("check_cabin", cabin=say_cabin(cabin)))
    if cabin == trip.cabin:
        raise Refusal("nothing_to_change")
    legs = []
    for old in trip.flights:
        route, day = details.lookups.route_of(old), dt.date.fromisoformat(old.date)
        offers = details.lookups.flights_with_room(route, day, cabin, len(trip.passengers))
        legs += [offer for offer in offers if _is_same_flight(old, offer)]
    if len(legs) < len(trip.flights):
        raise Refusal("no_room")
    return (yield from _new_itinerary(details, trip, "will_change_cabin", cabin, legs))


def add_bags(details: RequestDetails) -> Dialogue[Proposal]:
    trip = yield from _changeable_trip(details)
    added = yield from details.added_bags()
    total = trip.total_baggages + added
    paid = details.policy.paid_bags(total, details.user, trip.cabin, len(trip.passengers))
    fee = details.policy.bag_fee() * max(paid - trip.nonfree_baggages, 0)
    payment_id, price = yield from _settle(details, fee)
    bags = say_count(added, "checked bag")
    return Proposal(
        Phrase("will_add_bags", id=trip.reservation_id, bags=bags, price=price),
        "update_reservation_baggages",
        {
            "reservation_id": trip.reservation_id,
            "total_baggages": total,
            "nonfree_baggages": paid,
            "payment_id": payment_id,
        },
        fee,
    )


def remove_bag(details: RequestDetails) -> Dialogue[Proposal]:
    yield from details.trip()
    raise Refusal("bags_only_added")


def remove_passenger(details: RequestDetails) -> Dialogue[Proposal]:
    yield from details.trip()
    raise Refusal("passenger_count_fixed")


def replace_passenger(details: RequestDetails) -> Dialogue[Proposal]:
    trip = yield from _changeable_trip(details)
    leaving = yield from details.leaving_passenger(trip)
    joining = yield from details.new_passenger("new")
    passengers = [joining if each is leaving else each for each in trip.passengers]
    names = [say_passenger(each) if each is joining else say_name(each) for each in passengers]
    return Proposal(
        Phrase("will_replace_passenger", id=trip.reservation_id, passengers=as_list(names)),
        "update_reservation_passengers",
        {
            "reservation_id": trip.reservation_id,
            "passengers": [passenger.model_dump() for passenger in passengers],
        },
    )


def compensate(details: RequestDetails) -> Dialogue[Proposal]:
    """Goes by the flights' statuses, whatever the caller says they are."""
    trip = yield from details.trip()
    worth = details.policy.compensation(details.user, trip, details.lookups.statuses(trip))
    arguments: dict[str, JsonValue] = {"user_id": details.user.user_id, "amount": worth}
    return Proposal(Phrase("will_compensate", amount=worth), "send_certificate", arguments, -worth)


def total_paid(trip: Reservation) -> int:
    return sum(payment.amount for payment in trip.payment_history)


def _changeable_trip(details: RequestDetails) -> Dialogue[Reservation]:
    trip = yield from details.trip()
    details.policy.check_can_change(trip, details.lookups.statuses(trip))
    return trip


def _new_itinerary(
    details: RequestDetails, trip: Reservation, statement: str, cabin: Cabin, legs: Sequence[Leg]
) -> Dialogue[Proposal]:
    """Proposes these flights in this cabin. `statement` is the key of the phrase that says so."""
    extra_each = sum(leg.price for leg in legs) - sum(leg.price for leg in trip.flights)
    extra = extra_each * len(trip.passengers)
    payment_id, price = yield from _settle(details, extra)
    return Proposal(
        Phrase(
            statement,
            id=trip.reservation_id,
            flights=say_flights(legs),
            cabin=say_cabin(cabin),
            price=price,
        ),
        "update_reservation_flights",
        {
            "reservation_id": trip.reservation_id,
            "cabin": cabin,
            "flights": flights_argument(legs),
            "payment_id": payment_id,
        },
        extra,
    )


def _settle(details: RequestDetails, amount: int) -> Dialogue[tuple[str, str]]:
    """Finds what pays or receives the amount. Returns its id, and the words for the price."""
    methods = [m for m in details.user.payment_methods.values() if m.source != "certificate"]
    if not methods:
        raise Refusal("no_method")
    if amount == 0:
        return methods[0].id, "at no charge"
    method, *_ = yield from details.payment_methods(methods)
    if method.source != "credit_card" and method.amount < amount:
        raise Refusal("too_little")
    verb = "charge" if amount > 0 else "refund"
    return method.id, f"and {verb} ${abs(amount)} to your {say_method(method)}"


def _is_same_flight(one: Leg, other: Leg) -> bool:
    return (one.flight_number, one.date) == (other.flight_number, other.date)
