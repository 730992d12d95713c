"""Writes a run as one τ²-bench results file.

τ²-bench calls a conversation a *simulation*, and its grade a *reward*. Data that its format has no
field for is stored under the key `mmtau`, so that `mmtau import` can restore the run.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from mmtau.call.context import STOP, STOP_MARKS
from mmtau.call.spec import Limits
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
    setups: Sequence[ConditionSetup],
    tasks: Mapping[TaskKey, Task],
    conversations: Iterable[Conversation],
    *,
    timestamp: str,
    limits: Limits | None = None,
) -> str | None:
    """Writes the file, and returns any warnings for the user, one on each line.

    τ²-bench expects one condition and one domain in a file. If the run has several conditions, each
    gets its own trial numbers. If it has several domains, task ids are written as DOMAIN/ID.
    """
    conditions = [setup.condition for setup in setups]
    task_ids = _exported_task_ids(tasks)

    # The JSON is written in pieces, so that only one conversation is in memory at a time.
    out.write('{"simulations": [')
    trials = 0
    for index, conversation in enumerate(conversations):
        key = conversation.condition.domain, conversation.task_id
        simulation = _simulation(conversation, conditions, tasks[key], timestamp)
        trials = max(trials, simulation["trial"] + 1)
        simulation["task_id"] = task_ids[key]
        out.write(",\n" if index else "\n")
        out.write(json.dumps(simulation))

    generated_domains = {
        domain for (domain, _), task in tasks.items() if task.database_seed is not None
    }
    extras = RunExtras(
        setups=list(setups),
        task_domains=[domain for domain, _ in tasks],
        note=NOT_OFFICIAL if generated_domains else None,
    )
    rest = {
        "timestamp": timestamp,
        "info": redact_settings(_run_info(extras, generated_domains, trials, limits or Limits())),
        "tasks": [
            task.model_dump(mode="json") | {"id": task_ids[key]} for key, task in tasks.items()
        ],
    }
    # The outer object is open already, so the rest is written without its opening brace.
    out.write(f"\n], {json.dumps(rest).removeprefix('{')}\n")

    warnings = []
    if generated_domains:
        warnings.append(NOT_OFFICIAL)
    if len(conditions) > 1:
        warnings.append(POOLED)
    return "\n".join(warnings) or None


def _exported_task_ids(tasks: Mapping[TaskKey, Task]) -> dict[TaskKey, str]:
    """Each task's id in the file, which is DOMAIN/ID if the run has several domains."""
    domains = {domain for domain, _ in tasks}
    if len(domains) > 1:
        return {(domain, task_id): f"{domain}/{task_id}" for domain, task_id in tasks}
    return {(domain, task_id): task_id for domain, task_id in tasks}


def _run_info(
    extras: RunExtras, generated_domains: set[str], trials: int, limits: Limits
) -> dict[str, Any]:
    """Builds the file's `info`. A field with several values in the run lists them with commas."""

    def joined(values: Iterable[str | None]) -> str:
        # `dict.fromkeys` drops duplicates and keeps the order.
        return ", ".join(dict.fromkeys(filter(None, values)))

    def exported_name(domain: str) -> str:
        return GENERATED_PREFIX + domain if domain in generated_domains else domain

    setups = extras.setups
    callers = joined(setup.caller for setup in setups)
    return {
        "git_commit": COMMIT,
        "num_trials": trials,
        "max_steps": limits.max_steps,
        "max_errors": limits.max_errors,
        "agent_info": {
            "implementation": joined(IMPLEMENTATIONS[setup.condition.mode] for setup in setups),
            "llm": joined(setup.condition.agent for setup in setups),
        },
        "user_info": {
            "implementation": "user_simulator" if callers else NO_CALLER,
            "llm": callers or None,
        },
        "environment_info": {
            "domain_name": joined(exported_name(setup.condition.domain) for setup in setups),
            "policy": setups[0].policy if setups else "",
        },
        "mmtau": extras.model_dump(mode="json"),
    }


