"""Estimates a plan's requests to models, and their cost, from typical conversations."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from mmtau.call.endpoints.realtime.model import RealtimeModel
from mmtau.judges.llm import LlmJudge
from mmtau.llm import Model
from mmtau.records import Condition
from mmtau.runner.criteria import choose_model
from mmtau.runner.planning.config.criteria_setting import criteria_in
from mmtau.runner.planning.plan import Plan


class _TypicalUsage(NamedTuple):
    """A number of requests to a model, and their total tokens."""

    requests: float
    prompt_tokens: int
    completion_tokens: int


class _TypicalConversation(NamedTuple):
    """The agent's and the caller's usage in an average conversation."""

    agent: _TypicalUsage
    caller: _TypicalUsage
    caller_turns: float


# Averages over τ²-bench's published conversations, with GPT-4.1 as both agent and caller.
_WITH_CALLER_TOOLS = _TypicalConversation(
    agent=_TypicalUsage(15.5, 117_500, 1_130),
    caller=_TypicalUsage(22.2, 78_400, 620),
    caller_turns=11.4,
)
_WITHOUT_CALLER_TOOLS = _TypicalConversation(
    agent=_TypicalUsage(11.9, 60_600, 760),
    caller=_TypicalUsage(7.2, 6_100, 260),
    caller_turns=7.2,
)
# Rough sizes of one request: a prompt with the transcript, and a reply.
_PROFILER_REQUEST = _TypicalUsage(1, 1_200, 80)
_JUDGE_REQUEST = _TypicalUsage(1, 9_000, 2_200)
_JUDGE_REQUEST_FOR_A_TURN = _TypicalUsage(1, 6_000, 130)
_GRADER_REQUEST = _TypicalUsage(1, 5_000, 300)
_CRITERIA_PROMPT = 5_000
_PER_CRITERION = 70
"""The tokens of one criterion's sentence, and those of its ruling."""


@dataclass
class Expense:
    """The expected number of requests to a model, and their cost."""

    calls: float = 0
    cost: float | None = 0
    """US dollars, or None if the model's price is unknown."""


def expected_expenses(
    plan: Plan, counts: Mapping[Condition, int], judges: list[LlmJudge], for_criteria: list[Model]
) -> dict[str, Expense]:
    """The expense of each role and model. `counts` has each condition's conversations."""
    expenses: dict[str, Expense] = defaultdict(Expense)
    for condition, count in counts.items():
        for model, usage, times in _expected_usage(plan, condition, count, judges):
            if model:
                _add(expenses[f"{model.role} {model.settings.model}"], model, usage, times)
        if realtime := plan.participants.realtime_model_in(condition):
            expense = expenses[f"agent {realtime.settings.model} in {condition.modality}"]
            _add_realtime(expense, realtime, plan, condition, count)

    for model in for_criteria:
        asked = sum(each.decided_by == "model" for each in criteria_in(plan.config.criteria))
        usage = _TypicalUsage(1, _CRITERIA_PROMPT + asked * _PER_CRITERION, asked * _PER_CRITERION)
        _add(expenses[f"{model.role} {model.settings.model}"], model, usage, sum(counts.values()))
    return dict(expenses)


def judging_expense(plan: Plan, counts: Mapping[Condition, int], judge: LlmJudge) -> Expense:
    """The expense of one judge alone."""
    expense = Expense()
    for condition, count in counts.items():
        for model, usage, times in _expected_usage(plan, condition, count, [judge]):
            if model is judge.model:
                _add(expense, judge.model, usage, times)
    return expense


def criteria_models(plan: Plan, judges: list[LlmJudge], *, is_resumed: bool) -> list[Model]:
    """The model that would judge the criteria, if any needs one."""
    models = [*(judge.model for judge in judges), plan.participants.grader]
    candidates = [model.settings for model in models if model]
    if is_resumed and not candidates:
        return []  # The run may have a model of its own for them.
    model = choose_model(criteria_in(plan.config.criteria), candidates)
    return [model] if model else []


def _expected_usage(
    plan: Plan, condition: Condition, conversations: int, judges: list[LlmJudge]
) -> Iterator[tuple[Model | None, _TypicalUsage, float]]:
    """Yields (model, usage, how many times that usage occurs) for each role in a condition.

    The model is None if the role doesn't use one.
    """
    participants = plan.participants
    suite = plan.suites[condition.domain]
    typical = _typical_conversation(plan, condition)

    yield participants.agent_in(condition).model, typical.agent, conversations
    if caller := participants.caller_in(condition):
        yield caller.model, typical.caller, conversations
    if condition.injection == "dynamic":
        profiles = typical.caller_turns // plan.config.profiling.interval
        profiler = participants.profilers.get(condition.agent)
        yield profiler, _PROFILER_REQUEST, conversations * profiles
    tasks_to_grade = sum(task.needs_grader for task in suite.tasks)
    yield participants.grader, _GRADER_REQUEST, tasks_to_grade * plan.config.trials
    for judge in judges:
        passes = conversations * judge.settings.repeats
        if judge.settings.per_turn:
            # One request for each turn of either side, and about two for actions and the outcome.
            yield judge.model, _JUDGE_REQUEST_FOR_A_TURN, passes * (2 * typical.caller_turns + 2)
        else:
            yield (
                judge.model,
                _JUDGE_REQUEST,
                passes * (2 if judge.settings.separate_outcome else 1),
            )


def _typical_conversation(plan: Plan, condition: Condition) -> _TypicalConversation:
    has_caller_tools = plan.suites[condition.domain].domain.caller_tools
    return _WITH_CALLER_TOOLS if has_caller_tools else _WITHOUT_CALLER_TOOLS


def _add_realtime(
    expense: Expense, model: RealtimeModel, plan: Plan, condition: Condition, conversations: int
) -> None:
    typical = _typical_conversation(plan, condition)
    _add(expense, model, typical.agent, conversations)
    if condition.modality == "voice":
        is_dynamic = condition.injection == "dynamic"
        cost = model.typical_audio_cost(
            typical.caller_turns, typical.agent.requests, needs_transcription=is_dynamic
        )
        _add_cost(expense, cost, conversations)


def _add(
    expense: Expense, model: Model | RealtimeModel, usage: _TypicalUsage, times: float
) -> None:
    expense.calls += usage.requests * times
    _add_cost(expense, model.price(usage.prompt_tokens, usage.completion_tokens), times)


def _add_cost(expense: Expense, cost: float | None, times: float) -> None:
    if cost is None or expense.cost is None:
        expense.cost = None
    else:
        expense.cost += cost * times
