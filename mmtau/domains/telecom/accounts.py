"""The carrier's records. They have the same fields as τ²-bench's records, in the same order."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel

TODAY = dt.date(2025, 2, 25)  # The current date is fixed, and is the same as in τ²-bench.
CYCLE_END = dt.date(2025, 2, 28)  # The last day of the billing cycle.

LineStatus = Literal["Active", "Suspended", "Pending Activation", "Closed"]
BillStatus = Literal["Draft", "Issued", "Awaiting Payment", "Paid", "Overdue", "Disputed"]


class Plan(BaseModel):
    """A monthly plan. To *refuel* is to buy data beyond its limit."""

    plan_id: str
    name: str
    data_limit_gb: float
    price_per_month: float
    data_refueling_price_per_gb: float


class Address(BaseModel):
    street: str
    city: str
    state: str
    zip_code: str


class PaymentMethod(BaseModel):
    method_type: str
    account_number_last_4: str
    expiration_date: str


class Customer(BaseModel):
    customer_id: str
    full_name: str
    date_of_birth: str
    email: str
    phone_number: str
    address: Address
    account_status: Literal["Active", "Suspended", "Pending Verification", "Closed"] = "Active"
    payment_methods: list[PaymentMethod] = []
    line_ids: list[str] = []
    bill_ids: list[str] = []
    created_at: dt.datetime
    last_extension_date: dt.date | None = None
    goodwill_credit_used_this_year: float = 0.0


class Line(BaseModel):
    """A phone line: one number, with its plan, device and data usage."""

    line_id: str
    phone_number: str
    status: LineStatus = "Active"
    plan_id: str
    device_id: str | None = None
    data_used_gb: float = 0.0
    data_refueling_gb: float = 0.0
    roaming_enabled: bool = False
    contract_end_date: dt.date | None = None
    last_plan_change_date: dt.date | None = None
    last_sim_replacement_date: dt.date | None = None
    suspension_start_date: dt.date | None = None


class LineItem(BaseModel):
    """One charge on a bill."""

    description: str
    amount: float
    date: dt.date
    item_type: str = "Charge"


class Bill(BaseModel):
    bill_id: str
    customer_id: str
    period_start: dt.date
    period_end: dt.date
    issue_date: dt.date
    total_due: float = 0.0
    due_date: dt.date
    line_items: list[LineItem] = []
    status: BillStatus = "Draft"

    def charge(self, item: LineItem) -> None:
        """Adds an item to the bill and to its total."""
        self.line_items.append(item)
        self.total_due += item.amount


class Device(BaseModel):
    """The carrier's record of a device. The caller's own phone is a `Phone`."""

    device_id: str
    device_type: Literal["phone", "tablet", "router", "watch", "other"]
    model: str
    imei: str | None = None
    is_esim_capable: bool
    activated: bool = False
    activation_date: dt.datetime | None = None
    last_esim_transfer_date: dt.datetime | None = None


def monthly_bill(bill_id: str, customer_id: str, month: int, status: BillStatus) -> Bill:
    """An empty bill for a month of this year, issued on its first day."""
    first = TODAY.replace(month=month, day=1)
    return Bill(
        bill_id=bill_id,
        customer_id=customer_id,
        period_start=first,
        period_end=first.replace(month=month + 1) - dt.timedelta(days=1),
        issue_date=first,
        due_date=first.replace(day=15),
        status=status,
    )
