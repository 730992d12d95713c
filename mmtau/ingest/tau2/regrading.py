"""One recorded simulation as a conversation, graded again by replay."""

from collections.abc import Sequence

from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.needed_fields import needed_fields
from mmtau.domains.grading.replay import grade
from mmtau.domains.tasks import Criteria, Task
from mmtau.ingest.tau2.messages import ROLES, restore_turns, to_turns, without_stop_mark
from mmtau.ingest.tau2.results_format import Reward, Simulation
from mmtau.records import (
    Condition,
    Conversation,
    Ending,
    EventLog,
    ToolCall,
    Turn,
    Usage,
    with_inferred_sources,
)
from mmtau.redaction import redact

REPLAY_DIFFERS = "a write that succeeded when recorded fails in the replay"


def regrade(
    simulation: Simulation, suite: Suite, task: Task, condition: Condition, trial: int
) -> Conversation:
    """Its id is left empty, and its calls keep their recorded results."""
    messages, ending = simulation.messages or [], simulation.termination_reason
    if extras := simulation.info and simulation.info.mmtau:
        turns, detail = restore_turns(messages, extras.turns), extras.ending_detail
        if any(turn.heard_source is None for turn in extras.turns):
            turns = with_inferred_sources(turns, condition, extras.warnings)
    else:
        turns, detail = without_stop_mark(to_turns(messages))
    solo = condition.mode == "no-user"
    turns, warnings = _declared(turns, Environment(suite, task, solo=solo))
    outcome = None
    if not _was_outage(simulation) and not _is_placeholder(task, simulation):
        verdicts = _nl_verdicts(task, simulation.reward_info)
        spoken = condition.modality == "voice"
        outcome = grade(suite, task, turns, ending, solo=solo, spoken=spoken, nl_verdicts=verdicts)
    return Conversation(
        id="",
        task_id=task.id,
        trial=trial,
        condition=condition,
        events=EventLog.from_turns(turns, ending.hung_up_by),
        ending=ending,
        ending_detail=redact(detail),
        grade=outcome,
        needed_fields=needed_fields(suite.domain, task),
        notes=extras.notes if extras else (),
        usage=extras.usage if extras else _usage(simulation, solo),
        warnings=tuple(
            dict.fromkeys(map(redact, [*(extras.warnings if extras else ()), *warnings]))
        ),
    )


def _was_outage(simulation: Simulation) -> bool:
    """τ²-bench gives a reward of 0 where its caller broke down, and that verdict is kept."""
    ending = simulation.termination_reason
    if ending is Ending.USER_ERROR:
        return simulation.reward_info is None
    return ending is Ending.INFRASTRUCTURE_ERROR


def _is_placeholder(task: Task, simulation: Simulation) -> bool:
    """Whether the task was only made up to carry a transcript: it asks for nothing, and whoever
    wrote the file graded nothing."""
    required = task.evaluation_criteria or Criteria()
    lists = (required.actions, required.env_assertions, required.communicate_info)
    return not any(lists) and simulation.reward_info is None


def _declared(turns: Sequence[Turn], environment: Environment) -> tuple[list[Turn], list[str]]:
    """Adds what the domain declares about each tool, and warns of writes that fail only now."""
    warnings = []

    def declare(turn: Turn, call: ToolCall) -> ToolCall:
        if (tool := environment.tools[turn.speaker].get(call.name)) is None:
            return call
        replayed = call if call.error else environment.call(turn.speaker, call)
        if replayed.error and not call.error and tool.effect != "read":
            warnings.append(f"{REPLAY_DIFFERS}: {call.name} ({replayed.result})")
        declared = {
            "effect": tool.effect,
            "critical": tool.critical_fields(call.arguments),
            "identifies": replayed.identifies,
        }
        return call.model_copy(update=declared)

    return [
        turn.model_copy(update={"tool_calls": tuple(declare(turn, c) for c in turn.tool_calls)})
        for turn in turns
    ], warnings


def _nl_verdicts(task: Task, reward: Reward | None) -> dict[str, bool]:
    """τ²-bench's judge may reword an assertion or leave one out, and nothing checks that."""
    assertions = (task.evaluation_criteria or Criteria()).nl_assertions
    if not assertions or not reward:
        return {}
    recorded = reward.nl_assertions or []
    verdicts = {each.nl_assertion: each.met for each in recorded if each.nl_assertion in assertions}
    undecided = [assertion for assertion in assertions if assertion not in verdicts]
    reworded = [each.met for each in recorded if each.nl_assertion not in assertions]
    if len(reworded) == len(undecided):
        return verdicts | dict(zip(undecided, reworded, strict=True))
    failed = not all(reworded) or (reward.reward_breakdown or {}).get("NL_ASSERTION") == 0
    if failed and all(verdicts.values()):
        return verdicts | dict.fromkeys(undecided or assertions, False)
    return verdicts


def _usage(simulation: Simulation, solo: bool) -> dict[str, Usage]:
    usage = {}
    messages = simulation.messages or []
    # The opening greeting comes from no model.
    greeted = not solo and any(m.role == "assistant" and not m.usage for m in messages[:1])
    for speaker, role in ROLES.items():
        replies = [message for message in messages[greeted:] if message.role == role]
        costs = [reply.cost for reply in replies if reply.cost is not None]
        total = simulation.agent_cost if speaker == "agent" else simulation.user_cost
        if total is None and len(costs) == len(replies):
            total = sum(costs)
        tokens = [reply.usage for reply in replies if reply.usage]
        if replies:
            usage[str(speaker)] = Usage(
                calls=len(replies),
                prompt_tokens=sum(used.prompt_tokens or 0 for used in tokens),
                completion_tokens=sum(used.completion_tokens or 0 for used in tokens),
                # τ²-bench writes 0 for a model whose price it doesn't know.
                cost=total or None,
            )
    return usage
