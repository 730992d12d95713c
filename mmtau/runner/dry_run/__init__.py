"""Estimates what a plan would cost and how small a difference it could detect, for `--dry-run`."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from mmtau.errors import InputError
from mmtau.judges.catalog import make_judge
from mmtau.judges.llm import LlmJudge
from mmtau.judges.settings import JudgeSettings
from mmtau.llm import Model
from mmtau.records import Condition
from mmtau.runner.auto_judge import ChosenJudges, choose_judges, self_judging_warnings
from mmtau.runner.dry_run.expenses import (
    Expense,
    criteria_models,
    expected_expenses,
    judging_expense,
)
from mmtau.runner.dry_run.power import (
    PooledForecast,
    ablation_comparisons,
    detectable_by_domain,
    pooled_forecasts,
)
from mmtau.runner.planning.config import PLANTED_SETS, Config
from mmtau.runner.planning.model_checks import warn_about
from mmtau.runner.planning.model_settings import with_api_base
from mmtau.runner.planning.plan import Plan, make_plan
from mmtau.runner.planning.stages import stages_of
from mmtau.store import read_run
from mmtau.store.database import holds_run
from mmtau.wording import counted

_TYPICAL_CALL_MINUTES = 3  # An assumption.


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

    for_criteria = criteria_models(plan, judges, is_resumed=bool(stored_judges))
    warn_about(_chat_models(plan) + [judge.model for judge in judges] + for_criteria)
    comparisons = ablation_comparisons(plan, counts)
    return DryRun(
        conversations=dict(counts),
        tasks={domain: len(suite.tasks) for domain, suite in plan.suites.items()},
        trials=plan.config.trials,
        looks=[stage.size for stage in stages],
        expenses=expected_expenses(plan, counts, judges, for_criteria),
        detectable=detectable_by_domain(plan, comparisons=1),
        detectable_in_ablation=detectable_by_domain(plan, comparisons) if comparisons else {},
        pooled=list(pooled_forecasts(counts, plan.config.trials)),
        notices=judge_notices(plan, chosen) + _real_time_notices(plan, counts),
    )


def judge_notices(plan: Plan, chosen: ChosenJudges) -> list[str]:
    """Says which model `judge: auto` took and what it will cost, and warns of self-judging."""
    warnings = list(self_judging_warnings(plan, chosen.settings))
    if not chosen.borrowed:
        return warnings
    [judge] = _model_judges(plan, [chosen.borrowed])
    counts = Counter(trial.condition for trial in plan.trials())
    expense = judging_expense(plan, counts, judge)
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


def _chat_models(plan: Plan) -> list[Model]:
    return [model for model in plan.participants.models() if isinstance(model, Model)]
