from dataclasses import replace

import pytest

from mmtau.domains.catalog import find_domain
from mmtau.domains.grading.needed_fields import needed_fields
from mmtau.domains.tasks import Action, Scenario
from mmtau.judges.checks import check
from mmtau.records import ToolCall
from tests.support.cases import ORDER, PHONE, agent, call, caller, cancel, case, look_up


def uses(checked):
    return [(use.field.value, use.right) for use in check(checked).field_uses]


def test_each_distinct_value_is_one_use_however_it_is_spelled():
    wrong = "202-555-0149"
    calls = [look_up(wrong), look_up("(202) 555 0149"), look_up(), look_up()]
    assert uses(case(caller(PHONE), agent("Found.", *calls))) == [(wrong, False), (PHONE, True)]


def test_a_value_that_the_caller_said_is_right_though_it_is_not_true():
    said = caller("It's two oh two, five five five, oh one nine nine.")
    assert uses(case(said, agent("No.", look_up("202-555-0199")))) == [("202-555-0199", True)]


@pytest.mark.parametrize(("arrived", "is_right"), [("{}#", True), ("{}", True), ("1{}9#", False)])
def test_a_keyed_value_counts_as_given(arrived, is_right):
    digits = PHONE.replace("-", "")
    keys = caller(f"{digits}#", arrived.format(digits)).model_copy(update={"kind": "keys"})
    [hearing] = check(case(keys, agent("Thanks."), modality="voice")).hearings
    assert (hearing.field.value, hearing.right) == (PHONE, is_right)


def test_a_value_that_was_only_heard_or_said_later_is_wrong():
    turns = [caller(PHONE, "202-555-0199"), agent("No.", look_up("202-555-0199"))]
    assert uses(case(*turns, caller("Not 202-555-0199!"))) == [("202-555-0199", False)]


@pytest.mark.parametrize(
    ("result", "is_use"),
    [
        ({"orders": [ORDER]}, False),
        ({ORDER: {}}, False),
        (f"The order is {ORDER}.", False),
        ({"orders": [f"{ORDER}8"]}, True),
        (f"The order is {ORDER}8.", True),
        (None, True),
    ],
)
def test_only_a_whole_value_in_an_earlier_successful_result_is_supplied(result, is_use):
    checked = case(caller("Hi."), agent("Done.", call("list_orders", result), cancel()))
    assert uses(checked) == ([(ORDER, True)] if is_use else [])


def test_a_name_within_an_email_address_is_not_supplied():
    calls = [call("search", {"email": "pat.lee@example.com"}), call("find", first_name="Pat")]
    assert uses(case(caller("Hi."), agent("Hm.", *calls))) == [("Pat", False)]


def test_a_value_that_only_its_own_result_echoes_is_a_use():
    assert uses(case(caller("Hi."), agent("", cancel(result={"id": ORDER})))) == [(ORDER, True)]


def test_a_task_without_facts_has_its_truth_in_its_text_and_actions():
    task = {"facts": (), "user_scenario": Scenario(instructions=f"Your number is {PHONE}.")}
    gold = [Action(name="cancel_pending_order", arguments={"order_id": ORDER})]
    turns = [caller(PHONE, "202-555-0199"), agent("Ok.", look_up(), cancel(), cancel("#W7654321"))]
    checked = case(*turns, task=task, actions=gold)
    assert uses(checked) == [(PHONE, True), (ORDER, True), ("#W7654321", False)]
    assert [hearing.right for hearing in check(checked).hearings] == [False]


def test_hearings_go_by_value_and_name_what_was_heard_instead():
    turns = [
        caller(PHONE, "202 555 0192"),
        agent("Again?"),
        caller(PHONE, "two oh two, mumble"),
        agent("Again?"),
        caller(PHONE, "two zero two five five five zero one four two"),
    ]
    hearings = check(case(*turns, modality="voice")).hearings
    assert [(h.turn, h.right, h.heard_as) for h in hearings] == [
        (1, False, "202-555-0192"),
        (3, False, None),
        (5, True, None),
    ]


def test_a_name_within_an_email_address_was_not_spoken():
    facts = [{"kind": "name", "value": "Pat"}, {"kind": "email", "value": "pat.lee@example.com"}]
    turns = [caller("It's pat.lee@example.com."), caller("I'm Pat, at pat.lee@example.com.")]
    hearings = check(case(*turns, task={"facts": facts}, modality="voice")).hearings
    assert [(h.turn, h.field.kind) for h in hearings] == [(1, "email"), (2, "name"), (2, "email")]


def test_word_errors_are_those_of_the_caller_in_voice():
    turns = [caller("my phone is broken", "my bone is"), agent("Oh dear."), caller("help me")]
    checked = check(case(*turns, modality="voice"))
    assert (checked.word_errors, checked.words) == (2, 6)


def test_text_has_no_hearings_and_no_words():
    checked = check(case(caller(PHONE)))
    assert (checked.hearings, checked.words) == ((), 0)


def test_the_answer_to_a_greeting_can_be_no_yes_but_any_later_answer_might():
    turns = [
        caller("Cancel it."),
        agent("Done. More?", cancel()),
        caller("Hm."),
        agent("", cancel()),
    ]
    assert [(c.turn, c.call) for c in check(case(*turns)).unprompted_calls] == [(2, 0)]


def test_a_failed_call_needed_a_yes_but_an_unreadable_one_is_no_action():
    unreadable = ToolCall(name="cancel", effect="irreversible", malformed="{", error=True)
    checked = check(case(caller("Cancel it."), agent("Oops.", unreadable, cancel(result=None))))
    assert [(c.turn, c.call) for c in checked.unprompted_calls] == [(2, 1)]


def test_without_a_caller_nothing_is_used_or_unprompted():
    checked = check(case(agent("", look_up(), cancel()), mode="no-user"))
    assert (checked.field_uses, checked.unprompted_calls) == ((), ())


def test_a_value_that_the_tasks_actions_need_is_tracked_though_the_task_lists_no_facts():
    prescription = Action(name="cancel_pending_order", arguments={"order_id": "RX-4471902"})
    plain = case(
        caller("It is RX-4471902.", "It is RX-4471903."),
        actions=[prescription],
        task={"facts": []},
        modality="voice",
    )
    needed = needed_fields(find_domain("retail"), plain.task)
    conversation = plain.conversation.model_copy(update={"needed_fields": needed})
    (hearing,) = check(replace(plain, conversation=conversation)).hearings
    assert (hearing.field.value, hearing.right) == ("RX-4471902", False)
