"""What runs on each node: the same player as in a local run, with its own speech workers."""

import asyncio
import os
from contextlib import AsyncExitStack
from dataclasses import replace
from tempfile import TemporaryDirectory

from mmtau.runner.ray.plan_bundle import PlanBundle, unpack
from mmtau.runner.trial_runner import TrialResult, TrialRunner, local_trial_runner
from mmtau.store.manifest import Trial


class Node:
    """Ray makes it anew if its process dies, and sends again the calls that were lost."""

    def __init__(self, parcel: PlanBundle, cores: int) -> None:
        self._parcel, self._cores = parcel, cores
        self._stack = AsyncExitStack()
        self._starting: asyncio.Task[TrialRunner] | None = None

    async def versions(self) -> dict[str, str]:
        return (await self._player()).versions

    async def play(self, trial: Trial) -> TrialResult:
        return await (await self._player()).play(trial)

    async def close(self) -> None:
        await self._stack.aclose()

    async def _player(self) -> TrialRunner:
        self._starting = self._starting or asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    async def _start(self) -> TrialRunner:
        os.chdir(self._stack.enter_context(TemporaryDirectory(prefix="mmtau-")))
        plan = unpack(self._parcel)
        speech = plan.config.speech
        speech = speech.model_copy(update={"workers": speech.workers or self._cores})
        plan = replace(plan, config=plan.config.model_copy(update={"speech": speech}))
        return await self._stack.enter_async_context(local_trial_runner(plan))
