"""The example pharmacy's dialogue on mmtau's own tools. Its `agent/` folder must be on the path."""

import json
from typing import Annotated

from backend import Backend, RefusedError
from dialogue import Dialogue

from mmtau import Domain, Policy, State, ToolError, Toolkit, critical

# The kinds "rx_number" and "drug" are defined by the config.
RxNumber = Annotated[str, critical("rx_number")]
BirthDate = Annotated[str, critical("birth_date")]

tools = Toolkit()


def _run(tool, *arguments):
    try:
        return getattr(Backend(), tool)(*arguments)
    except RefusedError as refusal:
        raise ToolError(str(refusal)) from refusal


@tools.identifies
def find_prescription(state, rx_number: RxNumber, date_of_birth: BirthDate):
    return _run("find_prescription", rx_number, date_of_birth)


@tools.irreversible
def refill(state, rx_number: RxNumber):
    return _run("refill", rx_number)


@tools.read
def find_drug(state, drug: Annotated[str, critical("drug")]):
    return _run("find_drug", drug)


@tools.read
def transfer_to_pharmacist(state):
    return _run("transfer_to_pharmacist")


DOMAIN = Domain(
    name="pharmacy",
    policy=Policy(()),
    database=lambda seed: State(),
    tasks=lambda state, policy, seed: (),
    agent_tools=tools,
)


class Agent(Dialogue):
    def __init__(self, context, **faults):
        super().__init__(backend=None, **faults)
        self.context = context

    def reply(self, heard):
        return super().reply(heard)["speech"]

    def use(self, tool, **arguments):
        call = self.context.call(tool, **arguments)
        return None if call.error else json.loads(call.result)
