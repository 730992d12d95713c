"""The worker that runs trials on one machine of a Ray cluster, with its own speech workers."""

import asyncio
import os
from contextlib import AsyncExitStack
from dataclasses import replace
from tempfile import TemporaryDirectory

from mmtau.fields.own.definitions import using_definitions
from mmtau.runner.planning.config import Config
from mmtau.runner.ray.plan_bundle import PlanBundle, unpack
from mmtau.runner.trial_runner import TrialResult, TrialRunner, local_trial_runner
from mmtau.store.manifest import Trial


class Node:
    """A Ray actor that runs the trials sent by the driver (the `mmtau run` process).

    If its process dies, Ray starts another and sends the lost trials again.
    """

    def __init__(self, bundle: PlanBundle, cores: int) -> None:
        self._bundle = bundle
        self._cores = cores
        self._stack = AsyncExitStack()
        self._starting: asyncio.Task[TrialRunner] | None = None

    async def versions(self) -> dict[str, str]:
        """The versions of this node's speech models and libraries."""
        runner = await self._trial_runner()
        return runner.versions

    async def play(self, trial: Trial) -> TrialResult:
        """Runs one trial."""
        runner = await self._trial_runner()
        return await runner.play(trial)

    async def close(self) -> None:
        """Stops the speech workers, and removes the user's files."""
        await self._stack.aclose()

    async def _trial_runner(self) -> TrialRunner:
        """Returns this node's trial runner, and starts it on the first request.

        The start-up is shielded, so cancelling that request doesn't cancel it for the other
        requests.
        """
        if self._starting is None:
            self._starting = asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    async def _start(self) -> TrialRunner:
        os.chdir(self._stack.enter_context(TemporaryDirectory(prefix="mmtau-")))
        definitions = Config.model_validate(self._bundle.config).fields
        self._stack.enter_context(using_definitions(definitions))
        plan = unpack(self._bundle)
        speech = plan.config.speech
        speech = speech.model_copy(update={"workers": speech.workers or self._cores})
        plan = replace(plan, config=plan.config.model_copy(update={"speech": speech}))
        return await self._stack.enter_async_context(local_trial_runner(plan))
