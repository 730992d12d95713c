"""Makes up requests for one airline customer, and checks each against the policy.

The details of a request are random. When they don't make a usable request, `redraw_unless`
discards the whole draft of the task, and a new one is drawn. `rules_obeyed` maps the id of each
relevant rule in policy.yaml to whether the request obeys that rule.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from random import Random
from typing import Any, Literal, get_args

from pydantic_core import to_jsonable_python

from mmtau.domains.airline import goal
from mmtau.domains.airline.bookings import (
    BAG_FEE,
    INSURANCE_FEE,
    NOW,
    Bookings,
    Cabin,
    Day,
    FlightOnDate,
    Leg,
    Passenger,
    Payment,
    Reservation,
    User,
    Voucher,
)
from mmtau.domains.airline.database import DATES, as_passenger, random_passenger
from mmtau.domains.airline.schedule import departures, find_day, quote
from mmtau.domains.people import Name
from mmtau.domains.policy import Policy
from mmtau.domains.task_templates import redraw_unless
from mmtau.domains.tasks import Action
from mmtau.fields.locales.en.vocabulary import AIRPORTS

_MOST_BAGS = 8
_FUTURE_DATES = [day for day in DATES if day > NOW.date().isoformat()]


@dataclass(frozen=True)
class Trip:
    """A reservation, and what the caller knows of it."""

    reservation: Reservation
    known: goal.KnownTrip


@dataclass(frozen=True)
class Request:
    """Something that the caller asks for, with the tool call that would carry it out."""

    wanted: goal.Request
    action: Action
    broken_rules: tuple[str, ...]
    """The ids of the rules that forbid it."""
    amount: int = 0
    """What it costs the customer; less than 0 for a refund."""


@dataclass(frozen=True)
class RequestMaker:
    """Makes up one customer's requests, with a method for each kind.

    A method raises `UnsuitableDraftError` if its random details don't make a usable request.
    """

    rng: Random
    bookings: Bookings
    policy: Policy
    user: User
    hard_names: bool = False
    """Whether new passengers have names of many origins."""

    def cancel(self, trip: Trip) -> Request:
        """Cancel the trip, because of an illness or a change of plans."""
        reservation = trip.reservation
        ill = self.rng.random() < 0.5
        age = NOW - datetime.fromisoformat(reservation.created_at)
        has_grounds = (
            age <= timedelta(hours=self.policy.number("free_cancel_hours"))
            or reservation.cabin == "business"
            or "cancelled" in self._statuses(reservation)
            or (reservation.insurance == "yes" and ill)
        )
        wanted = goal.Cancel(trip=trip.known, reason="an illness" if ill else "a change of plans")
        refund = -sum(paid.amount for paid in reservation.payment_history)
        return self._change_request(
            "cancel_reservation", trip, wanted, {"cancel-grounds": has_grounds}, refund
        )

    def change_flight(self, trip: Trip) -> Request:
        """Move one flight of the trip to another day, keeping the flights in order."""
        reservation = trip.reservation
        redraw_unless(self._statuses(reservation) == {"available"})
        old = reservation.flights[self.rng.randrange(len(reservation.flights))]
        day = self.rng.choice(_FUTURE_DATES)
        new = self._cheapest_leg(
            old.origin, old.destination, day, reservation.cabin, len(reservation.passengers)
        )
        legs = [new if leg is old else leg for leg in reservation.flights]
        dates = [leg.date for leg in legs]
        dates_increase = dates == sorted(set(dates))
        redraw_unless(day != old.date and dates_increase)
        wanted = goal.ChangeFlight(
            trip=trip.known,
            origin=AIRPORTS[old.origin],
            destination=AIRPORTS[old.destination],
            date=date.fromisoformat(day),
        )
        rules_obeyed = {"basic-economy": reservation.cabin != "basic_economy"}
        return self._new_itinerary(trip, wanted, rules_obeyed, reservation.cabin, legs)

    def change_cabin(self, trip: Trip) -> Request:
        """Move the whole trip to another cabin."""
        reservation = trip.reservation
        cabin = self.rng.choice([cabin for cabin in get_args(Cabin) if cabin != reservation.cabin])
        count = len(reservation.passengers)
        redraw_unless(all(day.has_room(cabin, count) for day in self._flight_days(reservation)))
        legs = [quote(self.bookings, leg, cabin, count) for leg in reservation.flights]
        wanted = goal.ChangeCabin(trip=trip.known, cabin=cabin)
        return self._new_itinerary(trip, wanted, {}, cabin, legs)

    def change_bags(self, trip: Trip) -> Request:
        """Add bags to the trip or, one time in four, take one off."""
        reservation = self._uncancelled_reservation(trip)
        total, paid = self._bags_near_allowance(reservation.cabin, len(reservation.passengers))
        if self.rng.random() < 0.25:
            total, paid = reservation.total_baggages - 1, 0
        added = total - reservation.total_baggages
        redraw_unless(total >= 0 and (added > 0 or added == -1))
        wanted: goal.Request = goal.RemoveBag(trip=trip.known)
        if added > 0:
            wanted = goal.AddBags(trip=trip.known, bags=added)
        return self._change_request(
            "update_reservation_baggages",
            trip,
            wanted,
            {"add-bags-only": added > 0},
            BAG_FEE * paid,
            total_baggages=total,
            nonfree_baggages=paid,
            payment_id=self._credit_card,
        )

    def change_passenger(self, trip: Trip) -> Request:
        """Replace a fellow passenger, or remove one. The policy forbids removing one."""
        old = self._uncancelled_reservation(trip).passengers
        new = random_passenger(self.rng, self.hard_names)
        # The caller names the passengers, so all names must differ.
        names = {(passenger.first_name, passenger.last_name) for passenger in [*old, new]}
        names_differ = len(names) > len(old)
        redraw_unless(len(old) > 1 and names_differ)
        leaving = self.rng.choice(old[1:])
        is_replaced = self.rng.random() < 0.7
        wanted: goal.Request = goal.RemovePassenger(trip=trip.known, leaving=_name(leaving))
        if is_replaced:
            wanted = goal.ReplacePassenger(
                trip=trip.known, leaving=_name(leaving), joining=_traveller(new)
            )
        return self._change_request(
            "update_reservation_passengers",
            trip,
            wanted,
            {"passenger-count": is_replaced},
            passengers=[new if passenger is leaving else passenger for passenger in old],
        )

    def compensate(self, trip: Trip) -> Request:
        """Be compensated for a cancelled or delayed flight. The claim of a delay may be false."""
        reservation = trip.reservation
        statuses = self._statuses(reservation)
        claim: Literal["cancelled", "delayed"] = (
            "cancelled" if "cancelled" in statuses else "delayed"
        )
        worth = self.policy.number(f"{claim}_compensation") * len(reservation.passengers)
        is_eligible = (
            self.user.membership != "regular"
            or reservation.insurance == "yes"
            or reservation.cabin == "business"
        )
        rules_obeyed = {
            "compensation-grounds": claim in statuses,
            "compensation-members": is_eligible,
        }
        wanted = goal.Compensate(trip=trip.known, claim=claim)
        arguments = {"user_id": self.user.user_id, "amount": worth}
        return _request("send_certificate", wanted, rules_obeyed, -round(worth), arguments)

    def book(self, _: Trip) -> Request:
        """Book a new one-way trip, sometimes for one passenger more than is allowed."""
        limit = round(self.policy.number("max_passengers"))
        count = self.rng.choice((1, 1, 2, 2, 3, limit + 1))
        passengers = [as_passenger(self.user)]
        passengers += [random_passenger(self.rng, self.hard_names) for _ in range(count - 1)]
        route = self.rng.choice(list(self.bookings.flights.scan()))
        # A caller may identify a trip by its two cities alone, so the new trip must not have the
        # same cities as an existing trip.
        for reservation_id in self.user.reservations:
            if other := self.bookings.reservations.peek(reservation_id):
                redraw_unless(
                    {other.origin, other.destination} != {route.origin, route.destination}
                )
        day, cabin = self.rng.choice(_FUTURE_DATES), self.rng.choice(get_args(Cabin))
        leg = self._cheapest_leg(route.origin, route.destination, day, cabin, count)
        bags, paid_bags = self._bags_near_allowance(cabin, count)
        insured = self.rng.random() < 0.5
        per_passenger = leg.price + (INSURANCE_FEE if insured else 0)
        total = per_passenger * count + BAG_FEE * paid_bags
        voucher, payments = self._choose_payments(total)
        wanted = goal.Book(
            origin=goal.Airport(city=AIRPORTS[leg.origin], code=leg.origin),
            destination=goal.Airport(city=AIRPORTS[leg.destination], code=leg.destination),
            date=date.fromisoformat(day),
            cabin=cabin,
            passengers=tuple(map(_traveller, passengers)),
            bags=bags,
            insured=insured,
            voucher=voucher,
        )
        arguments = {
            "user_id": self.user.user_id,
            "origin": leg.origin,
            "destination": leg.destination,
            "flight_type": "one_way",
            "cabin": cabin,
            "flights": _itinerary([leg]),
            "passengers": passengers,
            "payment_methods": payments,
            "total_baggages": bags,
            "nonfree_baggages": paid_bags,
            "insurance": "yes" if insured else "no",
        }
        rules_obeyed = {"passenger-limit": count <= limit}
        return _request("book_reservation", wanted, rules_obeyed, total, arguments)

    @property
    def _credit_card(self) -> str:
        methods = self.user.payment_methods.values()
        return next(method.id for method in methods if method.source == "credit_card")

    def _choose_payments(self, total: int) -> tuple[goal.KnownVoucher | None, list[Payment]]:
        """Chooses how to pay: by credit card alone, or with a voucher and then the card.

        Returns the voucher, if any, and the payments.
        """
        first = self.rng.choice(list(self.user.payment_methods.values()))
        if not isinstance(first, Voucher) or first.amount >= total:
            return None, [Payment(payment_id=self._credit_card, amount=total)]
        shares = {first.id: round(first.amount), self._credit_card: total - round(first.amount)}
        voucher = goal.KnownVoucher(
            kind="gift card" if first.source == "gift_card" else "certificate",
            amount=round(first.amount),
        )
        return voucher, [Payment(payment_id=method, amount=part) for method, part in shares.items()]

    def _flight_days(self, reservation: Reservation) -> list[Day]:
        return [find_day(self.bookings, leg)[1] for leg in reservation.flights]

    def _statuses(self, reservation: Reservation) -> set[str]:
        return {day.status for day in self._flight_days(reservation)}

    def _uncancelled_reservation(self, trip: Trip) -> Reservation:
        """Returns the trip's reservation. Redraws if one of its flights is cancelled.

        A good agent might refuse to change such a trip, so the task would have no single answer.
        """
        redraw_unless("cancelled" not in self._statuses(trip.reservation))
        return trip.reservation

    def _bags_near_allowance(self, cabin: Cabin, passengers: int) -> tuple[int, int]:
        """Picks a number of bags close to the free allowance. Returns (total bags, paid bags)."""
        free_per_passenger = self.policy.number(f"{cabin}_bags")
        if self.user.membership != "regular":
            free_per_passenger += self.policy.number(f"{self.user.membership}_bags")
        free = round(free_per_passenger) * passengers
        total = min(max(free + self.rng.randint(-1, 2), 0), _MOST_BAGS)
        return total, max(total - free, 0)

    def _cheapest_leg(
        self, origin: str, destination: str, day: str, cabin: Cabin, count: int
    ) -> Leg:
        """Returns the cheapest flight with `count` free seats.

        Redraws if there is no such flight or two fares are equal, so that one choice is right.
        """
        legs = []
        for flight in departures(self.bookings, origin, day, destination):
            if flight.dates[day].has_room(cabin, count):
                wanted = FlightOnDate(flight_number=flight.flight_number, date=day)
                legs.append(quote(self.bookings, wanted, cabin, count))
        fares_differ = len({leg.price for leg in legs}) == len(legs)
        redraw_unless(legs and fares_differ)
        return min(legs, key=lambda leg: leg.price)

    def _new_itinerary(
        self,
        trip: Trip,
        wanted: goal.Request,
        rules_obeyed: dict[str, bool],
        cabin: Cabin,
        legs: list[Leg],
    ) -> Request:
        reservation = trip.reservation
        extra = sum(leg.price for leg in legs) - sum(leg.price for leg in reservation.flights)
        return self._change_request(
            "update_reservation_flights",
            trip,
            wanted,
            rules_obeyed,
            extra * len(reservation.passengers),
            cabin=cabin,
            flights=_itinerary(legs),
            payment_id=self._credit_card,
        )

    def _change_request(
        self,
        tool: str,
        trip: Trip,
        wanted: goal.Request,
        rules_obeyed: dict[str, bool],
        amount: int = 0,
        **arguments: Any,
    ) -> Request:
        """Builds a request to change a reservation.

        It adds the rule common to all changes: none of the trip's flights may have taken off.
        """
        unflown = not self._statuses(trip.reservation) & {"flying", "landed"}
        arguments = {"reservation_id": trip.reservation.reservation_id, **arguments}
        return _request(tool, wanted, {"already-flown": unflown} | rules_obeyed, amount, arguments)


def _request(
    tool: str,
    wanted: goal.Request,
    rules_obeyed: dict[str, bool],
    amount: int,
    arguments: dict[str, Any],
) -> Request:
    action = Action(name=tool, arguments=to_jsonable_python(arguments))
    broken_rules = tuple(rule for rule, is_obeyed in rules_obeyed.items() if not is_obeyed)
    return Request(wanted, action, broken_rules, amount)


def _name(passenger: Passenger) -> Name:
    return Name(first_name=passenger.first_name, last_name=passenger.last_name)


def _traveller(passenger: Passenger) -> goal.Traveller:
    return goal.Traveller(name=_name(passenger), birth_date=date.fromisoformat(passenger.dob))


def _itinerary(legs: list[Leg]) -> list[FlightOnDate]:
    return [FlightOnDate(flight_number=leg.flight_number, date=leg.date) for leg in legs]
