"""The stage that holds the conversations which a run still lacks."""

from contextlib import AbstractAsyncContextManager
from importlib.metadata import version
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mmtau.errors import missing_extra
from mmtau.experiment.entries import Slot
from mmtau.experiment.plan import Plan
from mmtau.experiment.player import Player, local_player
from mmtau.experiment.progress import tell, tracking
from mmtau.experiment.scheduler import Budget, Outcome, work_through
from mmtau.experiment.store import WritableStore
from mmtau.records import Usage

if TYPE_CHECKING:
    from mmtau.experiment.cluster.driver import Cluster


def pending_slots(store: WritableStore, plan: Plan) -> list[Slot]:
    done = store.scored_ids()
    return [slot for slot in plan.slots() if slot.id not in done]


async def hold_conversations(
    store: WritableStore, plan: Plan, slots: list[Slot], budget: Budget
) -> None:
    async with _players(plan) as player:
        store.add_versions({"mmtau": version("mmtau")} | player.versions)

        async def hold(slot: Slot) -> Outcome:
            played = await player.play(slot)
            conversation = played.conversation
            store.add_conversation(conversation, played.checks, played.recordings)
            outage = None
            if conversation.status == "outage":
                outage = conversation.ending_detail or "an outage"
            return Outcome(sum(conversation.usage.values(), Usage()).cost, outage)

        with tracking("Conversations", len(slots)) as tracker:
            stopped = await work_through(slots, hold, plan.config.concurrency, budget, tracker)
    if stopped:
        tell(stopped)


def _players(plan: Plan) -> "AbstractAsyncContextManager[Player | Cluster]":
    if not plan.config.ray:
        return local_player(plan)
    if not find_spec("ray"):
        raise missing_extra("--ray", "ray")
    from mmtau.experiment.cluster.driver import cluster_player

    return cluster_player(plan, plan.config.ray)
