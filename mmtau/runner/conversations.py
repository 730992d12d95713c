"""The stage that holds the conversations which a run still lacks."""

from contextlib import AbstractAsyncContextManager
from importlib.metadata import version
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mmtau.errors import missing_extra
from mmtau.records import Usage
from mmtau.runner.planning.plan import Plan
from mmtau.runner.progress import tell, tracking
from mmtau.runner.scheduler import Budget, Outcome, work_through
from mmtau.runner.trial_runner import TrialRunner, local_trial_runner
from mmtau.store import WritableStore
from mmtau.store.manifest import Trial

if TYPE_CHECKING:
    from mmtau.runner.ray.driver import Cluster


def pending_trials(store: WritableStore, plan: Plan) -> list[Trial]:
    done = store.finished_ids()
    return [trial for trial in plan.trials() if trial.id not in done]


async def hold_conversations(
    store: WritableStore, plan: Plan, trials: list[Trial], budget: Budget
) -> None:
    async with _players(plan) as player:
        store.add_versions({"mmtau": version("mmtau")} | player.versions)

        async def hold(trial: Trial) -> Outcome:
            played = await player.play(trial)
            conversation = played.conversation
            store.add_conversation(conversation, played.checks, played.recordings)
            outage = None
            if conversation.status == "outage":
                outage = conversation.ending_detail or "an outage"
            return Outcome(sum(conversation.usage.values(), Usage()).cost, outage)

        with tracking("Conversations", len(trials)) as tracker:
            stopped = await work_through(trials, hold, plan.config.concurrency, budget, tracker)
    if stopped:
        tell(stopped)


def _players(plan: Plan) -> "AbstractAsyncContextManager[TrialRunner | Cluster]":
    if not plan.config.ray:
        return local_trial_runner(plan)
    if not find_spec("ray"):
        raise missing_extra("--ray", "ray")
    from mmtau.runner.ray.driver import ray_trial_runner

    return ray_trial_runner(plan, plan.config.ray)
