import json
import re
from functools import cache

import pytest

from mmtau.domains.catalog import BUILT_IN, find_domain, generate_suite
from mmtau.domains.data_versions import is_same_task
from mmtau.domains.environment import Environment
from mmtau.domains.tasks import Instructions
from mmtau.errors import InputError
from mmtau.ingest.tau2.official import built_in_suite
from mmtau.records import ToolRequest
from tests.support.reference_calls import call


@cache
def suite_of(name, version=2):
    return generate_suite(find_domain(name), 0, 12, data_version=version)


def result(environment, speaker, tool, **arguments):
    return environment.call(speaker, ToolRequest(name=tool, arguments=arguments)).result


def task_with(fault):
    return next(task for task in suite_of("telecom").tasks if fault in task.faults)


def hours(clock):
    return int(clock[:2]) + int(clock[3:5]) / 60 + 24 * clock.endswith("+1")


def flights(origin, destination):
    every = suite_of("airline").state.flights.scan()
    found = [each for each in every if (each.origin, each.destination) == (origin, destination)]
    assert found
    return found


@pytest.mark.parametrize(
    ("origin", "destination", "shortest", "longest"),
    [("JFK", "SFO", 6, 6.75), ("SFO", "JFK", 5.25, 5.75), ("BOS", "JFK", 1, 1.5)],
)
def test_a_flight_takes_as_long_as_a_real_one(origin, destination, shortest, longest):
    for flight in flights(origin, destination):
        departure, arrival = flight.scheduled_departure_time_est, flight.scheduled_arrival_time_est
        assert shortest <= hours(arrival) - hours(departure) <= longest


def test_a_morning_flight_from_the_west_leaves_after_six_local_time_and_is_still_in_the_air():
    morning, _ = flights("SFO", "DTW")
    assert hours(morning.scheduled_departure_time_est) - 3 >= 6
    assert hours(morning.scheduled_arrival_time_est) > 15
    assert morning.dates["2024-05-15"].status == "flying"


def new_reservation_ids(suite):
    ids = []
    for task in suite.tasks:
        for action in task.actions:
            if action.name == "book_reservation":
                booked = Environment(suite, task).call("agent", action.request())
                ids.append(json.loads(booked.result)["reservation_id"])
    return ids


def test_new_reservations_have_ids_that_vary_and_are_the_same_in_a_replay():
    ids = new_reservation_ids(suite_of("airline"))
    assert len(set(ids)) == len(ids) > 1
    assert ids == new_reservation_ids(suite_of("airline"))
    assert set(new_reservation_ids(suite_of("airline", 1))) == {"HATHAT"}


def test_an_overdue_bill_is_the_customers_latest_and_looks_like_the_next():
    suite, task = suite_of("telecom"), task_with("overdue_bill_suspension")
    owner = suite.state.customer_with_number(task.fact("phone")).customer_id
    listed = result(Environment(suite, task), "agent", "get_bills_for_customer", customer_id=owner)
    draft, overdue = json.loads(listed)
    assert (overdue["status"], overdue["due_date"]) == ("Overdue", "2025-02-15")
    assert overdue["total_due"] == draft["total_due"]
    assert len(overdue["bill_id"]) == len(draft["bill_id"])


def test_nothing_that_the_caller_sees_calls_a_wrong_apn_broken():
    environment = Environment(suite_of("telecom"), task_with("break_apn_settings"))
    assert result(environment, "caller", "check_apn_settings").startswith("APN name: prepaid")
    assert "broken" not in str([tool.spec for tool in environment.tools["caller"].values()])


@pytest.mark.parametrize("name", ["retail", "airline"])
def test_the_caller_knows_the_last_digits_of_their_own_card(name):
    suite = suite_of(name)
    for task in suite.tasks:
        known = task.user_scenario.instructions.known_info
        (user,) = [user for user in suite.state.users.scan() if f"{user.name}" in known]
        cards = [each for each in user.payment_methods.values() if each.source == "credit_card"]
        assert re.findall(r"card ends in (\d+)", known) == [card.last_four for card in cards]


@pytest.mark.slow
@pytest.mark.parametrize("name", BUILT_IN)
def test_the_reference_pair_passes_the_corrected_tasks(name):
    suite = suite_of(name)
    assert all(call(suite, task).success for task in suite.tasks)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_task_is_the_same_task_in_both_versions_and_no_other(name):
    old, new = suite_of(name, 1).tasks, suite_of(name).tasks
    assert all(map(is_same_task, old, new))
    assert not is_same_task(old[0], new[1].model_copy(update={"id": old[0].id}))


def test_tasks_from_a_file_run_on_the_version_that_they_were_generated_in():
    old, new = suite_of("airline", 1), suite_of("airline")
    for suite in (old, new):
        loaded = built_in_suite(suite.domain, 0, suite.tasks, "tasks.json")
        assert new_reservation_ids(loaded) == new_reservation_ids(suite)
    with pytest.raises(InputError, match="different versions"):
        built_in_suite(old.domain, 0, [old.tasks[0], new.tasks[1]], "tasks.json")


def test_a_part_of_the_instructions_that_has_no_words_is_left_out():
    instructions = Instructions(reason_for_call="A refund.", known_info=" ", task_instructions=".")
    assert str(instructions) == "Why you are calling: A refund."
