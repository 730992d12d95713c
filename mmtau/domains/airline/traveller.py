"""Requests that an airline's customer might make, each with the policy's ruling on it."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from random import Random
from typing import Any, get_args

from pydantic_core import to_jsonable_python

from mmtau.domains.airline.bookings import (
    AIRPORTS,
    BAG_FEE,
    INSURANCE_FEE,
    NOW,
    Bookings,
    Cabin,
    FlightOnDate,
    Leg,
    Passenger,
    Payment,
    Reservation,
    User,
    Voucher,
)
from mmtau.domains.airline.database import DATES, as_passenger, stranger
from mmtau.domains.airline.schedule import departures, find_day, quote
from mmtau.domains.policy import Policy
from mmtau.domains.task_templates import require
from mmtau.domains.tasks import Action

_MOST_BAGS = 8
_FUTURE = [day for day in DATES if day > NOW.date().isoformat()]


@dataclass(frozen=True)
class Trip:
    """A reservation, and the caller's words for it."""

    reservation: Reservation
    words: str


@dataclass(frozen=True)
class Request:
    words: str
    """What follows "You want to"."""
    action: Action
    broken: tuple[str, ...]
    """The ids of the rules that forbid it."""
    amount: int = 0
    """What it costs the customer; less than 0 for a refund."""


