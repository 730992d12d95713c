import asyncio

from hypothesis import given
from hypothesis import strategies as st

from mmtau.llm.throttle import Throttle


async def room(throttle, wanted=50):
    """How many of `wanted` requests the throttle allows at the same time."""
    inside = []

    async def stay():
        async with throttle.permit():
            inside.append(True)
            await asyncio.Event().wait()

    tasks = [asyncio.create_task(stay()) for _ in range(wanted)]
    await asyncio.sleep(0)
    count = len(inside)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    return count


def test_a_rate_limit_lowers_the_limit_and_answers_raise_it_up_to_the_cap():
    async def scenario():
        throttle = Throttle(4)
        async with throttle.permit():
            throttle.lower_limit()
        rooms = [await room(throttle)]
        for answers in (8, 100):
            for _ in range(answers):
                throttle.raise_limit()
            rooms.append(await room(throttle))
        return rooms

    assert asyncio.run(scenario()) == [1, 2, 4]


@given(st.lists(st.none() | st.integers(0, 6), min_size=1, max_size=12))
def test_cancelling_at_any_moment_neither_loses_a_permit_nor_adds_one(moments):
    async def scenario():
        throttle = Throttle(2)

        async def request():
            async with throttle.permit():
                await asyncio.sleep(0)

        tasks = [asyncio.create_task(request()) for _ in moments]
        for now in range(7):
            await asyncio.sleep(0)
            for task, moment in zip(tasks, moments, strict=True):
                if moment == now:
                    task.cancel()
        await asyncio.wait(tasks)
        return await room(throttle, 3)

    assert asyncio.run(scenario()) == 2
