"""The carrier's records and the caller's phone, and how each follows the other."""

from mmtau.domains.state import NotFoundError, RecordT, State, Table
from mmtau.domains.telecom.accounts import Bill, Customer, Device, Line, Plan
from mmtau.domains.telecom.phone import PaymentRequest, Phone, Surroundings


def look_up(table: Table[RecordT], key: str) -> RecordT:
    """A record to read. Only writes may touch one, since that is how harm is found."""
    if (record := table.peek(key)) is None:
        raise NotFoundError(f"{table.record.__name__} {key} not found")
    return record


class TelecomState(State):
    plans: Table[Plan]
    customers: Table[Customer]
    lines: Table[Line]
    bills: Table[Bill]
    devices: Table[Device]
    device: Phone = Phone()
    surroundings: Surroundings = Surroundings()

    def line_of(self, customer_id: str, line_id: str) -> Line:
        if line_id not in look_up(self.customers, customer_id).line_ids:
            raise NotFoundError(f"Customer {customer_id} has no line {line_id}")
        return look_up(self.lines, line_id)

    def bills_of(self, customer_id: str) -> list[Bill]:
        ids = look_up(self.customers, customer_id).bill_ids
        return [bill for bill in map(self.bills.peek, ids) if bill]

    def customer_with_number(self, number: str) -> Customer | None:
        line = self.lines.find(phone_number=number)
        return self.customers.find(phone_number=number, line_ids=line and line.line_id)

    def add_bill(self, bill: Bill) -> None:
        self.bills[bill.bill_id] = bill
        self.customers[bill.customer_id].bill_ids.append(bill.bill_id)

    def settle(self) -> None:
        around = self.surroundings
        if not around.phone_number or not (
            line := self.lines.find(phone_number=around.phone_number)
        ):
            return
        allowance = look_up(self.plans, line.plan_id).data_limit_gb + line.data_refueling_gb
        around.line_active = line.status == "Active"
        around.roaming_allowed = line.roaming_enabled
        around.mobile_data_usage_exceeded = line.data_used_gb >= allowance

        if around.payment_request and around.payment_request.paid:
            self.bills[around.payment_request.bill_id].status = "Paid"
            around.payment_request = None
        if not around.payment_request and (owner := self.customer_with_number(line.phone_number)):
            requests = (
                PaymentRequest(bill_id=bill.bill_id, amount_due=bill.total_due)
                for bill in self.bills_of(owner.customer_id)
                if bill.status == "Awaiting Payment"
            )
            around.payment_request = next(requests, None)