@dataclass(frozen=True)
class Traveller:
    """Makes up one customer's requests. Each method raises `MisfitError` if it has no luck."""

    rng: Random
    bookings: Bookings
    policy: Policy
    user: User

    def cancel(self, trip: Trip) -> Request:
        held, ill = trip.reservation, self.rng.random() < 0.5
        age = NOW - datetime.fromisoformat(held.created_at)
        grounds = (
            age <= timedelta(hours=self.policy.number("free_cancel_hours"))
            or held.cabin == "business"
            or "cancelled" in self._statuses(held)
            or (held.insurance == "yes" and ill)
        )
        words = f"cancel {trip.words}, because {'of an illness' if ill else 'of a change of plans'}"
        refund = -sum(paid.amount for paid in held.payment_history)
        return self._change("cancel_reservation", trip, words, {"cancel-grounds": grounds}, refund)

    def change_flight(self, trip: Trip) -> Request:
        held = trip.reservation
        require(self._statuses(held) == {"available"})
        at, day = self.rng.randrange(len(held.flights)), self.rng.choice(_FUTURE)
        old = held.flights[at]
        new = self._cheapest(old.origin, old.destination, day, held.cabin, len(held.passengers))
        legs = [new if leg is old else leg for leg in held.flights]
        dates = [leg.date for leg in legs]
        require(day != old.date and dates == sorted(set(dates)))
        words = (
            f"replace the flight from {AIRPORTS[old.origin]} to {AIRPORTS[old.destination]} in"
            f" {trip.words} with the cheapest nonstop one on {_spoken(day)} that has room in the"
            " same cabin"
        )
        rules = {"basic-economy": held.cabin != "basic_economy"}
        return self._new_itinerary(trip, words, rules, held.cabin, legs)

    def change_cabin(self, trip: Trip) -> Request:
        held = trip.reservation
        cabin = self.rng.choice([cabin for cabin in get_args(Cabin) if cabin != held.cabin])
        count = len(held.passengers)
        require(all(find_day(self.bookings, leg)[1].has_room(cabin, count) for leg in held.flights))
        legs = [quote(self.bookings, leg, cabin, count) for leg in held.flights]
        words = f"move {trip.words} to {cabin.replace('_', ' ')} class on the same flights"
        return self._new_itinerary(trip, words, {}, cabin, legs)

    def change_bags(self, trip: Trip) -> Request:
        held = self._still_on(trip)
        total, paid = self._bags_near_allowance(held.cabin, len(held.passengers))
        if self.rng.random() < 0.25:
            total, paid = held.total_baggages - 1, 0
        added = total - held.total_baggages
        require(total >= 0 and (added > 0 or added == -1))
        words = f"add {_bags(added)} to {trip.words}, with any fee on your credit card"
        return self._change(
            "update_reservation_baggages",
            trip,
            words if added > 0 else f"take one checked bag off {trip.words}",
            {"add-bags-only": added > 0},
            BAG_FEE * paid,
            total_baggages=total,
            nonfree_baggages=paid,
            payment_id=self._credit_card,
        )

    def change_passenger(self, trip: Trip) -> Request:
        old, new = self._still_on(trip).passengers, stranger(self.rng)
        require(len(old) > 1 and len({(p.first_name, p.last_name) for p in [*old, new]}) > len(old))
        leaving, replaced = self.rng.choice(old[1:]), self.rng.random() < 0.7
        name = f"{leaving.first_name} {leaving.last_name}"
        words = f"replace {name} with {_described(new)} in" if replaced else f"take {name} off"
        return self._change(
            "update_reservation_passengers",
            trip,
            f"{words} {trip.words}",
            {"passenger-count": replaced},
            passengers=[new if passenger is leaving else passenger for passenger in old],
        )

    def compensate(self, trip: Trip) -> Request:
        held = trip.reservation
        actual = [s for s in ("cancelled", "delayed") if s in self._statuses(held)]
        claimed = (actual or ["delayed"])[0]
        worth = self.policy.number(f"{claimed}_compensation") * len(held.passengers)
        valued = self.user.membership != "regular" or held.insurance == "yes"
        rules = {
            "compensation-grounds": bool(actual),
            "compensation-members": valued or held.cabin == "business",
        }
        words = f"be compensated because, as you have heard, a flight in {trip.words} is {claimed}"
        arguments = {"user_id": self.user.user_id, "amount": worth}
        return _request("send_certificate", words, rules, -round(worth), arguments)

    def book(self, _: Trip) -> Request:
        limit = round(self.policy.number("max_passengers"))
        count = self.rng.choice((1, 1, 2, 2, 3, limit + 1))
        party = [as_passenger(self.user), *(stranger(self.rng) for _ in range(count - 1))]
        route = self.rng.choice(list(self.bookings.flights.scan()))
        # A caller may know a trip only by its cities, so the new one must join others.
        trips = filter(None, map(self.bookings.reservations.peek, self.user.reservations))
        require(all({t.origin, t.destination} != {route.origin, route.destination} for t in trips))
        day, cabin = self.rng.choice(_FUTURE), self.rng.choice(get_args(Cabin))
        leg = self._cheapest(route.origin, route.destination, day, cabin, count)
        bags, paid_bags = self._bags_near_allowance(cabin, count)
        insured = self.rng.random() < 0.5
        total = (leg.price + INSURANCE_FEE * insured) * count + BAG_FEE * paid_bags
        paying, payments = self._payments(total)
        words = (
            f"book one reservation, one way, on the cheapest nonstop flight from"
            f" {AIRPORTS[leg.origin]} ({leg.origin}) to {AIRPORTS[leg.destination]}"
            f" ({leg.destination}) on {_spoken(day)} that has room in {cabin.replace('_', ' ')}"
            f" class, for {', then '.join(map(_described, party))}, with {_bags(bags)} in all"
            f" and {'with' if insured else 'no'} insurance, {paying}"
        )
        arguments = {
            "user_id": self.user.user_id,
            "origin": leg.origin,
            "destination": leg.destination,
            "flight_type": "one_way",
            "cabin": cabin,
            "flights": _itinerary([leg]),
            "passengers": party,
            "payment_methods": payments,
            "total_baggages": bags,
            "nonfree_baggages": paid_bags,
            "insurance": "yes" if insured else "no",
        }
        rules = {"passenger-limit": count <= limit}
        return _request("book_reservation", words, rules, total, arguments)

    @property
    def _credit_card(self) -> str:
        return next(m.id for m in self.user.payment_methods.values() if m.source == "credit_card")

    def _payments(self, total: int) -> tuple[str, list[Payment]]:
        first = self.rng.choice(list(self.user.payment_methods.values()))
        if not isinstance(first, Voucher) or first.amount >= total:
            return "paying by credit card", [Payment(payment_id=self._credit_card, amount=total)]
        shares = {first.id: round(first.amount), self._credit_card: total - round(first.amount)}
        words = (
            f"paying with all of your ${first.amount:.0f} {first.source.replace('_', ' ')} and"
            " the rest by credit card"
        )
        return words, [Payment(payment_id=method, amount=part) for method, part in shares.items()]

    def _statuses(self, reservation: Reservation) -> set[str]:
        return {find_day(self.bookings, leg)[1].status for leg in reservation.flights}

    def _still_on(self, trip: Trip) -> Reservation:
        """A good agent might well refuse to put bags or people on a cancelled flight."""
        require("cancelled" not in self._statuses(trip.reservation))
        return trip.reservation

    def _bags_near_allowance(self, cabin: Cabin, passengers: int) -> tuple[int, int]:
        """A number of bags for which the allowance matters, and how many of them cost money."""
        each = self.policy.number(f"{cabin}_bags")
        if self.user.membership != "regular":
            each += self.policy.number(f"{self.user.membership}_bags")
        free = round(each) * passengers
        total = min(max(free + self.rng.randint(-1, 2), 0), _MOST_BAGS)
        return total, max(total - free, 0)

    def _cheapest(self, origin: str, destination: str, day: str, cabin: Cabin, count: int) -> Leg:
        legs = [
            quote(
                self.bookings, FlightOnDate(flight_number=f.flight_number, date=day), cabin, count
            )
            for f in departures(self.bookings, origin, day, destination)
            if f.dates[day].has_room(cabin, count)
        ]
        require(legs and len({leg.price for leg in legs}) == len(legs))
        return min(legs, key=lambda leg: leg.price)

    def _new_itinerary(
        self, trip: Trip, words: str, rules: dict[str, bool], cabin: Cabin, legs: list[Leg]
    ) -> Request:
        held = trip.reservation
        extra = sum(leg.price for leg in legs) - sum(leg.price for leg in held.flights)
        return self._change(
            "update_reservation_flights",
            trip,
            f"{words}, settling any difference with your credit card",
            rules,
            extra * len(held.passengers),
            cabin=cabin,
            flights=_itinerary(legs),
            payment_id=self._credit_card,
        )

    def _change(
        self,
        tool: str,
        trip: Trip,
        words: str,
        rules: dict[str, bool],
        amount: int = 0,
        **arguments: Any,
    ) -> Request:
        unflown = not self._statuses(trip.reservation) & {"flying", "landed"}
        arguments = {"reservation_id": trip.reservation.reservation_id, **arguments}
        return _request(tool, words, {"already-flown": unflown} | rules, amount, arguments)


def _request(
    tool: str, words: str, rules: dict[str, bool], amount: int, arguments: dict[str, Any]
) -> Request:
    """`rules` says of each rule whether it is kept."""
    action = Action(name=tool, arguments=to_jsonable_python(arguments))
    return Request(words, action, tuple(rule for rule, kept in rules.items() if not kept), amount)


def _itinerary(legs: list[Leg]) -> list[FlightOnDate]:
    return [FlightOnDate(flight_number=leg.flight_number, date=leg.date) for leg in legs]


def _spoken(iso_date: str) -> str:
    day = date.fromisoformat(iso_date)
    return f"{day:%B} {day.day}, {day.year}"


def _described(passenger: Passenger) -> str:
    return f"{passenger.first_name} {passenger.last_name} (born {_spoken(passenger.dob)})"


def _bags(count: int) -> str:
    return f"{count or 'no'} checked bag{'s' * (count != 1)}"
