"""`on_conversation_end`, in which a Python agent or caller closes what it opened."""

import asyncio
import sqlite3
import sys
import threading

import pytest

from mmtau.call.context import STOP
from mmtau.call.strict_loop import converse
from mmtau.errors import InputError, OutageError
from mmtau.records import Ending
from tests.call.participants.python.test_adapter import (
    as_agent,
    as_caller,
    async_class,
    sync_class,
    throw,
)
from tests.support.lamp import Script, calls, conversation_spec, run_conversation

either_kind = pytest.mark.parametrize("kind", [sync_class, async_class])


def with_hook(own, hook):
    return type("Own", (own,), {"on_conversation_end": lambda self: hook(self.context)})


def test_an_async_connection_is_closed_on_its_own_loop():
    loops = []

    class Own:
        def __init__(self, context):
            loops.append(asyncio.get_running_loop())

        async def reply(self, heard):
            return "Try now."

        async def on_conversation_end(self):
            await asyncio.sleep(0)
            loops.append(asyncio.get_running_loop())

    transcript = run_conversation(as_agent(Own), Script("Help.", "More.", STOP))
    opened_on, closed_on = loops
    assert opened_on is closed_on
    assert transcript.warnings == ()


@either_kind
def test_a_connection_that_belongs_to_one_thread_is_closed_there(kind):
    opened = []

    def reply(context):
        opened.append(sqlite3.connect(":memory:"))
        return STOP

    def close(context):
        opened.pop().close()

    transcript = run_conversation(Script("Hello."), as_caller(with_hook(kind(reply), close)))
    assert (opened, transcript.warnings) == ([], ())


@either_kind
@pytest.mark.parametrize(
    ("error", "ending"),
    [(KeyError(), Ending.AGENT_ERROR), (OutageError("down"), Ending.INFRASTRUCTURE_ERROR)],
)
def test_it_runs_after_a_failure(kind, error, ending):
    ended = []
    agent = as_agent(with_hook(kind(lambda context: throw(error)), ended.append))
    assert (run_conversation(agent, Script("Help.")).ending, len(ended)) == (ending, 1)


@either_kind
def test_it_runs_when_the_whole_run_stops(kind):
    ended = []
    agent = as_agent(with_hook(kind(lambda context: "Try now."), ended.append))
    with pytest.raises(InputError):
        run_conversation(agent, Script("Help.", lambda context: throw(InputError("no key"))))

    async def interrupted():
        call = asyncio.current_task()

        async def interrupt(context):
            call.cancel()
            await asyncio.Event().wait()

        await converse(conversation_spec(agent, Script("Help.", interrupt)))

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(interrupted())
    assert len(ended) == 2


def test_it_runs_once_a_reply_that_hung_returns():
    released, ended = threading.Event(), threading.Event()
    own = with_hook(sync_class(lambda context: released.wait()), lambda context: ended.set())
    assert (
        run_conversation(as_agent(own, timeout=0.3), Script("Help.")).ending == Ending.AGENT_ERROR
    )
    assert not ended.is_set()
    released.set()
    assert ended.wait(30)


@either_kind
@pytest.mark.parametrize(
    ("hook", "warning"),
    [
        (lambda context: throw(OSError("stuck")), "failed: OSError: stuck"),
        (lambda context: throw(OutageError("down")), "failed: OutageError: down"),
        (lambda context: sys.exit(3), "failed: SystemExit: 3"),
        (lambda context: context.call("restore_power"), "used a tool out of turn"),
        (lambda context: asyncio.Event().wait(), "didn't finish within 0.5 s"),
    ],
)
def test_its_failure_is_a_warning_and_changes_nothing_else(kind, hook, warning):
    agent = as_agent(with_hook(kind(lambda context: "Try now."), hook), timeout=0.5)
    transcript = run_conversation(agent, Script("Help.", STOP))
    assert (transcript.ending, calls(transcript)) == (Ending.USER_STOP, [])
    [given] = transcript.warnings
    assert given.startswith("the agent's on_conversation_end")
    assert warning in given
