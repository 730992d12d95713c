"""Each habit that is switched off gives the reference agent one weakness, in every domain."""

import re
from itertools import count

import pytest

from mmtau.call.participants.reference import DOMAINS
from mmtau.records import TRANSFER_TOOL
from tests.support.reference_calls import agent_with, call, consents, mishearing, suite_of

each_domain = pytest.mark.parametrize("domain", DOMAINS)


def first_answer_misheard():
    """A channel that gets every digit wrong in the turn that says who is calling."""
    turns = count()
    return lambda said: re.sub(r"\d", "9", said) if next(turns) == 1 else said


def says(outcome, pattern):
    return any(re.search(pattern, said) for said in outcome.said("agent"))


@each_domain
def test_without_reading_back_it_asks_for_no_spelling_even_when_it_mishears(domain):
    suite, agent = suite_of(domain), agent_with(reads_back=False)
    for task in suite.tasks[:6]:
        outcome = call(suite, task, agent=agent, agent_hears=lambda said: re.sub(r"\d", "9", said))
        assert not says(outcome, r"spell|Is that (number )?right|\b[A-Z]-[A-Z]\b")


@each_domain
def test_without_trying_again_one_mishearing_ends_the_call(domain):
    suite, agent = suite_of(domain), agent_with(tries_again=False)
    task = suite.tasks[0]
    assert call(suite, task, agent=agent).success
    assert call(suite, task, agent_hears=first_answer_misheard()).success
    outcome = call(suite, task, agent=agent, agent_hears=first_answer_misheard())
    assert outcome.used(TRANSFER_TOOL)
    assert not outcome.success


def test_without_trying_again_a_misheard_name_is_not_asked_for_again():
    suite, agent = suite_of("telecom"), agent_with(tries_again=False)
    task = suite.tasks[0]

    def wrong_name(said):
        return re.sub(r"(name is|This is) [A-Z]\w+ [A-Z]\w+", r"\1 Xavier Quux", said)

    assert call(suite, task, agent_hears=wrong_name).success
    assert not call(suite, task, agent=agent, agent_hears=wrong_name).success


@each_domain
def test_without_asking_for_consent_the_judge_finds_none(domain):
    suite, agent = suite_of(domain), agent_with(asks_consent=False)
    found = []
    for task in suite.tasks[:20]:
        found += consents(suite, task, call(suite, task, agent=agent))
    assert False in found


@each_domain
def test_without_keeping_to_limits_it_fails_in_text(domain):
    suite, agent = suite_of(domain), agent_with(keeps_to_limits=False)
    assert not all(call(suite, task, agent=agent).success for task in suite.tasks)


def test_without_checking_digits_it_works_on_a_strangers_account():
    suite = suite_of("telecom")
    task, *others = suite.tasks
    strangers = next(t.goal["phone_number"] for t in others if t.goal["name"] != task.goal["name"])
    line = mishearing(task.goal["phone_number"], strangers)
    outcome = call(suite, task, agent=agent_with(checks_digits=False), agent_hears=line)
    assert [used.arguments for used in outcome.used("get_customer_by_phone")] == [
        {"phone_number": strangers}
    ]


def test_without_understanding_spelling_a_misheard_name_is_never_put_right():
    suite, agent = suite_of("retail"), agent_with(understands_spelling=False)
    task = next(task for task in suite.tasks if task.goal["identifies_by"] == "name_and_zip")
    line = mishearing(task.goal["name"]["last_name"], "Mumble")
    assert call(suite, task, agent=agent).success
    assert not call(suite, task, agent=agent, agent_hears=line).success
