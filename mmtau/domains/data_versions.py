"""The versions of the built-in data.

Version 1 is what a domain's generator draws from a seed, and it never changes: stored runs and task
files depend on it. Version 2 is made from it by each domain's `Corrections`. They make details more
lifelike, and leave each task's caller, requests and outcome as they are.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from mmtau.domains.state import State
from mmtau.domains.tasks import Instructions, Task

FIRST_DATA_VERSION: Final = 1
LATEST_DATA_VERSION: Final = 2


@dataclass(frozen=True, kw_only=True)
class Corrections:
    """The functions that turn a domain's data of version 1 into version 2."""

    task: Callable[[Any, Task], Task]
    """Returns the corrected task, given the database and the task."""
    database: Callable[[Any], State] | None = None
    """Returns the corrected database. None if it needs no correction."""


def with_known_card(task: Task, card: str, last_four: str) -> Task:
    """Tells the caller how their card's number ends, so that they can check a read-back."""
    instructions = task.user_scenario.instructions
    assert isinstance(instructions, Instructions)
    known_info = f"{instructions.known_info} Your {card} ends in {last_four}."
    instructions = instructions.model_copy(update={"known_info": known_info})
    scenario = task.user_scenario.model_copy(update={"instructions": instructions})
    return task.model_copy(update={"user_scenario": scenario})


def is_same_task(first: Task, second: Task) -> bool:
    """Whether two tasks are equal, or are one generated task in two versions of the data."""
    if first.data_version == second.data_version:
        return first.without_tags() == second.without_tags()
    uncorrected = {"id", "database_seed", "ticket", "intent", "faults", "facts", "goal"}
    return first.model_dump(include=uncorrected) == second.model_dump(include=uncorrected)
