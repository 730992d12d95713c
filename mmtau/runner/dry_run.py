"""Estimates what a plan would cost and how small a difference it could detect, for `--dry-run`.

*Injection* is telling the agent about its caller. The *ablation* is the part of the report that
compares each condition that has injection with the same condition without it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mmtau.call.endpoints.realtime.model import RealtimeModel
from mmtau.errors import InputError
from mmtau.judges.catalog import make_judge
from mmtau.judges.llm import LlmJudge
from mmtau.judges.settings import JudgeSettings
from mmtau.llm import Model
from mmtau.metrics.definitions import ABLATED
from mmtau.metrics.pooled_contrasts import PooledContrast, correction_for_success, pooled_contrasts
from mmtau.records import Condition
from mmtau.runner.auto_judge import ChosenJudges, choose_judges, self_judging_warnings
from mmtau.runner.criteria import choose_model
from mmtau.runner.planning.config import PLANTED_SETS, Config
from mmtau.runner.planning.config.criteria_setting import criteria_in
from mmtau.runner.planning.model_checks import warn_about
from mmtau.runner.planning.model_settings import with_api_base
from mmtau.runner.planning.plan import Plan, make_plan
from mmtau.runner.planning.stages import stages_of
from mmtau.stats.significance import smallest_detectable_difference
from mmtau.store import read_run
from mmtau.store.database import holds_run
from mmtau.wording import counted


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
_TYPICAL_CALL_MINUTES = 3  # An assumption.
_CRITERIA_PROMPT = 5_000
_PER_CRITERION = 70
"""The tokens of one criterion's sentence, and those of its ruling."""


@dataclass
class Expense:
    """The expected number of requests to a model, and their cost."""

    calls: float = 0
    cost: float | None = 0
    """US dollars, or None if the model's price is unknown."""


class PooledForecast(NamedTuple):
    """The smallest effect on success that a pooled contrast could detect, after its correction."""

    contrast: PooledContrast
    tasks: int
    pairs: int
    """How many pairs of conditions each task is averaged over."""
    detectable: float | None


@dataclass(frozen=True)
class DryRun:
    """The estimates for a plan: its size, its cost and its statistical power."""

    conversations: dict[Condition, int]
    tasks: dict[str, int]
    """The number of tasks in each domain."""
    trials: int
    looks: list[int]
    """The numbers of tasks at which `--until-decided` looks at the verdict. Otherwise empty."""
    expenses: dict[str, Expense]
    """The expected expense of each role and model, under a key such as "agent gpt-4.1"."""
    detectable: dict[str, float | None]
    """For each domain, the smallest detectable difference in success rate between two conditions.

    It is None if the domain has too few tasks to detect any difference.
    """
    detectable_in_ablation: dict[str, float | None]
    """Like `detectable`, but for the ablation, which is corrected for multiple comparisons.

    It is empty if the plan has no ablation.
    """
    pooled: list[PooledForecast]
    """Empty if the plan varies neither the persona nor the injection."""
    notices: list[str]
    """What the user should know about the run's judges."""


def dry_run(config: Config, folder: Path) -> DryRun:
    """Plans a run, and estimates its cost from the sizes of typical conversations.

    No request is sent. `folder` may hold a stored run, which the plan would resume.
    """
    if config.tasks in PLANTED_SETS:
        raise InputError("planted conversations have no plan; --max-cost bounds their judging")
    plan = make_plan(config)
    stages = stages_of(plan) if config.until_decided else []
    if stages:
        plan = stages[-1]
    stored_judges = _judges_stored_in(folder)
    counts = Counter(trial.condition for trial in plan.trials())
    chosen = choose_judges(plan, stored_judges)
    judges = _model_judges(plan, chosen.settings)

    expenses: dict[str, Expense] = defaultdict(Expense)
    for condition, count in counts.items():
        for model, usage, times in _expected_usage(plan, condition, count, judges):
            if model:
                _add(expenses[f"{model.role} {model.settings.model}"], model, usage, times)
        if realtime := plan.participants.realtime_model_in(condition):
            expense = expenses[f"agent {realtime.settings.model} in {condition.modality}"]
            _add_realtime(expense, realtime, plan, condition, count)

    criteria_models = _criteria_models(plan, judges, is_resumed=bool(stored_judges))
    for model in criteria_models:
        asked = sum(each.decided_by == "model" for each in criteria_in(plan.config.criteria))
        usage = _TypicalUsage(1, _CRITERIA_PROMPT + asked * _PER_CRITERION, asked * _PER_CRITERION)
        _add(expenses[f"{model.role} {model.settings.model}"], model, usage, counts.total())

    warn_about(_chat_models(plan) + [judge.model for judge in judges] + criteria_models)
    comparisons = _ablation_comparisons(plan, counts)
    return DryRun(
        conversations=dict(counts),
        tasks={domain: len(suite.tasks) for domain, suite in plan.suites.items()},
        trials=plan.config.trials,
        looks=[stage.size for stage in stages],
        expenses=dict(expenses),
        detectable=_detectable(plan, comparisons=1),
        detectable_in_ablation=_detectable(plan, comparisons) if comparisons else {},
        pooled=list(_pooled_forecasts(counts, plan.config.trials)),
        notices=judge_notices(plan, chosen) + _real_time_notices(plan, counts),
    )


