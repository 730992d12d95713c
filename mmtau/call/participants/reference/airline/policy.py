"""What the airline's policy allows, as the reference agent applies it.

Every number, and the time of day, is read from the policy's text, so an edited policy is obeyed.
The rules on basic economy and on who gets compensation apply only if the text has them.
"""

import datetime as dt
import re
from collections.abc import Collection

from mmtau.call.context import ParticipantError
from mmtau.call.participants.reference.agent import ReferenceAgent
from mmtau.domains.airline.bookings import Cabin, Reservation, User

# Where the policy gives each passenger's free bags, by cabin and by membership.
_FREE_BAGS = {
    "basic_economy": "has {} free checked bags in basic economy",
    "economy": "basic economy, {} in economy",
    "business": "and {} in business",
    "silver": "gets {} more if the customer who booked is a silver",
    "gold": "and {} more if a gold",
}


class Refusal(Exception):  # noqa: N818
    """Raised when the policy forbids a request. `rule` is the key of the phrase that says why."""

    def __init__(self, rule: str, /, **values: object) -> None:
        self.rule = rule
        self.values = values


class AirlinePolicy:
    """The policy's fees and rules. A `check_` method raises `Refusal` if its rule is broken.

    `statuses` are those of a reservation's flights, such as "available" or "landed".
    """

    def __init__(self, agent: ReferenceAgent) -> None:
        self._agent = agent

    def now(self) -> dt.datetime:
        found = re.search(r"It is now (\d+ [AP]M on \w+ \d+, \d{4})", self._agent.context.policy)
        if not found:
            raise ParticipantError("the policy doesn't say 'It is now …'")
        return dt.datetime.strptime(found[1], "%I %p on %B %d, %Y")

    def insurance_fee(self) -> int:
        """The price of insurance for one passenger."""
        return self._number("insurance, at ${} a passenger")

    def bag_fee(self) -> int:
        return self._number("beyond the free ones costs ${}")

    def paid_bags(self, bags: int, user: User, cabin: Cabin, passengers: int) -> int:
        """How many of these bags are beyond the free allowance."""
        free_each = self._limit(_FREE_BAGS[cabin])
        if user.membership != "regular":
            free_each += self._limit(_FREE_BAGS[user.membership])
        return max(bags - free_each * passengers, 0)

    def compensation(self, user: User, reservation: Reservation, statuses: Collection[str]) -> int:
        """The worth of the certificate that is due. Raises `Refusal` if none is."""
        if "cancelled" in statuses:
            each = self._number("worth ${} a passenger")
        elif "delayed" in statuses:
            each = self._number("otherwise ${} a passenger")
        else:
            raise Refusal("no_disruption")
        is_member = user.membership != "regular"
        is_entitled = is_member or reservation.insurance == "yes" or reservation.cabin == "business"
        if self._says("due only if the customer is a silver or gold member") and not is_entitled:
            raise Refusal("not_entitled")
        return each * len(reservation.passengers)

    def check_passenger_count(self, count: int) -> None:
        limit = self._limit("at most {} passengers")
        if count > limit:
            raise Refusal("too_many_passengers", limit=limit)

    def check_can_change(self, reservation: Reservation, statuses: Collection[str]) -> None:
        """Checks what all changes and cancellations require."""
        if reservation.status == "cancelled":
            raise Refusal("already_cancelled")
        if "flying" in statuses or "landed" in statuses:
            raise Refusal("already_flown")

    def check_can_change_flights(self, reservation: Reservation) -> None:
        is_fixed = self._says("basic economy reservation can't be changed")
        if is_fixed and reservation.cabin == "basic_economy":
            raise Refusal("basic_economy")

    def check_can_cancel(
        self, reservation: Reservation, statuses: Collection[str], reason: str
    ) -> None:
        hours = self._limit("made in the last {} hours")
        age = self.now() - dt.datetime.fromisoformat(reservation.created_at)
        has_grounds = (
            age <= dt.timedelta(hours=hours)
            or reservation.cabin == "business"
            or "cancelled" in statuses
            or (reservation.insurance == "yes" and reason in ("illness", "weather"))
        )
        if not has_grounds:
            raise Refusal("no_grounds", hours=hours)

    def _says(self, words: str) -> bool:
        return words in self._agent.context.policy

    def _number(self, phrase: str) -> int:
        return round(self._agent.policy_number(phrase))

    def _limit(self, phrase: str) -> int:
        return round(self._agent.policy_limit(phrase))
