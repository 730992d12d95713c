"""The reference pair: a rule-based agent and a scripted caller, who know only what they hear."""

from pydantic import ValidationError

from mmtau.dialogue.reference.retail.agent import RetailAgent
from mmtau.dialogue.reference.retail.caller import RetailCaller
from mmtau.dialogue.reference.telecom.agent import TelecomAgent
from mmtau.dialogue.reference.telecom.caller import TelecomCaller
from mmtau.dialogue.seats import Agent, AgentSeat, Caller, CallerSeat, MakeAgent, MakeCaller
from mmtau.errors import InputError
from mmtau.inputs.settings import explain

_AGENTS: dict[str, MakeAgent] = {"telecom": TelecomAgent, "retail": RetailAgent}
_CALLERS: dict[str, MakeCaller] = {"telecom": TelecomCaller, "retail": RetailCaller}

DOMAINS = tuple(_AGENTS)


def reference_agent(seat: AgentSeat) -> Agent:
    if seat.domain not in DOMAINS or seat.solo:
        what = "working without a caller" if seat.solo else f"the {seat.domain} domain"
        raise InputError(f"{what} needs a model as agent: the reference agent can't do it")
    return _AGENTS[seat.domain](seat)


def scripted_caller(seat: CallerSeat) -> Caller:
    if seat.domain not in DOMAINS or seat.goal is None:
        what = "a task in prose" if seat.domain in DOMAINS else f"the {seat.domain} domain"
        raise InputError(f"{what} needs a model as caller: the scripted caller can't do it")
    try:
        return _CALLERS[seat.domain](seat)
    except ValidationError as error:
        raise InputError(f"the scripted caller can't follow a goal: {explain(error)}") from error
