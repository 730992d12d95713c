"""The first stage of a run: runs the trials that aren't finished yet, and stores the results."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from importlib.metadata import version
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mmtau.errors import missing_extra
from mmtau.records import Conversation, Usage
from mmtau.runner.live.check_call import check_deployed_agents
from mmtau.runner.live.late_tool_calls import watching_for_late_tool_calls
from mmtau.runner.planning.plan import Plan
from mmtau.runner.progress import tell, tracking
from mmtau.runner.scheduler import Budget, Outcome, run_jobs
from mmtau.runner.trial_runner import TrialResult, TrialRunner, local_trial_runner
from mmtau.store import WritableStore
from mmtau.store.manifest import Trial

if TYPE_CHECKING:
    from mmtau.runner.ray.driver import Cluster

_ONE_AT_A_TIME = (
    "Running one conversation at a time, since they share the agent's backend. If it keeps each "
    "conversation's state apart, set backend.state to per_conversation."
)


def pending_trials(store: WritableStore, plan: Plan) -> list[Trial]:
    """The plan's trials that have no finished conversation yet."""
    finished = store.finished_ids()
    return [trial for trial in plan.trials() if trial.id not in finished]


async def run_conversations(
    store: WritableStore, plan: Plan, trials: list[Trial], budget: Budget
) -> None:
    """Runs these trials within the budget, and stores each as it ends."""

    def store_result(result: TrialResult) -> None:
        store.add_conversation(result.conversation, result.checks, result.recordings)
        stored_ids[result.agents_id] = result.conversation.id

    async with (
        watching_for_late_tool_calls(store, plan) as stored_ids,
        _trial_runner(plan, store_result) as runner,
    ):
        store.add_versions({"mmtau": version("mmtau")} | runner.versions)
        if isinstance(runner, TrialRunner) and runner.speech:
            async for usage in check_deployed_agents(plan, runner.speech, trials):
                if usage.calls:
                    store.add_spending("check call", usage)
                    budget.charge(usage.cost)

        async def run_trial(trial: Trial) -> Outcome:
            result = await runner.play(trial)
            store_result(result)
            conversation = result.conversation
            cost = sum(conversation.usage.values(), Usage()).cost
            if conversation.status == "outage":
                return Outcome(cost, outage=conversation.ending_detail or "an outage")
            return Outcome(cost)

        concurrency = plan.config.concurrency_within(plan.calls_at_once)
        if concurrency < plan.calls_at_once:
            tell(_ONE_AT_A_TIME)
        with tracking("Conversations", len(trials)) as tracker:
            stop_reason = await run_jobs(trials, run_trial, concurrency, budget, tracker, _kind)
    if stop_reason:
        tell(stop_reason)


def _kind(trial: Trial) -> tuple[str, str]:
    """A realtime model's call can cost a hundred times as much as its conversation in text."""
    return trial.condition.agent, trial.condition.modality


def grade_silent_conversations(store: WritableStore, plan: Plan) -> None:
    """Grades the conversations that had no report, if their agent reported in any other.

    Many agents leave `tool_calls` out when there are none. Only the whole run can tell such an
    agent from one that never reports.
    """
    if not any(agent.backend for agent in plan.participants.all_agents):
        return
    agents_seen, agents_that_report, silent = set(), set(), []
    for conversation in store.conversations():
        condition = conversation.condition
        # A resumed run may have been given fewer tasks or conditions than it has stored.
        is_planned = (condition.domain, conversation.task_id) in plan.tasks
        if not is_planned or condition not in plan.setups:
            continue
        # A deployed agent's text side may report although its phone side can't.
        is_deployed = plan.participants.agent_in(condition).deployed is not None
        agent = (condition.agent, is_deployed)
        needs_reports = _needs_reports(plan, conversation)
        if conversation.tools_seen and conversation.status != "outage":
            agents_seen.add(agent)
            if needs_reports or (conversation.backend and conversation.backend.tools_reported):
                agents_that_report.add(agent)
        elif conversation.backend and conversation.backend.if_silent:
            silent.append((agent, needs_reports, conversation.id))
    for agent, needs_reports, conversation_id in silent:
        if agent in (agents_that_report if needs_reports else agents_seen):
            store.regrade(store.conversation(conversation_id).taken_as_silent())


def _needs_reports(plan: Plan, conversation: Conversation) -> bool:
    """Whether the use of mmtau's tools wouldn't show all that the agent did in it."""
    domain = conversation.condition.domain
    backend = plan.participants.agent_in(conversation.condition).backend
    task = plan.tasks[domain, conversation.task_id]
    return backend is not None and backend.adds_tools_to(plan.suites[domain].domain, task)


def _trial_runner(
    plan: Plan, keep_interrupted: Callable[[TrialResult], None]
) -> "AbstractAsyncContextManager[TrialRunner | Cluster]":
    """Returns a runner on this machine or, with `--ray`, on a Ray cluster."""
    if not plan.config.ray:
        return local_trial_runner(plan, keep_interrupted)
    if not find_spec("ray"):
        raise missing_extra("--ray", "ray")
    # Imported here because Ray is an optional dependency.
    from mmtau.runner.ray.driver import ray_trial_runner

    return ray_trial_runner(plan, plan.config.ray)
