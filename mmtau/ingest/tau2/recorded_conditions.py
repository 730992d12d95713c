"""Works out from a results file's `info` which conditions its conversations ran under.

A condition's *mode* says how the agent was run: "default" (with a caller), "no-user" (alone, on a
written request) or "oracle-plan" (told the solution). τ²-bench has one agent class for each mode,
and records the class's name as the agent's `implementation`.
"""

from mmtau.ingest.tau2.results_format import GENERATED_PREFIX, IMPLEMENTATIONS, NO_CALLER, Results
from mmtau.records import ConditionSetup

_MODES = {implementation: mode for mode, implementation in IMPLEMENTATIONS.items()}


def condition_setups(results: Results) -> list[ConditionSetup]:
    """Returns the file's conditions. mmtau's exports list them; other files have exactly one."""
    info = results.info
    if info.mmtau:
        return info.mmtau.setups

    agent, user = info.agent_info, info.user_info
    # A custom agent's name doesn't show its mode, so infer the mode from whether it had a caller.
    mode_by_caller = "no-user" if user.implementation == NO_CALLER else "default"
    mode = _MODES.get(agent.implementation, mode_by_caller)
    condition = {
        "domain": _domain_name(results),
        "mode": mode,
        "agent": agent.llm or agent.implementation or "unknown",
    }
    if results.has_ticks:
        channel = "-".join(filter(None, ["tau-voice", info.speech_complexity]))
        condition |= {"modality": "voice", "channel": channel, "turn_taking": "duplex"}
    caller = None
    if mode != "no-user":
        caller = user.llm or user.implementation or None
    policy = info.environment_info.policy
    setup = {"condition": condition, "policy": policy, "full_policy": policy, "caller": caller}
    return [ConditionSetup.model_validate(setup)]


def agent_implementation(results: Results) -> str:
    """Returns the name of a custom agent's implementation, or "" for τ²-bench's built-in agents."""
    name = results.info.agent_info.implementation
    return "" if name in _MODES else name


def _domain_name(results: Results) -> str:
    """The domain's name, without the prefix that an export gives to generated tasks.

    If no task has a `database_seed`, the prefix is kept. The import then fails with an unknown
    domain, instead of grading generated tasks against the official database.
    """
    name = results.info.environment_info.domain_name
    if any(task.get("database_seed") is not None for task in results.tasks):
        return name.removeprefix(GENERATED_PREFIX)
    return name