def judge_notices(plan: Plan, chosen: ChosenJudges) -> list[str]:
    """Says which model `judge: auto` took and what it will cost, and warns of self-judging."""
    warnings = list(self_judging_warnings(plan, chosen.settings))
    if not chosen.borrowed:
        return warnings
    [judge] = _model_judges(plan, [chosen.borrowed])
    counts = Counter(trial.condition for trial in plan.trials())
    expense = Expense()
    for condition, count in counts.items():
        for model, usage, times in _expected_usage(plan, condition, count, [judge]):
            if model is judge.model:
                _add(expense, judge.model, usage, times)
    cost = "at an unknown price" if expense.cost is None else f"at about ${expense.cost:,.2f}"
    notice = (
        f"{chosen.reason} Judging {counted(counts.total(), 'conversation')} takes about "
        f"{counted(round(expense.calls), 'request')}, {cost}. To judge for free: --judge rules."
    )
    return [notice, *warnings]


def _judges_stored_in(folder: Path) -> list[str]:
    if not holds_run(folder):
        return []
    with read_run(folder) as store:
        return [judge.name for judge in store.judges()]


def _real_time_notices(plan: Plan, counts: Mapping[Condition, int]) -> list[str]:
    """Says how long the calls to deployed voice agents may take, and what isn't priced."""
    agents = {condition: plan.participants.agent_in(condition) for condition in counts}
    live = [condition for condition, agent in agents.items() if agent.deployed]
    if not live:
        return []
    calls = sum(counts[condition] for condition in live)
    at_once = min(calls, plan.config.concurrency_within(plan.calls_at_once))
    minutes = math.ceil(calls / at_once) * _TYPICAL_CALL_MINUTES
    notice = (
        f"A deployed agent is called in real time. At {_TYPICAL_CALL_MINUTES} minutes each and "
        f"{at_once} at once, {counted(calls, 'call')} would take about {minutes:,} minutes."
    )
    if any(agents[condition].has_unseen_usage for condition in live):
        notice += " What the agent itself costs isn't included."
    return [notice]


def _model_judges(plan: Plan, listed: Iterable[JudgeSettings]) -> list[LlmJudge]:
    judges = [make_judge(with_api_base(settings, plan.config.api_base)) for settings in listed]
    return [judge for judge in judges if isinstance(judge, LlmJudge)]


def _criteria_models(plan: Plan, judges: list[LlmJudge], *, is_resumed: bool) -> list[Model]:
    """The model that would judge the criteria, if any needs one."""
    models = [*(judge.model for judge in judges), plan.participants.grader]
    candidates = [model.settings for model in models if model]
    if is_resumed and not candidates:
        return []  # The run may have a model of its own for them.
    model = choose_model(criteria_in(plan.config.criteria), candidates)
    return [model] if model else []


def _chat_models(plan: Plan) -> list[Model]:
    return [model for model in plan.participants.models() if isinstance(model, Model)]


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
            yield judge.model, _JUDGE_REQUEST, passes * (2 if judge.settings.outcome_apart else 1)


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


def _ablation_comparisons(plan: Plan, counts: Mapping[Condition, int]) -> int:
    """Counts the ablation's comparisons: one for each metric and each condition with injection."""
    if "none" not in plan.config.injection:
        return 0
    injected = sum(condition.injection != "none" for condition in counts)
    return injected * len(ABLATED)


def _pooled_forecasts(counts: Mapping[Condition, int], trials: int) -> Iterator[PooledForecast]:
    contrasts = pooled_contrasts(counts)
    for contrast in contrasts:
        # Several channels share one text condition, so they count as one pair.
        controls = {before for before, _ in contrast.pairs}
        tasks_by_domain: dict[str, int] = defaultdict(int)
        for control in controls:
            its_tasks = counts[control] // trials
            tasks_by_domain[control.domain] = max(tasks_by_domain[control.domain], its_tasks)
        tasks = sum(tasks_by_domain.values())
        pairs = sum(counts[control] for control in controls) // (tasks * trials)
        correction = correction_for_success(contrast.factor, contrasts)
        detectable = smallest_detectable_difference(
            tasks, trials, comparisons=correction, pairs=pairs
        )
        yield PooledForecast(contrast, tasks, pairs, detectable)


def _detectable(plan: Plan, comparisons: int) -> dict[str, float | None]:
    trials = plan.config.trials
    return {
        name: smallest_detectable_difference(len(suite.tasks), trials, comparisons=comparisons)
        for name, suite in plan.suites.items()
    }
