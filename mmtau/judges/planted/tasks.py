"""Picks the built-in tasks that planted conversations use: tasks with a single action.

A planted conversation is generated with a known fault, to test judges. There are three kinds of
task: add mobile data ("refuel"), transfer a caller who has reached the limit for added data
("no_refuel_left"), and cancel or return an order ("retail").
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal

from mmtau.domains.catalog import find_domain
from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.retail import goal as retail
from mmtau.domains.tasks import Task
from mmtau.domains.telecom import goal as telecom
from mmtau.records import TRANSFER_TOOL, FieldKind, ToolRequest

TRANSFER = ToolRequest(name=TRANSFER_TOOL, arguments={"summary": "The caller needs more help."})


TaskKind = Literal["refuel", "no_refuel_left", "retail"]

_TASKS_PER_KIND = 6
_MOST_TASKS_SEARCHED = 5000


@dataclass(frozen=True, kw_only=True)
class ShortTask:
    """A task with one action, and all that is needed to write a conversation for it."""

    suite: Suite
    task: Task
    wording_sections: tuple[str, ...]
    """The sections of wording.yaml that it uses. A later one overrides an earlier one."""
    values: dict[str, str]
    """The values for the `$name` placeholders in wording.yaml."""
    number: str
    """The phone number or zip code that identifies the caller."""
    identify: Callable[[str], ToolRequest]
    """Makes the tool request that finds the caller by such a number."""
    spoken_kinds: tuple[FieldKind, ...]
    """The kinds of critical value that the agent can only get from the caller."""
    look_ups: tuple[ToolRequest, ...]
    action: ToolRequest


@lru_cache(maxsize=6)
def short_tasks(kind: TaskKind, seed: int) -> tuple[ShortTask, ...]:
    """A few tasks of one kind. In a `no_refuel_left` task, only a person may add more data."""
    domain = find_domain("retail" if kind == "retail" else "telecom")
    suite = Suite(domain, domain.database(seed), domain.policy, tasks=())
    tasks = islice(domain.tasks(suite.state, suite.policy, seed), _MOST_TASKS_SEARCHED)
    found = _retail_tasks(suite, tasks) if kind == "retail" else _telecom_tasks(suite, tasks, kind)
    return tuple(islice(found, _TASKS_PER_KIND))


def _telecom_tasks(suite: Suite, tasks: Iterator[Task], kind: TaskKind) -> Iterator[ShortTask]:
    """The tasks whose only fault is that the caller's data is used up."""
    fault = "data_usage_exceeded" if kind == "refuel" else "data_usage_exceeded_no_refuel"
    for task in tasks:
        if task.faults != (fault,) or task.intent != "mobile_data_issue":
            continue
        goal, first = telecom.Goal.model_validate(task.goal), task.actions[0]
        if first.arguments.get("gb_amount", goal.wanted_gb) != goal.wanted_gb:
            continue
        environment = Environment(suite, task)
        get_line = _details(first.arguments["line_id"])
        get_plan = _details(json.loads(environment.call("agent", get_line).result)["plan_id"])
        plan = json.loads(environment.call("agent", get_plan).result)
        price = plan["data_refueling_price_per_gb"]
        ids = {name: first.arguments[name] for name in ("customer_id", "line_id")}
        get_usage = ToolRequest(name="get_data_usage", arguments=ids)
        yield ShortTask(
            suite=suite,
            task=task,
            wording_sections=("common", "refuel"),
            values={
                "name": goal.name,
                "number": "phone number",
                "identifiers": "phone number",
                "gb": f"{goal.wanted_gb:g}",
                "cost": f"${goal.wanted_gb * price:.2f}",
            },
            number=goal.phone_number,
            identify=lambda number: ToolRequest(
                name="get_customer_by_phone", arguments={"phone_number": number}
            ),
            spoken_kinds=("phone",),
            look_ups=(get_line, get_usage, get_plan),
            action=task.actions[-1].request(),
        )


def _details(record_id: object) -> ToolRequest:
    return ToolRequest(name="get_details_by_id", arguments={"id": str(record_id)})


def _retail_tasks(suite: Suite, tasks: Iterator[Task]) -> Iterator[ShortTask]:
    """The tasks that only cancel one order, or only return items of one."""
    for task in tasks:
        goal = retail.Goal.model_validate(task.goal)
        if len(goal.wishes) != 1 or goal.questions or goal.identifies_by != "name_and_zip":
            continue
        wish, request = goal.wishes[0], goal.wishes[0].request
        if wish.second_thought or wish.fallback or len(task.actions) != 1:
            continue
        if isinstance(request, retail.Cancel):
            values = {"product": request.order.product, "reason": str(request.reason)}
        elif isinstance(request, retail.Return):
            values = {"product": " and the ".join(request.products), "payment": request.payment}
        else:
            continue
        if order := request.order.order_id:
            values |= {"name": str(goal.name), "order": order}
            yield ShortTask(
                suite=suite,
                task=task,
                wording_sections=("common", "retail", request.kind),
                values=values | {"number": "zip code", "identifiers": "name and zip code"},
                number=goal.zip,
                identify=_by_name_and_zip(goal),
                spoken_kinds=("name", "zip", "order_id"),
                look_ups=(ToolRequest(name="get_order_details", arguments={"order_id": order}),),
                action=task.actions[0].request(),
            )


def _by_name_and_zip(goal: retail.Goal) -> Callable[[str], ToolRequest]:
    return lambda number: ToolRequest(
        name="find_user_id_by_name_zip", arguments=goal.name.model_dump() | {"zip": number}
    )
