"""The reference pair: a rule-based agent and a scripted caller, which need no model.

Each knows only what it hears and what its tools return, so a misheard word can fail a call.
"""

from collections.abc import Callable
from functools import partial

from pydantic import ValidationError

from mmtau.call.context import Agent, AgentContext, Caller, CallerContext, MakeCaller
from mmtau.call.participants.reference.airline.agent import AirlineAgent
from mmtau.call.participants.reference.airline.caller import AirlineCaller
from mmtau.call.participants.reference.airline.caller_instructions import read_goal
from mmtau.call.participants.reference.behavior import CAREFUL, Behavior
from mmtau.call.participants.reference.interruptions import Interruptible
from mmtau.call.participants.reference.retail.agent import RetailAgent
from mmtau.call.participants.reference.retail.caller import RetailCaller
from mmtau.call.participants.reference.telecom.agent import TelecomAgent
from mmtau.call.participants.reference.telecom.caller import TelecomCaller
from mmtau.errors import InputError
from mmtau.inputs.settings import explain

_AGENTS: dict[str, Callable[[AgentContext, Behavior], Agent]] = {
    "telecom": TelecomAgent,
    "retail": RetailAgent,
    "airline": AirlineAgent,
}
_CALLERS: dict[str, MakeCaller] = {
    "telecom": TelecomCaller,
    "retail": RetailCaller,
    "airline": AirlineCaller,
}

DOMAINS = tuple(_AGENTS)
"""The domains that the pair can handle."""


def can_follow(domain: str, goal: object, instructions: str) -> bool:
    """Whether the scripted caller can play a task that has this goal and these instructions."""
    if goal is None:
        return domain == "airline" and read_goal(instructions) is not None
    return domain in DOMAINS


def reference_agent(context: AgentContext, behavior: Behavior = CAREFUL) -> Agent:
    """Makes the rule-based agent for one conversation."""
    if context.domain not in DOMAINS or context.solo:
        what = "working without a caller" if context.solo else f"the {context.domain} domain"
        raise InputError(f"{what} needs a model as agent: the reference agent can't do it")
    make = partial(_AGENTS[context.domain], context, behavior)
    return Interruptible(make, context) if context.duplex else make()


def scripted_caller(context: CallerContext) -> Caller:
    """Makes the scripted caller for one conversation. It follows the task's structured goal."""
    if not can_follow(context.domain, context.goal, context.instructions):
        what = "a task in prose" if context.domain in DOMAINS else f"the {context.domain} domain"
        raise InputError(f"{what} needs a model as caller: the scripted caller can't do it")
    try:
        return _CALLERS[context.domain](context)
    except ValidationError as error:
        raise InputError(f"the scripted caller can't follow a goal: {explain(error)}") from error
