"""Sees that each distinct job is done once: by the cache, by a provider, or by the pool."""

import asyncio
from collections import deque
from collections.abc import Iterable
from functools import partial

from mmtau.audio.cache import Cache
from mmtau.audio.workers.hosted import Hosted
from mmtau.audio.workers.jobs import Job, Output, Passage, Synthesis, address
from mmtau.audio.workers.pool import LocalPool

_REMEMBERED_SENTENCES = 512


class Dispatcher:
    def __init__(self, pool: LocalPool, hosted: Iterable[Hosted], cache: Cache | None) -> None:
        self._pool, self._cache = pool, cache
        self._hosted = {provider.engine: provider for provider in hosted}
        self._work: dict[str, asyncio.Task[Output]] = {}
        self._remembered = deque[str]()

    async def run(self, job: Job) -> Output:
        key = address(job)
        if key not in self._work:
            self._work[key] = asyncio.create_task(self._obtain(key, job))
            self._work[key].add_done_callback(partial(self._finish, key, job))
        # One conversation's end mustn't cancel work that others wait for.
        return await asyncio.shield(self._work[key])

    async def cancel(self) -> None:
        for task in self._work.values():
            task.cancel()
        await asyncio.gather(*self._work.values(), return_exceptions=True)

    async def _obtain(self, key: str, job: Job) -> Output:
        if self._cache and (kept := await asyncio.to_thread(self._cache.get, key)) is not None:
            return Output(kept)
        if not isinstance(job, Passage) and job.engine in self._hosted:
            output = await self._hosted[job.engine].run(job)
        else:
            output = await self._pool.run(job)
        if self._cache:
            await asyncio.to_thread(self._cache.put, key, output.content)
        return output

    def _finish(self, key: str, job: Job, task: asyncio.Task[Output]) -> None:
        """With no cache, recent sentences stay in memory, with the time that they took."""
        failed = task.cancelled() or task.exception()
        if failed or self._cache or not isinstance(job, Synthesis):
            del self._work[key]
            return
        self._remembered.append(key)
        if len(self._remembered) > _REMEMBERED_SENTENCES:
            del self._work[self._remembered.popleft()]
