"""Runs trials on a Ray cluster.

The *driver* is the process of the `mmtau run` command. It starts one `Node` on each machine, as a
Ray *actor* (an object in a remote process), and sends trials to them. The conversations and their
audio come back to the driver, which stores them.
"""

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

_MAX_RETRIES = 5
"""How many times a trial is resent after its worker dies. Limited, as it may be the cause."""


@dataclass
class _RemoteNode:
    """The driver's handle on a `Node`."""

    actor: Any
    cores: int
    running_trials: int = 0


@dataclass(frozen=True)
class Cluster:
    """A trial runner that runs each trial on one of the cluster's nodes."""

    nodes: list[_RemoteNode]
    versions: dict[str, str]
    """The versions of the speech models and libraries, which are the same on every node."""

    async def play(self, trial: Trial) -> TrialResult:
        """Runs a trial on the least busy node, measured in running trials per CPU core."""
        node = min(self.nodes, key=lambda node: node.running_trials / node.cores)
        node.running_trials += 1
        try:
            result: TrialResult = await _result_of(node.actor.play.remote(trial))
            return result
        finally:
            node.running_trials -= 1


@asynccontextmanager
async def ray_trial_runner(plan: Plan, address: str) -> AsyncIterator[Cluster]:
    """Starts a `Node` on each machine of the cluster, and stops them all after the block."""
    bundle = pack(plan)
    async with AsyncExitStack() as stack:
        if not ray.is_initialized():
            _connect(address)
            stack.callback(ray.shutdown)
        shared_bundle = ray.put(bundle)
        nodes = []
        for machine in ray.nodes():
            cores = int(machine["Resources"].get("CPU", 0)) if machine["Alive"] else 0
            if cores:
                actor = _actor_class(machine["NodeID"], plan).remote(shared_bundle, cores)
                stack.push_async_callback(_stop_actor, actor)
                nodes.append(_RemoteNode(actor, cores))
        if not nodes:
            raise InputError(f"the Ray cluster at {address} has no node with a CPU")
        versions = await _common_versions(nodes)
        tell(f"Running on {counted(len(nodes), 'node')} of {address}")
        yield Cluster(nodes, versions)


def _actor_class(machine_id: str, plan: Plan) -> Any:
    """`Node` as a Ray actor that prefers one machine, and is restarted whenever it dies."""
    return ray.remote(Node).options(
        # Reserve a token amount of CPU. If an actor reserves no resources, Ray ignores the
        # scheduling strategy below and puts it on a random machine.
        num_cpus=0.01,
        max_restarts=-1,  # No limit.
        max_task_retries=_MAX_RETRIES,
        max_concurrency=plan.config.concurrency + 1,
        scheduling_strategy=NodeAffinitySchedulingStrategy(machine_id, soft=True),
    )


async def _common_versions(nodes: list[_RemoteNode]) -> dict[str, str]:
    """Returns the nodes' versions of the speech software. Raises `InputError` if they differ."""
    requests = [_result_of(node.actor.versions.remote()) for node in nodes]
    versions: list[dict[str, str]] = await asyncio.gather(*requests)
    if any(each != versions[0] for each in versions):
        raise InputError("the cluster's nodes have different speech models or libraries")
    return versions[0]


def _connect(address: str) -> None:
    """Joins the cluster at `HOST:PORT`, or the local one for `auto`."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        if address != "auto":
            # Try the address first, since Ray would keep retrying a wrong one for minutes.
            where = urlsplit(address if "//" in address else f"//{address}")
            if not where.port:
                raise ValueError("give HOST:PORT or auto")
            socket.create_connection((where.hostname, where.port), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"can't join a Ray cluster at {address}: {error}") from error


async def _result_of(request: Awaitable[T]) -> T:
    """Awaits a node's answer, and turns Ray's errors into mmtau's."""
    try:
        return await request
    except RayTaskError as error:
        if isinstance(error.cause, InputError | OutageError):
            raise type(error.cause)(f"on a node: {error.cause}") from error
        raise
    except RayError as error:
        raise OutageError(f"the Ray cluster failed: {str(error).splitlines()[0]}") from error


async def _stop_actor(actor: Any) -> None:
    with suppress(RayError, TimeoutError):
        await asyncio.wait_for(actor.close.remote(), timeout=10)
    ray.kill(actor)
