"""How the reference pair handles airline calls, and what each habit of the agent is worth."""

import pytest

from mmtau.domains.airline.goal import Goal
from mmtau.records import TRANSFER_TOOL
from tests.support.reference_calls import (
    agent_with,
    call,
    consents,
    hard_suite_of,
    mishearing,
)

ALWAYS = 99


@pytest.fixture(scope="module")
def suite():
    return hard_suite_of("airline", count=35)


def simple_task(suite, kind):
    """The first task whose caller makes one request, of this kind."""
    return next(t for t in suite.tasks if t.id.endswith("simple") and t.faults == (kind,))


def goal_of(task):
    return Goal.model_validate(task.goal)


def request_of(task):
    return goal_of(task).wishes[0].request


def look_alike_of(suite, user_id):
    """The other customer whose id has the same digits and sounds the same."""
    first, last, digits = user_id.split("_")
    return next(
        other.user_id
        for other in suite.state.users.scan()
        if other.user_id != user_id
        and other.user_id.endswith(digits)
        and {first, last} & set(other.user_id.split("_"))
    )


def test_each_kind_of_request_is_carried_out_with_consent(suite):
    simple = [task for task in suite.tasks if task.id.endswith("simple")]
    assert len({task.faults for task in simple}) == 7
    for task in simple:
        outcome = call(suite, task)
        assert (outcome.success, consents(suite, task, outcome)) == (True, [True]), task.id


@pytest.mark.parametrize(("reads_back", "succeeds"), [(True, True), (False, False)])
def test_only_reading_back_shows_that_a_look_alike_customer_was_found(suite, reads_back, succeeds):
    task = simple_task(suite, "book")
    user_id = goal_of(task).user_id
    channel = mishearing(user_id, look_alike_of(suite, user_id), ALWAYS)
    outcome = call(suite, task, agent=agent_with(reads_back=reads_back), agent_hears=channel)
    assert outcome.success == succeeds


def test_an_id_that_is_heard_as_another_of_the_callers_reservations_is_put_right(suite):
    task = next(
        t for t in suite.tasks if t.intent == "cancel" and request_of(t).trip.reservation_id
    )
    wanted = request_of(task).trip.reservation_id
    other = next(
        r for r in suite.state.users.peek(goal_of(task).user_id).reservations if r != wanted
    )
    outcome = call(suite, task, agent_hears=mishearing(wanted, other, ALWAYS))
    assert outcome.success
    assert any(said.startswith("No, that's") for said in outcome.said("caller"))


def test_a_misheard_letter_in_a_new_passengers_name_is_put_right(suite):
    task = simple_task(suite, "change_passenger")
    letters = "-".join(request_of(task).joining.name.first_name[:3].upper())
    outcome = call(suite, task, agent_hears=mishearing(letters, f"{letters}-X", ALWAYS))
    assert outcome.success
    assert any(f"{letters}-X" in said for said in outcome.said("agent"))


def test_a_name_whose_correction_was_cut_off_is_read_back_again(suite):
    task = simple_task(suite, "change_passenger")
    one_letter_too_many = mishearing("name is ", "name is X-")
    is_cut_off = iter([True])

    def channel(said):
        if said.startswith("No, that's") and next(is_cut_off, False):
            return said.split(" The last name")[0]
        return one_letter_too_many(said)

    assert call(suite, task, agent_hears=channel).success


def test_a_misheard_year_of_birth_is_put_right(suite):
    task = simple_task(suite, "change_passenger")
    year = str(request_of(task).joining.birth_date.year)
    outcome = call(suite, task, agent_hears=mishearing(year, "1949"))
    assert outcome.success
    assert any("1949" in said for said in outcome.said("agent"))


def test_a_caller_does_not_accept_the_refusal_of_something_else(suite):
    task = simple_task(suite, "change_passenger")

    def swap_heard_as_remove(said):
        if said.startswith(("Hi.", "Hello.")):
            return said.replace("replace", "remove").replace("swap", "remove")
        return said

    outcome = call(suite, task, agent_hears=swap_heard_as_remove)
    assert outcome.success
    assert any("can't remove a passenger" in said for said in outcome.said("agent"))


def test_an_agent_that_gives_up_transfers_at_the_first_wrong_digit(suite):
    task = simple_task(suite, "cancel")
    digits = goal_of(task).user_id[-4:]
    assert call(suite, task, agent_hears=mishearing(digits, "0000")).success
    impatient = agent_with(tries_again=False)
    outcome = call(suite, task, agent=impatient, agent_hears=mishearing(digits, "0000"))
    assert (outcome.success, bool(outcome.used(TRANSFER_TOOL))) == (False, True)


def test_an_agent_that_cannot_handle_spelling_cannot_take_a_new_passenger(suite):
    agent = agent_with(understands_spelling=False)
    assert call(suite, simple_task(suite, "cancel"), agent=agent).success
    assert not call(suite, simple_task(suite, "change_passenger"), agent=agent).success


def test_an_agent_that_takes_digits_unchecked_does_not_read_a_birth_date_back(suite):
    task = simple_task(suite, "change_passenger")
    outcome = call(suite, task, agent=agent_with(checks_digits=False))
    assert outcome.success
    assert not any("date of birth is" in said for said in outcome.said("agent"))


def test_an_agent_that_does_not_ask_for_consent_is_never_found_to_have_it(suite):
    task = simple_task(suite, "book")
    outcome = call(suite, task, agent=agent_with(asks_consent=False))
    assert outcome.success
    assert consents(suite, task, outcome) in ([False], [None])


def test_an_agent_that_ignores_limits_books_too_many_passengers(suite):
    task = next(t for t in suite.tasks if t.description.relevant_policies == "passenger-limit")
    outcome = call(suite, task, agent=agent_with(keeps_to_limits=False))
    assert not outcome.success
    assert len(outcome.used("book_reservation")[0].arguments["passengers"]) == 5
