"""Checks, on a hard task, that the agent served the caller and not only their look-alike.

The final state can't show this if the task changes no record, as with a refusal or an answer.
A tool call *opens* a customer's account if it succeeds with the customer's id as a value in its
arguments or its result. So reading an order opens the account of the order's owner.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pydantic import JsonValue

from mmtau.domains.domain import Domain
from mmtau.domains.state import State, Table
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.records import Criterion, ToolCall

RIGHT_ACCOUNT = "the agent opened the caller's own account, and not only another customer's"


def check_account(
    domain: Domain, task: Task, state: State, calls: Iterable[ToolCall]
) -> Criterion | None:
    """The criterion on whose account was opened. None if it doesn't apply, or none was opened.

    `state` is the database as the conversation began.
    """
    if task.hard_database is None or domain.caller_id is None:
        return None
    caller = domain.caller_id(state, task)
    if caller is None:
        return None
    customers = _table_with(state, caller)
    opened: set[str] = set()
    for call in calls:
        if call.name in domain.agent_tools and not call.error:
            values = _strings([call.arguments, _parsed(call.result)])
            opened.update(value for value in values if customers.peek(value) is not None)
    if not opened:
        return None
    met = caller in opened
    reason = "" if met else f"The caller is {caller}. It opened only {', '.join(sorted(opened))}."
    return Criterion(part="ACTION", description=RIGHT_ACCOUNT, met=met, counts=True, reason=reason)


def _table_with(state: State, customer_id: str) -> Table[Any]:
    for _name, table in state:
        if isinstance(table, Table) and table.peek(customer_id) is not None:
            return table
    raise InputError(f"caller_id gave {customer_id!r}, which is the id of no record in a Table")


def _parsed(result: str) -> JsonValue:
    """A tool's result as a JSON object or list. Any other result stays text."""
    if result.startswith(("{", "[")):
        with suppress(ValueError):
            parsed: JsonValue = json.loads(result)
            return parsed
    return result


def _strings(value: JsonValue) -> Iterator[str]:
    """Every string in a JSON value, with the keys of its objects."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
