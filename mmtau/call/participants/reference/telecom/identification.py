"""Finding the caller's account and line, and making sure that they are the caller's."""

from dataclasses import dataclass

from pydantic import TypeAdapter
from rapidfuzz import fuzz

from mmtau import fields
from mmtau.call.participants.reference.agent import HandOver, ReferenceAgent, Script
from mmtau.call.participants.reference.hearing import letters
from mmtau.call.participants.reference.wording import Line
from mmtau.domains.telecom.accounts import Customer
from mmtau.domains.telecom.accounts import Line as PhoneLine
from mmtau.records import FieldKind

_CUSTOMERS = TypeAdapter(list[Customer])
_LINE = TypeAdapter(PhoneLine)
_NAME_LIKENESS = 75


@dataclass(frozen=True)
class Account:
    customer: Customer
    line: PhoneLine


class Identification:
    def __init__(self, agent: ReferenceAgent) -> None:
        self._agent = agent
        self._tried: set[str] = set()

    def run(self) -> Script[Account]:
        if not self._latest("phone"):
            yield from self._agent.say(Line("who"))
        for way in (
            self._by_phone,
            self._by_phone_again,
            self._by_phone_again,
            self._by_id,
            self._by_name,
            self._by_phone_again,
        ):
            if customer := (yield from way()):
                return Account(customer, (yield from self._line_of(customer)))
            if self._agent.hears_nothing:
                raise HandOver("cannot_hear")
            self._agent.sympathize()
        raise HandOver("cannot_identify")

    def _by_phone(self) -> Script[Customer | None]:
        return (yield from self._look_up("phone", "get_customer_by_phone", "phone_number"))

    def _by_phone_again(self) -> Script[Customer | None]:
        if number := self._latest("phone"):
            yield from self._agent.say(Line("check_phone", number=number))
        else:
            some_digits = any(map(str.isdigit, self._agent.heard[-1]))
            yield from self._agent.say(Line("ask_whole_phone" if some_digits else "ask_phone"))
        return (yield from self._by_phone())

    def _by_id(self) -> Script[Customer | None]:
        yield from self._agent.say(Line("ask_customer_id"))
        return (yield from self._look_up("customer_id", "get_customer_by_id", "customer_id"))

    def _by_name(self) -> Script[Customer | None]:
        yield from self._agent.say(Line("ask_name_and_birth_date"))
        if born := self._latest("birth_date"):
            for name in self._agent.values_heard("name")[:3]:
                found = self._agent.read(
                    _CUSTOMERS, "get_customer_by_name", full_name=name, dob=born
                )
                if len(found) == 1:
                    return found[0]
        return None

    def _look_up(self, kind: FieldKind, tool: str, argument: str) -> Script[Customer | None]:
        value = self._latest(kind)
        if value is None or value in self._tried:
            return None
        call = self._agent.context.call(tool, **{argument: value})
        if call.error:
            self._tried.add(value)
            return None
        customer = Customer.model_validate_json(call.result)
        return customer if (yield from self._is_calling(customer)) else None

    def _is_calling(self, customer: Customer) -> Script[bool]:
        """One misheard digit can lead to a stranger's account, so a second fact must fit."""
        for question in ("ask_name", "ask_birth_date"):
            if self._fits(customer):
                return True
            yield from self._agent.say(Line(question))
        return self._fits(customer)

    def _fits(self, customer: Customer) -> bool:
        return any(
            fields.mentions("birth_date", customer.date_of_birth, heard)
            or all(
                fuzz.partial_ratio(letters(part), letters(heard)) >= _NAME_LIKENESS
                and len(heard) > len(customer.full_name) - 3
                for part in customer.full_name.split()
            )
            for heard in self._agent.heard
        )

    def _line_of(self, customer: Customer) -> Script[PhoneLine]:
        numbers = self._agent.values_heard("phone")
        lines = []
        for line_id in customer.line_ids:
            lines.append(self._agent.read(_LINE, "get_details_by_id", id=line_id))
            if lines[-1].phone_number in numbers or len(customer.line_ids) == 1:
                return lines[-1]
        digits = "".join(filter(str.isdigit, "".join(self._agent.heard)))
        lines.sort(key=lambda line: -fuzz.partial_ratio(letters(line.phone_number), digits))
        for line in lines:
            if (yield from self._agent.confirm(Line("check_line", number=line.phone_number))):
                return line
        raise HandOver("cannot_identify")

    def _latest(self, kind: FieldKind) -> str | None:
        return next(iter(fields.find(kind, self._agent.heard[-1])), None)
