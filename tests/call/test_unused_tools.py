from mmtau.call.unused_tools import unused_tool_warnings
from mmtau.records import Condition, ToolCall, Turn
from tests.support.conversations import conversation
from tests.support.lamp import task

CALLERS_OWN = {"actions": [{"requestor": "user", "name": "flip_switch"}]}
OPENING = [{"role": "assistant", "tool_calls": [{"name": "restore_power", "arguments": {}}]}]
TASKS = {
    ("lamp", "needs"): task(),
    ("lamp", "opens"): task(OPENING),
    ("lamp", "talks"): type(task())(**dict(task()) | {"evaluation_criteria": CALLERS_OWN}),
}


def held(agent, task_id, tool_user=None, success=False):
    used = (ToolCall(id="1", name="any", result=""),) if tool_user else ()
    turn = Turn(speaker=tool_user or "agent", said="Done.", heard="Done.", tool_calls=used)
    return conversation(task_id, success, Condition(domain="lamp", agent=agent), turns=(turn,))


def warned(*conversations):
    return unused_tool_warnings(["mine", "other"], conversations, TASKS)


def test_only_the_agent_that_never_used_a_tool_is_named_with_the_likely_causes():
    [warning] = warned(
        held("mine", "needs"),
        held("mine", "needs", "caller"),
        held("mine", "talks"),
        held("other", "needs"),
        held("other", "talks", "agent"),
    )
    assert "mine never used one of mmtau's tools, though 2 conversations needed them" in warning
    assert "its own backend" in warning
    assert "tool_host" in warning


def test_tasks_that_need_no_tool_of_the_agents_and_outages_prove_nothing():
    assert warned(held("mine", "talks"), held("other", "needs", success=None)) == []


def test_the_tool_calls_in_a_tasks_opening_are_not_the_agents():
    assert len(warned(held("mine", "opens", "agent"))) == 1
