"""Runs the replays that failed calls need, and stores each result as it arrives.

The work goes in rounds. In each round, every unfinished experiment gets its next replays.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mmtau.call.replay import Replay
from mmtau.domains.domain import Suite
from mmtau.errors import InputError
from mmtau.records import Conversation, Party, Usage
from mmtau.runner.explain.design import NextReplay, conclude, next_replays
from mmtau.runner.explain.selection import (
    CostEstimate,
    ExplainSettings,
    FailedCall,
    estimate_cost,
    failed_calls,
)
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.file_locations import finding_files
from mmtau.runner.planning.model_checks import check_models
from mmtau.runner.planning.plan import Plan, make_plan
from mmtau.runner.planning.suites import choose_suites
from mmtau.runner.progress import tell, tracking
from mmtau.runner.resume import first_difference
from mmtau.runner.scheduler import Budget, Outcome, run_jobs
from mmtau.runner.trial_runner import TrialRunner, local_trial_runner
from mmtau.seeds import derive_seed
from mmtau.store import Store, WritableStore, write_run
from mmtau.store.manifest import Trial

_ROUNDS_WITHOUT_RESULT = 3
"""A call is given up after this many rounds in a row in which every replay was discarded."""


async def explain_run(
    folder: Path, settings: ExplainSettings, announce: Callable[[CostEstimate], None]
) -> None:
    """Explains a run's failed voice calls. `announce` is told the cost before anything is spent."""
    with finding_files(folder, {}), write_run(folder, create=False) as store:
        calls = failed_calls(store, settings)
        estimate = estimate_cost(store, calls)
        unfinished = [call for call in calls if not call.experiment.finding]
        if unfinished:
            plan = _plan_of(store, settings)
            _refuse_to_repeat_actions(store, plan)
            announce(estimate)
            await check_models(plan.participants.models(), settings.max_cost)
        for call in calls:
            store.set_experiment(call.experiment)
        if unfinished:
            spent = sum((each.usage for each in store.experiments().values()), Usage())
            budget = Budget(settings.max_cost, spent.cost, estimate.highest_cost)
            async with local_trial_runner(plan) as runner:
                concurrency = plan.config.concurrency_within(settings.concurrency)
                await _Replays(store, runner, budget, concurrency).finish(unfinished)


def _plan_of(store: Store, settings: ExplainSettings) -> Plan:
    """The run's own plan. Raises `InputError` if its agent or anything else has changed since."""
    flags = {"api_base": settings.api_base} if settings.api_base else {}
    config = resolve_config(None, flags, store.manifest().config)
    suites = {name: _with_stored_tasks(each, store) for name, each in choose_suites(config).items()}
    plan = make_plan(config, suites)
    if difference := first_difference(store, plan):
        raise InputError(f"can't replay {store.folder}: {difference}")
    return plan


def _refuse_to_repeat_actions(store: Store, plan: Plan) -> None:
    """Raises `InputError` if the replays would act on a backend that nothing resets."""
    settings = plan.config.backend
    if settings and (settings.reset or settings.state == "per_conversation"):
        return
    for conversation in store.conversations():
        if conversation.backend and (settings or conversation.backend.tools_reported):
            raise InputError(
                f"can't replay {store.folder}: each replay would repeat the agent's actions on its "
                "own backend. Make the run with backend.reset, or with backend.state: "
                "per_conversation if that is true; `mmtau report` gives the likely causes"
            )


def _with_stored_tasks(suite: Suite, store: Store) -> Suite:
    """Adds the tasks that the run has and its config lacks, since it was resumed with fewer."""
    tasks = {task.id: task for task in suite.tasks}
    for (domain, task_id), task in store.tasks().items():
        if domain == suite.domain.name:
            tasks.setdefault(task_id, task)
    return replace(suite, tasks=tuple(tasks.values()))


@dataclass(frozen=True)
class _Job:
    call: FailedCall
    wanted: NextReplay
    replay: Replay


