"""An airline caller's goal: what they want, described only with what a customer would know.

A `Goal` gives both the prose instructions for a model caller and the task's `goal` field for the
scripted caller. Each class's `__str__` returns its part of the prose instructions.

A trip can be identified by its two cities, because no customer has two trips between the same two.
"""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, model_validator

from mmtau.domains.airline.bookings import Cabin
from mmtau.domains.people import Name
from mmtau.domains.task_templates import CALLER_RULES, as_ticket, wish_in_words
from mmtau.domains.tasks import Instructions

_SETTLING = "settling any difference with your credit card"


class KnownTrip(BaseModel, frozen=True):
    """A reservation as the caller knows it. `origin` and `destination` are cities."""

    reservation_id: str | None
    """The reservation's id, or None if the caller doesn't know it."""
    origin: str
    destination: str

    def __str__(self) -> str:
        trip = f"your trip from {self.origin} to {self.destination}"
        return f"reservation {self.reservation_id} ({trip})" if self.reservation_id else trip


class Airport(BaseModel, frozen=True):
    city: str
    code: str

    def __str__(self) -> str:
        return f"{self.city} ({self.code})"


class Traveller(BaseModel, frozen=True):
    """A passenger whom the caller wants on a reservation."""

    name: Name
    birth_date: dt.date

    def __str__(self) -> str:
        return f"{self.name.in_words()} (born {_date_in_words(self.birth_date)})"


class KnownVoucher(BaseModel, frozen=True):
    """A gift card or a certificate, with its balance in dollars."""

    kind: Literal["gift card", "certificate"]
    amount: PositiveInt


class Cancel(BaseModel, frozen=True):
    kind: Literal["cancel"] = "cancel"
    trip: KnownTrip
    reason: Literal["an illness", "a change of plans"]

    def __str__(self) -> str:
        return f"cancel {self.trip}, because of {self.reason}"


class ChangeFlight(BaseModel, frozen=True):
    """A request to move the trip's flight between two cities to another day."""

    kind: Literal["change_flight"] = "change_flight"
    trip: KnownTrip
    origin: str
    destination: str
    date: dt.date

    def __str__(self) -> str:
        return (
            f"replace the flight from {self.origin} to {self.destination} in {self.trip} with the"
            f" cheapest nonstop one on {_date_in_words(self.date)} that has room in the same cabin,"
            f" {_SETTLING}"
        )


class ChangeCabin(BaseModel, frozen=True):
    kind: Literal["change_cabin"] = "change_cabin"
    trip: KnownTrip
    cabin: Cabin

    def __str__(self) -> str:
        return f"move {self.trip} to {_class_name(self.cabin)} on the same flights, {_SETTLING}"


class AddBags(BaseModel, frozen=True):
    kind: Literal["add_bags"] = "add_bags"
    trip: KnownTrip
    bags: PositiveInt

    def __str__(self) -> str:
        return f"add {_bags_in_words(self.bags)} to {self.trip}, with any fee on your credit card"


class RemoveBag(BaseModel, frozen=True):
    kind: Literal["remove_bag"] = "remove_bag"
    trip: KnownTrip

    def __str__(self) -> str:
        return f"take one checked bag off {self.trip}"


class ReplacePassenger(BaseModel, frozen=True):
    kind: Literal["replace_passenger"] = "replace_passenger"
    trip: KnownTrip
    leaving: Name
    joining: Traveller

    def __str__(self) -> str:
        return f"replace {self.leaving} with {self.joining} in {self.trip}"


class RemovePassenger(BaseModel, frozen=True):
    kind: Literal["remove_passenger"] = "remove_passenger"
    trip: KnownTrip
    leaving: Name

    def __str__(self) -> str:
        return f"take {self.leaving} off {self.trip}"


class Compensate(BaseModel, frozen=True):
    kind: Literal["compensate"] = "compensate"
    trip: KnownTrip
    claim: Literal["cancelled", "delayed"]
    """What the caller has heard about a flight. It may be untrue."""

    def __str__(self) -> str:
        return f"be compensated because, as you have heard, a flight in {self.trip} is {self.claim}"


