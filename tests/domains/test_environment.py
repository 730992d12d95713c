import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from mmtau.domains.environment import Environment
from mmtau.domains.grading.differences import differences
from mmtau.errors import InputError
from mmtau.records import FieldValue, ToolRequest
from tests.support.bank import DOMAIN, SUITE, Bank, database, task


def call(environment, name, speaker="agent", **arguments):
    return environment.call(speaker, ToolRequest(name=name, arguments=arguments))


def set_up(**initial_state):
    return Environment(SUITE, task(initial_state=initial_state)).state


def test_conversations_never_see_each_others_changes():
    first, second = Environment(SUITE, task()), Environment(SUITE, task())
    call(first, "pay", number="A", amount=30)
    call(first, "close", number="B")
    call(first, "toggle_lock", "caller")
    assert json.loads(call(second, "look_up", number="A").result)["payments"] == []
    assert not call(second, "look_up", number="B").error
    assert second.state.app.locked
    assert second.state.notes == []
    assert SUITE.state.model_dump() == database(0).model_dump()


def test_a_tool_call_that_fails_halfway_changes_nothing():
    environment = Environment(SUITE, task())
    call(environment, "pay", number="A", amount=30)
    before = environment.state.model_dump()
    assert call(environment, "pay", number="A", amount=500).result == "Error: overdrawn"
    assert environment.state.model_dump() == before


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.integers(0, 70)), max_size=12))
def test_interleaved_environments_each_behave_like_a_plain_dictionary(payments):
    environments, plain = (
        [Environment(SUITE, task()) for _ in range(2)],
        [{"A": 100, "B": 50} for _ in range(2)],
    )
    for step, (number, amount) in enumerate(payments):
        environment, balances = environments[step % 2], plain[step % 2]
        if amount == 0:
            possible = balances.pop(number, None) is not None
        elif possible := balances.get(number, -1) >= amount:
            balances[number] -= amount
        made = (
            call(environment, "pay", number=number, amount=amount)
            if amount
            else call(environment, "close", number=number)
        )
        assert made.error != possible
    for environment, balances in zip(environments, plain, strict=True):
        assert {a.number: a.balance for a in environment.state.accounts.scan()} == balances
        assert len(environment.state.accounts) == len(balances)


def test_dependent_values_are_updated_after_each_tool_call():
    environment = Environment(SUITE, task())
    call(environment, "pay", number="A", amount=30)
    assert environment.state.app.shown_balance == 70


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("fly", {}, "no tool named 'fly'"),
        ("toggle_lock", {}, "no tool named 'toggle_lock'"),
        ("has_balance", {"number": "A", "balance": 1}, "no tool named 'has_balance'"),
        ("pay", {"number": "A"}, "'amount' is missing"),
        ("pay", {"number": "A", "amount": 1, "tip": 1}, "unexpected argument 'tip'"),
        ("pay", {"number": "A", "amount": "1"}, "amount: should be a valid number"),
        ("pay", {"number": "A", "amount": True}, "amount: should be a valid number"),
        ("pay", {"number": "A", "amount": float("nan")}, "amount: should be a finite number"),
        ("pay", {"number": ["A"], "amount": 1}, "number: should be a valid string"),
        ("pay", {"number": "Z", "amount": 1}, "Account Z not found"),
    ],
)
def test_a_bad_tool_call_is_an_error_for_its_author(name, arguments, cause):
    made = call(Environment(SUITE, task()), name, **arguments)
    assert made.error
    assert made.result.startswith(f"Error: {cause}")


def test_arguments_that_are_no_json_object_are_an_error():
    made = Environment(SUITE, task()).call(
        "caller", ToolRequest(name="toggle_lock", malformed='{"a')
    )
    assert made.error


def test_a_whole_number_may_be_written_with_a_point():
    assert not call(Environment(SUITE, task()), "pay", number="A", amount=1, times=2.0).error


def test_a_tool_call_carries_what_the_domain_declares_of_its_tool():
    environment = Environment(SUITE, task())
    found, missed = (call(environment, "look_up", number=number) for number in "AZ")
    assert (found.identifies, missed.identifies) == (True, False)
    assert missed.critical == (FieldValue(kind="customer_id", value="Z"),)
    assert call(environment, "pay", number="A", amount=1).effect == "irreversible"


def test_a_tools_schema_is_its_signature_and_docstring():
    spec = DOMAIN.agent_tools["look_up"].spec
    assert spec.description == "Find an account."
    assert spec.parameters["properties"] == {
        "number": {"type": "string", "description": "Its number."}
    }
    assert DOMAIN.agent_tools["pay"].spec.parameters["required"] == ["number", "amount"]


def test_with_no_caller_the_agent_has_both_sets_of_tools():
    environment = Environment(SUITE, task(), solo=True)
    assert call(environment, "toggle_lock").result == "unlocked"
    assert environment.tools["caller"] == {}


def test_a_task_can_withhold_the_callers_tools():
    assert call(Environment(SUITE, task(user_tools=[])), "toggle_lock", "caller").error


def test_initial_data_is_merged_in_before_the_set_up_tool_calls():
    state = set_up(
        initialization_data={
            "agent_data": {"accounts": {"A": {"balance": 8}, "C": {"number": "C", "balance": 3}}},
            "user_data": {"app": {"locked": False}, "notes": ["new"]},
        },
        initialization_actions=[{"func_name": "pay", "arguments": {"number": "A", "amount": 5}}],
    )
    assert [(a.number, a.balance) for a in state.accounts.scan()] == [("A", 3), ("B", 50), ("C", 3)]
    assert (state.app.locked, state.app.shown_balance, state.notes) == (False, 3, ["new", "paid"])
    assert SUITE.state.accounts.peek("A").balance == 100


def test_a_list_in_the_initial_data_replaces_the_whole_table():
    rows = [{"number": "C", "balance": 1}]
    assert list(set_up(initialization_data={"agent_data": {"accounts": rows}}).accounts) == ["C"]


@pytest.mark.parametrize(
    ("initial_state", "cause"),
    [
        ({"initialization_data": {"agent_data": {"acounts": {}}}}, "did you mean 'accounts'"),
        ({"initialization_data": {"agent_data": {"accounts": {"C": {}}}}}, "'number' is missing"),
        ({"initialization_actions": [{"func_name": "clos"}]}, "did you mean 'close'"),
        (
            {"initialization_actions": [{"func_name": "close", "arguments": {"number": "Z"}}]},
            "not found",
        ),
    ],
)
def test_a_task_that_cant_be_set_up_is_named(initial_state, cause):
    with pytest.raises(InputError, match=f"task t.*{cause}"):
        set_up(**initial_state)


def test_a_table_refuses_two_records_with_one_id():
    with pytest.raises(ValidationError, match="same number"):
        Bank(accounts=[{"number": "A", "balance": 1}] * 2)


def test_differences_name_each_field_and_ignore_what_was_only_read():
    expected, actual = Environment(SUITE, task()), Environment(SUITE, task())
    call(expected, "pay", number="A", amount=10)
    call(expected, "look_up", number="B")
    call(actual, "pay", number="A", amount=20)
    assert [(d.path, d.expected, d.actual) for d in differences(expected.state, actual.state)] == [
        ("accounts.A.balance", 90, 80),
        ("accounts.A.payments[0]", 10, 20),
        ("app.shown_balance", 90, 80),
    ]
