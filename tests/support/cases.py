"""Builds small cases for the judges' tests from a list of turns."""

import json

from mmtau.domains.tasks import Criteria, Scenario, Task
from mmtau.judges.case import Case
from mmtau.judges.rules import label
from mmtau.records import (
    Condition,
    Conversation,
    Ending,
    EventLog,
    FieldValue,
    Grade,
    ToolCall,
    ToolRequest,
    Turn,
    with_inferred_sources,
)

PHONE = "202-555-0142"
ORDER = "#W1234567"

_KINDS = {"phone_number": "phone", "order_id": "order_id", "customer_id": "customer_id"}
_KINDS |= {"first_name": "name", "zip": "zip"}


def agent(said, *calls):
    return Turn(speaker="agent", said=said, heard=said, tool_calls=calls)


def caller(said, heard=None, calls=()):
    heard = said if heard is None else heard
    return Turn(speaker="caller", said=said, heard=heard, tool_calls=calls)


def call(name, result="ok", effect="read", **arguments):
    """A tool call. A `result` of None makes it fail."""
    critical = [FieldValue(kind=_KINDS[k], value=v) for k, v in arguments.items() if k in _KINDS]
    text = result if isinstance(result, str) else json.dumps(result)
    return ToolCall(
        name=name,
        arguments=arguments,
        result="Error: not found" if result is None else text,
        error=result is None,
        effect=effect,
        identifies=name.startswith("get_customer") and bool(result),
        critical=critical,
    )


def look_up(phone=PHONE):
    """A search for the caller, which succeeds only with `PHONE`."""
    found = {"customer_id": "C1001"} if phone == PHONE else None
    return call("get_customer_by_phone", found, phone_number=phone)


def cancel(order=ORDER, result="ok"):
    return call("cancel_pending_order", result, "irreversible", order_id=order)


def case(
    *turns,
    grade=None,
    actions=(),
    task=None,
    ending=Ending.USER_STOP,
    warnings=(),
    greeting="Hello, how can I help you?",
    **condition,
):
    """A case with these turns. A greeting is put in front, so the first of them is turn 1."""
    details = {
        "id": "t",
        "user_scenario": Scenario(instructions="You want help."),
        "evaluation_criteria": Criteria(actions=actions),
        "facts": [
            FieldValue(kind="phone", value=PHONE),
            FieldValue(kind="order_id", value=ORDER),
        ],
        "strict": True,
    }
    opening = [] if condition.get("mode") == "no-user" else [agent(greeting)]
    condition = Condition(domain="shop", **condition)
    conversation = Conversation(
        id="c",
        task_id="t",
        trial=0,
        condition=condition,
        events=EventLog.from_turns(with_inferred_sources([*opening, *turns], condition, warnings)),
        ending=ending,
        warnings=warnings,
        grade=grade or Grade(success=True),
    )
    return Case(conversation, Task(**details | (task or {})), "[confirm] Ask before you cancel.")


def failure(missing=(), wrong=(), **more):
    return Grade(
        success=False,
        missing_calls=[ToolRequest(name=name) for name in missing],
        wrong_calls=[ToolRequest(name=made.name, arguments=made.arguments) for made in wrong],
        **more,
    )


def confirmed(*turns):
    return [found.confirmed for found in label(case(caller("Hi."), *turns)).irreversible_calls]
