"""Generates the airline's hard database, where every customer and reservation has a look-alike."""

from random import Random

from mmtau.domains.airline.bookings import Bookings
from mmtau.domains.airline.database import as_passenger, make_bookings, random_passenger
from mmtau.domains.hard.customers import identities
from mmtau.domains.hard.ids import LookAlikeIds
from mmtau.domains.tasks import Task
from mmtau.seeds import derive_seed

# I, O, 0 and 1 are left out: a caller who says "oh" could mean the letter or the digit.
_CODE_CHARACTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"


def make_hard_bookings(seed: int) -> Bookings:
    """The seed's built-in bookings, with other names, emails, addresses and ids."""
    rng = Random(derive_seed("hard airline bookings", seed))
    bookings = make_bookings(seed)
    users = list(bookings.users.scan())
    reservations = {each.reservation_id: each for each in bookings.reservations.scan()}
    codes = LookAlikeIds(rng, lambda: "".join(rng.choices(_CODE_CHARACTERS, k=6)))
    new_ids = codes.replacing(user.reservations for user in users)
    for user, identity in zip(users, identities(rng), strict=False):
        user.user_id, user.name = identity.user_id, identity.name
        user.email, user.address = identity.email, identity.address
        for old_id in user.reservations:
            reservation = reservations[old_id]
            reservation.reservation_id, reservation.user_id = new_ids[old_id], user.user_id
            companions = [random_passenger(rng, hard=True) for _ in reservation.passengers[1:]]
            reservation.passengers = [as_passenger(user), *companions]
        user.reservations = [new_ids[old_id] for old_id in user.reservations]
    return Bookings.model_validate(
        {
            "flights": list(bookings.flights.scan()),
            "users": users,
            "reservations": list(reservations.values()),
        }
    )


def caller_id(bookings: Bookings, task: Task) -> str | None:
    """The caller's user id, if a customer has it."""
    user = bookings.users.peek(task.fact("user_id") or "")
    return user.user_id if user else None
