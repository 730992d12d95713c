"""Generates a carrier's customers, lines, bills and devices from a seed.

Every account starts in working order. Each task's set-up then adds its own faults, such as an
overdue bill.
"""

import datetime as dt
from collections.abc import Iterator
from itertools import islice
from random import Random

from mmtau.domains import people
from mmtau.domains.telecom.accounts import (
    TODAY,
    Address,
    Bill,
    BillStatus,
    Customer,
    Device,
    Line,
    LineItem,
    PaymentMethod,
    Plan,
    monthly_bill,
)
from mmtau.domains.telecom.state import TelecomState
from mmtau.seeds import derive_seed

_CUSTOMERS = 300
_PLANS = {
    plan_id: Plan(
        plan_id=plan_id,
        name=name,
        data_limit_gb=gigabytes,
        price_per_month=price,
        data_refueling_price_per_gb=refuel_price,
    )
    for plan_id, name, gigabytes, price, refuel_price in (
        ("P2001", "Starter", 4, 28, 6),
        ("P2002", "Everyday", 10, 45, 4),
        ("P2003", "Streamer", 20, 62, 3),
        ("P2004", "Max", 50, 89, 2),
    )
}
# fmt: off
_AREA_CODES = (
    202, 206, 212, 213, 214, 303, 305, 312, 313, 404, 412, 415, 469, 480, 503, 504, 512, 602, 612,
    615, 617, 646, 678, 702, 713, 718, 773, 786, 801, 816, 858, 904, 916, 919, 949, 972,
)
# fmt: on
# 555-0100 to 555-0199 are reserved for fiction, so none of these numbers is real.
PHONE_NUMBERS = [f"{area}-555-01{last:02}" for area in _AREA_CODES for last in range(100)]
_PHONE_MODELS = ("Aster 5", "Aster 6 Pro", "Kestrel S", "Nimbus 12", "Nimbus Mini", "Orion Fold")
_BILL_STATUS_BY_MONTH: dict[int, BillStatus] = {TODAY.month: "Paid", TODAY.month + 1: "Draft"}


def make_database(seed: int) -> TelecomState:
    """The telecom database for a seed."""
    builder = _DatabaseBuilder(Random(derive_seed("telecom database", seed)))
    customers = [
        builder.new_customer(name) for name in islice(people.names(builder.rng), _CUSTOMERS)
    ]
    return TelecomState.model_validate(
        {
            "plans": _PLANS,
            "customers": customers,
            "lines": builder.lines,
            "bills": builder.bills,
            "devices": builder.devices,
        }
    )


class _DatabaseBuilder:
    """Makes up customers, and collects their lines, bills and devices."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.lines: list[Line] = []
        self.bills: list[Bill] = []
        self.devices: list[Device] = []
        self._numbers = iter(rng.sample(PHONE_NUMBERS, len(PHONE_NUMBERS)))
        # Ids start with C, L, B or D, for a customer, line, bill or device.
        self._ids = {letter: self._shuffled_ids(letter) for letter in "CLBD"}

    def new_customer(self, name: people.Name) -> Customer:
        """A customer with one to three lines, a paid bill and a draft one."""
        rng = self.rng
        customer_id, home = next(self._ids["C"]), people.address(rng)
        joined = dt.datetime.combine(self._random_day(-2000, -90), dt.time(rng.randint(9, 17)))
        lines = [self._new_line(joined) for _ in range(rng.choice((1, 1, 1, 2, 2, 3)))]
        bills = [self._new_bill(customer_id, month, lines) for month in _BILL_STATUS_BY_MONTH]
        card = PaymentMethod(
            method_type=rng.choice(("Credit Card", "Debit Card")),
            account_number_last_4=people.digits(rng, 4),
            expiration_date=f"{self._random_day(200, 1500):%m/%Y}",
        )
        return Customer(
            customer_id=customer_id,
            full_name=str(name),
            date_of_birth=str(self._random_day(-80 * 365, -24 * 365)),
            email=people.email(rng, name),
            phone_number=lines[0].phone_number,
            address=Address(
                street=home.address1, city=home.city, state=home.state, zip_code=home.zip
            ),
            payment_methods=[card],
            line_ids=[line.line_id for line in lines],
            bill_ids=[bill.bill_id for bill in bills],
            created_at=joined,
        )

    def _new_line(self, joined: dt.datetime) -> Line:
        rng = self.rng
        plan = rng.choice(list(_PLANS.values()))
        device = Device(
            device_id=next(self._ids["D"]),
            device_type="phone",
            model=rng.choice(_PHONE_MODELS),
            imei=people.digits(rng, 15),
            is_esim_capable=rng.random() < 0.7,
            activated=True,
            activation_date=joined,
        )
        line = Line(
            line_id=next(self._ids["L"]),
            phone_number=next(self._numbers),
            plan_id=plan.plan_id,
            device_id=device.device_id,
            data_used_gb=round(plan.data_limit_gb * rng.uniform(0.1, 0.9), 1),
            roaming_enabled=rng.random() < 0.5,
            contract_end_date=self._random_day(60, 700),
        )
        self.devices.append(device)
        self.lines.append(line)
        return line

    def _new_bill(self, customer_id: str, month: int, lines: list[Line]) -> Bill:
        bill = monthly_bill(next(self._ids["B"]), customer_id, month, _BILL_STATUS_BY_MONTH[month])
        for line in lines:
            plan = _PLANS[line.plan_id]
            description = f"{plan.name} plan for {line.phone_number}"
            bill.charge(
                LineItem(description=description, amount=plan.price_per_month, date=bill.issue_date)
            )
        self.bills.append(bill)
        return bill

    def _random_day(self, earliest: int, latest: int) -> dt.date:
        """A date between two offsets from today, in days."""
        return TODAY + dt.timedelta(days=self.rng.randint(earliest, latest))

    def _shuffled_ids(self, letter: str) -> Iterator[str]:
        return (f"{letter}{n}" for n in self.rng.sample(range(1000, 10_000), 3 * _CUSTOMERS))
