"""Refuses, before a run, the settings and the tasks that an agent or a caller can't work with."""

from mmtau.call.context import MakeAgent, MakeCaller
from mmtau.call.participants import reference
from mmtau.call.participants.remote import is_address
from mmtau.domains.domain import Suite
from mmtau.domains.scenarios.suite import SheetSuite
from mmtau.errors import InputError
from mmtau.inputs.plugins import is_plugin
from mmtau.records import Condition
from mmtau.runner.live.platforms import is_deployed
from mmtau.runner.planning.config import (
    REFERENCE_AGENTS,
    Config,
    ParticipantSettings,
)
from mmtau.runner.planning.languages import other_languages
from mmtau.runner.planning.participants.participant import Participant


def refuse_misplaced_keys(settings: ParticipantSettings, name: str) -> None:
    spec = settings.model
    if settings.text and (not is_deployed(spec) or is_deployed(settings.text.model)):
        raise InputError(f"{name}: `text` is for a deployed voice agent, and names a text agent")
    if is_deployed(spec) and settings.listens:
        raise InputError(f"{name} always listens to the audio itself, so leave out `listens`")
    if settings.api and not is_address(spec):
        raise InputError(f"{name}: `api` needs the API's address as the agent's `model`")
    has_no_prompt = is_address(spec) or is_plugin(spec) or spec in REFERENCE_AGENTS
    if settings.prompt and has_no_prompt and not is_deployed(spec):
        raise InputError(f"{name}: `prompt` needs a language model as the agent's `model`")


def require_english(config: Config, who: str, flag: str) -> None:
    """Refuses a run in another language, for a participant whose rules are English."""
    if others := other_languages(config):
        raise InputError(f"the {who} knows only English; for {others}, name a model with {flag}")


def refuse_what_they_cant_follow(
    agent: Participant[MakeAgent],
    caller: Participant[MakeCaller] | None,
    condition: Condition,
    suite: Suite,
) -> None:
    """Refuses tasks that need a tool which the agent lacks, or more than a participant's rules."""
    if agent.model or (agent.deployed and not agent.deployed.has_own_backend):
        _refuse_required_tools_that_are_missing(suite)
    if agent.identity in REFERENCE_AGENTS:
        if isinstance(suite, SheetSuite):
            raise InputError("the reference agent can't follow a sheet; name yours with --agent")
        who, flag = "reference agent", "--agent"
        unsupported = _unsupported_tasks(condition, suite) or _unsupported_factor(condition)
    elif caller and caller.make is reference.scripted_caller:
        who, flag = "scripted caller", "--caller"
        unsupported = _unsupported_tasks(condition, suite)
    else:
        return
    if unsupported:
        raise InputError(
            f"a model is needed for {unsupported}, as the {who} is rule-based; name one with {flag}"
        )


def _refuse_required_tools_that_are_missing(suite: Suite) -> None:
    """A model has only the domain's tools, so it would be failed for not calling another."""
    for task in suite.tasks:
        for item in task.sheet_row.expectations if task.sheet_row else ():
            if item.column == "must call" and item.tool not in suite.domain.agent_tools:
                raise InputError(
                    f"scenario {task.id} must call {item.tool}, but a model agent has no such "
                    "tool; give a --domain that has it"
                )


def _unsupported_tasks(condition: Condition, suite: Suite) -> str | None:
    """Describes the tasks if the rule-based agent and caller can't run them, or returns None."""
    if condition.domain not in reference.DOMAINS:
        return f"the {condition.domain} domain"
    for task in suite.tasks:
        instructions = str(task.user_scenario.instructions)
        if not reference.can_follow(condition.domain, task.goal, instructions):
            return "official or prose tasks"
    return None


def _unsupported_factor(condition: Condition) -> str | None:
    """Names the flag, if any, that the reference agent can't follow."""
    if condition.mode != "default":
        return f"--mode {condition.mode}"
    if condition.policy != "full":
        return f"--policy {condition.policy}"
    return None
