"""The airline agent's tools. Their docstrings are sent to the agent as prompts.

As in τ²-bench, the tools enforce little of the policy. Following it is the agent's job.
"""

from typing import Annotated, Any

from mmtau.domains import common_tools
from mmtau.domains.airline.bookings import (
    BAG_FEE,
    INSURANCE_FEE,
    NOW,
    Bookings,
    Cabin,
    Flight,
    FlightOnDate,
    FlightType,
    Insurance,
    Passenger,
    Payment,
    Reservation,
    User,
    Voucher,
)
from mmtau.domains.airline.new_ids import new_certificate_id, new_reservation_id
from mmtau.domains.airline.payments import charge_for_change, pay_for_booking
from mmtau.domains.airline.schedule import departures, find_day, quote
from mmtau.domains.people import UserId
from mmtau.domains.state import ToolError
from mmtau.domains.tools import Toolkit, critical
from mmtau.fields.locales.en.vocabulary import AIRPORTS

ReservationId = Annotated[str, critical("reservation_id")]

TOOLS = Toolkit()
TOOLS.read(common_tools.calculate)
TOOLS.read(common_tools.transfer_to_human_agents)


@TOOLS.identifies
def get_user_details(bookings: Bookings, user_id: UserId) -> User:
    """Get a customer's profile, membership, payment methods and reservation ids.

    Args:
        user_id: Such as 'pat_lee_1234'.
    """
    return bookings.users[user_id]


@TOOLS.read
def get_reservation_details(bookings: Bookings, reservation_id: ReservationId) -> Reservation:
    """Get a reservation's flights, passengers, bags, insurance and payments.

    Args:
        reservation_id: Six capitals and digits, such as 'K7PM2X'.
    """
    return bookings.reservations[reservation_id]


@TOOLS.read
def get_flight_status(bookings: Bookings, flight_number: str, date: str) -> str:
    """Find out whether a flight is available, on time, delayed, flying, landed or cancelled.

    Args:
        flight_number: Such as 'HAT001'.
        date: As YYYY-MM-DD.
    """
    _, day = find_day(bookings, FlightOnDate(flight_number=flight_number, date=date))
    return day.status


@TOOLS.read
def list_all_airports(bookings: Bookings) -> list[dict[str, str]]:
    """Get the code and city of every airport."""
    return [{"iata": code, "city": city} for code, city in AIRPORTS.items()]


@TOOLS.read
def search_direct_flight(
    bookings: Bookings, origin: str, destination: str, date: str
) -> list[dict[str, Any]]:
    """Find the nonstop flights that can be booked on a date, with their seats and fares.

    Args:
        origin: An airport code, such as 'JFK'.
        destination: An airport code.
        date: As YYYY-MM-DD.
    """
    return [_offer(flight, date) for flight in departures(bookings, origin, date, destination)]


@TOOLS.read
def search_onestop_flight(
    bookings: Bookings, origin: str, destination: str, date: str
) -> list[list[dict[str, Any]]]:
    """Find the pairs of connecting flights that can be booked, with their seats and fares.

    Args:
        origin: An airport code, such as 'JFK'.
        destination: An airport code.
        date: The day of the first flight, as YYYY-MM-DD.
    """
    pairs = []
    for first in departures(bookings, origin, date):
        arrival = first.scheduled_arrival_time_est
        # An arrival time such as "01:00:00+1" is on the next day.
        second_date = f"{date[:-2]}{int(date[-2:]) + 1:02}" if "+1" in arrival else date
        pairs += [
            [_offer(first, date), _offer(second, second_date)]
            for second in departures(bookings, first.destination, second_date, destination)
            if second.scheduled_departure_time_est >= arrival
        ]
    return pairs


@TOOLS.irreversible
def book_reservation(
    bookings: Bookings,
    user_id: UserId,
    origin: str,
    destination: str,
    flight_type: FlightType,
    cabin: Cabin,
    flights: list[FlightOnDate],
    passengers: list[Passenger],
    payment_methods: list[Payment],
    total_baggages: int,
    nonfree_baggages: int,
    insurance: Insurance,
) -> Reservation:
    """Make a reservation and take the payment.

    Args:
        user_id: The customer who books, such as 'pat_lee_1234'.
        origin: An airport code, such as 'JFK'.
        destination: An airport code. For a round trip, where the outward journey ends.
        flight_type: The kind of trip.
        cabin: The cabin of every flight.
        flights: Every flight, in the order of travel.
        passengers: Everyone who travels.
        payment_methods: Amounts that add up to the exact total of fares, insurance and bags.
        total_baggages: Checked bags in all.
        nonfree_baggages: How many of those are paid for.
        insurance: Whether all passengers are insured.
    """
    user = bookings.users[user_id]
    legs = [quote(bookings, wanted, cabin, len(passengers)) for wanted in flights]
    per_passenger = sum(leg.price for leg in legs)
    if insurance == "yes":
        per_passenger += INSURANCE_FEE
    total = per_passenger * len(passengers) + BAG_FEE * nonfree_baggages
    pay_for_booking(user, payment_methods, total)
    for leg in legs:
        day = bookings.flights[leg.flight_number].dates[leg.date]
        day.available_seats[cabin] -= len(passengers)
    reservation = Reservation(
        reservation_id=new_reservation_id(bookings, user),
        user_id=user_id,
        origin=origin,
        destination=destination,
        flight_type=flight_type,
        cabin=cabin,
        flights=legs,
        passengers=passengers,
        payment_history=payment_methods,
        created_at=NOW.isoformat(),
        total_baggages=total_baggages,
        nonfree_baggages=nonfree_baggages,
        insurance=insurance,
    )
    bookings.reservations[reservation.reservation_id] = reservation
    user.reservations.append(reservation.reservation_id)
    return reservation


