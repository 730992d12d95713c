"""A run as one τ²-bench results file, written a conversation at a time."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

from mmtau.call.context import STOP, STOP_MARKS
from mmtau.call.strict_loop import Limits
from mmtau.domains.tasks import Criteria, Task
from mmtau.ingest.tau2.download import COMMIT
from mmtau.ingest.tau2.messages import to_messages
from mmtau.ingest.tau2.results_format import (
    GENERATED_PREFIX,
    IMPLEMENTATIONS,
    NO_CALLER,
    RunExtras,
    SimulationExtras,
)
from mmtau.records import (
    Condition,
    ConditionSetup,
    Conversation,
    Criterion,
    Ending,
    Grade,
    RewardPart,
    TaskKey,
)
from mmtau.redaction import redact, redact_settings

POOLED = (
    "the file holds several conditions, which τ²-bench's own tools will pool as if they were"
    " trials; mmtau import tells them apart"
)
NOT_OFFICIAL = (
    "these are not τ²-bench's official tasks: they ran on a database that mmtau generated, so the"
    f" domain's name starts with '{GENERATED_PREFIX}', and τ²-bench can't grade them again;"
    " mmtau import can"
)


def export_results(
    out: TextIO,
    arms: Sequence[ConditionSetup],
    tasks: Mapping[TaskKey, Task],
    conversations: Iterable[Conversation],
    *,
    timestamp: str,
    limits: Limits | None = None,
) -> str | None:
    """Writes the file, and returns any warnings for the user, one on each line.

    τ²-bench knows one condition in a file. With several, each gets trial numbers of its own, and
    with several domains a task's id begins with its domain.
    """
    conditions = [arm.condition for arm in arms]
    domains = {domain for domain, _ in tasks}
    names = {key: "/".join(key) if len(domains) > 1 else key[1] for key in tasks}

    out.write('{"simulations": [')
    trials = 0
    for index, conversation in enumerate(conversations):
        key = conversation.condition.domain, conversation.task_id
        simulation = _simulation(conversation, conditions, tasks[key], timestamp)
        trials = max(trials, simulation["trial"] + 1)
        out.write(f"{',' * bool(index)}\n{json.dumps(simulation | {'task_id': names[key]})}")
    generated = {domain for (domain, _), task in tasks.items() if task.database_seed is not None}
    extras = RunExtras(
        arms=list(arms),
        task_domains=[domain for domain, _ in tasks],
        note=NOT_OFFICIAL if generated else None,
    )
    rest = {
        "timestamp": timestamp,
        "info": redact_settings(_info(extras, generated, trials, limits or Limits())),
        "tasks": [task.model_dump(mode="json") | {"id": names[key]} for key, task in tasks.items()],
    }
    out.write(f"\n], {json.dumps(rest).removeprefix('{')}\n")
    warnings = [extras.note, POOLED if len(conditions) > 1 else None]
    return "\n".join(filter(None, warnings)) or None


def _info(extras: RunExtras, generated: set[str], trials: int, limits: Limits) -> dict[str, Any]:
    def joined(values: Iterable[str | None]) -> str:
        return ", ".join(dict.fromkeys(filter(None, values)))

    def exported_name(domain: str) -> str:
        return GENERATED_PREFIX + domain if domain in generated else domain

    arms = extras.arms
    callers = joined(arm.caller for arm in arms)
    return {
        "git_commit": COMMIT,
        "num_trials": trials,
        "max_steps": limits.max_steps,
        "max_errors": limits.max_errors,
        "agent_info": {
            "implementation": joined(IMPLEMENTATIONS[arm.condition.mode] for arm in arms),
            "llm": joined(arm.condition.agent for arm in arms),
        },
        "user_info": {
            "implementation": "user_simulator" if callers else NO_CALLER,
            "llm": callers or None,
        },
        "environment_info": {
            "domain_name": joined(exported_name(arm.condition.domain) for arm in arms),
            "policy": arms[0].policy if arms else "",
        },
        "mmtau": extras.model_dump(mode="json"),
    }


def _simulation(
    conversation: Conversation, conditions: list[Condition], task: Task, timestamp: str
) -> dict[str, Any]:
    condition, usage = conversation.condition, conversation.usage
    written = [to_messages(turn) for turn in conversation.turns]
    messages = [message for own, _ in written for message in own] + _stop_message(conversation)
    extras = SimulationExtras(
        arm=conditions.index(condition),
        task_id=conversation.task_id,
        trial=conversation.trial,
        turns=[turn for _, turn in written],
        ending_detail=redact(conversation.ending_detail),
        notes=conversation.notes,
        usage=usage,
        warnings=tuple(map(redact, conversation.warnings)),
    )
    siblings = [other for other in conditions if other.domain == condition.domain]
    return {
        "id": conversation.id,
        "trial": conversation.trial * len(siblings) + siblings.index(condition),
        "start_time": timestamp,
        "end_time": timestamp,
        "duration": sum(s or 0.0 for turn in conversation.turns for _, s in turn.latency),
        "termination_reason": conversation.ending,
        "agent_cost": usage["agent"].cost if "agent" in usage else None,
        "user_cost": usage["caller"].cost if "caller" in usage else None,
        "reward_info": conversation.grade and _reward(conversation.grade, task),
        "messages": [message | {"turn_idx": index} for index, message in enumerate(messages)],
        "info": {"mmtau": extras.model_dump(mode="json", exclude_defaults=True)},
    }


def _stop_message(conversation: Conversation) -> list[dict[str, Any]]:
    roles = {Ending.USER_STOP: "user", Ending.AGENT_STOP: "assistant"}
    mark = conversation.ending_detail if conversation.ending_detail in STOP_MARKS else STOP
    role = roles.get(conversation.ending)
    return [{"role": role, "content": mark}] if role else []


def _reward(outcome: Grade, task: Task) -> dict[str, Any]:
    def decided(part: RewardPart) -> list[Criterion]:
        return [c for c in outcome.criteria if c.part == part and c.met is not None]

    def checks(part: RewardPart, subject: str) -> list[dict[str, Any]]:
        return [
            {subject: c.description, "met": c.met, "justification": c.reason} for c in decided(part)
        ]

    required = task.evaluation_criteria or Criteria()
    state_matches = all(c.met for c in decided("DB"))
    assertions = zip(required.env_assertions or (), decided("ENV_ASSERTION"), strict=False)
    actions = zip(task.actions, decided("ACTION"), strict=False)
    return {
        "reward": float(outcome.success),
        "reward_basis": required.reward_basis,
        "reward_breakdown": {
            part: float(all(c.met for c in decided(part))) for part in required.reward_basis
        },
        "db_check": {"db_match": state_matches, "db_reward": float(state_matches)},
        "env_assertions": [
            {"env_assertion": claim.model_dump(), "met": c.met, "reward": float(bool(c.met))}
            for claim, c in assertions
        ],
        "action_checks": [
            {
                "action": step.model_dump(),
                "action_match": c.met,
                "action_reward": float(bool(c.met)),
            }
            for step, c in actions
        ],
        "communicate_checks": checks("COMMUNICATE", "info"),
        "nl_assertions": checks("NL_ASSERTION", "nl_assertion"),
        "info": {"flags": outcome.flags},
    }
