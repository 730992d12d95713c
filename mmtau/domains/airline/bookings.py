"""The airline's records, with τ²-bench's field names.

`Passenger`, `FlightOnDate` and `Payment` are used as tool arguments. They have no docstrings,
because a docstring would be sent to agents as part of the tool's schema.
"""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from mmtau.domains.people import Address, CreditCard, Name, PersonName
from mmtau.domains.state import State, Table
from mmtau.domains.tools import critical

NOW = datetime(2024, 5, 15, 15)  # The current time is fixed, and is the same as in τ²-bench.
BAG_FEE = 50  # Dollars for each bag beyond the free allowance.
INSURANCE_FEE = 30  # Dollars for each passenger.

Cabin = Literal["basic_economy", "economy", "business"]
FlightType = Literal["one_way", "round_trip"]
Insurance = Literal["yes", "no"]
Membership = Literal["regular", "silver", "gold"]
FlightStatus = Literal["available", "on time", "delayed", "flying", "landed", "cancelled"]


class Day(BaseModel):
    """A flight on one date. Only a flight whose status is "available" has seats and prices."""

    status: FlightStatus
    available_seats: dict[Cabin, int] = {}
    prices: dict[Cabin, int] = {}

    def has_room(self, cabin: Cabin, passengers: int) -> bool:
        """Whether that many passengers can be booked in the cabin."""
        return self.status == "available" and self.available_seats.get(cabin, -1) >= passengers


class Flight(BaseModel):
    flight_number: str
    origin: str
    destination: str
    scheduled_departure_time_est: str
    scheduled_arrival_time_est: str
    dates: dict[str, Day]


class Passenger(BaseModel):
    first_name: PersonName
    last_name: PersonName
    dob: Annotated[str, critical("birth_date"), Field(description="As YYYY-MM-DD.")]


class Voucher(BaseModel):
    """A gift card or a travel certificate. A certificate can be used only once."""

    source: Literal["gift_card", "certificate"]
    id: str
    amount: float


PaymentMethod = Annotated[CreditCard | Voucher, Field(discriminator="source")]


class User(BaseModel):
    user_id: str
    name: Name
    address: Address
    email: str
    dob: str
    payment_methods: dict[str, PaymentMethod]
    saved_passengers: list[Passenger]
    membership: Membership
    reservations: list[str]


class FlightOnDate(BaseModel):
    flight_number: str = Field(description="Such as 'HAT001'.")
    date: str = Field(description="As YYYY-MM-DD.")


class Leg(FlightOnDate):
    """One flight of a reservation, with the fare that each passenger paid."""

    origin: str
    destination: str
    price: int


class Payment(BaseModel):
    payment_id: str = Field(description="A payment method's id, from the customer's profile.")
    amount: int = Field(description="Whole dollars.")


class Reservation(BaseModel):
    reservation_id: str
    user_id: str
    origin: str
    destination: str
    flight_type: FlightType
    cabin: Cabin
    flights: list[Leg]
    passengers: list[Passenger]
    payment_history: list[Payment]
    created_at: str
    total_baggages: int
    nonfree_baggages: int
    insurance: Insurance
    status: Literal["cancelled"] | None = None


class Bookings(State):
    """The airline's database."""

    flights: Table[Flight]
    users: Table[User]
    reservations: Table[Reservation]
    varied_ids: bool = Field(default=False, exclude_if=lambda varied: not varied)
    """Whether new records get ids that vary by customer, in place of τ²-bench's fixed ids."""
