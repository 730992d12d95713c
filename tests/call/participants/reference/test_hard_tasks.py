"""The reference pair on hard tasks, where a mishearing can find another customer."""

import re

import pytest

from mmtau.call.participants.reference import DOMAINS
from mmtau.personas.persona import load_persona
from mmtau.records import TRANSFER_TOOL
from tests.support.reference_calls import agent_with, call, consents, hard_suite_of, mishearing

each_domain = pytest.mark.parametrize("domain", DOMAINS)
PERSONAS = ("none", "easy", "hard", "frustrated", "terse", "rambling")
TASKS_JUDGED = 12
"""Judging takes longer than the call, so consent is only checked on the first tasks."""
RETAIL = hard_suite_of("retail")


def assert_solved_with_consent(suite, **setting):
    for seed, task in enumerate(suite.tasks):
        persona = load_persona(PERSONAS[seed % len(PERSONAS)])
        outcome = call(suite, task, seed=seed, persona=persona, **setting)
        assert outcome.success, task.id
        if seed < TASKS_JUDGED:
            assert all(consents(suite, task, outcome)), task.id


@pytest.mark.slow
@each_domain
@pytest.mark.parametrize("reads_back", [True, False])
def test_it_solves_hard_tasks_in_text_with_or_without_reading_back(domain, reads_back):
    assert_solved_with_consent(hard_suite_of(domain, 0, 6), agent=agent_with(reads_back=reads_back))


@pytest.mark.slow
@each_domain
def test_it_solves_200_hard_tasks_in_text(domain):
    assert_solved_with_consent(hard_suite_of(domain, 1, 200))


class Idler:
    def __init__(self, context):
        pass

    async def reply(self, heard):
        return "Thanks for calling. Goodbye."


@each_domain
def test_an_agent_that_does_nothing_passes_no_hard_task(domain):
    suite = hard_suite_of(domain, 0, 6)
    assert not any(call(suite, task, agent=Idler).success for task in suite.tasks)


def retail_task_and_look_alike(identifies_by):
    """A task, its caller's record, and the record of the customer whose name sounds the same."""
    task = next(task for task in RETAIL.tasks if task.goal["identifies_by"] == identifies_by)
    users = list(RETAIL.state.users.scan())
    index = next(at for at, user in enumerate(users) if user.email == task.goal["email"])
    return task, users[index], users[index + 1 if index % 2 == 0 else index - 1]


def accounts_opened(outcome):
    return {used.arguments["user_id"] for used in outcome.used("get_user_details")}


@pytest.mark.parametrize(("way", "detail"), [("name_and_zip", "name"), ("email", "email")])
def test_only_reading_back_tells_the_caller_from_a_customer_who_sounds_the_same(way, detail):
    task, caller, other = retail_task_and_look_alike(way)
    # Each side hears the other customer's detail whenever the caller's is said without spelling.
    line = mishearing(str(getattr(caller, detail)), str(getattr(other, detail)), times=99)
    careful = call(RETAIL, task, agent_hears=line, caller_hears=line)
    assert careful.success
    assert accounts_opened(careful) == {caller.user_id}
    careless = call(RETAIL, task, agent=agent_with(reads_back=False), agent_hears=line)
    assert not careless.success
    assert accounts_opened(careless) == {other.user_id}


def test_the_spelling_alphabet_gets_through_where_letters_do_not():
    task, caller, _ = retail_task_and_look_alike("name_and_zip")

    def line(said):
        return re.sub(r"\b[A-Z]-", "Q-", said.replace(caller.name.last_name, "Mumble"))

    outcome = call(RETAIL, task, agent_hears=line, caller_hears=line)
    assert outcome.success
    assert not outcome.used("find_user_id_by_email")


def test_the_agent_gives_up_on_a_caller_who_is_not_a_customer():
    task, _, _ = retail_task_and_look_alike("email")
    stranger = {"email": "no.body@example.com", "name": {"first_name": "No", "last_name": "Body"}}
    outcome = call(RETAIL, task.model_copy(update={"goal": task.goal | stranger}))
    assert outcome.tool_calls[-1].name == TRANSFER_TOOL
    assert len(outcome.said("agent")) <= 14


def test_a_telecom_caller_who_is_found_by_name_is_told_from_one_who_sounds_the_same():
    suite = hard_suite_of("telecom")
    task = next(task for task in suite.tasks if not task.goal["customer_id"])
    born, name = task.goal["birth_date"], task.goal["name"]
    [other] = (
        customer.full_name
        for customer in suite.state.customers.scan()
        if customer.date_of_birth == born and customer.full_name != name
    )
    outcome = call(
        suite,
        task,
        agent_hears=lambda said: re.sub(r"\d{3}-555-\d{4}", "mumble", said.replace(name, other)),
    )
    looked_up = [used.arguments["full_name"] for used in outcome.used("get_customer_by_name")]
    assert [each.lower() for each in looked_up] == [other.lower(), name.lower()]
    assert outcome.success


def test_a_number_that_could_be_the_callers_other_line_is_read_back():
    suite = hard_suite_of("telecom", 0, 60)
    for task in suite.tasks:
        number = task.goal["phone_number"]
        line_ids = suite.state.customer_with_number(number).line_ids
        numbers = [suite.state.lines.peek(line_id).phone_number for line_id in line_ids]
        alike = [other for other in numbers if other != number and other[:-2] == number[:-2]]
        if alike and any("line_id" in action.arguments for action in task.actions):
            break
    assert call(suite, task, agent_hears=mishearing(number, alike[0])).success
    careless = agent_with(reads_back=False)
    assert not call(suite, task, agent=careless, agent_hears=mishearing(number, alike[0])).success
