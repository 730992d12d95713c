import re

from mmtau.records import TRANSFER_TOOL
from tests.support.reference_calls import call, mishearing, suite_of, task_with

SUITE = suite_of("telecom")
REFUEL = task_with(SUITE, "data_usage_exceeded")
NUMBER = REFUEL.goal["phone_number"]
STRANGERS = task_with(SUITE, "overdue_bill_suspension").goal["phone_number"]


def knowing(task, **goal):
    return task.model_copy(update={"goal": task.goal | goal})


def without_numbers(said):
    return re.sub(r"\d{3}-555-\d{4}", "mumble", said)


def test_a_number_that_finds_nobody_is_read_back_and_corrected():
    outcome = call(SUITE, REFUEL, agent_hears=mishearing(NUMBER, "999-555-0100"))
    assert "999-555-0100" in outcome.said("agent")[2]
    assert outcome.said("caller")[2].startswith("No")
    assert outcome.success


def test_a_number_that_finds_a_stranger_is_caught_before_anything_is_read_or_changed():
    outcome = call(SUITE, REFUEL, agent_hears=mishearing(NUMBER, STRANGERS))
    first, second, *_ = outcome.tool_calls
    assert [used.arguments for used in (first, second)] == [
        {"phone_number": STRANGERS},
        {"phone_number": NUMBER},
    ]
    assert outcome.success


def test_a_name_that_never_gets_through_is_made_up_for_by_the_date_of_birth():
    outcome = call(SUITE, REFUEL, agent_hears=mishearing(REFUEL.goal["name"], "mumble", times=9))
    assert any("date of birth" in said for said in outcome.said("agent"))
    assert outcome.success


def test_the_agent_turns_to_the_customer_id_and_asks_which_line_is_meant():
    task = next(
        task
        for task in SUITE.tasks
        if task.goal["customer_id"]
        and SUITE.state.customers.peek(task.goal["customer_id"]).phone_number
        != task.goal["phone_number"]
    )
    outcome = call(SUITE, task, agent_hears=without_numbers)
    assert outcome.used("get_customer_by_id")
    assert any(task.goal["phone_number"] in said for said in outcome.said("agent"))
    assert outcome.success


def test_the_last_resort_is_the_name_with_the_date_of_birth():
    outcome = call(SUITE, knowing(REFUEL, customer_id=None), agent_hears=without_numbers)
    assert outcome.used("get_customer_by_name")
    assert outcome.success


def test_a_misheard_amount_is_put_right_before_the_refuel():
    wanted = REFUEL.goal["wanted_gb"]
    outcome = call(SUITE, REFUEL, agent_hears=mishearing(f"{wanted:g} giga", "0.5 giga"))
    assert any("0.5 gigabytes" in said for said in outcome.said("agent"))
    assert len(outcome.used("refuel_data")) == 1
    assert outcome.success


def test_nothing_is_refueled_without_a_yes():
    outcome = call(SUITE, REFUEL, agent_hears=lambda said: "Um." if "Yes" in said else said)
    assert not outcome.used("refuel_data")
    assert outcome.used(TRANSFER_TOOL)


def test_the_agent_believes_the_bill_and_not_the_callers_word_that_it_is_paid():
    task = task_with(SUITE, "overdue_bill_suspension")
    outcome = call(
        SUITE,
        task,
        caller_hears=lambda said: "" if "pay it" in said else said,
        agent_hears=lambda said: "Okay, I've paid it." if said.count("?") else said,
    )
    assert outcome.used("send_payment_request")
    assert not outcome.used("resume_line")


def test_a_caller_whose_problem_remains_does_not_take_goodbye_for_an_answer():
    task = task_with(SUITE, "data_usage_exceeded", "break_app_sms_permission")
    good_news = iter(["It works now."])
    outcome = call(
        SUITE, task, agent_hears=lambda said: next(good_news, said) if "still" in said else said
    )
    assert sum("Goodbye" in said for said in outcome.said("agent")) == 2
    assert outcome.success
