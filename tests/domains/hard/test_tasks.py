import subprocess
import sys
from functools import cache

import pytest

from mmtau import fields
from mmtau.domains.catalog import BUILT_IN, find_domain, generate_suite
from mmtau.domains.grading.replay import grade
from mmtau.domains.grading.verification import solution
from mmtau.domains.hard.ids import mishearings
from tests.support.bank import calling

each_domain = pytest.mark.parametrize("domain", BUILT_IN)


@cache
def hard_suite(domain, seed=0, count=15):
    return generate_suite(find_domain(domain), seed, count, hard=True)


def look_alikes(suite):
    """For each id that a tool takes, the id that the agent would use after a mishearing."""
    state = suite.state
    if suite.domain.name == "telecom":
        line_ids = {line.phone_number: line.line_id for line in state.lines.scan()}
        return {line_ids[said]: line_ids[heard] for said, heard in misheard(line_ids).items()}
    records = state.orders if suite.domain.name == "retail" else state.reservations
    users = list(state.users)
    homophones = dict(zip(users[::2], users[1::2], strict=True))
    return misheard(set(records)) | homophones | {b: a for a, b in homophones.items()}


def misheard(values):
    """Maps each value to another that sounds like it. It fails if one has none."""
    return {value: min(each for each in mishearings(value) if each in values) for value in values}


def misdirected(suite, call, wrong_ids):
    """The tool call made on the look-alike of its record, or None if it names no record."""
    keys = {"user_id", "order_id", "reservation_id", "line_id", "id"} & call.arguments.keys()
    if not keys:
        return None
    arguments = call.arguments | {key: wrong_ids[call.arguments[key]] for key in keys}
    if "line_id" in keys:
        owner = suite.state.customers.find(line_ids=arguments["line_id"])
        arguments["customer_id"] = owner.customer_id
    return calling(call.name, **arguments)


def count_failures_on_look_alikes(suite):
    """Makes each change in each solution on the look-alike, and checks that the task fails."""
    wrong_ids, failures = look_alikes(suite), 0
    for task in suite.tasks:
        turns = solution(suite, task)
        assert grade(suite, task, turns).success
        assert not grade(suite, task, []).success
        for at, turn in enumerate(turns):
            for call in turn.tool_calls:
                if call.effect != "read" and (wrong := misdirected(suite, call, wrong_ids)):
                    outcome = grade(suite, task, [*turns[:at], wrong, *turns[at + 1 :]])
                    assert not outcome.success, task.id
                    failures += 1
    return failures


@each_domain
def test_the_solution_passes_but_idling_or_acting_on_a_look_alike_fails(domain):
    assert count_failures_on_look_alikes(hard_suite(domain)) >= 4


@pytest.mark.slow
@each_domain
def test_more_tasks_of_another_seed_are_fair_too(domain):
    assert count_failures_on_look_alikes(hard_suite(domain, seed=11, count=50)) >= 15


@pytest.mark.parametrize(("domain", "table"), [("retail", "orders"), ("airline", "reservations")])
def test_a_look_alike_may_be_the_callers_own_or_a_strangers(domain, table):
    records = getattr(hard_suite(domain).state, table)
    same_owner = {
        records.peek(said).user_id == records.peek(heard).user_id
        for said, heard in misheard(set(records)).items()
    }
    assert same_owner == {True, False}


def test_a_telecom_customer_has_a_look_alike_by_id_and_by_name_and_birth_date():
    customers = hard_suite("telecom").state.customers
    assert len(misheard(set(customers))) == 300
    rows = list(customers.scan())
    for one, other in zip(rows[::2], rows[1::2], strict=True):
        assert one.date_of_birth == other.date_of_birth
        assert one.full_name.lower() != other.full_name.lower()


def test_phone_numbers_stay_in_the_range_that_is_reserved_for_fiction():
    assert all("-555-01" in line.phone_number for line in hard_suite("telecom").state.lines.scan())


def passengers_on_file(suite, task):
    """The names and birth dates that an airline agent can copy from the caller's reservations."""
    if suite.domain.name != "airline":
        return set()
    user = suite.state.users.peek(task.goal["user_id"])
    values = {user.dob}
    for reservation in map(suite.state.reservations.peek, user.reservations):
        for passenger in reservation.passengers:
            values.update(passenger.model_dump().values())
    return values


def check_facts(suite):
    for task in suite.tasks:
        if task.description and task.description.relevant_policies == "passenger-count":
            continue  # As in the built-in tasks, its facts include a passenger who is never named.
        told, on_file = str(task.user_scenario.instructions), passengers_on_file(suite, task)
        facts = [fact for fact in task.facts if fact.value not in on_file]
        assert facts
        for fact in facts:
            assert fields.mentions(fact.kind, fact.value, told), fact
            assert fields.mentions(fact.kind, fact.value, fields.spoken_form(told)), fact


@each_domain
def test_the_caller_is_told_every_fact_that_is_not_on_file_and_can_say_it(domain):
    check_facts(hard_suite(domain))


@pytest.mark.slow
@each_domain
def test_the_first_tasks_do_not_depend_on_how_many_are_asked_for(domain):
    assert hard_suite(domain, count=3).tasks == hard_suite(domain).tasks[:3]
    assert all(task.id.startswith("hard-") for task in hard_suite(domain).tasks)


@pytest.mark.slow
def test_a_seed_gives_the_same_tasks_in_any_process_and_only_hard_ones_import_faker(monkeypatch):
    program = """
import sys
from mmtau.domains.catalog import find_domain, generate_suite
generate_suite(find_domain("airline"), 0, 1)
print("faker" in sys.modules)
print(generate_suite(find_domain("airline"), 0, 3, hard=True).tasks[2].model_dump_json())
"""
    monkeypatch.setenv("PYTHONHASHSEED", "123")
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.splitlines() == ["False", hard_suite("airline").tasks[2].model_dump_json()]
