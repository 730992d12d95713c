"""The real wall clock. These tests assert order, and never how long something took."""

import asyncio
import sys
import threading
import time
from functools import partial
from unittest.mock import patch

import pytest

from mmtau.call.live.clock import WallClock
from mmtau.errors import OutageError
from mmtau.records import Ending
from tests.support.lamp import Script
from tests.support.live import Bot, live_call, patient, sound


def test_frames_go_on_while_the_runs_main_loop_is_blocked():
    frames_went_on = threading.Event()

    def block(context):
        context.is_blocking = True
        assert frames_went_on.wait(60)
        return "###STOP###"

    async def script(bot):
        bot.say(sound("Hello.", 200))
        while not hasattr(caller.context, "is_blocking"):
            await bot.wait(20)
        await bot.wait(200)
        frames_went_on.set()

    caller, usual = Script(block), sys.getswitchinterval()
    transcript = asyncio.run(live_call(partial(Bot, script), caller))
    assert transcript.ending is Ending.USER_STOP
    assert sys.getswitchinterval() == usual


def test_falling_behind_is_an_outage_with_advice():
    async def script(bot):
        await bot.wait(20)
        time.sleep(0.4)

    call = live_call(partial(Bot, script), Script("Hi."), limits=patient(max_lag_ms=250))
    transcript = asyncio.run(call)
    assert transcript.ending is Ending.INFRASTRUCTURE_ERROR
    assert "lower --concurrency" in transcript.detail
    assert transcript.lag.max_ms > 250


@pytest.mark.parametrize(("late_every", "is_outage"), [(5, True), (20, False)])
def test_small_lags_are_an_outage_only_if_they_are_frequent(late_every, is_outage):
    async def count_frames():
        clock = WallClock(max_lag_ms=250)

        def now():
            is_late = clock.now_ms % (20 * late_every) == 20
            return 1000 + clock.now_ms / 1000 + 0.02 + 0.1 * is_late

        with patch("mmtau.call.live.clock.time") as fake:
            fake.monotonic = lambda: 1000
            clock.start()
            fake.monotonic = now
            try:
                for _ in range(260):
                    await clock.finish_frame()
            except OutageError:
                return True
        return False

    assert asyncio.run(count_frames()) is is_outage


def test_a_call_that_is_cancelled_closes_its_endpoint_first():
    started, closed = threading.Event(), []

    class Closing(Bot):
        async def close(self):
            await asyncio.sleep(0.05)
            closed.append(True)

    async def script(bot):
        started.set()

    async def cancel():
        call = asyncio.create_task(live_call(partial(Closing, script), Script("Hi.")))
        await asyncio.to_thread(started.wait)
        call.cancel()
        await asyncio.wait([call])
        return call.cancelled(), list(closed)

    assert asyncio.run(cancel()) == (True, [True])
