"""The scripted caller in telecom: it answers from its goal, and does as it is told on its phone."""

import datetime as dt
import math
from collections.abc import Sequence

from mmtau import fields
from mmtau.call.context import CallerContext
from mmtau.call.participants.reference.caller import ScriptedCaller
from mmtau.call.participants.reference.telecom.gigabytes import hear_gigabytes, say_gigabytes
from mmtau.call.participants.reference.telecom.handset import CHECKS, FIXES, Handset
from mmtau.call.participants.reference.wording import Line
from mmtau.domains.telecom.goal import Goal


class TelecomCaller(ScriptedCaller):
    def __init__(self, context: CallerContext) -> None:
        super().__init__(context)
        self._goal = goal = Goal.model_validate(context.goal)
        self._handset = Handset(context)
        self._solved = False
        self._most_gb = math.inf
        born = dt.date.fromisoformat(goal.birth_date)
        self._facts = {
            "problem": Line(goal.problem),
            "name": Line("name", name=goal.name),
            "spelled_name": self.spelled(goal.name),
            "phone": Line("phone", number=goal.phone_number),
            "birth_date": Line("birth_date", date=f"{born:%B} {born.day}, {born.year}"),
            "customer_id": Line(
                "customer_id" if goal.customer_id else "no_customer_id", id=goal.customer_id
            ),
            "whereabouts": Line("is_abroad" if goal.country else "at_home", country=goal.country),
        }

    def opening(self) -> list[Line]:
        lines = [self._facts["problem"]]
        if self._goal.country and not self.traits.withholds:
            lines.append(Line("abroad", country=self._goal.country))
        if self.traits.volunteers:
            lines += [self._facts["name"], self._facts["phone"]]
        return lines

    def answer(self, asked: Sequence[str], heard: str) -> list[Line]:
        if "farewell" in asked:
            return [Line("hang_up" if self._solved else "unsolved")]
        if "check_phone" in asked:
            if fields.mentions("phone", self._goal.phone_number, heard):
                return [Line("right"), self._facts["phone"]]
            return [Line("wrong"), self._facts["phone"]]
        if "amount" in asked or "confirm_refuel" in asked:
            return self._buy_data(asked, heard)
        if facts := [self._facts[request] for request in asked if request in self._facts]:
            return facts[:1] if self.traits.withholds else facts
        return self._use_phone(asked)

    def count_steps(self, asked: Sequence[str]) -> int:
        steps = {request for request in asked if request in CHECKS or request in FIXES}
        # A restart is part of resetting.
        return len(steps - {"restart"} if "reset_apn" in steps else steps)

    def _buy_data(self, asked: Sequence[str], heard: str) -> list[Line]:
        mentioned = hear_gigabytes(heard)
        wanted = Line("amount", amount=say_gigabytes(self._goal.wanted_gb))
        if "amount" in asked:
            self._most_gb = mentioned or self._most_gb
            return [wanted]
        if mentioned == min(self._goal.wanted_gb, self._most_gb):
            return [Line("agree")]
        return [Line("wrong"), wanted]

    def _use_phone(self, asked: Sequence[str]) -> list[Line]:
        report = []
        for request in asked:
            if request in CHECKS:
                report += self._handset.check(request)
            elif request in FIXES:
                self._handset.fix(request)
            elif request == "pay":
                report.append(self._handset.pay())
            elif request.startswith("test_"):
                report.append(self._test(request.removeprefix("test_")))
        if not report and self.count_steps(asked):
            return [Line("fine" if CHECKS & set(asked) else "done")]
        return report

    def _test(self, problem: str) -> Line:
        works, outcome = self._handset.test(problem)
        self.setbacks += not works
        if problem == self._goal.problem:
            self._solved = works
        return outcome
