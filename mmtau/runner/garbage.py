"""Frees the audio of finished duplex calls, without holding up the calls that go on.

A finished call's parts refer to each other, and so keep its audio until a full garbage collection,
which Python seldom makes.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

_CALLS_PER_COLLECTION = 4


@contextmanager
def freeing_finished_calls() -> Iterator[Callable[[], None]]:
    """Yields a function to call whenever a duplex call has ended."""
    calls_ended = count(1)

    def call_ended() -> None:
        if next(calls_ended) % _CALLS_PER_COLLECTION == 0:
            gc.collect()

    # Collections leave out all that is loaded so far. Going through that takes a third of a second,
    # which would be added to the measured time of every reply that is awaited.
    gc.freeze()
    try:
        yield call_ended
    finally:
        gc.unfreeze()
