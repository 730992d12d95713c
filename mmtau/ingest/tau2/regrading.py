"""Turns a recorded simulation into a conversation, and grades it again by replay.

A *simulation* is τ²-bench's record of one conversation. To *replay* it is to run its tool calls
again on a fresh database. A *write* is a tool call that changes the database.
"""

from collections.abc import Sequence

from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.doubtful_hearing import IN_DOUBT, doubts_in
from mmtau.domains.grading.needed_fields import needed_fields
from mmtau.domains.grading.replay import grade
from mmtau.domains.tasks import Criteria, Task
from mmtau.ingest.tau2.message_format import Message
from mmtau.ingest.tau2.messages import ROLES, restore_turns, to_turns, without_stop_mark
from mmtau.ingest.tau2.results_format import Reward, Simulation
from mmtau.records import (
    Condition,
    Conversation,
    Ending,
    EventLog,
    Grade,
    Party,
    ToolCall,
    Turn,
    Usage,
    with_inferred_sources,
)
from mmtau.records.derivation.dialogue import as_dialogue
from mmtau.redaction import redact

REPLAY_DIFFERS = "a write that succeeded when recorded fails in the replay"


class ToolReplay:
    """Replays tool calls in their order, and adds the details that τ²-bench doesn't record.

    These are each tool's effect (such as "irreversible"), its critical arguments, and whether it
    identified the caller.
    """

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.warnings: list[str] = []
        """One for each write that succeeded when it was recorded, but fails in the replay."""

    def declare(self, speaker: Party, call: ToolCall) -> ToolCall:
        tool = self._environment.tools[speaker].get(call.name)
        if tool is None:
            return call
        replayed = call if call.error else self._environment.call(speaker, call)
        if replayed.error and not call.error and tool.effect != "read":
            self.warnings.append(f"{REPLAY_DIFFERS}: {call.name} ({replayed.result})")
        declared = {
            "effect": tool.effect,
            "critical": tool.critical_fields(call.arguments),
            "identifies": replayed.identifies,
        }
        return call.model_copy(update=declared)

    def declare_all(self, turn: Turn) -> Turn:
        calls = tuple(self.declare(turn.speaker, call) for call in turn.tool_calls)
        return turn.model_copy(update={"tool_calls": calls})


def regrade(
    simulation: Simulation, suite: Suite, task: Task, condition: Condition, trial: int
) -> Conversation:
    """Builds and grades the conversation that a simulation's messages record.

    Its id is left empty, and its tool calls keep their recorded results.
    """
    extras, ending = simulation.extras, simulation.termination_reason
    solo = condition.mode == "no-user"
    turns, ending_detail = _read_turns(simulation, condition)
    replay = ToolReplay(Environment(suite, task, solo=solo))
    turns = [replay.declare_all(turn) for turn in turns]
    warnings = [*(extras.warnings if extras else ()), *replay.warnings]
    events = EventLog.from_turns(turns, ending.hung_up_by, extras.hung_up_ms if extras else None)
    return Conversation(
        id="",
        task_id=task.id,
        trial=trial,
        condition=condition,
        events=events.with_thinking(extras.thinking if extras else ()),
        ending=ending,
        ending_detail=redact(ending_detail),
        grade=grade_by_replay(simulation, suite, task, condition, as_dialogue(turns)),
        needed_fields=needed_fields(suite.domain, task),
        delays=extras.delays if extras else None,
        lag=extras.lag if extras else None,
        tau_voice=extras.tau_voice if extras else None,
        notes=extras.notes if extras else (),
        usage=extras.usage if extras else _usage(simulation, solo),
        # `dict.fromkeys` drops duplicates and keeps the order.
        warnings=tuple(dict.fromkeys(map(redact, warnings))),
    )


def grade_by_replay(
    simulation: Simulation, suite: Suite, task: Task, condition: Condition, turns: Sequence[Turn]
) -> Grade | None:
    """The grade of a simulation's turns. None after an outage, or if there is nothing to check."""
    if was_outage(simulation) or _is_placeholder(task, simulation):
        return None
    if simulation.extras and any(IN_DOUBT in each for each in simulation.extras.warnings):
        return None
    result = grade(
        suite,
        task,
        turns,
        simulation.termination_reason,
        solo=condition.mode == "no-user",
        spoken=condition.modality == "voice",
        nl_verdicts=_nl_verdicts(task, simulation.reward_info),
        language=condition.language,
    )
    return None if result and result.success and doubts_in(result) else result