class _Replays:
    """Takes experiments to their findings, within a budget."""

    def __init__(
        self, store: WritableStore, runner: TrialRunner, budget: Budget, concurrency: int
    ) -> None:
        self._store = store
        self._runner = runner
        self._budget = budget
        self._concurrency = concurrency
        self._rounds_without_result: Counter[str] = Counter()
        self._last_outage: dict[str, str] = {}
        self._last_difference: dict[str, str] = {}

    async def finish(self, calls: Sequence[FailedCall]) -> None:
        """Runs rounds until every call has a finding or is given up, or the budget is spent."""
        with tracking("Calls explained", len(calls)) as tracker:
            while calls:
                if stop_reason := await self._run_round(calls):
                    tell(stop_reason)
                    return
                going_on = []
                for call in calls:
                    if call.experiment.finding or self._give_up_if_stuck(call):
                        tracker.advance(self._budget.spent, failed=not call.experiment.finding)
                    else:
                        going_on.append(call)
                calls = going_on

    async def _run_round(self, calls: Sequence[FailedCall]) -> str | None:
        jobs = []
        for call in calls:
            self._rounds_without_result[call.conversation.id] += 1
            for wanted in next_replays(call.experiment, call.conversation):
                jobs.append(_Job(call, wanted, self._replay_for(call, wanted)))
        return await run_jobs(jobs, self._run_job, self._concurrency, self._budget)

    def _replay_for(self, call: FailedCall, wanted: NextReplay) -> Replay:
        conversation, experiment = call.conversation, call.experiment
        # The two replays of a pair share a seed, so that they differ only by the repair.
        seed = derive_seed(conversation.id, len(wanted.results), experiment.discarded)
        return Replay(
            recorded=conversation.turns,
            fork=wanted.turn,
            repaired=wanted.repaired,
            perfect_afterwards=wanted.perfect_afterwards,
            seed=seed,
            from_history=self._start_from_history(conversation, experiment.from_history),
        )

    def _start_from_history(self, conversation: Conversation, asked_for: bool) -> list[Party]:
        """The parties that can start from the record: models, and users' code if they say so."""
        participants, name = self._runner.plan.participants, conversation.condition.agent
        agent, caller = participants.agents[name], participants.callers[name]
        parties: list[Party] = []
        if agent.model or (asked_for and agent.has_unseen_usage):
            parties.append("agent")
        if caller.model or (asked_for and caller.has_unseen_usage):
            parties.append("caller")
        return parties

    async def _run_job(self, job: _Job) -> Outcome:
        original, experiment = job.call.conversation, job.call.experiment
        trial = Trial(original.condition, original.task_id, original.trial)
        replayed = (await self._runner.play(trial, job.replay)).conversation
        if original.tools_seen and replayed.backend and replayed.backend.if_silent:
            # The run has shown that this agent reports its tool calls, so it made none.
            replayed = replayed.taken_as_silent()
        usage = sum(replayed.usage.values(), Usage())
        experiment.usage += usage
        outage = None
        if job.replay.is_past_fork and replayed.success is not None:
            job.wanted.results.append(replayed.success)
            self._rounds_without_result[original.id] = 0
            self._last_difference.pop(original.id, None)
            conclude(experiment)
        else:
            experiment.discarded += 1
            if job.replay.difference or not replayed.ending.is_outage:
                ended_early = f"the call ended before turn {job.replay.fork}"
                self._last_difference[original.id] = job.replay.difference or ended_early
            else:
                outage = self._last_outage[original.id] = replayed.ending_detail or "an outage"
        self._store.set_experiment(experiment)
        return Outcome(usage.cost, outage)

    def _give_up_if_stuck(self, call: FailedCall) -> bool:
        """Whether the call's replays keep being discarded. If so, says or records why."""
        id, experiment = call.conversation.id, call.experiment
        if self._rounds_without_result[id] < _ROUNDS_WITHOUT_RESULT:
            return False
        if id in self._last_difference:
            experiment.finding = "not_replayable"
            experiment.obstacle = f"given the same words again, {self._last_difference[id]}"
            self._store.set_experiment(experiment)
        else:
            tell(f"The replays of {id} keep breaking off: {self._last_outage[id]}")
        return True
