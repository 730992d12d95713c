"""How the scripted airline caller checks what the agent says against what it wants.

The caller checks what a customer could know: cities, days, cabins, counts and ways to pay. It
doesn't know flight numbers or fares.
"""

import datetime as dt

from mmtau import fields
from mmtau.call.participants.reference.airline import parsing
from mmtau.call.participants.reference.airline.wording import say_day
from mmtau.call.participants.reference.fuzzy_matching import find_names
from mmtau.domains.airline.goal import (
    AddBags,
    Book,
    ChangeCabin,
    ChangeFlight,
    KnownTrip,
    Question,
    ReplacePassenger,
    Request,
    Traveller,
)


def is_right_read_back(request: Request | Question, check: str, heard: str) -> bool:
    """Whether a read-back of some details is right. `check` is its meaning, such as check_trip."""
    match check, request:
        case "check_trip", _:
            return names_trip(request, heard)
        case "check_flight", ChangeFlight() as change:
            route = (change.origin, change.destination)
            return _has_route(route, heard) and _has_day(change.date, heard)
        case "check_cabin", ChangeCabin(cabin=cabin):
            return parsing.cabin_in(heard) == cabin
        case "check_leaving", ReplacePassenger(leaving=name):
            return parsing.closest_name([str(name)], heard) is not None
        case "check_booking", Book() as booking:
            is_right_count = parsing.passengers_in(heard) == len(booking.passengers)
            return is_right_count and _describes_booking(booking, heard)
    return False


def is_right_proposal(request: Request, heard: str) -> bool:
    """Whether the details in the agent's last statement before it acts are those of the request."""
    match request:
        case Book():
            ways_to_pay = {"credit card", *([request.voucher.kind] if request.voucher else [])}
            heard_ways = find_names(["credit card", "gift card", "certificate"], heard)
            return _describes_booking(request, heard) and set(heard_ways) == ways_to_pay
        case ChangeFlight():
            return _has_day(request.date, heard)
        case ChangeCabin():
            return parsing.cabin_in(heard) == request.cabin
        case AddBags():
            return parsing.bags_in(heard) == request.bags
    return True


def trip_of(request: Request | Question) -> KnownTrip | None:
    """The reservation that a request or a question is about, if any."""
    return None if isinstance(request, Book) else request.trip


def new_passengers(request: Request | Question) -> tuple[Traveller, ...]:
    """The passengers whom a request puts on a reservation."""
    if isinstance(request, ReplacePassenger):
        return (request.joining,)
    return request.passengers if isinstance(request, Book) else ()


def names_trip(request: Request | Question, heard: str) -> bool:
    """Whether the agent named the cities of the request's trip."""
    trip = trip_of(request)
    return trip is not None and _has_route((trip.origin, trip.destination), heard)


def _describes_booking(booking: Book, heard: str) -> bool:
    return (
        _has_route((booking.origin.city, booking.destination.city), heard)
        and _has_day(booking.date, heard)
        and parsing.cabin_in(heard) == booking.cabin
        and parsing.bags_in(heard) == booking.bags
        and parsing.insurance_in(heard) == booking.insured
    )


def _has_route(route: parsing.Route, heard: str) -> bool:
    return parsing.route_in(route, heard) == route


def _has_day(day: dt.date, heard: str) -> bool:
    return fields.mentions("date", say_day(day), heard)