class Book(BaseModel, frozen=True):
    """A request for a new one-way trip. It has no flight number: the agent finds that."""

    kind: Literal["book"] = "book"
    origin: Airport
    destination: Airport
    date: dt.date
    cabin: Cabin
    passengers: tuple[Traveller, ...] = Field(min_length=1)
    bags: NonNegativeInt
    insured: bool
    voucher: KnownVoucher | None = None
    """What to use up first. The caller's credit card pays the rest."""

    def __str__(self) -> str:
        names = ", then ".join(map(str, self.passengers))
        insurance = "with insurance" if self.insured else "no insurance"
        paying = "paying by credit card"
        if self.voucher:
            voucher = f"${self.voucher.amount} {self.voucher.kind}"
            paying = f"paying with all of your {voucher} and the rest by credit card"
        return (
            f"book one reservation, one way, on the cheapest nonstop flight from {self.origin} to"
            f" {self.destination} on {_date_in_words(self.date)} that has room in"
            f" {_class_name(self.cabin)}, for {names}, with {_bags_in_words(self.bags)} in all and"
            f" {insurance}, {paying}"
        )


TripRequest = (
    Cancel
    | ChangeFlight
    | ChangeCabin
    | AddBags
    | RemoveBag
    | ReplacePassenger
    | RemovePassenger
    | Compensate
)
"""A request about a reservation that the caller has."""
Request = Annotated[TripRequest | Book, Field(discriminator="kind")]


class Wish(BaseModel, frozen=True):
    """A request, and what the caller may ask for in its place."""

    request: Request
    second_thought: Request | None = None
    """What the caller asks for instead, when asked to confirm `request`."""
    fallback: Request | None = None
    """What the caller asks for if `request` is refused."""

    def __str__(self) -> str:
        return wish_in_words(self.request, self.second_thought, self.fallback)


class Question(BaseModel, frozen=True):
    """What the caller paid for `trip` or, with no trip, what their last request came to."""

    trip: KnownTrip | None = None

    @property
    def topic(self) -> str:
        return "total_paid" if self.trip else "amount"

    def __str__(self) -> str:
        if self.trip:
            return f"You want to be told how much you paid in all for {self.trip}."
        return "You want to be told the exact total that you pay or get for that."


class Goal(BaseModel, frozen=True):
    """All that an airline caller knows and wants.

    The caller makes the requests in `wishes` one by one, and then asks the `questions`.
    """

    name: Name
    user_id: str
    wishes: tuple[Wish, ...] = ()
    questions: tuple[Question, ...] = ()

    @model_validator(mode="after")
    def _wants_something(self) -> Self:
        if not (self.wishes or self.questions):
            raise ValueError("it has neither wishes nor questions")
        return self

    def instructions(self) -> Instructions:
        """The goal in words, for a model that plays the caller."""
        return Instructions(
            domain="airline",
            reason_for_call="\n".join(map(str, (*self.wishes, *self.questions))),
            known_info=f"You are {self.name}, and your user id is {self.user_id}.",
            unknown_info="Flight numbers, fares, and any reservation id not given above.",
            task_instructions=CALLER_RULES,
        )

    def ticket(self) -> str:
        """The goal as a written request, for an agent with no caller.

        If the caller would change their mind, the ticket contains only their final request.
        """
        final_wishes = (
            Wish(request=wish.second_thought) if wish.second_thought else wish
            for wish in self.wishes
        )
        customer = f"{self.name} (user id {self.user_id})"
        return as_ticket(customer, map(str, (*final_wishes, *self.questions)))


def _date_in_words(day: dt.date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def _bags_in_words(count: int) -> str:
    noun = "checked bag" if count == 1 else "checked bags"
    return f"{count or 'no'} {noun}"


def _class_name(cabin: Cabin) -> str:
    return f"{cabin.replace('_', ' ')} class"