def _simulation(
    conversation: Conversation, conditions: list[Condition], task: Task, timestamp: str
) -> dict[str, Any]:
    condition, usage = conversation.condition, conversation.usage
    messages, turn_extras = [], []
    for turn in conversation.turns:
        turn_messages, turn_extra = to_messages(turn)
        messages += turn_messages
        turn_extras.append(turn_extra)
    messages += _stop_message(conversation)

    extras = SimulationExtras(
        setup_index=conditions.index(condition),
        task_id=conversation.task_id,
        trial=conversation.trial,
        turns=turn_extras,
        ending_detail=redact(conversation.ending_detail),
        notes=conversation.notes,
        usage=usage,
        warnings=tuple(map(redact, conversation.warnings)),
        delays=conversation.delays,
        hung_up_ms=conversation.events.end_ms,
        lag=conversation.lag,
        thinking=conversation.events.thinking,
        tau_voice=conversation.tau_voice,
    )
    # Conditions of one domain share its tasks, so their trial numbers are interleaved to stay
    # unique. With two conditions, the first gets 0, 2, 4... and the second gets 1, 3, 5...
    same_domain = [other for other in conditions if other.domain == condition.domain]
    return {
        "id": conversation.id,
        "trial": conversation.trial * len(same_domain) + same_domain.index(condition),
        "start_time": timestamp,
        "end_time": timestamp,
        "duration": sum(_stage_seconds(conversation)),
        "termination_reason": conversation.ending,
        "agent_cost": usage["agent"].cost if "agent" in usage else None,
        "user_cost": usage["caller"].cost if "caller" in usage else None,
        "reward_info": _reward_info(conversation.grade, task) if conversation.grade else None,
        "messages": [message | {"turn_idx": index} for index, message in enumerate(messages)],
        "info": {"mmtau": extras.model_dump(mode="json", exclude_defaults=True)},
    }


def _stage_seconds(conversation: Conversation) -> Iterator[float]:
    """The seconds that each stage (reply, synthesis, recognition) of each turn took."""
    for turn in conversation.turns:
        for _stage, seconds in turn.latency:
            yield seconds or 0.0


def _stop_message(conversation: Conversation) -> list[dict[str, Any]]:
    """The message with which a party ended the conversation, if one of them did."""
    roles = {Ending.USER_STOP: "user", Ending.AGENT_STOP: "assistant"}
    mark = conversation.ending_detail if conversation.ending_detail in STOP_MARKS else STOP
    role = roles.get(conversation.ending)
    return [{"role": role, "content": mark}] if role else []


def _reward_info(outcome: Grade, task: Task) -> dict[str, Any]:
    """A grade as τ²-bench's `reward_info`."""
    required = task.evaluation_criteria or Criteria()
    decided: dict[RewardPart, list[Criterion]] = defaultdict(list)
    for criterion in outcome.criteria:
        if criterion.met is not None:
            decided[criterion.part].append(criterion)

    def all_met(part: RewardPart) -> bool:
        return all(criterion.met for criterion in decided[part])

    def text_checks(part: RewardPart, key: str) -> list[dict[str, Any]]:
        return [
            {key: criterion.description, "met": criterion.met, "justification": criterion.reason}
            for criterion in decided[part]
        ]

    assertion_checks = []
    assertions = required.env_assertions or ()
    for assertion, criterion in zip(assertions, decided["ENV_ASSERTION"], strict=False):
        met = bool(criterion.met)
        assertion_checks.append(
            {"env_assertion": assertion.model_dump(), "met": met, "reward": float(met)}
        )
    action_checks = []
    for action, criterion in zip(task.actions, decided["ACTION"], strict=False):
        met = bool(criterion.met)
        action_checks.append(
            {"action": action.model_dump(), "action_match": met, "action_reward": float(met)}
        )
    return {
        "reward": float(outcome.success),
        "reward_basis": required.reward_basis,
        "reward_breakdown": {part: float(all_met(part)) for part in required.reward_basis},
        "db_check": {"db_match": all_met("DB"), "db_reward": float(all_met("DB"))},
        "env_assertions": assertion_checks,
        "action_checks": action_checks,
        "communicate_checks": text_checks("COMMUNICATE", "info"),
        "nl_assertions": text_checks("NL_ASSERTION", "nl_assertion"),
        "info": {"flags": outcome.flags},
    }
