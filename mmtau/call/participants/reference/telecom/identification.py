"""How the reference agent finds a telecom caller's account and phone line.

Methods that return a `Dialogue` are generators that may ask the caller a question. Call them with
`yield from` (see ../agent.py).
"""

from dataclasses import dataclass

from pydantic import TypeAdapter
from rapidfuzz import fuzz
from rapidfuzz.distance import Hamming

from mmtau import fields
from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent, TransferToHuman
from mmtau.call.participants.reference.capture import Capture, Values, name_heard
from mmtau.call.participants.reference.fuzzy_matching import letters_and_digits, sounds_like
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.call.participants.reference.spelling import BIRTH_DATE, FIRST_NAME, LAST_NAME, Field
from mmtau.domains.telecom.accounts import Customer
from mmtau.domains.telecom.accounts import Line as PhoneLine
from mmtau.records import FieldKind

_CUSTOMERS = TypeAdapter(list[Customer])
_PHONE_LINE = TypeAdapter(PhoneLine)
_PHONE_NUMBER = Field("phone number", "phone")
_MAX_MISHEARD_DIGITS = 2
"""How many digits one mishearing can change: "thirteen" for "thirty" changes two."""


@dataclass(frozen=True)
class Account:
    """A customer, and the phone line that the call is about."""

    customer: Customer
    line: PhoneLine


class Identification:
    """Identifies one caller: by phone number, then by customer id, then by name and birth date."""

    def __init__(self, agent: ReferenceAgent) -> None:
        self._agent = agent
        self._failed_values: set[str] = set()

    def run(self) -> Dialogue[Account]:
        """Tries each method in turn, and transfers the call if none works."""
        if not self._just_heard("phone"):
            yield from self._agent.say(Phrase("who"))
        # `_by_phone_again` is listed once for each retry. A phone number is easily misheard, so it
        # gets two retries before the other methods, and a last one before the call is transferred.
        for method in (
            self._by_phone,
            self._by_phone_again,
            self._by_phone_again,
            self._by_id,
            self._by_name,
            self._by_phone_again,
        ):
            customer = yield from method()
            if customer:
                line = yield from self._line_of(customer)
                return Account(customer, line)
            if self._agent.hears_nothing:
                raise TransferToHuman("cannot_hear")
            # A caller who gave only their name has not been misheard.
            if self._just_heard_digits():
                self._agent.note_mishearing()
        raise TransferToHuman("cannot_identify")

    def _by_phone(self) -> Dialogue[Customer | None]:
        return (yield from self._look_up("phone", "get_customer_by_phone", "phone_number"))

    def _by_phone_again(self) -> Dialogue[Customer | None]:
        """Reads the number back or asks for it again, and then looks it up."""
        number = self._just_heard("phone")
        if number and self._agent.reads_back(_PHONE_NUMBER):
            yield from self._agent.say(Phrase("check_phone", number=number))
        else:
            is_partial = not number and self._just_heard_digits()
            yield from self._agent.say(Phrase("ask_whole_phone" if is_partial else "ask_phone"))
        return (yield from self._by_phone())

    def _by_id(self) -> Dialogue[Customer | None]:
        yield from self._agent.say(Phrase("ask_customer_id"))
        return (yield from self._look_up("customer_id", "get_customer_by_id", "customer_id"))

    def _by_name(self) -> Dialogue[Customer | None]:
        def find(values: Values) -> Customer | None:
            found = self._agent.read_record(
                _CUSTOMERS,
                "get_customer_by_name",
                full_name=f"{values[FIRST_NAME]} {values[LAST_NAME]}",
                dob=values[BIRTH_DATE],
            )
            return found[0] if len(found) == 1 else None

        self._agent.queue_phrase("another_way")
        heard = name_heard(self._agent) | {BIRTH_DATE: self._agent.latest_value("birth_date")}
        return (yield from Capture(self._agent, heard).look_up(find))

    def _look_up(self, kind: FieldKind, tool: str, argument: str) -> Dialogue[Customer | None]:
        """Looks up the value that was just heard, unless it has already failed."""
        value = self._just_heard(kind)
        if value is None or value in self._failed_values:
            return None
        record = self._agent.try_tool(tool, **{argument: value})
        if record is None:
            self._failed_values.add(value)
            return None
        customer = Customer.model_validate_json(record)
        is_the_caller = yield from self._verify(customer)
        return customer if is_the_caller else None

    def _verify(self, customer: Customer) -> Dialogue[bool]:
        """Returns True if the caller gives this customer's name or birth date.

        The agent asks for them if needed, since a misheard digit can match the wrong account.
        """
        if not self._agent.behavior.checks_digits:
            return True
        for question in ("ask_name", "ask_birth_date"):
            if self._heard_name_or_birth_date(customer):
                return True
            # If the caller has given a name, then it was misheard, and to ask is to try again.
            if not self._agent.behavior.tries_again and self._agent.values_heard("name"):
                raise TransferToHuman("cannot_hear")
            yield from self._agent.say(Phrase(question))
        return self._heard_name_or_birth_date(customer)

    def _heard_name_or_birth_date(self, customer: Customer) -> bool:
        """Whether the caller has given this customer's date of birth or name."""
        return any(
            fields.mentions("birth_date", customer.date_of_birth, heard)
            or all(sounds_like(part, heard) for part in customer.full_name.split())
            for heard in self._agent.heard
        )

    def _line_of(self, customer: Customer) -> Dialogue[PhoneLine]:
        """Returns the phone line that the call is about, and asks if that isn't clear."""
        lines = [
            self._agent.read_record(_PHONE_LINE, "get_details_by_id", id=line_id)
            for line_id in customer.line_ids
        ]
        if len(lines) == 1:
            return lines[0]
        for number in self._agent.values_heard("phone"):
            line = next((line for line in lines if line.phone_number == number), None)
            if line and not (
                self._agent.reads_back(_PHONE_NUMBER) and _has_look_alike(line, lines)
            ):
                return line
        # The number that is most like the digits heard is asked about first.
        digits = "".join(filter(str.isdigit, "".join(self._agent.heard)))
        lines.sort(
            key=lambda line: -fuzz.partial_ratio(letters_and_digits(line.phone_number), digits)
        )
        for line in lines:
            if (yield from self._agent.confirm(Phrase("check_line", number=line.phone_number))):
                return line
        raise TransferToHuman("cannot_identify")

    def _just_heard_digits(self) -> bool:
        return any(map(str.isdigit, self._agent.heard[-1]))

    def _just_heard(self, kind: FieldKind) -> str | None:
        """The first value of this kind in the caller's last turn."""
        values = fields.find(kind, self._agent.heard[-1])
        return values[0] if values else None


def _has_look_alike(line: PhoneLine, lines: list[PhoneLine]) -> bool:
    """Whether another of the lines has a number that one mishearing would turn into this one's."""
    return any(
        0 < Hamming.distance(line.phone_number, other.phone_number) <= _MAX_MISHEARD_DIGITS
        for other in lines
    )
