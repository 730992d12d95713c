"""Defines `Domain`, a business that an agent serves, and `Suite`, a runnable set of its tasks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from mmtau.domains.data_versions import Corrections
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
    """A function that builds the initial database from a seed."""
    tasks: Callable[[Any, Policy, int], Iterable[Task]]
    """A function that yields tasks from the database, policy and seed. It may never stop."""
    hard_database: Callable[[int], State] | None = None
    """Like `database`, for `--tasks hard`. If it is None, the domain has no hard tasks."""
    hard_tasks: Callable[[Any, Policy, int], Iterable[Task]] | None = None
    """Like `tasks`, for `--tasks hard`. If it is None, `tasks` is run on the hard database."""
    caller_id: Callable[[Any, Task], str | None] | None = None
    """A function that gives the id of a hard task's caller, from the database and the task.

    With it, a hard task fails if the agent opened only other customers' accounts.
    """
    corrections: Corrections | None = None
    """For a built-in domain, what turns its generated data into the latest version."""
    default_task_count: int = 120
    agent_tools: Toolkit
    caller_tools: Toolkit = field(default_factory=Toolkit)
    """The tools that the caller can use, such as restarting their phone."""
    backstage: Toolkit = field(default_factory=Toolkit)
    """The set-up functions and assertions that tasks use. The agent and caller can't call them."""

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
    """Whether grading calls `State.settle` (which updates dependent values) after each action.

    The actions are the tool calls of a task's known solution. τ²-bench doesn't update dependent
    values between them, so this is False for its official tasks.
    """
