"""Generates tasks from templates, for the retail and airline domains.

A *template* drafts one kind of task with random details, such as a cancellation that the policy
forbids. If the details don't give that kind of task, the draft is thrown away and another is made.
Templates are grouped by *category*, such as "simple" or "forbidden".

The order of the random draws decides every seed's tasks, so changing it changes the benchmark.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from random import Random

from mmtau.domains.tasks import Description, Task
from mmtau.seeds import derive_seed

Template = Callable[[Random], Task]
"""Drafts a task of one kind, or raises `UnsuitableDraftError`."""

CALLER_RULES = (
    "Bring up one matter at a time, in the order above, and stay until each is settled. If"
    " something is refused and you have no alternative above, let it drop. Accept no other offer,"
    " and don't ask for a human agent."
)
"""Instructions that every caller gets, so that each task has only one correct outcome."""

_MAX_DRAFTS = 2000
_THIRD_PERSON = {"You": "They", "you": "they", "Your": "Their", "your": "their"}


class UnsuitableDraftError(Exception):
    """The random details of a draft don't give the kind of task that its template is for."""


def redraw_unless(condition: object) -> None:
    """Discards the current draft if the condition is false, so that a new one is drawn.

    This is not an assertion: random details often fail it. `endless_tasks` catches the exception
    and calls the template again.
    """
    if not condition:
        raise UnsuitableDraftError


def rotated(kinds: Iterable[str], first: int) -> list[str]:
    """Returns the kinds of request, starting at index `first` and wrapping around.

    For example, `rotated(["a", "b", "c"], first=1)` is `["b", "c", "a"]`. Each category starts at
    a different kind, so that even a run of a few tasks covers several kinds.
    """
    kinds = list(kinds)
    return kinds[first:] + kinds[:first]


def wish_in_words(request: object, second_thought: object = None, fallback: object = None) -> str:
    """Returns the instruction that tells the caller to make a request.

    Args:
        request: What the caller asks for first.
        second_thought: What the caller asks for instead, when asked to confirm the first request.
        fallback: What the caller asks for if the first request is refused.
    """
    words = f"You want to {request}."
    if second_thought:
        return (
            f"{words} When you are asked to confirm that, change your mind: say no, and instead"
            f" ask to {second_thought}."
        )
    if fallback:
        return f"{words} Only if that is refused, ask to {fallback}."
    return words


def as_ticket(customer: str, wishes: Iterable[str]) -> str:
    """Rewrites a caller's instructions in the third person, for an agent with no caller."""
    text = f"The customer is {customer}. {' '.join(wishes)}"
    text = text.replace("ask to", "they want to")
    return re.sub(r"\b[Yy]our?\b", lambda word: _THIRD_PERSON[word[0]], text)


def endless_tasks(categories: Mapping[str, Sequence[Template]], seed: int) -> Iterator[Task]:
    """Yields an endless stream of distinct tasks.

    It cycles through the categories, and through the templates of each category, so the first N
    tasks are balanced for any N. A template is skipped if it can't produce a new task, for example
    because it needs an order over a policy limit and no order is that large.
    """
    templates = {category: cycle(members) for category, members in categories.items()}
    used_instructions: set[str] = set()
    for position, category in enumerate(cycle(categories)):
        rng = Random(derive_seed("task", seed, position))
        task = _draft_new_task(next(templates[category]), rng, used_instructions)
        if task is None:
            continue
        used_instructions.add(str(task.user_scenario.instructions))
        task_id = f"{len(used_instructions):03}-{category}"
        description = (task.description or Description()).model_copy(update={"purpose": category})
        yield task.model_copy(update={"id": task_id, "description": description})


def _draft_new_task(template: Template, rng: Random, used_instructions: set[str]) -> Task | None:
    """Calls the template until it gives a task with unused instructions, or returns None."""
    for _ in range(_MAX_DRAFTS):
        try:
            task = template(rng)
        except UnsuitableDraftError:
            continue
        if str(task.user_scenario.instructions) not in used_instructions:
            return task
    return None
