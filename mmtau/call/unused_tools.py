"""Finds agents that never used one of mmtau's tools, which points to a fault in the set-up."""

from collections.abc import Iterable, Mapping

from mmtau.domains.tasks import Task
from mmtau.records import Conversation, TaskKey


def unused_tool_warnings(
    agents: Iterable[str], conversations: Iterable[Conversation], tasks: Mapping[TaskKey, Task]
) -> list[str]:
    """Returns a warning for each agent that never used a tool, although its tasks needed one.

    It stops reading conversations once every agent has used a tool, so it usually reads few.
    """
    times_needed = dict.fromkeys(agents, 0)
    for conversation in conversations:
        agent = conversation.condition.agent
        task = tasks[conversation.condition.domain, conversation.task_id]
        # The report has its own words for an agent that is known to have a backend.
        if conversation.backend or _used_a_tool(conversation, task):
            times_needed.pop(agent, None)
        elif agent in times_needed and conversation.status != "outage" and _needs_a_tool(task):
            times_needed[agent] += 1
        if not times_needed:
            break
    return [_warning(agent, count) for agent, count in times_needed.items() if count]


def _used_a_tool(conversation: Conversation, task: Task) -> bool:
    """Whether the agent made a tool call itself.

    Tool calls in the task's message history are also recorded as the agent's, so they are
    subtracted.
    """
    opening = task.initial_state.message_history if task.initial_state else None
    agent_messages = [message for message in opening or () if message.role == "assistant"]
    from_task = sum(len(message.tool_calls or ()) for message in agent_messages)
    recorded = sum(len(turn.tool_calls) for turn in conversation.turns if turn.speaker == "agent")
    return recorded > from_task


def _needs_a_tool(task: Task) -> bool:
    return any(action.requestor == "assistant" for action in task.actions)


def _warning(agent: str, count: int) -> str:
    conversations = "1 conversation" if count == 1 else f"{count:,} conversations"
    return (
        f"The agent {agent} never used one of mmtau's tools, though {conversations} needed them, "
        "so its scores probably show a fault in the set-up. A Python or remote agent may be "
        "acting on its own backend, which mmtau can't see unless the agent reports its tool_calls "
        "(docs/own-backend.md). A remote one may be unable to reach "
        "the tools' address (see tool_host). A model may lack tool calling."
    )
