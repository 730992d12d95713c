"""Withdraws the grade of a call whose agent used or reported a tool after its record was closed."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from mmtau.records import Conversation
from mmtau.runner.planning.plan import Plan
from mmtau.store import WritableStore

CAME_TOO_LATE = (
    "a tool call or a report came too late to be recorded, so the call's tool calls are unknown; "
    "send each at once and with its own call's token, or raise wrap_up_seconds"
)


@asynccontextmanager
async def watching_for_late_tool_calls(
    store: WritableStore, plan: Plan
) -> AsyncIterator[dict[str, str]]:
    """Listens while the block runs, and then corrects the stored calls.

    The block fills the dict that it gets: each stored conversation's id, by the id that its agent
    was given.
    """
    stored_ids: dict[str, str] = {}
    late_of_each_agent: list[set[str]] = []
    try:
        async with AsyncExitStack() as watches:
            for agent in plan.participants.agents.values():
                if agent.deployed and (watch := agent.deployed.watch_for_late_tool_calls):
                    late_of_each_agent.append(await watches.enter_async_context(watch()))
            yield stored_ids
    finally:
        for late in late_of_each_agent:
            for agents_id in late & stored_ids.keys():
                store.regrade(_with_tools_unseen(store.conversation(stored_ids[agents_id])))


def _with_tools_unseen(conversation: Conversation) -> Conversation:
    """A failure stays only if no further tool call could have averted it."""
    grade, backend = conversation.grade, conversation.backend
    did_wrong = grade is not None and any(criterion.forbids for criterion in grade.unmet)
    return conversation.model_copy(
        update={
            "grade": grade if did_wrong or not conversation.ending.is_finished else None,
            "tools_seen": False,
            "backend": backend and backend.model_copy(update={"if_silent": None}),
            "warnings": (*conversation.warnings, CAME_TOO_LATE),
        }
    )
