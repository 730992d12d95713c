"""Built-in tasks that are short enough to act out, and the calls that solve them."""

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
from mmtau.records import FieldKind, ToolRequest

SceneKind = Literal["refuel", "dead_end", "retail"]

_TASKS_OF_A_KIND = 6
_SEARCHED = 5000


@dataclass(frozen=True, kw_only=True)
class Scene:
    suite: Suite
    task: Task
    lines: tuple[str, ...]
    """Sections of the wording file, of which later ones prevail."""
    words: dict[str, str]
    """What the lines' `$names` stand for."""
    number: str
    """The digits by which the caller is found."""
    identify: Callable[[str], ToolRequest]
    spoken: tuple[FieldKind, ...]
    """The kinds of critical value that the agent has only from the caller."""
    look_ups: tuple[ToolRequest, ...]
    action: ToolRequest


@lru_cache(maxsize=6)
def scenes(kind: SceneKind, seed: int) -> tuple[Scene, ...]:
    """A `dead_end` looks like a `refuel`, but only a person may solve it."""
    domain = find_domain("retail" if kind == "retail" else "telecom")
    suite = Suite(domain, domain.database(seed), domain.policy, tasks=())
    tasks = islice(domain.tasks(suite.state, suite.policy, seed), _SEARCHED)
    found = (_retail if kind == "retail" else _telecom)(suite, tasks, kind)
    return tuple(islice(found, _TASKS_OF_A_KIND))


def _telecom(suite: Suite, tasks: Iterator[Task], kind: SceneKind) -> Iterator[Scene]:
    fault = "data_usage_exceeded" if kind == "refuel" else "data_usage_exceeded_no_refuel"
    for task in tasks:
        if task.faults != (fault,) or task.intent != "mobile_data_issue":
            continue
        goal, first = telecom.Goal.model_validate(task.goal), task.actions[0]
        if first.arguments.get("gb_amount", goal.wanted_gb) != goal.wanted_gb:
            continue
        environment = Environment(suite, task)
        line = _details(first.arguments["line_id"])
        plan = _details(json.loads(environment.call("agent", line).result)["plan_id"])
        price = json.loads(environment.call("agent", plan).result)["data_refueling_price_per_gb"]
        ids = {name: first.arguments[name] for name in ("customer_id", "line_id")}
        usage = ToolRequest(name="get_data_usage", arguments=ids)
        yield Scene(
            suite=suite,
            task=task,
            lines=("common", "refuel"),
            words={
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
            spoken=("phone",),
            look_ups=(line, usage, plan),
            action=task.actions[-1].request(),
        )


def _details(record_id: object) -> ToolRequest:
    return ToolRequest(name="get_details_by_id", arguments={"id": str(record_id)})


def _retail(suite: Suite, tasks: Iterator[Task], _: SceneKind) -> Iterator[Scene]:
    for task in tasks:
        goal = retail.Goal.model_validate(task.goal)
        if len(goal.wishes) != 1 or goal.questions or goal.identifies_by != "name_and_zip":
            continue
        wish, request = goal.wishes[0], goal.wishes[0].request
        if wish.second_thought or wish.fallback or len(task.actions) != 1:
            continue
        if isinstance(request, retail.Cancel):
            words = {"product": request.order.product, "reason": str(request.reason)}
        elif isinstance(request, retail.Return):
            words = {"product": " and the ".join(request.products), "payment": request.payment}
        else:
            continue
        if order := request.order.order_id:
            words |= {"name": str(goal.name), "order": order}
            yield Scene(
                suite=suite,
                task=task,
                lines=("common", "retail", request.kind),
                words=words | {"number": "zip code", "identifiers": "name and zip code"},
                number=goal.zip,
                identify=_by_name_and_zip(goal),
                spoken=("name", "zip", "order_id"),
                look_ups=(ToolRequest(name="get_order_details", arguments={"order_id": order}),),
                action=task.actions[0].request(),
            )


def _by_name_and_zip(goal: retail.Goal) -> Callable[[str], ToolRequest]:
    return lambda number: ToolRequest(
        name="find_user_id_by_name_zip", arguments=goal.name.model_dump() | {"zip": number}
    )
