"""Sends each speech job to the cache, a provider or a worker process."""

import asyncio
from collections import deque
from collections.abc import Iterable
from functools import partial

from mmtau.audio.cache import Cache
from mmtau.audio.workers.cache_keys import cache_key
from mmtau.audio.workers.hosted import HostedEngine
from mmtau.audio.workers.jobs import ChannelJob, Job, JobResult, SynthesisJob
from mmtau.audio.workers.pool import LocalPool

# How many synthesised sentences are kept in memory when the cache is off.
_REMEMBERED_SENTENCES = 512


class Dispatcher:
    """Runs speech jobs. Identical jobs that are asked for at the same time run only once."""

    def __init__(
        self, pool: LocalPool, hosted: Iterable[HostedEngine], cache: Cache | None
    ) -> None:
        self._pool, self._cache = pool, cache
        self._hosted = {provider.engine: provider for provider in hosted}
        self._tasks: dict[str, asyncio.Task[JobResult]] = {}
        self._remembered = deque[str]()

    async def run(self, job: Job) -> JobResult:
        """Returns the job's result, from the cache if possible."""
        key = cache_key(job)
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(self._from_cache_or_run(key, job))
            self._tasks[key].add_done_callback(partial(self._finish, key, job))
        # Shielded, so that cancelling one conversation doesn't cancel a job that others wait for.
        return await asyncio.shield(self._tasks[key])

    async def cancel(self) -> None:
        """Cancels every unfinished job, and waits until they have stopped."""
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _from_cache_or_run(self, key: str, job: Job) -> JobResult:
        if self._cache:
            cached = await asyncio.to_thread(self._cache.get, key)
            if cached is not None:
                return JobResult(cached)
        if not isinstance(job, ChannelJob) and job.engine in self._hosted:
            output = await self._hosted[job.engine].run(job)
        else:
            output = await self._pool.run(job)
        if self._cache:
            await asyncio.to_thread(self._cache.put, key, output.content)
        return output

    def _finish(self, key: str, job: Job, task: asyncio.Task[JobResult]) -> None:
        """Forgets a finished job. With the cache off, recent sentences are kept in memory."""
        failed = task.cancelled() or task.exception()
        if failed or self._cache or not isinstance(job, SynthesisJob):
            del self._tasks[key]
            return
        self._remembered.append(key)
        if len(self._remembered) > _REMEMBERED_SENTENCES:
            del self._tasks[self._remembered.popleft()]
