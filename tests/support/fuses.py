"""A tiny domain whose outcomes in voice are set by the test, for runs that need many tasks."""

import asyncio
from itertools import count

from mmtau.domains.domain import Domain
from mmtau.domains.policy import Policy
from mmtau.domains.tasks import Task
from tests.support.lamp import House, agent_tools

DOMAIN, CALLER = f"{__file__}:domain", f"{__file__}:Caller"


def agent(name):
    return f"{__file__}:{name}"


def _tasks(state, policy, seed):
    for number in count():
        yield Task.model_validate(
            {
                "id": f"fuse-{number}",
                "user_scenario": {"instructions": f"Fuse {number}"},
                "evaluation_criteria": {"actions": [{"name": "restore_power"}]},
            }
        )


domain = Domain(
    name="fuses",
    policy=Policy(()),
    database=lambda seed: House(),
    tasks=_tasks,
    agent_tools=agent_tools,
)


class Caller:
    """Names its task's number, and hangs up at the answer."""

    def __init__(self, context):
        self.lines = iter([f"Number {context.instructions.split()[-1]}", "###STOP###"])

    def reply(self, heard):
        return next(self.lines)


class Flawless:
    """Passes every task in text, and in voice those whose number `passes_in_voice`."""

    def __init__(self, context):
        self.context = context

    def passes_in_voice(self, number):
        return True

    async def reply(self, heard):
        number = int(heard.split()[-1])
        # Conversations that run at once end in another order than they began.
        await asyncio.sleep(number % 3 / 500)
        if not self.context.on_call or self.passes_in_voice(number):
            self.context.call("restore_power")
        return "Done."


class Deaf(Flawless):
    def passes_in_voice(self, number):
        return False


class Borderline(Flawless):
    def passes_in_voice(self, number):
        return number % 10 < 7
