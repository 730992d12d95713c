"""The reference agent for telecom.

Its methods are generators: `yield from` says something and waits for the caller's answer (see
../agent.py). Strings such as "check_apn" are keys of phrases in agent.yaml.

To *refuel* is to buy extra mobile data. MMS is picture messaging, and the APN (access point name)
is the phone's setting for reaching the carrier's data network.
"""

from collections.abc import Sequence

from pydantic import JsonValue, TypeAdapter

from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent, TransferToHuman
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.call.participants.reference.telecom.gigabytes import parse_gigabytes, say_gigabytes
from mmtau.call.participants.reference.telecom.identification import Account, Identification
from mmtau.domains.telecom.accounts import Bill, Plan

_BILLS = TypeAdapter(list[Bill])
_PLAN = TypeAdapter(Plan)

_CHECKS = {
    "service_issue": (["check_network"], ["check_apn"]),
    "mobile_data_issue": (["check_network"], ["check_saver", "check_vpn"]),
    "mms_issue": (["check_network"], ["check_wifi_calling", "check_apn", "check_permissions"]),
}
"""For each problem, the checks that the caller is asked to make. Each list is asked for at once."""
_FIXES = {
    "check_network": ("airplane_off", "reseat_sim", "data_on", "prefer_5g"),
    "check_apn": ("reset_apn",),
    "check_saver": ("saver_off",),
    "check_vpn": ("vpn_off",),
    "check_wifi_calling": ("wifi_calling_off",),
    "check_permissions": ("grant_permissions",),
}
"""For each check, the fixes that may be needed, depending on what the caller reports."""
_MAX_ATTEMPTS = 3
"""How many times the agent asks for a payment, or offers an amount of data."""
_MAX_TROUBLESHOOTING_ROUNDS = 2


