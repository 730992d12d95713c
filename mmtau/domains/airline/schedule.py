"""Looks up flights, seats and fares in the timetable, without changing it."""

from mmtau.domains.airline.bookings import Bookings, Cabin, Day, Flight, FlightOnDate, Leg
from mmtau.domains.state import NotFoundError, ToolError


def find_day(bookings: Bookings, wanted: FlightOnDate) -> tuple[Flight, Day]:
    """Returns a flight and its status, seats and fares on one date, or raises `NotFoundError`."""
    flight = bookings.flights.peek(wanted.flight_number)
    if flight is None or wanted.date not in flight.dates:
        raise NotFoundError(f"Flight {wanted.flight_number} on {wanted.date} not found")
    return flight, flight.dates[wanted.date]


def departures(
    bookings: Bookings, origin: str, date: str, destination: str | None = None
) -> list[Flight]:
    """The flights from an airport that can be booked on a date, to anywhere or to one airport."""
    found = []
    for flight in bookings.flights.scan():
        is_on_route = flight.origin == origin and destination in (None, flight.destination)
        if is_on_route and date in flight.dates and flight.dates[date].status == "available":
            found.append(flight)
    return found


def quote(bookings: Bookings, wanted: FlightOnDate, cabin: Cabin, passengers: int) -> Leg:
    """Prices a flight at its current fare, and returns it as a `Leg` for a reservation.

    Raises `ToolError` if the flight can't be booked for that many passengers.
    """
    flight, day = find_day(bookings, wanted)
    if not day.has_room(cabin, passengers):
        cause = "has too few seats" if day.status == "available" else "can't be booked"
        raise ToolError(f"flight {wanted.flight_number} on {wanted.date} {cause}")
    return Leg(
        flight_number=flight.flight_number,
        date=wanted.date,
        origin=flight.origin,
        destination=flight.destination,
        price=day.prices[cabin],
    )
