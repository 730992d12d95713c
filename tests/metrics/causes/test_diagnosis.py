import asyncio

import pytest

from mmtau.domains.grading.accounts import RIGHT_ACCOUNT
from mmtau.judges.checks import check
from mmtau.judges.rules import RulesJudge
from mmtau.metrics.causes.diagnosis import diagnose
from mmtau.metrics.causes.suspects import suspect_turns
from mmtau.records import (
    TRANSFER_TOOL,
    Assessment,
    Criterion,
    Ending,
    FieldValue,
    Grade,
    ToolRequest,
)
from mmtau.records.experiments import Experiment, TurnTest
from tests.support.cases import ORDER, PHONE, agent, call, caller, cancel, case, look_up

WRONG_PHONE, WRONG_ORDER = "555-999-0000", "#W1234561"
SAYS_PHONE = caller(f"My number is {PHONE}.")
PHONE_MISHEARD = caller(f"My number is {PHONE}.", f"My number is {WRONG_PHONE}.")
ORDER_MISHEARD = caller(f"Cancel order {ORDER}.", f"Cancel order {WRONG_ORDER}.")
GARBLED = caller("I would like to cancel an order.", "A wood-lined council border.")
NAME_MISHEARD = caller("I am Shayne Cole.", "I am Shane Cole.")
AGAIN = "Sorry, could you say that again?"
TRANSFER = agent("I am transferring you.", call(TRANSFER_TOOL))
NAMED = {"facts": [FieldValue(kind="name", value="Shayne Cole")]}


def assessed(*turns, experiment=None, grade=Grade(success=False), **more):  # noqa: B008
    failed = case(*turns, grade=grade, modality="voice", channel="phone", **more)
    labels = asyncio.run(RulesJudge().judge(failed, 0)).labels
    return Assessment(
        conversation=failed.conversation, checks=check(failed), labels=labels, experiment=experiment
    )


def blamed(*turns, **more):
    found = diagnose(assessed(*turns, **more))
    return found.cause, found.mishearing and found.mishearing.turn


def not_found(phone=WRONG_PHONE):
    return agent(f"I found no account. {AGAIN}", look_up(phone))


def test_a_misheard_value_that_is_used_unchecked():
    turns = (ORDER_MISHEARD, agent("It is cancelled.", cancel(WRONG_ORDER)), caller("Thanks."))
    assert blamed(*turns) == ("unchecked_value", 1)


def test_a_value_that_stays_wrong_after_a_read_back_was_not_unchecked():
    read_back = agent(f"Shall I cancel order {WRONG_ORDER}?")
    done = agent("It is cancelled.", cancel(WRONG_ORDER))
    assert blamed(ORDER_MISHEARD, read_back, caller("Yes."), done) == ("misheard_field", 1)


def test_looking_up_one_misheard_number_after_another_is_unchecked_too():
    turns = (PHONE_MISHEARD, not_found(), PHONE_MISHEARD, not_found(), PHONE_MISHEARD, TRANSFER)
    assert blamed(*turns) == ("unchecked_value", 1)


def test_a_good_look_up_in_the_turn_that_transfers_does_not_get_past_a_mishearing():
    number = f"My number is {PHONE}."
    introduction = caller(f"I am Shayne Cole. {number}", f"I am chain gold. {number}")
    gives_up = agent("I am transferring you.", look_up(PHONE), call(TRANSFER_TOOL))
    assert blamed(introduction, gives_up, **NAMED) == ("gave_up", 1)


def test_a_misheard_opening_is_not_a_first_try_at_a_number():
    asks = agent("What is your phone number?")
    assert blamed(GARBLED, asks, PHONE_MISHEARD, TRANSFER) == ("gave_up", 3)


def test_a_transfer_after_one_mishearing_is_giving_up():
    assert blamed(GARBLED, TRANSFER, caller("Bye.", "Buy.")) == ("gave_up", 1)
    gives_up = agent("I am transferring you.", look_up(WRONG_PHONE), call(TRANSFER_TOOL))
    assert blamed(PHONE_MISHEARD, gives_up) == ("gave_up", 1)


def test_a_field_that_the_call_got_past_is_not_blamed_for_a_sentence_that_stopped_it():
    found = agent("Thanks. What can I do for you?", look_up())
    turns = (PHONE_MISHEARD, not_found(), SAYS_PHONE, found, GARBLED, agent(AGAIN), GARBLED)
    assert blamed(*turns, TRANSFER) == ("misheard_speech", 5)


def test_serving_the_look_alike_that_a_mishearing_found_is_a_fault_of_hearing():
    unmet = Criterion(part="ACTION", description=RIGHT_ACCOUNT, met=False, counts=True)
    grade = Grade(success=False, criteria=(unmet,))

    def served(tool_call):
        found = tool_call.model_copy(update={"error": False, "identifies": True, "result": "C2"})
        return agent("Found you. Please restart your phone.", found), caller("It works, thanks.")

    by_phone = served(look_up(WRONG_PHONE))
    assert blamed(PHONE_MISHEARD, *by_phone, grade=grade) == ("unchecked_value", 1)
    name = (FieldValue(kind="name", value="Shane Cole"),)
    by_name = served(call("get_customer_by_name").model_copy(update={"critical": name}))
    cause, turn = blamed(NAME_MISHEARD, *by_name, grade=grade, task=NAMED)
    assert cause in ("unchecked_value", "spelling")
    assert turn == 1


