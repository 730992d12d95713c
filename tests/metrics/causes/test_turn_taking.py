import asyncio
from dataclasses import replace

from mmtau.judges.checks import check
from mmtau.judges.rules import RulesJudge
from mmtau.metrics.causes.diagnosis import diagnose
from mmtau.records import TRANSFER_TOOL, Assessment, Criterion, Ending, Grade, ToolRequest
from tests.support.cases import PHONE, call, case, look_up
from tests.support.conversations import varied
from tests.support.timed_calls import (
    GREETING,
    agent,
    caller,
    prompt,
    stopped,
    timed_events,
    uh_huh,
)

NUMBER = f"My number is {PHONE}."
FAILED = Grade(success=False)


def cause(*turns, grade=FAILED, ending=Ending.USER_STOP, **how_it_ends):
    failed = case(grade=grade, ending=ending, modality="voice", turn_taking="duplex")
    events = timed_events(GREETING, *turns, **how_it_ends)
    failed = replace(failed, conversation=varied(failed.conversation, events=events))
    labels = asyncio.run(RulesJudge().judge(failed, 0)).labels
    assessment = Assessment(conversation=failed.conversation, checks=check(failed), labels=labels)
    return diagnose(assessment).cause


def transfer(start):
    return agent(start, start + 2, "I am transferring you.", tool_calls=[call(TRANSFER_TOOL)])


def test_a_number_that_was_cut_into_is_blamed_on_that_and_not_on_the_recogniser():
    half_heard = caller(3, 8, NUMBER, heard="My number is 202")
    assert cause(half_heard, stopped(6, 6.5, "Sorry"), transfer(9)) == "cut_off"
    assert cause(half_heard, transfer(9)) == "gave_up"


def test_a_number_that_was_cut_into_is_blamed_even_if_its_pieces_were_all_heard():
    assert cause(caller(3, 8, NUMBER), stopped(6, 6.5, "Sorry"), transfer(9)) == "cut_off"


def test_a_cut_in_that_the_call_got_past_is_not_blamed():
    found = agent(9, 11, "I found your account.", tool_calls=[look_up()])
    turns = (caller(3, 8, NUMBER), stopped(6, 6.5, "Sorry"), found, caller(12, 13), transfer(14))
    assert cause(*turns) == "needless_escalation"


def test_words_that_were_lost_under_the_agents_speech_were_talked_over():
    assert cause(agent(3, 12), caller(5, 8, NUMBER, heard=""), transfer(13)) == "talked_over"


def test_a_required_value_that_a_backchannel_cut_off_is_a_false_stop():
    untold = Criterion(part="COMMUNICATE", description="45", met=False, counts=True)
    grade = Grade(success=False, criteria=(untold,))
    later = (caller(10, 11), agent(12, 13), caller(14, 15), agent(16, 17), caller(18, 19, "Bye."))

    def cause_if_it_drops(words):
        cut = stopped(6, 8.3, "Your refund", unplayed=words)
        return cause(caller(3, 5), cut, uh_huh(8), *later, grade=grade)

    assert cause_if_it_drops("is $45.") == "false_stop"
    assert cause_if_it_drops("is on its way.") != "false_stop"


def test_a_false_stop_is_blamed_for_a_call_that_stalls_but_not_for_a_wrong_action():
    turns = (caller(3, 5), stopped(6, 8.3), uh_huh(8), caller(12, 13), transfer(14))
    assert cause(*turns) == "false_stop"
    acted_wrongly = Grade(success=False, wrong_calls=(ToolRequest(name="refund"),))
    assert cause(*turns, grade=acted_wrongly) != "false_stop"


def test_a_backchannel_that_the_agent_rightly_ignored_is_no_mishearing():
    ignored = varied(uh_huh(7), heard="")
    assert cause(caller(3, 5), agent(6, 12), ignored, transfer(13)) == "needless_escalation"


def test_a_caller_who_gives_up_on_a_silent_agent_hung_up_on_silence():
    turns = (caller(3, 5), prompt(10), prompt(15))
    assert cause(*turns, ending=Ending.TIMEOUT, end=20) == "hung_up_on_silence"
    assert cause(caller(3, 5), ending=Ending.AGENT_ERROR, hung_up=None) == "agent_error"


def test_a_call_that_reaches_its_limit_is_not_called_a_crash():
    limit = {"ending": Ending.TIMEOUT, "hung_up": None}
    assert cause(caller(3, 5), stopped(6, 1200), caller(30, 35), **limit) == "talked_over"
    assert cause(caller(3, 5), stopped(6, 1200), **limit) == "never_stopped"
    assert cause(caller(3, 5), agent(6, 8), caller(9, 10), agent(11, 12), **limit) != "agent_error"
