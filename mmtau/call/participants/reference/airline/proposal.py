"""Defines `Proposal`: an irreversible tool call that the agent will make if the caller agrees."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import JsonValue

from mmtau.call.participants.reference.airline.wording import say_birth_date, say_day
from mmtau.call.participants.reference.phrasebook import Phrase, as_list
from mmtau.domains.airline.bookings import Leg, Passenger, PaymentMethod


@dataclass(frozen=True)
class Proposal:
    statement: Phrase
    """What the agent says that it will do, and for what price."""
    tool: str
    arguments: dict[str, JsonValue]
    amount: int = 0
    """What it costs the customer; less than 0 for a refund or a certificate."""


def flights_argument(legs: Iterable[Leg]) -> list[JsonValue]:
    return [{"flight_number": leg.flight_number, "date": leg.date} for leg in legs]


def say_flights(legs: Iterable[Leg]) -> str:
    """The flights as an English list: "flight HAT139 on May 20 and flight HAT402 on May 24"."""
    return as_list(
        f"flight {leg.flight_number} on {say_day(dt.date.fromisoformat(leg.date))}" for leg in legs
    )


def say_name(passenger: Passenger) -> str:
    return f"{passenger.first_name} {passenger.last_name}"


def say_passenger(passenger: Passenger) -> str:
    """A passenger in full: "Pat Lee, born May 17, 1980"."""
    return f"{say_name(passenger)}, born {say_birth_date(dt.date.fromisoformat(passenger.dob))}"


def say_method(method: PaymentMethod) -> str:
    """Names a payment method so that it can't be taken for another of its kind."""
    if method.source == "credit_card":
        return f"credit card ending in {method.last_four}"
    return method.id.replace("_", " ")
