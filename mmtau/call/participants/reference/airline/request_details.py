"""How the reference agent learns the details of an airline caller's request.

Methods that return a `Dialogue` are generators that may ask the caller a question. Call them with
`yield from` (see ../agent.py).
"""

import datetime as dt
from collections.abc import Callable, Sequence
from typing import TypeVar

from mmtau import fields
from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent
from mmtau.call.participants.reference.airline import parsing
from mmtau.call.participants.reference.airline.lookups import Lookups
from mmtau.call.participants.reference.airline.policy import AirlinePolicy
from mmtau.call.participants.reference.airline.proposal import say_name
from mmtau.call.participants.reference.capture import Capture
from mmtau.call.participants.reference.fuzzy_matching import find_names
from mmtau.call.participants.reference.phrasebook import Phrase, as_list
from mmtau.call.participants.reference.requests import Correction, ask_for_detail
from mmtau.call.participants.reference.spelling import BIRTH_DATE, FIRST_NAME, LAST_NAME
from mmtau.domains.airline.bookings import Cabin, Leg, Passenger, PaymentMethod, Reservation

T = TypeVar("T")


class RequestDetails:
    """The details of one request. Each is taken from what the caller has said, or asked for."""

    def __init__(self, agent: ReferenceAgent, lookups: Lookups, user_id: str, request: str) -> None:
        self.lookups = lookups
        self.policy = AirlinePolicy(agent)
        self.user = lookups.user(user_id)
        self.trip_in_words = ""
        """How to refer to the reservation, once `trip` has found it."""
        self._agent = agent
        self._caller_turns = [request]
        """The caller's turns about this request."""

    def check(self, read_back: Phrase, *, has_digits: bool = False) -> Dialogue[None]:
        """Reads details back, and raises `Correction` if the caller says that they are wrong.

        `has_digits` says that the details come from an id, a date or a count that was heard.
        """
        behavior = self._agent.behavior
        if not behavior.reads_back or (has_digits and not behavior.checks_digits):
            return
        if not (yield from self._agent.confirm(read_back, Phrase("is_that_correct"))):
            self._agent.note_mishearing()
            raise Correction

    def trip(self) -> Dialogue[Reservation]:
        """The reservation that the request is about.

        Only the caller's own reservations are read, so a misheard id can't reach someone else's.
        It can still match another of theirs, so a reservation found by its id is read back.
        """
        trip = yield from self._detail(self._trip_in, Phrase("ask_trip"))
        origin, destination = self.lookups.route_of(trip)
        self.trip_in_words = f"the trip from {origin} to {destination}"
        if trip not in map(self._trip_by_cities, self._caller_turns):
            yield from self.check(Phrase("check_trip", trip=self.trip_in_words), has_digits=True)
        return trip

    def leg(self, trip: Reservation) -> Dialogue[Leg]:
        """The flight of the trip that the request is about."""
        legs = {self.lookups.route_of(leg): leg for leg in trip.flights}
        if len(legs) == 1:
            return trip.flights[0]

        def parse_leg(text: str) -> Leg | None:
            # The trip's own cities may come first: "my trip from A to B, the flight from B to A".
            _, flight, after = text.lower().rpartition("flight from")
            route = self._route_in(flight + after) if flight else None
            return legs.get(route) if route else None

        choices = as_list((f"the flight from {start} to {end}" for start, end in legs), "or")
        return (yield from self._detail(parse_leg, Phrase("ask_leg", flights=choices)))

    def route(self) -> Dialogue[parsing.Route]:
        return (yield from self._detail(self._route_in, Phrase("ask_route")))

    def day(self) -> Dialogue[dt.date]:
        """The day on which the caller wants to fly."""
        today = self.policy.now().date()

        def parse_day(text: str) -> dt.date | None:
            return parsing.travel_day_in(text, today)

        return (yield from self._detail(parse_day, Phrase("ask_day")))

    def cabin(self) -> Dialogue[Cabin]:
        return (yield from self._detail(parsing.cabin_in, Phrase("ask_cabin")))

    def passenger_count(self) -> Dialogue[int]:
        return (yield from self._detail(parsing.passengers_in, Phrase("ask_passenger_count")))

    def bags(self) -> Dialogue[int]:
        """The number of checked bags on a new reservation."""
        return (yield from self._detail(parsing.bags_in, Phrase("ask_bags")))

    def added_bags(self) -> Dialogue[int]:
        question = Phrase("ask_added_bags")
        return (yield from self._detail(lambda text: parsing.bags_in(text) or None, question))

    def insurance(self) -> Dialogue[bool]:
        """Whether the caller wants travel insurance."""
        question = Phrase("ask_insurance", fee=self.policy.insurance_fee())
        return (yield from self._detail(parsing.insurance_in, question))

    def reason(self) -> Dialogue[str]:
        """The reason for a cancellation."""
        parse_reason = self._agent.first_meaning_parser("reason")
        return (yield from self._detail(parse_reason, Phrase("ask_reason")))

    def payment_methods(self, usable: Sequence[PaymentMethod]) -> Dialogue[list[PaymentMethod]]:
        """Those of the usable payment methods that the caller wants to pay with."""
        if len(usable) == 1:
            return list(usable)

        def parse_methods(text: str) -> list[PaymentMethod] | None:
            chosen = []
            for source in self._agent.phrasebook.meanings_in("payment", text):
                if of_this_kind := [method for method in usable if method.source == source]:
                    chosen.append(_by_balance(of_this_kind, text))
            return chosen or None

        kinds = dict.fromkeys(method.source.replace("_", " ") for method in usable)
        question = Phrase("ask_payment", methods=as_list(kinds, "or"))
        return (yield from self._detail(parse_methods, question))

    def caller_travels(self) -> Dialogue[bool]:
        return (yield from self._agent.confirm(Phrase("ask_if_travelling")))

    def leaving_passenger(self, trip: Reservation) -> Dialogue[Passenger]:
        """The passenger whom the caller wants to replace."""
        by_name = {say_name(passenger): passenger for passenger in trip.passengers}
        question = Phrase("ask_leaving")
        name = yield from self._ask(lambda text: parsing.closest_name(by_name, text), question)
        yield from self.check(Phrase("check_leaving", name=name))
        return by_name[name]

    def new_passenger(self, which: str) -> Dialogue[Passenger]:
        """The name and birth date of a passenger. `which` is a word such as "second" or "new"."""
        self._agent.queue_phrase("next_passenger", which=which)
        name = yield from Capture(self._agent, {FIRST_NAME: None, LAST_NAME: None}).confirm()
        born = yield from Capture(self._agent, {BIRTH_DATE: None}).confirm()
        return Passenger(
            first_name=name[FIRST_NAME], last_name=name[LAST_NAME], dob=born[BIRTH_DATE]
        )

    def _detail(self, parse: Callable[[str], T | None], question: Phrase) -> Dialogue[T]:
        """Returns a detail from the caller's earlier turns (latest first), or else asks for it."""
        for text in reversed(self._caller_turns):
            if (detail := parse(text)) is not None:
                return detail
        return (yield from self._ask(parse, question))

    def _ask(self, parse: Callable[[str], T | None], question: Phrase) -> Dialogue[T]:
        """Asks for a detail. Raises `Correction` if the caller answers with another request."""
        detail = yield from ask_for_detail(self._agent, parse, question)
        self._caller_turns.append(self._agent.heard[-1])
        return detail

    def _route_in(self, text: str) -> parsing.Route | None:
        return parsing.route_in(self.lookups.airport_codes, text)

    def _trip_in(self, text: str) -> Reservation | None:
        """The reservation that the text names. Cities are harder to mishear than an id."""
        if trip := self._trip_by_cities(text):
            return trip
        for reservation_id in self.user.reservations:
            if fields.mentions("reservation_id", reservation_id, text):
                return self.lookups.reservation(reservation_id)
        return None

    def _trip_by_cities(self, text: str) -> Reservation | None:
        """The caller's reservation between two cities that the text names, in either order."""
        cities = set(find_names(self.lookups.airport_codes, text))
        if len(cities) < 2:
            return None
        for trip in map(self.lookups.reservation, self.user.reservations):
            if cities.issuperset(self.lookups.route_of(trip)):
                return trip
        return None


def _by_balance(methods: Sequence[PaymentMethod], text: str) -> PaymentMethod:
    """Among methods of one kind, the one whose balance the text gives, or else the first."""
    for method in methods:
        if method.source != "credit_card" and fields.mentions("money", f"${method.amount}", text):
            return method
    return methods[0]
