"""An endless, balanced stream of tasks, from plots that are drafted at random until they fit."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, cycle
from random import Random

from mmtau.domains.tasks import Description, Task
from mmtau.seeds import derive_seed

Plot = Callable[[Random], Task]
"""Drafts a task of one sort, or raises `MisfitError`."""

CONDUCT = (
    "Bring up one matter at a time, in the order above, and stay until each is settled. If"
    " something is refused and you have no alternative above, let it drop. Accept no other offer,"
    " and don't ask for a human agent."
)
"""What every caller is told, so that a task has one right outcome."""

_ATTEMPTS = 2000
_THIRD_PERSON = {"You": "They", "you": "they", "Your": "Their", "your": "their"}


class MisfitError(Exception):
    """What chance has picked doesn't make the task that was meant."""


def require(condition: object) -> None:
    if not condition:
        raise MisfitError


def rotated(kinds: Iterable[str], first: int) -> list[str]:
    """Shapes begin at different kinds, so that a handful of tasks covers several."""
    kinds = list(kinds)
    return kinds[first:] + kinds[:first]


def wish_in_words(request: object, second_thought: object = None, fallback: object = None) -> str:
    words = f"You want to {request}."
    if second_thought:
        return (
            f"{words} When you are asked to confirm that, change your mind: say no, and instead"
            f" ask to {second_thought}."
        )
    return f"{words} Only if that is refused, ask to {fallback}." if fallback else words


def as_ticket(customer: str, wishes: Iterable[str]) -> str:
    """Turns what a caller is instructed to want into a request for an agent with no caller."""
    text = f"The customer is {customer}. {' '.join(wishes)}"
    text = text.replace("ask to", "they want to")
    return re.sub(r"\b[Yy]our?\b", lambda word: _THIRD_PERSON[word[0]], text)


def endless_tasks(shapes: Mapping[str, Sequence[Plot]], seed: int) -> Iterator[Task]:
    """Takes the shapes in turn, and each shape's plots in turn, so that any prefix is balanced.

    A plot is passed over if no new task fits it, as when a policy's limit is never reached.
    """
    plots = {shape: cycle(sorts) for shape, sorts in shapes.items()}
    scenarios: set[str] = set()
    for slot, shape in zip(count(), cycle(shapes)):
        plot, rng = next(plots[shape]), Random(derive_seed("task", seed, slot))
        for _ in range(_ATTEMPTS):
            try:
                task = plot(rng)
            except MisfitError:
                continue
            if (scenario := str(task.user_scenario.instructions)) not in scenarios:
                scenarios.add(scenario)
                about = (task.description or Description()).model_copy(update={"purpose": shape})
                yield task.model_copy(
                    update={"id": f"{len(scenarios):03}-{shape}", "description": about}
                )
                break
