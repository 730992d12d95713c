"""A domain with one refund, which needs a zip code from the caller and an amount from the agent."""

from typing import Annotated

import mmtau

ZIP = "48217"


class Shop(mmtau.State):
    refunded_to: str = ""


tools = mmtau.Toolkit()


@tools.irreversible
def refund(state: Shop, zip: Annotated[str, mmtau.critical("zip")]) -> str:
    """Refund $15.50 to the customer with this zip code."""
    state.refunded_to = zip
    return "refunded"


def tasks(state, policy, seed):
    yield mmtau.Task(
        id="refund",
        user_scenario={"instructions": f"You want a refund. Your zip code is {ZIP}."},
        evaluation_criteria={
            "actions": [{"name": "refund", "arguments": {"zip": ZIP}}],
            "communicate_info": ["15.50"],
            "reward_basis": ["DB", "COMMUNICATE"],
        },
    )


shop = mmtau.Domain(
    name="shop",
    agent_tools=tools,
    database=lambda seed: Shop(),
    tasks=tasks,
    policy=mmtau.Policy.from_markdown("# Refunds\n\n## Consent\n\nAsk before you refund."),
)