def _read_turns(simulation: Simulation, condition: Condition) -> tuple[list[Turn], str]:
    """Returns the simulation's turns, and a detail of how it ended, such as "###STOP###"."""
    messages, extras = simulation.messages or [], simulation.extras
    if extras is None:
        return without_stop_mark(to_turns(messages))
    turns = restore_turns(messages, extras.turns)
    if any(turn.heard_source is None for turn in extras.turns):
        turns = with_inferred_sources(turns, condition, extras.warnings)
    return turns, extras.ending_detail


def was_outage(simulation: Simulation) -> bool:
    """Whether the simulation failed for a reason other than the agent, and has no verdict.

    If the simulated caller failed but τ²-bench still recorded a reward, the simulation is graded
    and doesn't count as an outage.
    """
    ending = simulation.termination_reason
    if ending is Ending.USER_ERROR:
        return simulation.reward_info is None
    return ending is Ending.INFRASTRUCTURE_ERROR


def _is_placeholder(task: Task, simulation: Simulation) -> bool:
    """Returns True if the task is a dummy for a transcript, with nothing to check and no reward."""
    required = task.evaluation_criteria or Criteria()
    lists = (required.actions, required.env_assertions, required.communicate_info)
    return not any(lists) and simulation.reward_info is None


def _nl_verdicts(task: Task, reward: Reward | None) -> dict[str, bool]:
    """The recorded verdict on each of the task's natural-language assertions.

    τ²-bench's judge may reword an assertion or leave one out, so some can't be matched by text.
    """
    assertions = (task.evaluation_criteria or Criteria()).nl_assertions
    if not assertions or not reward:
        return {}
    recorded = reward.nl_assertions or []
    verdicts = {each.nl_assertion: each.met for each in recorded if each.nl_assertion in assertions}
    undecided = [assertion for assertion in assertions if assertion not in verdicts]
    reworded = [each.met for each in recorded if each.nl_assertion not in assertions]
    if len(reworded) == len(undecided):
        # There is one reworded verdict for each unmatched assertion, so pair them in order.
        return verdicts | dict(zip(undecided, reworded, strict=True))
    failed = not all(reworded) or (reward.reward_breakdown or {}).get("NL_ASSERTION") == 0
    if failed and all(verdicts.values()):
        # Some assertion failed, but the file doesn't show which. Fail the unmatched assertions
        # (or all of them, if none is unmatched), so that the conversation still fails.
        return verdicts | dict.fromkeys(undecided or assertions, False)
    return verdicts


def _usage(simulation: Simulation, solo: bool) -> dict[str, Usage]:
    """The requests, tokens and cost of each party's model."""
    messages = simulation.messages or []
    if not solo and messages and messages[0].role == "assistant" and not messages[0].usage:
        # The opening greeting is fixed text, so it doesn't count as a request to a model.
        messages = messages[1:]
    recorded_costs = {"agent": simulation.agent_cost, "caller": simulation.user_cost}
    usage: dict[str, Usage] = {}
    for speaker, role in ROLES.items():
        replies = [message for message in messages if message.role == role]
        if replies:
            usage[speaker] = _usage_of(replies, recorded_costs[speaker])
    return usage


def _usage_of(replies: list[Message], total_cost: float | None) -> Usage:
    costs = [reply.cost for reply in replies if reply.cost is not None]
    if total_cost is None and len(costs) == len(replies):
        total_cost = sum(costs)
    tokens = [reply.usage for reply in replies if reply.usage]
    return Usage(
        calls=len(replies),
        prompt_tokens=sum(used.prompt_tokens or 0 for used in tokens),
        completion_tokens=sum(used.completion_tokens or 0 for used in tokens),
        # τ²-bench writes 0 for a model whose price it doesn't know, so 0 means unknown.
        cost=total_cost or None,
    )