def test_a_name_that_is_never_spelled():
    turns = (NAME_MISHEARD, agent(AGAIN), NAME_MISHEARD, TRANSFER)
    assert blamed(*turns, task=NAMED) == ("spelling", 1)


def test_a_name_that_arrives_only_as_the_agent_gives_up_is_no_ordinary_sentence():
    turns = (NAME_MISHEARD, agent(AGAIN), NAME_MISHEARD, agent(AGAIN), caller("I am Shayne Cole."))
    assert blamed(*turns, TRANSFER, task=NAMED) == ("spelling", 1)


def test_a_spelling_can_be_asked_for_in_any_words():
    lost = caller("It's S-H-A-Y-N-E C-O-L-E.", "")
    turns = (NAME_MISHEARD, agent("One letter at a time?"), lost, TRANSFER)
    assert blamed(*turns, task=NAMED) == ("misheard_field", 1)


def test_an_agent_that_may_have_asked_again_in_spanish_did_not_give_up_at_once():
    garbled = caller("Quiero cancelar un pedido.", "")
    turns = (garbled, agent("Perdón, ¿me lo repite?"), caller("Que lo anule."), TRANSFER)
    assert blamed(*turns, language="es") == ("misheard_speech", 1)
    assert blamed(garbled, TRANSFER, language="es") == ("gave_up", 1)


def test_an_agent_that_got_a_repeat_did_not_give_up_at_once():
    heard_right = caller(GARBLED.said)
    assert blamed(GARBLED, agent("Hm."), heard_right, TRANSFER)[0] != "gave_up"


def test_a_value_that_was_heard_and_ignored_stays_the_cause_if_there_was_nothing_to_replay():
    turns = (SAYS_PHONE, agent(AGAIN), SAYS_PHONE, TRANSFER)
    not_replayed = Experiment(conversation="c", finding="not_hearing")
    assert blamed(*turns, experiment=not_replayed) == ("value_not_understood", 1)


def test_a_spelling_that_is_heard_and_ignored():
    spelled = caller("It's S-H-A-Y-N-E C-O-L-E.", "It's S H A Y N E, C O L E.")
    turns = (NAME_MISHEARD, agent(AGAIN), spelled, agent(AGAIN), spelled, TRANSFER)
    assert blamed(*turns, task=NAMED) == ("spelling", 3)


@pytest.mark.parametrize(
    ("heard", "cause"),
    [
        ("It's Sierra, Hotel, Alphur, Yankee, November, Echo, Cole.", "spelling"),
        ("It's a rare old tell of a young key member.", "misheard_field"),
    ],
)
def test_a_spelling_is_blamed_on_the_line_only_if_it_could_not_be_followed(heard, cause):
    spelled = caller("It's Sierra, Hotel, Alpha, Yankee, November, Echo, Cole.", heard)
    turns = (NAME_MISHEARD, agent(AGAIN), spelled, agent(AGAIN), spelled, TRANSFER)
    assert blamed(*turns, task=NAMED)[0] == cause


def test_a_value_that_is_heard_in_a_form_that_the_agent_cannot_read():
    in_groups = caller(f"It is {PHONE}.", f"It is {', '.join(PHONE.split('-'))}.")
    turns = (in_groups, agent(AGAIN), in_groups, TRANSFER)
    assert blamed(*turns) == ("value_not_understood", 1)


def test_an_argument_that_was_said_and_not_heard():
    wrong, right = (ToolRequest(name="refuel", arguments={"gb": gb}) for gb in (50, 15))
    grade = Grade(success=False, wrong_calls=(wrong,), missing_calls=(right,))
    asks = caller("Please add 15 gigabytes to my plan.", "Please add 50 gigabytes to my plan.")
    done = agent("Done.", call("refuel", "ok", "write", gb=50))
    assert blamed(asks, done, caller("Thanks."), grade=grade) == ("misheard_request", 1)


def test_a_refusal_after_a_repaired_mishearing_is_not_blamed_on_hearing():
    refuses = agent("I can't cancel that order. Goodbye.", look_up())
    turns = (PHONE_MISHEARD, not_found(), SAYS_PHONE, refuses, caller("Fine, bye.", "Find by."))
    assert blamed(*turns)[1] is None


def test_a_crash_is_its_own_cause():
    assert blamed(GARBLED, ending=Ending.AGENT_ERROR) == ("agent_error", None)


def test_replays_overrule_the_record():
    turns = (GARBLED, agent("Your number?"), PHONE_MISHEARD, not_found(), PHONE_MISHEARD, TRANSFER)
    rescued = Experiment(conversation="c", finding="one_turn", decisive=TurnTest(turn=1))
    fails_anyway = Experiment(conversation="c", finding="not_hearing", heard_as_said=[False] * 4)
    assert blamed(*turns) == ("unchecked_value", 3)
    assert blamed(*turns, experiment=rescued) == ("misheard_request", 1)
    assert blamed(*turns, experiment=fails_anyway)[1] is None


def test_the_likeliest_turn_is_tested_first_and_mere_punctuation_only_if_nothing_else_changed():
    harmless, same = caller("That is fine by me.", "That is wine by me."), caller("Yes.", "yes")
    done = agent("It is cancelled.", cancel(WRONG_ORDER))
    turns = (ORDER_MISHEARD, agent("Really?"), harmless, agent("Sure?"), same, done)
    assert suspect_turns(assessed(*turns)) == [1, 3]
    assert suspect_turns(assessed(same, done)) == [1]
