"""The scripted caller for telecom.

In this file, `asked` is the list of things that the caller recognised in the agent's last turn,
such as "name" or "restart". They are keys in caller.yaml. To *refuel* is to buy extra mobile data.
"""

import math
from collections.abc import Sequence

from mmtau import fields
from mmtau.call.caller_habits.questions import split_unfinished
from mmtau.call.context import CallerContext
from mmtau.call.participants.reference.caller import ScriptedCaller
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.call.participants.reference.spelling import BIRTH_DATE, FIRST_NAME, LAST_NAME, Field
from mmtau.call.participants.reference.telecom.device import CHECKS, FIXES, Device
from mmtau.call.participants.reference.telecom.gigabytes import parse_gigabytes, say_gigabytes
from mmtau.domains.telecom.goal import Goal


class TelecomCaller(ScriptedCaller):
    """Answers questions from the task's goal, and does on its phone what the agent says."""

    def __init__(self, context: CallerContext) -> None:
        super().__init__(context)
        goal = Goal.model_validate(context.goal)
        self._goal = goal
        self._device = Device(context)
        self._solved = False
        self._max_gb = math.inf
        """The most data that the agent has said it can add."""
        # The answer to each question that the agent may ask.
        self._facts = {
            "problem": Phrase(goal.problem),
            "name": Phrase("name", name=goal.name),
            "phone": Phrase("phone", number=goal.phone_number),
            "birth_date": Phrase("birth_date", date=BIRTH_DATE.say(goal.birth_date)),
            "customer_id": Phrase(
                "customer_id" if goal.customer_id else "no_customer_id", id=goal.customer_id
            ),
            "whereabouts": Phrase("is_abroad" if goal.country else "at_home", country=goal.country),
        }

    def known_values(self) -> dict[Field, str]:
        """The caller's name and date of birth."""
        first_name, _, last_name = self._goal.name.partition(" ")
        return {FIRST_NAME: first_name, LAST_NAME: last_name, BIRTH_DATE: self._goal.birth_date}

    def opening(self) -> list[Phrase]:
        """States the problem. Depending on the persona, it adds who and where the caller is."""
        lines = [self._facts["problem"]]
        if self._goal.country and not self.traits.withholds:
            lines.append(Phrase("abroad", country=self._goal.country))
        if self.traits.volunteers:
            lines += [self._facts["name"], self._facts["phone"]]
        return lines

    def answer(self, asked: Sequence[str], heard: str) -> list[Phrase]:
        """Does what the agent asked, and returns the answer, or [] if nothing was understood."""
        if "farewell" in asked:
            return [Phrase("hang_up" if self._solved else "unsolved")]
        if "check_phone" in asked:
            if fields.mentions("phone", self._goal.phone_number, heard):
                return [Phrase("right"), self._facts["phone"]]
            return [Phrase("wrong"), self._facts["phone"]]
        if "amount" in asked or "confirm_refuel" in asked:
            return self._buy_data(asked, heard)
        facts = [self._facts[request] for request in asked if request in self._facts]
        if facts:
            return facts[:1] if self.traits.withholds else facts
        return self._use_phone(asked)

    def interjection(self, start_of_turn: str) -> list[Phrase]:
        """Reacts to news about the account, or asks for time to take a step on the phone."""
        sentences, _ = split_unfinished(start_of_turn)
        news = self.phrasebook.meanings_in("news", sentences)
        if "out_of_data" in news:
            return [self._wanted_amount]
        if "unpaid_bill" in news:
            return [Phrase("missed_bill")]
        if self.count_steps(self.phrasebook.meanings_in("request", sentences)):
            return [Phrase("hang_on")]
        return super().interjection(start_of_turn)

    def count_steps(self, asked: Sequence[str]) -> int:
        """How many different checks and fixes the agent asked for in this turn."""
        steps = {request for request in asked if request in CHECKS or request in FIXES}
        if "reset_apn" in steps:
            steps.discard("restart")  # A restart is part of resetting.
        return len(steps)

    def _buy_data(self, asked: Sequence[str], heard: str) -> list[Phrase]:
        """Says how much data the caller wants, or accepts or corrects the agent's offer."""
        mentioned = parse_gigabytes(heard)
        if "amount" in asked:
            self._max_gb = mentioned or self._max_gb
            return [self._wanted_amount]
        if mentioned == min(self._goal.wanted_gb, self._max_gb):
            return [Phrase("agree")]
        return [Phrase("wrong"), self._wanted_amount]

    @property
    def _wanted_amount(self) -> Phrase:
        return Phrase("amount", amount=say_gigabytes(self._goal.wanted_gb))

    def _use_phone(self, asked: Sequence[str]) -> list[Phrase]:
        """Takes the steps that were asked for, and reports what it saw."""
        report = []
        for request in asked:
            if request in CHECKS:
                report += self._device.check(request)
            elif request in FIXES:
                self._device.fix(request)
            elif request == "pay":
                report.append(self._device.pay())
            elif request.startswith("test_"):
                report.append(self._test(request.removeprefix("test_")))
        if not report and self.count_steps(asked):
            return [Phrase("fine" if CHECKS & set(asked) else "done")]
        return report

    def _test(self, problem: str) -> Phrase:
        """Tests whether the phone still has the problem, and returns what to say about it."""
        works, outcome = self._device.test(problem)
        if not works:
            self.setbacks += 1
        if problem == self._goal.problem:
            self._solved = works
        return outcome
