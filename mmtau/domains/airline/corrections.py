"""Turns the airline's data of version 1 into version 2.

Flights leave at a civil local hour and take as long as their distance needs, new reservations get
varied ids, and callers know their card's last digits.
"""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from mmtau.domains.airline.bookings import NOW, Bookings, Day, Flight
from mmtau.domains.data_versions import Corrections, with_known_card
from mmtau.domains.tasks import Task


class _Place(NamedTuple):
    latitude: float
    longitude: float
    hours_behind_eastern: int
    """In May. Phoenix has no daylight saving time, so it is then as far behind as Seattle."""


_PLACES = {
    "SFO": _Place(37.6, -122.4, 3),
    "JFK": _Place(40.6, -73.8, 0),
    "LAX": _Place(33.9, -118.4, 3),
    "ORD": _Place(42.0, -87.9, 1),
    "DFW": _Place(32.9, -97.0, 1),
    "DEN": _Place(39.9, -104.7, 2),
    "SEA": _Place(47.4, -122.3, 3),
    "ATL": _Place(33.6, -84.4, 0),
    "MIA": _Place(25.8, -80.3, 0),
    "BOS": _Place(42.4, -71.0, 0),
    "PHX": _Place(33.4, -112.0, 3),
    "IAH": _Place(30.0, -95.3, 1),
    "LAS": _Place(36.1, -115.2, 3),
    "MCO": _Place(28.4, -81.3, 0),
    "EWR": _Place(40.7, -74.2, 0),
    "CLT": _Place(35.2, -80.9, 0),
    "MSP": _Place(44.9, -93.2, 1),
    "DTW": _Place(42.2, -83.4, 0),
    "PHL": _Place(39.9, -75.2, 0),
    "LGA": _Place(40.8, -73.9, 0),
}
_EARTH_RADIUS_MILES = 3959
# These three are the project's own assumptions. The prevailing wind is from the west.
_MINUTES_ON_THE_GROUND = 40
_EASTBOUND_MPH = 530
_WESTBOUND_MPH = 460


def _correct_database(bookings: Bookings) -> Bookings:
    return Bookings.model_validate(
        {
            "flights": [_rescheduled(flight) for flight in bookings.flights.scan()],
            "users": list(bookings.users.scan()),
            "reservations": list(bookings.reservations.scan()),
            "varied_ids": True,
        }
    )


def _rescheduled(flight: Flight) -> Flight:
    """Takes the flight's hour as local time, and gives its times in Eastern time."""
    origin, destination = _PLACES[flight.origin], _PLACES[flight.destination]
    local_hour = int(flight.scheduled_departure_time_est[:2])
    minute = int(flight.flight_number.removeprefix("HAT")) % 12 * 5
    departure = NOW.replace(hour=local_hour + origin.hours_behind_eastern, minute=minute)
    arrival = departure + _duration(origin, destination)
    dates = dict(flight.dates)
    today = NOW.date().isoformat()
    if dates[today].status == "landed" and arrival > NOW:
        dates[today] = Day(status="flying")
    update = {
        "scheduled_departure_time_est": _clock_time(departure),
        "scheduled_arrival_time_est": _clock_time(arrival),
        "dates": dates,
    }
    return flight.model_copy(update=update)


def _duration(origin: _Place, destination: _Place) -> timedelta:
    """The time from gate to gate, to the nearest five minutes."""
    speed = _EASTBOUND_MPH if destination.longitude > origin.longitude else _WESTBOUND_MPH
    minutes = _MINUTES_ON_THE_GROUND + 60 * _miles_between(origin, destination) / speed
    return timedelta(minutes=5 * round(minutes / 5))


def _miles_between(first: _Place, second: _Place) -> float:
    """The great-circle distance, by the spherical law of cosines."""
    one, other = math.radians(first.latitude), math.radians(second.latitude)
    apart = math.radians(first.longitude - second.longitude)
    cosine = math.sin(one) * math.sin(other) + math.cos(one) * math.cos(other) * math.cos(apart)
    return _EARTH_RADIUS_MILES * math.acos(cosine)


def _clock_time(moment: datetime) -> str:
    """A time of today or tomorrow as τ²-bench writes it, such as "18:05:00" or "01:30:00+1"."""
    return f"{moment:%H:%M:%S}{'+1' if moment.date() > NOW.date() else ''}"


def _correct_task(bookings: Bookings, task: Task) -> Task:
    user = bookings.users.peek(task.fact("user_id") or "")
    assert user is not None
    card = next(each for each in user.payment_methods.values() if each.source == "credit_card")
    return with_known_card(task, f"{card.brand.title()} credit card", card.last_four)


CORRECTIONS = Corrections(database=_correct_database, task=_correct_task)
