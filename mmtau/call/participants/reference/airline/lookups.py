"""The reference agent's look-ups in the airline's records, all of them by its tools."""

import datetime as dt
from functools import cached_property

from pydantic import BaseModel, TypeAdapter

from mmtau.call.participants.reference.agent import ReferenceAgent
from mmtau.call.participants.reference.airline.parsing import Route
from mmtau.domains.airline.bookings import Cabin, Day, Leg, Reservation, User


class _Airport(BaseModel):
    iata: str
    city: str


class _Offer(Day):
    """A flight as a search shows it."""

    flight_number: str


_AIRPORTS = TypeAdapter(list[_Airport])
_OFFERS = TypeAdapter(list[_Offer])
_RESERVATION = TypeAdapter(Reservation)
_USER = TypeAdapter(User)


class Lookups:
    """Reads profiles, reservations and flights. A record is read again once it may have changed."""

    def __init__(self, agent: ReferenceAgent) -> None:
        self._agent = agent
        self._users: dict[str, User] = {}
        self._reservations: dict[str, Reservation] = {}

    @cached_property
    def airport_codes(self) -> dict[str, str]:
        """Each airport's code, by its city."""
        airports = self._agent.read_record(_AIRPORTS, "list_all_airports")
        return {airport.city: airport.iata for airport in airports}

    def route_of(self, journey: Reservation | Leg) -> Route:
        cities = {code: city for city, code in self.airport_codes.items()}
        return cities[journey.origin], cities[journey.destination]

    def user(self, user_id: str) -> User:
        if user_id not in self._users:
            self._users[user_id] = self._agent.read_record(
                _USER, "get_user_details", user_id=user_id
            )
        return self._users[user_id]

    def reservation(self, reservation_id: str) -> Reservation:
        if reservation_id not in self._reservations:
            self._reservations[reservation_id] = self._agent.read_record(
                _RESERVATION, "get_reservation_details", reservation_id=reservation_id
            )
        return self._reservations[reservation_id]

    def forget_records(self) -> None:
        """Call this after a change, so that profiles and reservations are read again."""
        self._users.clear()
        self._reservations.clear()

    def statuses(self, reservation: Reservation) -> set[str]:
        """The statuses of the reservation's flights, such as "available" or "landed"."""
        return {
            self._agent.use_tool(
                "get_flight_status", flight_number=leg.flight_number, date=leg.date
            )
            for leg in reservation.flights
        }

    def flights_with_room(self, route: Route, day: dt.date, cabin: Cabin, seats: int) -> list[Leg]:
        """The nonstop flights that have enough seats in the cabin, the cheapest first."""
        origin, destination = (self.airport_codes[city] for city in route)
        search = {"origin": origin, "destination": destination, "date": day.isoformat()}
        legs = [
            Leg(flight_number=offer.flight_number, price=offer.prices[cabin], **search)
            for offer in self._agent.read_record(_OFFERS, "search_direct_flight", **search)
            if offer.has_room(cabin, seats)
        ]
        return sorted(legs, key=lambda leg: leg.price)
