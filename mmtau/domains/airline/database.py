"""Generates an airline's timetable, customers and reservations from a seed."""

from datetime import date, datetime, timedelta
from itertools import combinations, islice, permutations
from random import Random
from typing import get_args

from mmtau.domains import people
from mmtau.domains.airline.bookings import (
    INSURANCE_FEE,
    NOW,
    Bookings,
    Cabin,
    Day,
    Flight,
    FlightStatus,
    Leg,
    Membership,
    Passenger,
    Payment,
    PaymentMethod,
    Reservation,
    User,
    Voucher,
)
from mmtau.domains.hard.names import dictated_name
from mmtau.fields.locales.en.vocabulary import AIRPORTS
from mmtau.seeds import derive_seed

CUSTOMERS = 200
DATES = tuple((NOW.date() + timedelta(days)).isoformat() for days in range(-2, 15))
"""The days of the timetable: from two days ago to two weeks ahead."""

_AIRPORTS_SERVED = 7
# The lowest and the highest fare of each cabin, in dollars.
_FARES: dict[Cabin, tuple[int, int]] = {
    "basic_economy": (55, 99),
    "economy": (110, 230),
    "business": (320, 690),
}
# The characters of a reservation id. Look-alikes, such as O and 0, are left out.
_CODE_CHARACTERS = "ACDEFGHJKLMNPQRTUVWXY2345679"

Routes = dict[tuple[str, str], list[Flight]]
"""Flights by their origin and destination."""


def make_bookings(seed: int) -> Bookings:
    """The airline's database for a seed."""
    rng = Random(derive_seed("airline bookings", seed))
    # LaGuardia is left out, so that "New York" means one airport.
    airports = rng.sample([code for code in AIRPORTS if code != "LGA"], _AIRPORTS_SERVED)
    numbers = iter(rng.sample(range(100, 1000), 900))
    routes: Routes = {}
    flights = []
    for route in permutations(airports, 2):
        # Each route has a morning and an afternoon flight.
        routes[route] = [_flight(rng, f"HAT{next(numbers)}", *route, hour) for hour in (6, 16)]
        flights += routes[route]

    users = [_user(rng, name) for name in islice(people.names(rng), CUSTOMERS)]
    reservations: dict[str, Reservation] = {}
    for user in users:
        # Each of a customer's trips has a different pair of cities, so the cities identify it.
        for pair in rng.sample(list(combinations(airports, 2)), rng.randint(3, 4)):
            origin, destination = rng.sample(pair, 2)
            reservation = _reservation(rng, user, routes, origin, destination)
            if reservation.reservation_id not in reservations:
                reservations[reservation.reservation_id] = reservation
                user.reservations.append(reservation.reservation_id)
    return Bookings.model_validate(
        {"flights": flights, "users": users, "reservations": reservations}
    )


def random_passenger(rng: Random, hard: bool = False) -> Passenger:
    """A made-up passenger. With `hard`, the name may be of any origin."""
    if hard:
        return Passenger(**dictated_name(rng).model_dump(), dob=_birth_date(rng))
    return Passenger(
        first_name=rng.choice(people.FIRST_NAMES),
        last_name=rng.choice(people.LAST_NAMES),
        dob=_birth_date(rng),
    )


def random_reservation_id(rng: Random) -> str:
    return "".join(rng.choices(_CODE_CHARACTERS, k=6))


def as_passenger(user: User) -> Passenger:
    """The customer as a passenger on their own reservation."""
    return Passenger(**user.name.model_dump(), dob=user.dob)


def _birth_date(rng: Random) -> str:
    return (date(1950, 1, 1) + timedelta(rng.randrange(55 * 365))).isoformat()


def _flight(rng: Random, number: str, origin: str, destination: str, earliest_hour: int) -> Flight:
    hour = earliest_hour + rng.randrange(4)
    return Flight(
        flight_number=number,
        origin=origin,
        destination=destination,
        scheduled_departure_time_est=f"{hour:02}:00:00",
        scheduled_arrival_time_est=f"{hour + rng.randint(2, 4):02}:00:00",
        dates={day: _day(rng, datetime.fromisoformat(day).replace(hour=hour)) for day in DATES},
    )


def _day(rng: Random, departure: datetime) -> Day:
    """A flight's random status on one date, with seats and fares if it can still be booked."""
    if rng.random() < 0.06:
        return Day(status="cancelled")
    if departure.date() <= NOW.date():
        later_today: tuple[FlightStatus, ...] = ("on time", "delayed", "delayed")
        return Day(status="landed" if departure < NOW else rng.choice(later_today))
    return Day(
        status="available",
        available_seats={cabin: rng.randint(0, 18) for cabin in _FARES},
        prices={cabin: rng.randint(*fares) for cabin, fares in _FARES.items()},
    )


def _user(rng: Random, name: people.Name) -> User:
    methods: list[PaymentMethod] = [people.credit_card(rng)]
    for source in ("gift_card", "certificate"):
        if rng.random() < 0.6:
            voucher = {"source": source, "id": f"{source}_{people.digits(rng, 7)}"}
            methods.append(Voucher.model_validate(voucher | {"amount": rng.randint(40, 400)}))
    return User(
        user_id=people.user_id(rng, name),
        name=name,
        address=people.address(rng),
        email=people.email(rng, name),
        dob=_birth_date(rng),
        payment_methods={method.id: method for method in methods},
        saved_passengers=[],
        membership=rng.choice(("regular", *get_args(Membership))),
        reservations=[],
    )


def _reservation(
    rng: Random, user: User, routes: Routes, origin: str, destination: str
) -> Reservation:
    cabin: Cabin = rng.choice(list(_FARES))
    outward_day = rng.randrange(len(DATES) - 5)
    # The outward and return journeys. A one-way trip uses only the first.
    journeys = [
        (origin, destination, outward_day),
        (destination, origin, outward_day + rng.randint(2, 5)),
    ]
    legs = [
        Leg(
            flight_number=rng.choice(routes[start, end]).flight_number,
            date=DATES[day],
            origin=start,
            destination=end,
            price=rng.randint(*_FARES[cabin]),
        )
        for start, end, day in journeys[: rng.randint(1, 2)]
    ]
    passengers = [as_passenger(user), *(random_passenger(rng) for _ in range(rng.randint(0, 2)))]
    insured = rng.random() < 0.35
    per_passenger = sum(leg.price for leg in legs) + (INSURANCE_FEE if insured else 0)
    is_recent = legs[0].date > NOW.date().isoformat() and rng.random() < 0.4
    # The extra 20 minutes keep a reservation's age from being exactly at a policy's time limit.
    hours = rng.randint(0, 59) if is_recent else rng.randint(96, 600)
    age = timedelta(hours=hours, minutes=20)
    return Reservation(
        reservation_id=random_reservation_id(rng),
        user_id=user.user_id,
        origin=origin,
        destination=destination,
        flight_type="round_trip" if len(legs) > 1 else "one_way",
        cabin=cabin,
        flights=legs,
        passengers=passengers,
        payment_history=[
            Payment(
                payment_id=next(iter(user.payment_methods)), amount=per_passenger * len(passengers)
            )
        ],
        created_at=(NOW - age).isoformat(),
        total_baggages=0 if cabin == "basic_economy" else rng.randint(0, len(passengers)),
        nonfree_baggages=0,
        insurance="yes" if insured else "no",
    )
