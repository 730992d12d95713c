"""Asks a model for a scenario from each call, and merges the results."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from pydantic import PositiveFloat, PositiveInt

from mmtau.domains.tasks import Task
from mmtau.errors import OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import Settings, read_settings, validate
from mmtau.inputs.text import read_text
from mmtau.judges.case import Case
from mmtau.llm import Message, ModelError, ModelSettings, RefusedError, UnusableReplyError
from mmtau.llm.settings import Address
from mmtau.records import Assessment, TaskKey
from mmtau.runner.calls.scenarios import merging
from mmtau.runner.calls.scenarios.draft import Draft, messages_for
from mmtau.runner.calls.scenarios.metered_model import MeteredModel, OverBudgetError
from mmtau.runner.calls.scenarios.scenario import Scenario, findings_of_failure, make_scenario
from mmtau.runner.progress import tell, tracking
from mmtau.runner.scheduler import Budget, Outcome, run_jobs
from mmtau.seeds import derive_seed

_ROWS_IN_A_REQUEST = 100


class DraftingSettings(Settings):
    """The flags of `mmtau tasks from-calls`."""

    model: str
    api_base: Address | None = None
    skip: tuple[Path, ...] = ()
    limit: PositiveInt | None = None
    concurrency: PositiveInt = 16
    max_cost: PositiveFloat | None = None


class Drafter:
    """Collects scenarios as they come, so that an interruption or an error loses none."""

    def __init__(
        self,
        assessments: Iterable[Assessment],
        tasks: Mapping[TaskKey, Task],
        settings: DraftingSettings,
    ) -> None:
        self._tasks, self._concurrency = tasks, settings.concurrency
        self.model = MeteredModel(_model_settings(settings), "scenario writer", settings.max_cost)
        with_caller = [each for each in assessments if _has_a_caller(each)]
        usable = [each for each in with_caller if each.conversation.condition.language == ENGLISH]
        self.not_in_english = len(with_caller) - len(usable)
        """How many calls are left out because their personal values couldn't be replaced."""
        turns = (turn for each in usable for turn in each.conversation.turns)
        by_agent = (turn for turn in turns if turn.speaker == "agent")
        self._tools = {call.name for turn in by_agent for call in turn.tool_calls}
        sheets = (read_text(user_path(sheet)) for sheet in settings.skip)
        cited = {word for sheet in sheets for word in re.findall(r"\w+", sheet)}
        uncited = [each for each in usable if each.conversation.id not in cited]
        # Known failures go first, so that a limit or a budget is spent on them.
        uncited.sort(key=lambda each: not findings_of_failure(each))
        self.calls = uncited[: settings.limit]
        self.without_request = 0
        """How many calls had no request in them, such as wrong numbers."""
        self.is_over_budget = False
        self._drafted: dict[str, Scenario] = {}
        self._merged: list[Scenario] | None = None

    @property
    def drafted(self) -> int:
        return len(self._drafted)

    @property
    def left(self) -> int:
        """How many calls should have a scenario, and have none."""
        return len(self.calls) - self.drafted - self.without_request

    def estimate(self) -> float | None:
        """A high estimate of the cost of one request for each call, or None if it isn't known."""
        costs = [self.model.estimate(self._request(call)) for call in self.calls]
        return None if None in costs else sum(filter(None, costs))

    def scenarios(self) -> list[Scenario]:
        """Failures come first, and then the scenarios that stand for the most calls."""
        ids = (call.conversation.id for call in self.calls)
        in_order = [self._drafted[id] for id in ids if id in self._drafted]
        merged = self._merged or merging.merge_alike(in_order)
        return sorted(merged, key=lambda scenario: (not scenario.failed, -len(scenario.calls)))

    async def run(self) -> None:
        with tracking("Writing scenarios", len(self.calls)) as tracker:
            unlimited = Budget(limit=None, spent=0)  # The model itself keeps to the limit.
            stopped = await run_jobs(self.calls, self._draft, self._concurrency, unlimited, tracker)
        if stopped:
            tell(f"Writing scenarios {stopped}")
        else:
            await self._merge_by_meaning()
        for warning in self.model.warnings:
            tell(f"warning: {warning}")

    def _request(self, call: Assessment) -> list[Message]:
        conversation = call.conversation
        task = self._tasks[conversation.condition.domain, conversation.task_id]
        return messages_for(Case(conversation, task, ""), findings_of_failure(call), self._tools)

    async def _draft(self, call: Assessment) -> Outcome:
        conversation = call.conversation
        try:
            draft, usage = await self.model.structured(
                self._request(call),
                Draft,
                validate=partial(self._accept, call),
                seed=derive_seed(conversation.id),
                in_outline=True,
            )
        except OverBudgetError:
            self.is_over_budget = True
            return Outcome(0)
        except (ModelError, OutageError) as error:
            tell(f"No scenario from {conversation.task_id}: {error}")
            is_this_call_only = isinstance(error, UnusableReplyError | RefusedError)
            cost = error.usage.cost if isinstance(error, ModelError) else 0
            return Outcome(cost, outage=None if is_this_call_only else str(error))
        self.without_request += not draft.goal
        return Outcome(usage.cost)

    def _accept(self, call: Assessment, draft: Draft) -> None:
        """Keeps the draft's scenario, or raises the `ValueError` with which it is asked again."""
        if draft.goal:
            self._drafted[call.conversation.id] = make_scenario(draft, call, self._tools)

    async def _merge_by_meaning(self) -> None:
        """Has the model find the duplicates whose wording differs. If it can't, they stay."""
        scenarios = sorted(self.scenarios(), key=lambda each: (each.failed, each.masked.topic))
        merged: list[Scenario] = []
        for start in range(0, len(scenarios), _ROWS_IN_A_REQUEST):
            batch = scenarios[start : start + _ROWS_IN_A_REQUEST]
            if len({scenario.failed for scenario in batch}) < len(batch):
                try:
                    answer, _ = await self.model.structured(
                        merging.grouping_request(batch), merging.Groups, in_outline=True
                    )
                    batch = merging.merge_groups(batch, answer)
                except (ModelError, OutageError, OverBudgetError) as error:
                    why = str(error) or "--max-cost is reached"
                    tell(f"warning: only rows with nearly the same words were merged: {why}")
            merged += batch
        self._merged = merged


def _has_a_caller(assessment: Assessment) -> bool:
    conversation = assessment.conversation
    has_spoken = any(turn.speaker == "caller" and turn.said for turn in conversation.turns)
    return has_spoken and conversation.status != "outage"


def _model_settings(settings: DraftingSettings) -> ModelSettings:
    """`--model` is a litellm name, or a YAML file with a model's settings."""
    if settings.model.lower().endswith((".yaml", ".yml")):
        model = read_settings(ModelSettings, user_path(settings.model))
    else:
        model = validate(ModelSettings, {"model": settings.model})
    return model.model_copy(update={"api_base": model.api_base or settings.api_base})
