"""The first stage of a run: runs the trials that aren't finished yet, and stores the results."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from importlib.metadata import version
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mmtau.errors import missing_extra
from mmtau.records import Usage
from mmtau.runner.planning.plan import Plan
from mmtau.runner.progress import tell, tracking
from mmtau.runner.scheduler import Budget, Outcome, run_jobs
from mmtau.runner.trial_runner import TrialResult, TrialRunner, local_trial_runner
from mmtau.store import WritableStore
from mmtau.store.manifest import Trial

if TYPE_CHECKING:
    from mmtau.runner.ray.driver import Cluster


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

    async with _trial_runner(plan, store_result) as runner:
        store.add_versions({"mmtau": version("mmtau")} | runner.versions)

        async def run_trial(trial: Trial) -> Outcome:
            result = await runner.play(trial)
            store_result(result)
            conversation = result.conversation
            cost = sum(conversation.usage.values(), Usage()).cost
            if conversation.status == "outage":
                return Outcome(cost, outage=conversation.ending_detail or "an outage")
            return Outcome(cost)

        with tracking("Conversations", len(trials)) as tracker:
            stop_reason = await run_jobs(
                trials, run_trial, plan.config.concurrency, budget, tracker
            )
    if stop_reason:
        tell(stop_reason)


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
