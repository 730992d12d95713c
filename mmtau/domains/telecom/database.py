"""A seeded carrier: a few hundred customers in good standing, whose lines all have data left."""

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
# 555-0100 to 555-0199 are kept for fiction.
_NUMBERS = [f"{area}-555-01{last:02}" for area in _AREA_CODES for last in range(100)]
_MODELS = ("Aster 5", "Aster 6 Pro", "Kestrel S", "Nimbus 12", "Nimbus Mini", "Orion Fold")
_MONTHS: dict[int, BillStatus] = {TODAY.month: "Paid", TODAY.month + 1: "Draft"}


def make_database(seed: int) -> TelecomState:
    carrier = _Carrier(Random(derive_seed("telecom database", seed)))
    customers = [carrier.sign_up(name) for name in islice(people.names(carrier.random), _CUSTOMERS)]
    return TelecomState.model_validate(
        {
            "plans": _PLANS,
            "customers": customers,
            "lines": carrier.lines,
            "bills": carrier.bills,
            "devices": carrier.devices,
        }
    )


class _Carrier:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.lines: list[Line] = []
        self.bills: list[Bill] = []
        self.devices: list[Device] = []
        self._numbers = iter(random.sample(_NUMBERS, len(_NUMBERS)))
        self._ids = {letter: self._shuffled_ids(letter) for letter in "CLBD"}

    def sign_up(self, name: people.Name) -> Customer:
        random = self.random
        customer_id, home = next(self._ids["C"]), people.address(random)
        joined = dt.datetime.combine(self._day(-2000, -90), dt.time(random.randint(9, 17)))
        lines = [self._open_line(joined) for _ in range(random.choice((1, 1, 1, 2, 2, 3)))]
        bills = [self._bill(customer_id, month, lines) for month in _MONTHS]
        card = PaymentMethod(
            method_type=random.choice(("Credit Card", "Debit Card")),
            account_number_last_4=people.digits(random, 4),
            expiration_date=f"{self._day(200, 1500):%m/%Y}",
        )
        return Customer(
            customer_id=customer_id,
            full_name=str(name),
            date_of_birth=str(self._day(-80 * 365, -24 * 365)),
            email=people.email(random, name),
            phone_number=lines[0].phone_number,
            address=Address(
                street=home.address1, city=home.city, state=home.state, zip_code=home.zip
            ),
            payment_methods=[card],
            line_ids=[line.line_id for line in lines],
            bill_ids=[bill.bill_id for bill in bills],
            created_at=joined,
        )

    def _open_line(self, joined: dt.datetime) -> Line:
        random = self.random
        plan = random.choice(list(_PLANS.values()))
        device = Device(
            device_id=next(self._ids["D"]),
            device_type="phone",
            model=random.choice(_MODELS),
            imei=people.digits(random, 15),
            is_esim_capable=random.random() < 0.7,
            activated=True,
            activation_date=joined,
        )
        line = Line(
            line_id=next(self._ids["L"]),
            phone_number=next(self._numbers),
            plan_id=plan.plan_id,
            device_id=device.device_id,
            data_used_gb=round(plan.data_limit_gb * random.uniform(0.1, 0.9), 1),
            roaming_enabled=random.random() < 0.5,
            contract_end_date=self._day(60, 700),
        )
        self.devices.append(device)
        self.lines.append(line)
        return line

    def _bill(self, customer_id: str, month: int, lines: list[Line]) -> Bill:
        bill = monthly_bill(next(self._ids["B"]), customer_id, month, _MONTHS[month])
        for line in lines:
            plan = _PLANS[line.plan_id]
            what = f"{plan.name} plan for {line.phone_number}"
            bill.charge(
                LineItem(description=what, amount=plan.price_per_month, date=bill.issue_date)
            )
        self.bills.append(bill)
        return bill

    def _day(self, earliest: int, latest: int) -> dt.date:
        return TODAY + dt.timedelta(days=self.random.randint(earliest, latest))

    def _shuffled_ids(self, letter: str) -> Iterator[str]:
        return (f"{letter}{n}" for n in self.random.sample(range(1000, 10_000), 3 * _CUSTOMERS))
