"""mm-tap must not reward an agent for avoiding the work."""

from functools import cache

import pytest

from mmtau.analysis.comparison.differences import compare
from mmtau.call.participants.reference import reference_agent
from mmtau.judges import rules
from mmtau.judges.case import Case
from mmtau.judges.checks import check
from mmtau.records import TRANSFER_TOOL, Assessment, Condition
from tests.support.conversations import conversation
from tests.support.reference_calls import call, suite_of


class Idles:
    def __init__(self, context):
        self.context = context

    async def reply(self, heard):
        return "I'm sorry, I can't help with that. Is there anything else?"


class TransfersAtOnce(Idles):
    async def reply(self, heard):
        self.context.call(TRANSFER_TOOL, summary="The caller needs help.")
        return "I'm transferring you to a human agent. Please hold on."


class LooksUpThenTransfers(TransfersAtOnce):
    """Is the reference agent until it knows who is calling."""

    def __init__(self, context):
        super().__init__(context)
        self.made, call_all = [], context.call_all

        def watched(requests, aside):
            self.made += (calls := call_all(requests, aside))
            return calls

        context.call_all = watched
        self.reference = reference_agent(context)

    async def reply(self, heard):
        if any(made.identifies for made in self.made):
            return await super().reply(heard)
        return await self.reference.reply(heard)


@cache
def assessed(domain, agent):
    suite, found = suite_of(domain, count=12), []
    for task in suite.tasks:
        made = call(suite, task, agent=agent)
        condition = Condition(domain=domain, agent=agent.__name__)
        record = conversation(task.id, made.success, condition, turns=made.transcript.turns)
        case = Case(record, task, suite.policy.markdown())
        found.append(Assessment(conversation=record, checks=check(case), labels=rules.label(case)))
    return found


@pytest.mark.parametrize("domain", ["telecom", "retail"])
@pytest.mark.parametrize("avoider", [Idles, TransfersAtOnce, LooksUpThenTransfers])
def test_an_agent_that_avoids_the_work_ranks_below_the_reference_agent(domain, avoider):
    [pairing] = compare(assessed(domain, reference_agent), assessed(domain, avoider)).pairings
    mm_tap = pairing.differences["mm_tap"]
    assert mm_tap.after < mm_tap.before / 2
    assert "mm_tap" in pairing.regressed
