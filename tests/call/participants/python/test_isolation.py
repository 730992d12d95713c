"""What a Python agent can reach by following attributes from what it is given."""

import contextlib
from collections import deque
from collections.abc import Mapping
from functools import partial
from types import ModuleType

import pytest

from mmtau.call.context import STOP, CallerContext
from mmtau.domains.environment import Environment
from mmtau.domains.state import State
from mmtau.domains.tasks import Task
from mmtau.records import Turn
from tests.call.participants.python.test_adapter import as_agent, async_class, sync_class
from tests.support.lamp import (
    SECRET,
    FakeTransport,
    NoteOnceIdentified,
    Script,
    calls,
    run_conversation,
    task,
)

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

SAID = "my lamp is dark"
"""The transport turns this into capitals, and the agent may only see the capitalised version."""
_FOLLOWED = {"__self__", "__func__", "__wrapped__", "__dict__", "__defaults__", "__kwdefaults__"}


def attributes(value):
    if isinstance(value, Mapping):
        yield from (*value.keys(), *value.values())
    elif isinstance(value, list | tuple | set | frozenset | deque):
        yield from value
    for name in dir(value):
        if name in _FOLLOWED or not name.startswith("__"):
            with contextlib.suppress(Exception):
                yield getattr(value, name)


def reachable(*roots):
    """Classes and modules are left out, since importing gives those anyway."""
    seen, waiting = {}, list(roots)
    while waiting:
        value = waiting.pop()
        if id(value) in seen or isinstance(value, type | ModuleType):
            continue
        seen[id(value)] = value
        assert len(seen) < 200_000, "the walk has escaped into the rest of the process"
        if not isinstance(value, str | bytes | int | float):
            waiting += attributes(value)
    return seen.values()


def leaks(*roots):
    found = []
    for value in reachable(*roots):
        is_hidden_text = isinstance(value, str) and (SECRET in value or SAID in value)
        if is_hidden_text or isinstance(
            value, Task | Environment | State | Turn | CallerContext | Script
        ):
            found.append(value)
    return found


def test_the_walk_follows_partials_bound_methods_and_cleanup_callbacks():
    stack = contextlib.AsyncExitStack()
    stack.callback(partial(task().model_dump))
    assert any(isinstance(value, Task) for value in leaks(stack))


@pytest.mark.parametrize("kind", [sync_class, async_class])
@pytest.mark.parametrize("mode", ["default", "oracle-plan"])
def test_no_attribute_leads_to_the_task_the_state_the_caller_or_the_said_text(kind, mode):
    found = []

    def look_around(context):
        found.append(leaks(context, context.call("find_account", number=7)))
        return "Try now."

    opening = task([{"role": "user", "content": SAID}, {"role": "assistant", "content": "Yes?"}])
    others = {
        "task": opening,
        "transport": FakeTransport(),
        "injector": NoteOnceIdentified(),
        "mode": mode,
    }
    run_conversation(as_agent(kind(look_around)), Script(SAID, SAID, STOP), **others)
    assert found == [[], []]


def test_editing_what_it_is_given_changes_neither_the_record_nor_the_task_nor_the_tools():
    schemas, planned = [], task()

    def edit(context):
        schemas.append(dict(context.tools[0].parameters))
        context.tools[0].parameters.clear()
        context.plan[0].arguments["number"] = 8
        context.call("find_account", number=7).arguments["number"] = 8
        return "Try now."

    for _ in range(2):
        agent = as_agent(sync_class(edit))
        transcript = run_conversation(
            agent, Script("Help.", STOP), task=planned, mode="oracle-plan"
        )
    assert calls(transcript)[0].arguments == {"number": 7}
    assert planned == task()
    assert schemas[0] == schemas[1] != {}
