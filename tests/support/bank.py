"""A tiny domain with two parties, for tests of what all domains share."""

from typing import Annotated

from pydantic import BaseModel

from mmtau.domains import common_tools
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.policy import Policy, Rule
from mmtau.domains.state import State, Table, ToolError
from mmtau.domains.tasks import Task
from mmtau.domains.tools import Toolkit, critical
from mmtau.records import ToolCall, Turn


class Account(BaseModel):
    number: str
    balance: float
    payments: list[float] = []


class App(BaseModel):
    locked: bool = True
    shown_balance: float = 0


class Bank(State):
    accounts: Table[Account]
    app: App = App()
    notes: list[str] = []  # noqa: RUF012

    def settle(self):
        if account := self.accounts.peek("A"):
            self.app.shown_balance = account.balance


agent_tools, caller_tools, backstage = Toolkit(), Toolkit(), Toolkit()
agent_tools.read(common_tools.transfer_to_human_agents)


@agent_tools.identifies
def look_up(bank, number: Annotated[str, critical("customer_id")]):
    """Find an account.

    Args:
        number: Its number.
    """
    return bank.accounts[number]


@agent_tools.irreversible
def pay(bank, number: str, amount: float, times: int = 1):
    account = bank.accounts[number]
    account.balance -= amount * times
    account.payments.append(amount)
    bank.notes.append("paid")
    if account.balance < 0:
        raise ToolError("overdrawn")
    return account


@agent_tools.write
def close(bank, number: str):
    del bank.accounts[number]
    return "closed"


@caller_tools.write
def toggle_lock(bank):
    bank.app.locked = not bank.app.locked
    return "locked" if bank.app.locked else "unlocked"


@backstage.read
def has_balance(bank, number: str, balance: float):
    return bank.accounts[number].balance == balance


def database(seed):
    return Bank(accounts=[Account(number="A", balance=100), Account(number="B", balance=50)])


def task(*steps, id="t", initial_state=None, strict=False, user_tools=None, **criteria):
    """A task whose solution is these actions, with any other criteria as keywords."""
    return Task(
        id=id,
        user_scenario={"instructions": "Pay."},
        initial_state=initial_state,
        evaluation_criteria={"actions": steps, **criteria},
        strict=strict,
        user_tools=user_tools,
    )


def action(name, requestor="assistant", **arguments):
    return {"name": name, "requestor": requestor, "arguments": arguments}


def calling(name, speaker="agent", aside="", **arguments):
    """A turn that holds one tool call and no words."""
    call = ToolCall(name=name, arguments=arguments, aside=aside)
    return Turn(speaker=speaker, said="", heard="", tool_calls=(call,))


DOMAIN = Domain(
    name="bank",
    policy=Policy((Rule("be-kind", "Be kind.", "Always"),), title="Bank"),
    database=database,
    tasks=lambda *_: [task(action("pay", number="A", amount=10))],
    agent_tools=agent_tools,
    caller_tools=caller_tools,
    backstage=backstage,
)
SUITE = Suite(DOMAIN, database(0), DOMAIN.policy, tasks=())
