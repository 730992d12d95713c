"""Hands conversations to the nodes. Their records and audio come back to be stored here."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from mmtau.errors import InputError, OutageError
from mmtau.runner.planning.plan import Plan
from mmtau.runner.progress import tell
from mmtau.runner.ray.node import Node
from mmtau.runner.ray.plan_bundle import pack
from mmtau.runner.trial_runner import TrialResult
from mmtau.store.manifest import Trial
from mmtau.wording import counted

T = TypeVar("T")

_RETRIES = 5
"""Of a conversation whose worker died. One that kills every worker mustn't go round for ever."""


@dataclass
class _Member:
    node: Any
    cores: int
    playing: int = 0


@dataclass(frozen=True)
class Cluster:
    members: list[_Member]
    versions: dict[str, str]

    async def play(self, trial: Trial) -> TrialResult:
        member = min(self.members, key=lambda member: member.playing / member.cores)
        member.playing += 1
        try:
            played: TrialResult = await _answer(member.node.play.remote(trial))
            return played
        finally:
            member.playing -= 1


@asynccontextmanager
async def ray_trial_runner(plan: Plan, address: str) -> AsyncIterator[Cluster]:
    parcel = pack(plan)
    async with AsyncExitStack() as stack:
        if not ray.is_initialized():
            _connect(address)
            stack.callback(ray.shutdown)
        shipped, members = ray.put(parcel), []
        for machine in ray.nodes():
            if machine["Alive"] and (cores := int(machine["Resources"].get("CPU", 0))):
                actor: Any = ray.remote(Node).options(
                    # Ray places an actor that asks for nothing at random, whatever it prefers.
                    num_cpus=0.01,
                    max_restarts=-1,
                    max_task_retries=_RETRIES,
                    max_concurrency=plan.config.concurrency + 1,
                    scheduling_strategy=NodeAffinitySchedulingStrategy(
                        machine["NodeID"], soft=True
                    ),
                )
                members.append(_Member(actor.remote(shipped, cores), cores))
                stack.push_async_callback(_dismiss, members[-1].node)
        if not members:
            raise InputError(f"the Ray cluster at {address} has no node with a CPU")
        versions = await asyncio.gather(*(_answer(m.node.versions.remote()) for m in members))
        if any(found != versions[0] for found in versions):
            raise InputError("the cluster's nodes have different speech models or libraries")
        tell(f"Running on {counted(len(members), 'node')} of {address}")
        yield Cluster(members, versions[0])


def _connect(address: str) -> None:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        if address != "auto":
            # Ray itself would keep trying for minutes.
            where = urlsplit(address if "//" in address else f"//{address}")
            if not where.port:
                raise ValueError("give HOST:PORT or auto")
            socket.create_connection((where.hostname, where.port), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"can't join a Ray cluster at {address}: {error}") from error


async def _answer(call: Awaitable[T]) -> T:
    try:
        return await call
    except RayTaskError as error:
        if isinstance(error.cause, InputError | OutageError):
            raise type(error.cause)(f"on a node: {error.cause}") from error
        raise
    except RayError as error:
        raise OutageError(f"the Ray cluster failed: {str(error).splitlines()[0]}") from error


async def _dismiss(node: Any) -> None:
    with suppress(RayError, TimeoutError):
        await asyncio.wait_for(node.close.remote(), timeout=10)
    ray.kill(node)