class TelecomAgent(ReferenceAgent):
    """Identifies the caller, fixes any account problems, and then troubleshoots the phone."""

    _account: Account
    _problem: str
    _roaming_handled = False

    def handle_call(self) -> Dialogue[None]:
        """Works on the caller's problem. Returning transfers the call to a human."""
        parse_problem = self.first_meaning_parser("problem")
        problem = parse_problem(self.heard[0])
        if problem is None:
            problem = yield from self.ask(parse_problem, Phrase("what_problem"))
        self._problem = problem
        self._account = yield from Identification(self).run()
        solved = yield from self._fix_account()
        for _ in range(_MAX_TROUBLESHOOTING_ROUNDS):
            if not solved:
                solved = yield from self._fix_phone()
            if solved:
                yield from self.say(Phrase("solved"), Phrase("farewell"))
                # The caller didn't hang up, so the problem or the test result was misheard.
                self._problem = yield from self.ask(parse_problem, Phrase("what_problem"))
                solved = False

    def _fix_account(self) -> Dialogue[bool]:
        """Lifts a suspension, adds data and enables roaming. True if that solved the problem."""
        steps = []
        if self._account.line.status == "Suspended":
            yield from self._lift_suspension()
            steps.append("restart")
        refueled = False
        if self._problem != "service_issue":
            refueled = yield from self._refuel_if_out()
        if any(self.phrasebook.meanings_in("whereabouts", heard) for heard in self.heard):
            steps.append(self._enable_roaming())
        if not steps and not refueled:
            return False
        return (yield from self._works_after(steps))

    def _fix_phone(self) -> Dialogue[bool]:
        """Has the caller check and fix their phone's settings. True if that solved the problem."""
        tested = False
        for checks in _CHECKS[self._problem]:
            report = yield from self._guide(checks)
            if "sim_locked" in report:
                raise TransferToHuman("sim_locked")
            fixes = []
            for check in checks:
                fixes += [fix for fix in _FIXES[check] if fix in report]
            if fixes:
                tested = True
                if (yield from self._works_after(fixes)):
                    return True
        may_be_abroad = self._problem != "service_issue" and not self._roaming_handled
        if may_be_abroad and (yield from self.confirm(Phrase("ask_abroad"))):
            return (yield from self._works_after([self._enable_roaming()]))
        if tested:
            return False
        return (yield from self._works_after([]))

    def _lift_suspension(self) -> Dialogue[None]:
        """Gets the overdue bills paid and resumes the line, if the policy allows that."""
        today = self.today()
        contract_end = self._account.line.contract_end_date or today
        if (today - contract_end).days > self.policy_limit("more than {} days ago"):
            raise TransferToHuman("contract_ended")
        customer_id = self._account.customer.customer_id
        for _ in range(_MAX_ATTEMPTS):
            bills = self.read_record(_BILLS, "get_bills_for_customer", customer_id=customer_id)
            unpaid = [bill for bill in bills if bill.status in ("Overdue", "Awaiting Payment")]
            if not unpaid:
                self.use_tool("resume_line", **self._ids)
                self.queue_phrase("resumed")
                return
            if unpaid[0].status == "Overdue":
                self.use_tool(
                    "send_payment_request", customer_id=customer_id, bill_id=unpaid[0].bill_id
                )
                self.queue_phrase("overdue", amount=unpaid[0].total_due)
            yield from self.say(Phrase("pay"))
        raise TransferToHuman("cannot_do")

    def _refuel_if_out(self) -> Dialogue[bool]:
        """Sells more data if the line has used up its allowance. Returns True if data was sold."""
        line = self._account.line
        plan = self.read_record(_PLAN, "get_details_by_id", id=line.plan_id)
        if line.data_used_gb < plan.data_limit_gb + line.data_refueling_gb:
            return False
        allowed_gb = self.policy_limit("at most {} GB") - line.data_refueling_gb
        if allowed_gb <= 0:
            raise TransferToHuman("no_refuel_left")
        limit = Phrase("refuel_limit", limit=say_gigabytes(allowed_gb))
        self.queue_phrase("out_of_data")
        answer = yield from self.say(limit, Phrase("ask_amount"))
        for _ in range(_MAX_ATTEMPTS):
            # If no amount was understood, offer the maximum and let the caller correct it.
            wanted = parse_gigabytes(answer) or allowed_gb
            amount = min(wanted, allowed_gb)
            price = amount * plan.data_refueling_price_per_gb
            offer = Phrase("confirm_refuel", amount=say_gigabytes(amount), price=price)
            question = [limit, offer] if wanted > allowed_gb else [offer]
            if (yield from self.get_consent(*question)):
                self.use_tool("refuel_data", **self._ids, gb_amount=amount)
                self.queue_phrase("refueled")
                return True
            answer = self.heard[-1]
        raise TransferToHuman("cannot_hear")

    def _enable_roaming(self) -> str:
        """Enables roaming on the line, and returns the step that turns it on in the phone."""
        self._roaming_handled = True
        if not self._account.line.roaming_enabled:
            self.use_tool("enable_roaming", **self._ids)
            self.queue_phrase("roaming_enabled")
        return "roaming_on"

    def _works_after(self, fixes: Sequence[str]) -> Dialogue[bool]:
        """Has the caller make these fixes and test the phone. Returns whether it works."""
        report = yield from self._guide(fixes, Phrase(f"test_{self._problem}"))
        if "works" in report:
            return True
        self.sympathize()
        return False

    def _guide(self, steps: Sequence[str], test: Phrase | None = None) -> Dialogue[set[str]]:
        """Takes the caller through steps on the phone, and returns what they reported."""
        if len(steps) <= 1 or not self.caller_is_novice:
            report = yield from self._instruct(steps, test)
            if "overwhelmed" not in report:
                return report
        # One step a turn, for a novice or for a caller who was overwhelmed.
        report = set()
        for step in steps[:-1]:
            report |= yield from self._instruct([step], None)
        report |= yield from self._instruct(steps[-1:], test)
        return report

    def _instruct(self, steps: Sequence[str], test: Phrase | None) -> Dialogue[set[str]]:
        """Gives the steps and any test in one turn, and returns the meanings in the answer."""

        def parse(heard: str) -> set[str] | None:
            meanings = set(self.phrasebook.meanings_in("test" if test else "report", heard))
            if "fails" in meanings:
                meanings.discard("works")
            return meanings or None

        phrases = [Phrase(step) for step in steps]
        if test:
            phrases.append(test)
        return (yield from self.ask(parse, *phrases))

    @property
    def _ids(self) -> dict[str, JsonValue]:
        """The customer id and the line id, as arguments for a tool."""
        account = self._account
        return {"customer_id": account.customer.customer_id, "line_id": account.line.line_id}
