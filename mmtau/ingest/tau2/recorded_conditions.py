"""Works out from a results file's `info` which conditions its conversations ran under."""

from mmtau.ingest.tau2.results_format import GENERATED_PREFIX, IMPLEMENTATIONS, NO_CALLER, Results
from mmtau.records import ConditionSetup

_MODES = {implementation: mode for mode, implementation in IMPLEMENTATIONS.items()}


def condition_setups(results: Results) -> list[ConditionSetup]:
    """The file's conditions. mmtau's exports list them, and any other file has exactly one."""
    info = results.info
    if info.mmtau:
        return info.mmtau.setups

    agent, user = info.agent_info, info.user_info
    # A team's own agent has a name of its own, so only the lack of a caller shows its mode.
    mode_by_caller = "no-user" if user.implementation == NO_CALLER else "default"
    mode = _MODES.get(agent.implementation, mode_by_caller)
    condition = {
        "domain": _domain_name(results),
        "mode": mode,
        "agent": agent.llm or agent.implementation or "unknown",
    }
    caller = None
    if mode != "no-user":
        caller = user.llm or user.implementation or None
    policy = info.environment_info.policy
    setup = {"condition": condition, "policy": policy, "full_policy": policy, "caller": caller}
    return [ConditionSetup.model_validate(setup)]


def agent_implementation(results: Results) -> str:
    """The name of the agent's code. It is empty for τ²-bench's own agents, which are modes."""
    name = results.info.agent_info.implementation
    return "" if name in _MODES else name


def _domain_name(results: Results) -> str:
    """The domain's name, without the prefix that an export gives to generated tasks.

    The prefix stays if the tasks have lost their seed, so that they aren't taken for official ones.
    """
    name = results.info.environment_info.domain_name
    if any(task.get("database_seed") is not None for task in results.tasks):
        return name.removeprefix(GENERATED_PREFIX)
    return name
