"""What a plan would take, and what it could show, before anything is paid for."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from mmtau.judges.catalog import make_judge
from mmtau.judges.llm import LlmJudge
from mmtau.llm import Model
from mmtau.metrics.definitions import ABLATED
from mmtau.records import Condition
from mmtau.runner.planning.participants import addressed
from mmtau.runner.planning.plan import Plan
from mmtau.stats.significance import smallest_detectable_difference


class Load(NamedTuple):
    """Of one role in one conversation."""

    calls: float
    prompt_tokens: int
    completion_tokens: int


class Typical(NamedTuple):
    agent: Load
    caller: Load
    caller_turns: float


# Means of τ²-bench's published conversations with GPT-4.1 on both sides.
_DUAL_CONTROL = Typical(Load(15.5, 117_500, 1_130), Load(22.2, 78_400, 620), caller_turns=11.4)
_AGENT_CONTROL = Typical(Load(11.9, 60_600, 760), Load(7.2, 6_100, 260), caller_turns=7.2)
# Rough sizes of one call: a prompt with the transcript, and a reply.
_PROFILER_CALL, _JUDGE_CALL, _GRADER_CALL = (
    Load(1, 1_200, 80),
    Load(1, 7_000, 900),
    Load(1, 5_000, 300),
)


@dataclass
class Expense:
    calls: float = 0
    cost: float | None = 0
    """None if the model's price is unknown."""


@dataclass(frozen=True)
class DryRun:
    conversations: dict[Condition, int]
    expenses: dict[str, Expense]
    """By role and model."""
    detectable: dict[str, float | None]
    """By domain, the smallest difference in pass^1 between two conditions; None if none is."""
    detectable_in_ablation: dict[str, float | None]
    """The same for an effect of injection, whose test is corrected; empty with no ablation."""
    models: list[Model]


def forecast(plan: Plan) -> DryRun:
    config, participants = plan.config, plan.participants
    expenses: dict[str, Expense] = defaultdict(Expense)

    def expect(model: Model | None, load: Load, times: float) -> None:
        if model:
            expense = expenses[f"{model.role} {model.settings.model}"]
            price = model.price(load.prompt_tokens, load.completion_tokens)
            expense.calls += load.calls * times
            known = price is not None and expense.cost is not None
            expense.cost = (expense.cost or 0) + (price or 0) * times if known else None

    judges = [make_judge(addressed(settings, config.api_base)) for settings in config.judge]
    counts = Counter(trial.condition for trial in plan.trials())
    for condition, count in counts.items():
        suite = plan.suites[condition.domain]
        typical = _DUAL_CONTROL if suite.domain.caller_tools else _AGENT_CONTROL
        expect(participants.agents[condition.agent].model, typical.agent, count)
        if condition.mode != "no-user":
            expect(participants.callers[condition.agent].model, typical.caller, count)
        if condition.injection == "dynamic":
            profiles = typical.caller_turns // config.profiling.interval
            expect(participants.profilers.get(condition.agent), _PROFILER_CALL, count * profiles)
        asserted = sum(task.needs_grader for task in suite.tasks)
        expect(participants.grader, _GRADER_CALL, asserted * config.trials)
        for judge in judges:
            if isinstance(judge, LlmJudge):
                calls = 2 * typical.caller_turns + 2 if judge.settings.per_turn else 3
                expect(judge.model, _JUDGE_CALL, count * calls * judge.settings.repeats)
    injected = sum(c.injection != "none" for c in counts) if "none" in config.injection else 0
    in_ablation = _detectable(plan, injected * len(ABLATED)) if injected else {}
    models = [model for model in participants.models() if type(model) is Model]
    models += [judge.model for judge in judges if isinstance(judge, LlmJudge)]
    return DryRun(dict(counts), dict(expenses), _detectable(plan, 1), in_ablation, models)


def _detectable(plan: Plan, comparisons: int) -> dict[str, float | None]:
    trials = plan.config.trials
    return {
        name: smallest_detectable_difference(len(suite.tasks), trials, comparisons=comparisons)
        for name, suite in plan.suites.items()
    }