@TOOLS.irreversible
def cancel_reservation(bookings: Bookings, reservation_id: ReservationId) -> Reservation:
    """Cancel a whole reservation, and refund it to the way it was paid.

    Args:
        reservation_id: Six capitals and digits, such as 'K7PM2X'.
    """
    reservation = bookings.reservations[reservation_id]
    reservation.payment_history += [
        Payment(payment_id=paid.payment_id, amount=-paid.amount)
        for paid in reservation.payment_history
    ]
    reservation.status = "cancelled"
    return reservation


@TOOLS.irreversible
def update_reservation_flights(
    bookings: Bookings,
    reservation_id: ReservationId,
    cabin: Cabin,
    flights: list[FlightOnDate],
    payment_id: str,
) -> Reservation:
    """Change a reservation's flights or cabin, and charge or refund the difference in fares.

    Args:
        reservation_id: Six capitals and digits, such as 'K7PM2X'.
        cabin: The cabin of every flight, whether or not it changes.
        flights: The whole new itinerary in the order of travel, with the flights that are kept.
        payment_id: The credit card or gift card that pays or receives the difference.
    """
    reservation = bookings.reservations[reservation_id]
    count = len(reservation.passengers)
    # A flight that is kept in the same cabin keeps its fare. Others cost the current fare.
    kept = reservation.flights if cabin == reservation.cabin else []
    booked_legs = {(leg.flight_number, leg.date): leg for leg in reversed(kept)}
    legs = [
        booked_legs.get((wanted.flight_number, wanted.date))
        or quote(bookings, wanted, cabin, count)
        for wanted in flights
    ]
    extra = sum(leg.price for leg in legs) - sum(leg.price for leg in reservation.flights)
    charge_for_change(bookings, reservation, payment_id, extra * count)
    reservation.flights, reservation.cabin = legs, cabin
    return reservation


@TOOLS.irreversible
def update_reservation_baggages(
    bookings: Bookings,
    reservation_id: ReservationId,
    total_baggages: int,
    nonfree_baggages: int,
    payment_id: str,
) -> Reservation:
    """Set a reservation's number of checked bags, and charge for newly paid ones.

    Args:
        reservation_id: Six capitals and digits, such as 'K7PM2X'.
        total_baggages: Checked bags in all, after the change.
        nonfree_baggages: How many of those are paid for.
        payment_id: The credit card or gift card that pays.
    """
    reservation = bookings.reservations[reservation_id]
    added = max(0, nonfree_baggages - reservation.nonfree_baggages)
    charge_for_change(bookings, reservation, payment_id, BAG_FEE * added)
    reservation.total_baggages, reservation.nonfree_baggages = total_baggages, nonfree_baggages
    return reservation


@TOOLS.irreversible
def update_reservation_passengers(
    bookings: Bookings, reservation_id: ReservationId, passengers: list[Passenger]
) -> Reservation:
    """Replace a reservation's passengers with as many others.

    Args:
        reservation_id: Six capitals and digits, such as 'K7PM2X'.
        passengers: The whole new list, with those who stay.
    """
    reservation = bookings.reservations[reservation_id]
    if len(passengers) != len(reservation.passengers):
        raise ToolError("the number of passengers can't change")
    reservation.passengers = passengers
    return reservation


@TOOLS.irreversible
def send_certificate(bookings: Bookings, user_id: UserId, amount: float) -> str:
    """Give a customer a travel certificate.

    Args:
        user_id: Such as 'pat_lee_1234'.
        amount: Its worth in dollars.
    """
    user = bookings.users[user_id]
    new_id = new_certificate_id(bookings, user)
    user.payment_methods[new_id] = Voucher(source="certificate", id=new_id, amount=amount)
    return f"{user_id} now has {new_id}, worth ${amount:.2f}"


def _offer(flight: Flight, date: str) -> dict[str, Any]:
    """A flight with its seats and fares on one date, as a search shows it."""
    return flight.model_dump(exclude={"dates"}) | {"date": date} | flight.dates[date].model_dump()
