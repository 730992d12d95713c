"""The reference agent's way through a telecom call: the account first, and then the phone."""

from collections.abc import Sequence

from pydantic import JsonValue, TypeAdapter

from mmtau.call.participants.reference.agent import HandOver, ReferenceAgent, Script
from mmtau.call.participants.reference.telecom.gigabytes import hear_gigabytes, say_gigabytes
from mmtau.call.participants.reference.telecom.identification import Account, Identification
from mmtau.call.participants.reference.wording import Line
from mmtau.domains.telecom.accounts import Bill, Plan

_BILLS = TypeAdapter(list[Bill])
_PLAN = TypeAdapter(Plan)

_CHECKS = {
    "service_issue": (["check_network"], ["check_apn"]),
    "mobile_data_issue": (["check_network"], ["check_saver", "check_vpn"]),
    "mms_issue": (["check_network"], ["check_wifi_calling", "check_apn", "check_permissions"]),
}
"""Rounds of things for the caller to look at."""
_FIXES = {
    "check_network": ("airplane_off", "reseat_sim", "data_on", "prefer_5g"),
    "check_apn": ("reset_apn",),
    "check_saver": ("saver_off",),
    "check_vpn": ("vpn_off",),
    "check_wifi_calling": ("wifi_calling_off",),
    "check_permissions": ("grant_permissions",),
}
"""What each check can show to be needed."""
_TRIES = 3


class TelecomAgent(ReferenceAgent):
    _account: Account
    _problem: str
    _roaming_seen_to = False

    def serve(self) -> Script[None]:
        understand = self.first("problem")
        self._problem = understand(self.heard[0]) or (
            yield from self.ask(understand, Line("what_problem"))
        )
        self._account = yield from Identification(self).run()
        solved = yield from self._mend_account()
        for _ in range(2):
            if solved or (yield from self._mend_phone()):
                yield from self.say(Line("solved"), Line("farewell"))
                # They are still there, so the problem or the test's result was misheard.
                self._problem = yield from self.ask(understand, Line("what_problem"))
                solved = False

    def _mend_account(self) -> Script[bool]:
        """Lifts a suspension, refuels, and sees to roaming. True if that solved the problem."""
        steps = []
        if self._account.line.status == "Suspended":
            yield from self._lift_suspension()
            steps.append("restart")
        refueled = self._problem != "service_issue" and (yield from self._refuel_if_out())
        if any(self.wording.hear("whereabouts", heard) for heard in self.heard):
            steps.append(self._see_to_roaming())
        return bool(steps or refueled) and (yield from self._works_after(steps))

    def _mend_phone(self) -> Script[bool]:
        tested = False
        for checks in _CHECKS[self._problem]:
            seen = yield from self._guide(checks)
            if "sim_locked" in seen:
                raise HandOver("sim_locked")
            if fixes := [fix for check in checks for fix in _FIXES[check] if fix in seen]:
                tested = True
                if (yield from self._works_after(fixes)):
                    return True
        may_be_abroad = self._problem != "service_issue" and not self._roaming_seen_to
        if may_be_abroad and (yield from self.confirm(Line("ask_abroad"))):
            return (yield from self._works_after([self._see_to_roaming()]))
        return not tested and (yield from self._works_after([]))

    def _lift_suspension(self) -> Script[None]:
        today = self.today()
        ended = self._account.line.contract_end_date or today
        if (today - ended).days > self.policy_number("more than {} days ago"):
            raise HandOver("contract_ended")
        customer_id = self._account.customer.customer_id
        for _ in range(_TRIES):
            bills = self.read(_BILLS, "get_bills_for_customer", customer_id=customer_id)
            unpaid = [bill for bill in bills if bill.status in ("Overdue", "Awaiting Payment")]
            if not unpaid:
                self.use("resume_line", **self._ids)
                self.tell("resumed")
                return
            if unpaid[0].status == "Overdue":
                self.use("send_payment_request", customer_id=customer_id, bill_id=unpaid[0].bill_id)
                self.tell("overdue", amount=unpaid[0].total_due)
            yield from self.say(Line("pay"))
        raise HandOver("cannot_do")

    def _refuel_if_out(self) -> Script[bool]:
        line = self._account.line
        plan = self.read(_PLAN, "get_details_by_id", id=line.plan_id)
        if line.data_used_gb < plan.data_limit_gb + line.data_refueling_gb:
            return False
        most = self.policy_number("at most {} GB") - line.data_refueling_gb
        if most <= 0:
            raise HandOver("no_refuel_left")
        limit = Line("refuel_limit", limit=say_gigabytes(most))
        self.tell("out_of_data")
        answer = yield from self.say(limit, Line("ask_amount"))
        for _ in range(_TRIES):
            # An amount that didn't get through is put to the caller as a guess.
            wanted = hear_gigabytes(answer) or most
            amount = min(wanted, most)
            price = amount * plan.data_refueling_price_per_gb
            offer = Line("confirm_refuel", amount=say_gigabytes(amount), price=price)
            if (yield from self.confirm(*([limit] if wanted > most else []), offer)):
                self.use("refuel_data", **self._ids, gb_amount=amount)
                self.tell("refueled")
                return True
            answer = self.heard[-1]
        raise HandOver("cannot_hear")

    def _see_to_roaming(self) -> str:
        """Enables it on the line, and returns the step that does so on the phone."""
        self._roaming_seen_to = True
        if not self._account.line.roaming_enabled:
            self.use("enable_roaming", **self._ids)
            self.tell("roaming_enabled")
        return "roaming_on"

    def _works_after(self, fixes: Sequence[str]) -> Script[bool]:
        if "works" in (yield from self._guide(fixes, Line(f"test_{self._problem}"))):
            return True
        self.sympathize()
        return False

    def _guide(self, steps: Sequence[str], test: Line | None = None) -> Script[set[str]]:
        """Takes the caller through steps on the phone, and returns what they reported."""
        if len(steps) <= 1 or not self.goes_slowly:
            report = yield from self._instruct(steps, test)
            if "overwhelmed" not in report:
                return report
        report = set()
        for step in steps[:-1]:
            report |= yield from self._instruct([step], None)
        return report | (yield from self._instruct(steps[-1:], test))

    def _instruct(self, steps: Sequence[str], test: Line | None) -> Script[set[str]]:
        def understand(heard: str) -> set[str] | None:
            meanings = set(self.wording.hear("test" if test else "report", heard))
            return (meanings - {"works"} if "fails" in meanings else meanings) or None

        return (yield from self.ask(understand, *map(Line, steps), *filter(None, [test])))

    @property
    def _ids(self) -> dict[str, JsonValue]:
        account = self._account
        return {"customer_id": account.customer.customer_id, "line_id": account.line.line_id}
