"""What a domain declares, and a set of its tasks with the data that they need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from mmtau.domains.policy import Policy
from mmtau.domains.state import State
from mmtau.domains.tasks import Task
from mmtau.domains.tools import Toolkit


@dataclass(frozen=True, kw_only=True)
class Domain:
    name: str
    policy: Policy
    database: Callable[[int], State]
    """Makes the state from a seed."""
    tasks: Callable[[Any, Policy, int], Iterable[Task]]
    """Makes tasks from that state, the policy and the seed. There may be no end to them."""
    default_task_count: int = 120
    agent_tools: Toolkit
    caller_tools: Toolkit = field(default_factory=Toolkit)
    backstage: Toolkit = field(default_factory=Toolkit)
    """Set-up functions and assertions, which no participant is offered."""

    def writes(self, tool_name: str) -> bool:
        tool = self.agent_tools.get(tool_name) or self.caller_tools.get(tool_name)
        return tool is not None and tool.effect != "read"


@dataclass(frozen=True)
class Suite:
    domain: Domain
    state: State
    """Never changed: each conversation works on a fork."""
    policy: Policy
    tasks: tuple[Task, ...]
    solo_policy: Policy | None = None
    """For an agent with no caller, where that differs."""
    settles_gold: bool = True
    """False as in τ²-bench, where the state doesn't settle between a task's own actions."""
