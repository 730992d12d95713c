"""Gives ids to the reservations and certificates that a conversation creates.

An id depends only on the database and the customer. Grading can then compare the records that a
conversation creates with those that the task's known solution creates.
"""

from collections.abc import Container, Iterable
from itertools import count
from random import Random

from mmtau.domains import people
from mmtau.domains.airline.bookings import Bookings, User
from mmtau.domains.airline.database import random_reservation_id
from mmtau.domains.state import ToolError
from mmtau.seeds import derive_seed

# The ids of τ²-bench's database, and of version 1 of the built-in data.
_FIXED_RESERVATION_IDS = ("HATHAT", "HATHAU", "HATHAV")
_FIXED_CERTIFICATE_IDS = ("certificate_3221322", "certificate_3221323", "certificate_3221324")


def new_reservation_id(bookings: Bookings, user: User) -> str:
    ids: Iterable[str] = _FIXED_RESERVATION_IDS
    if bookings.varied_ids:
        rng = Random(derive_seed("new reservation", user.user_id))
        ids = (random_reservation_id(rng) for _ in count())
    return _first_unused(ids, bookings.reservations, "reservations")


def new_certificate_id(bookings: Bookings, user: User) -> str:
    ids: Iterable[str] = _FIXED_CERTIFICATE_IDS
    if bookings.varied_ids:
        rng = Random(derive_seed("new certificate", user.user_id))
        ids = (f"certificate_{people.digits(rng, 7)}" for _ in count())
    return _first_unused(ids, user.payment_methods, "certificates")


def _first_unused(ids: Iterable[str], used: Container[str], what: str) -> str:
    for candidate in ids:
        if candidate not in used:
            return candidate
    raise ToolError(f"no more {what} can be made in this call")
