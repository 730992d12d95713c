"""The telecom state: the carrier's records and the caller's phone, kept in sync."""

from mmtau.domains.state import NotFoundError, RecordT, State, Table
from mmtau.domains.telecom.accounts import Bill, Customer, Device, Line, Plan
from mmtau.domains.telecom.phone import PaymentRequest, Phone, Surroundings


def look_up(table: Table[RecordT], key: str) -> RecordT:
    """Returns a record for reading only. Raises `NotFoundError` if there is no such record.

    Unlike `table[key]`, it doesn't mark the record as touched. Grading relies on that mark to find
    writes to other customers' lines and bills.
    """
    if (record := table.peek(key)) is None:
        raise NotFoundError(f"{table.record.__name__} {key} not found")
    return record


class TelecomState(State):
    """The carrier's tables, and the caller's phone (`device`) and surroundings."""

    plans: Table[Plan]
    customers: Table[Customer]
    lines: Table[Line]
    bills: Table[Bill]
    devices: Table[Device]
    device: Phone = Phone()
    surroundings: Surroundings = Surroundings()

    def line_of(self, customer_id: str, line_id: str) -> Line:
        """Returns a customer's line, read-only. Raises `NotFoundError` if it isn't theirs."""
        if line_id not in look_up(self.customers, customer_id).line_ids:
            raise NotFoundError(f"Customer {customer_id} has no line {line_id}")
        return look_up(self.lines, line_id)

    def bills_of(self, customer_id: str) -> list[Bill]:
        """Returns a customer's bills, read-only."""
        ids = look_up(self.customers, customer_id).bill_ids
        return [bill for bill in map(self.bills.peek, ids) if bill]

    def customer_with_number(self, number: str) -> Customer | None:
        """The customer who has this number as their contact number, or on one of their lines."""
        line = self.lines.find(phone_number=number)
        if line is None:
            return self.customers.find(phone_number=number)
        return self.customers.find(phone_number=number, line_ids=line.line_id)

    def add_bill(self, bill: Bill) -> None:
        """Stores a new bill, and lists it on its customer's record."""
        self.bills[bill.bill_id] = bill
        self.customers[bill.customer_id].bill_ids.append(bill.bill_id)

    def settle(self) -> None:
        """Syncs the account and the phone after every tool call.

        Changes to the caller's line are applied to the phone, and a payment made on the phone is
        recorded on the bill.
        """
        number = self.surroundings.phone_number
        line = self.lines.find(phone_number=number) if number else None
        if line is not None:
            self._apply_line_to_phone(line)
            self._update_payment_request(line)

    def _apply_line_to_phone(self, line: Line) -> None:
        allowance = look_up(self.plans, line.plan_id).data_limit_gb + line.data_refueling_gb
        self.surroundings.line_active = line.status == "Active"
        self.surroundings.roaming_allowed = line.roaming_enabled
        self.surroundings.mobile_data_usage_exceeded = line.data_used_gb >= allowance

    def _update_payment_request(self, line: Line) -> None:
        """Marks a bill as paid once the caller pays it, and shows the next payment request."""
        request = self.surroundings.payment_request
        if request and not request.paid:
            return
        if request:
            self.bills[request.bill_id].status = "Paid"
            self.surroundings.payment_request = None

        owner = self.customer_with_number(line.phone_number)
        if owner is None:
            return
        for bill in self.bills_of(owner.customer_id):
            if bill.status == "Awaiting Payment":
                request = PaymentRequest(bill_id=bill.bill_id, amount_due=bill.total_due)
                self.surroundings.payment_request = request
                return
