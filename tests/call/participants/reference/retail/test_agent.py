import re

import pytest

from tests.support.reference_calls import call, mishearing, suite_of

SUITE = suite_of("retail")


def task_where(condition):
    return next(t for t in SUITE.tasks if t.goal["wishes"] and condition(t.goal["wishes"][0], t))


def simple(kind):
    return task_where(
        lambda wish, task: (
            task.faults == (kind,) and not (wish["fallback"] or wish["second_thought"])
        )
    )


def changes(outcome):
    return [used.name for used in outcome.tool_calls if used.effect != "read"]


def test_an_email_address_that_never_gets_through_gives_way_to_name_and_zip():
    task = task_where(lambda _, task: task.goal["identifies_by"] == "email")
    outcome = call(SUITE, task, agent_hears=mishearing("@example", "@sample", times=9))
    assert outcome.used("find_user_id_by_email")[0].error
    assert outcome.success


def test_a_name_that_is_always_misheard_is_spelled():
    task = task_where(lambda _, task: task.goal["identifies_by"] == "name_and_zip")
    line = mishearing(task.goal["name"]["last_name"], "Mumble", times=9)
    outcome = call(SUITE, task, agent_hears=line)
    assert not outcome.used("find_user_id_by_email")
    assert outcome.success


def test_a_misheard_order_number_opens_no_strangers_order():
    task = task_where(lambda wish, _: wish["request"].get("order", {}).get("order_id"))
    user = next(user for user in SUITE.state.users.scan() if user.email == task.goal["email"])
    strangers = next(order for order in SUITE.state.orders if order not in user.orders)
    outcome = call(SUITE, task, agent_hears=lambda said: re.sub(r"#W\d+", strangers, said))
    assert {used.arguments["order_id"] for used in outcome.used("get_order_details")} <= {
        *user.orders
    }
    assert outcome.success


def test_the_caller_corrects_a_wrong_read_back_before_anything_changes():
    task = simple("change_home_address")
    street = task.goal["wishes"][0]["request"]["address"]["address1"]
    outcome = call(SUITE, task, agent_hears=mishearing(street, "1 Wrong Street"))
    assert any("W-R-O-N-G" in said for said in outcome.said("agent"))
    assert changes(outcome) == ["modify_user_address"]
    assert outcome.success


def moving_to(city, state, zip_code):
    """A task whose caller gives an address that the generator would never make."""
    task = simple("change_home_address").model_copy(deep=True)
    task.goal["wishes"][0]["request"]["address"] |= {"city": city, "state": state, "zip": zip_code}
    return task


def town_written(outcome):
    [change] = outcome.used("modify_user_address")
    return tuple(change.arguments[part] for part in ("city", "state", "zip"))


@pytest.mark.parametrize("town", [("Blorp", "OH", "02139"), ("Salt Lake City", "UT", "84101")])
def test_the_agent_writes_the_town_that_it_hears(town):
    assert town_written(call(SUITE, moving_to(*town))) == town


@pytest.mark.parametrize(
    ("said", "heard", "times"),
    [
        ("Phoenix", "Felix", 1),
        ("Phoenix", "Felix", 9),
        ("Phoenix", "Uh Phoenix", 9),
        ("Arizona", "Alabama", 1),
        ("Arizona", "a zoner", 1),
        ("85001", "85007", 1),
    ],
)
def test_a_misheard_town_is_put_right_by_reading_back_asking_again_or_spelling(said, heard, times):
    town = ("Phoenix", "AZ", "85001")
    outcome = call(SUITE, moving_to(*town), agent_hears=mishearing(said, heard, times))
    assert town_written(outcome) == town


def test_a_street_that_is_always_misheard_is_spelled():
    task = simple("change_home_address")
    name = task.goal["wishes"][0]["request"]["address"]["address1"].split()[1]
    assert call(SUITE, task, agent_hears=mishearing(name, f"{name}s", times=9)).success


def test_a_change_of_mind_is_heard_out_and_only_the_second_thought_is_done():
    task = task_where(lambda wish, _: wish["second_thought"])
    outcome = call(SUITE, task)
    assert sum("Shall I go ahead?" in said for said in outcome.said("agent")) == 2
    assert changes(outcome) == [action.name for action in task.actions]


def test_a_no_that_is_heard_as_yes_loses_the_task():
    task = task_where(lambda wish, _: wish["second_thought"] and "order" in wish["request"])
    outcome = call(SUITE, task, agent_hears=lambda said: "Yes." if "my mind" in said else said)
    assert not outcome.success


def test_a_refusal_gives_its_reason_and_is_no_transfer():
    task = task_where(lambda _, task: task.description.relevant_policies == "cancel-limit")
    outcome = call(SUITE, task)
    limit = SUITE.policy.values["cancel_limit"]
    assert any(f"over ${limit}" in said for said in outcome.said("agent"))
    assert not outcome.used("transfer_to_human_agents")
    assert outcome.success


def test_a_hesitation_before_the_state_is_not_taken_for_the_city():
    town = ("Phoenix", "AZ", "85001")
    outcome = call(SUITE, moving_to(*town), agent_hears=mishearing("Phoenix, ", "Phoenix, uh, "))
    assert not any("The city name is" in said for said in outcome.said("caller"))
    assert town_written(outcome) == town
