"""A domain, and a suite: some of its tasks, with the database and policy that they run on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from mmtau.domains.policy import Policy
from mmtau.domains.state import State
from mmtau.domains.tasks import Task
from mmtau.domains.tools import Toolkit


@dataclass(frozen=True, kw_only=True)
class Domain:
    """A business that an agent serves: its policy, database, tools and tasks."""

    name: str
    policy: Policy
    database: Callable[[int], State]
    """Makes the state from a seed."""
    tasks: Callable[[Any, Policy, int], Iterable[Task]]
    """Makes tasks from that state, the policy and the seed. It may yield them without end."""
    default_task_count: int = 120
    agent_tools: Toolkit
    caller_tools: Toolkit = field(default_factory=Toolkit)
    """What the caller can do on their own side, such as restart a phone."""
    backstage: Toolkit = field(default_factory=Toolkit)
    """The set-up functions and assertions that tasks name. No participant is offered them."""

    def writes(self, tool_name: str) -> bool:
        """Whether a tool of the agent or the caller changes the state."""
        tool = self.agent_tools.get(tool_name) or self.caller_tools.get(tool_name)
        return tool is not None and tool.effect != "read"


@dataclass(frozen=True)
class Suite:
    """Tasks of one domain, with the database and policy that they run on."""

    domain: Domain
    state: State
    """The initial database. It never changes, since each conversation works on a fork of it."""
    policy: Policy
    tasks: tuple[Task, ...]
    solo_policy: Policy | None = None
    """The policy for an agent with no caller, where that differs."""
    settles_between_actions: bool = True
    """Whether `State.settle` runs after each of a task's actions when grading replays them.

    τ²-bench doesn't run it there, so this is False for its official tasks.
    """
