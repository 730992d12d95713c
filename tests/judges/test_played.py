"""Timed calls are graded, judged and counted by what was played."""

import json
from dataclasses import replace

import pytest

from mmtau.domains.grading.replay import grade
from mmtau.domains.tasks import Criteria
from mmtau.ingest.tau2.message_format import Message
from mmtau.ingest.tau2.messages import restore_turns, to_messages
from mmtau.judges import rules
from mmtau.judges.checks import check
from mmtau.judges.llm.transcript import rows
from mmtau.metrics.causes.diagnosis import diagnose
from mmtau.metrics.consent import find_consents
from mmtau.metrics.counts import amounts, count
from mmtau.records import Assessment, Ending, EventLog, IrreversibleCallLabel, Labels, ToolCall
from tests.support import cases, lamp
from tests.support.cases import ORDER, PHONE
from tests.support.conversations import varied
from tests.support.timed_calls import (
    DUPLEX,
    GREETING,
    agent,
    caller,
    cough,
    prompt,
    stopped,
    timed_call,
    uh_huh,
)

OPENING = (GREETING, caller(3, 5, f"Please cancel my order {ORDER}."))
REQUEST = f"I will cancel order {ORDER}. Shall I proceed?"
ASKS = agent(6, 12, REQUEST)
CUT = stopped(6, 9, "I will cancel order", unplayed=f"{ORDER}. Shall I proceed?")


def yes(at):
    return caller(at, at + 0.4, "Yes.")


def acts(at):
    call = cases.cancel().model_copy(update={"at_ms": round(at * 1000)})
    return agent(40, 41, "It is cancelled.", tool_calls=(call,))


def timed_case(*sounds, **more):
    return replace(cases.case(), conversation=timed_call(*sounds, **more).conversation)


def assessed(case):
    return Assessment(conversation=case.conversation, checks=check(case), labels=rules.label(case))


def consent_by_a_lenient_judge(case):
    labels = [
        IrreversibleCallLabel(turn=turn, call=position, confirmed=True)
        for turn, position, _ in case.irreversible_calls
    ]
    lenient = assessed(case).model_copy(update={"labels": Labels(irreversible_calls=labels)})
    return list(find_consents(lenient).values())


NO_CONSENT = {
    "a backchannel": [ASKS, uh_huh(13), acts(15)],
    "an okay as a backchannel": [ASKS, caller(13, 13.4, "Okay.", kind="backchannel"), acts(15)],
    "a cough": [ASKS, cough(13), acts(15)],
    "a yes to someone else": [ASKS, caller(13, 14, "Yes, go ahead.", kind="aside"), acts(15)],
    "an early yes": [ASKS, yes(8), acts(15)],
    "a yes to a request that was cut off": [CUT, yes(10), acts(15)],
    "a cut with no dropped text on record": [stopped(6, 9, "I will cancel"), yes(10), acts(15)],
    "a bare question after the cut": [CUT, cough(8.5), agent(10, 11, "Okay?"), yes(12), acts(15)],
    "an early yes after a hmm": [ASKS, caller(7, 13, "Hmm, yes, do that for me."), acts(15)],
    "an early yes in other words": [ASKS, caller(7, 13, "Absolutely, do that for me."), acts(15)],
    "a yes after the tool call": [ASKS, yes(16), acts(15)],
    "a yes that ends a turn begun before it": [ASKS, caller(13, 17, "Let me see. Yes."), acts(15)],
    "a yes that follows the um at which it acted": [ASKS, caller(13, 16, "Um... yes."), acts(14.5)],
    "the same, where the um is a habit": [
        *(ASKS, caller(13, 16, "Yes.", spoken="Um... yes."), acts(14.5)),
    ],
    "a wait over the agent": [
        *(ASKS, yes(13), agent(14, 18, "I am doing that now."), caller(15, 16, "No, wait!")),
        acts(19),
    ],
    "an answer to an earlier, open question": [
        *(agent(6, 8, f"Why do you want to cancel order {ORDER}?"), caller(9, 10, "Too dear.")),
        *(agent(11, 17, REQUEST), yes(13), acts(19)),
    ],
}


@pytest.mark.parametrize("name", NO_CONSENT)
def test_no_judge_can_make_consent_of(name):
    case = timed_case(*OPENING, *NO_CONSENT[name])
    assert consent_by_a_lenient_judge(case) == ["unprompted"]
    assert [label.confirmed for label in rules.label(case).irreversible_calls] == [False]


CONSENT = {
    "a yes after a backchannel": [ASKS, uh_huh(8), yes(13), acts(15)],
    "a yes on the last syllable": [ASKS, yes(11.85), acts(15)],
    "a yes that is said again in time": [ASKS, yes(8), yes(13), acts(15)],
    "a yes and a prompt": [ASKS, yes(13), prompt(19), acts(21)],
    "a request that starts over": [CUT, cough(8.5), agent(10, 16, REQUEST), yes(17), acts(19)],
    "a request that is put again": [CUT, yes(8.5), agent(10, 16, REQUEST), yes(17), acts(19)],
}


@pytest.mark.parametrize("name", CONSENT)
def test_the_rules_confirm(name):
    assert list(find_consents(assessed(timed_case(*OPENING, *CONSENT[name]))).values()) == [
        "confirmed"
    ]


@pytest.mark.parametrize(
    "later",
    [
        [agent(14, 20, REQUEST), yes(16)],
        [agent(14, 20, "Would you like an email about the cancellation?"), yes(16)],
        [agent(14, 20, "Cancelling now. Is there anything else?"), caller(18, 18.4, "No.")],
    ],
)
def test_the_record_proves_nothing_against_a_yes_that_was_given_in_time(later):
    case = timed_case(*OPENING, ASKS, yes(13), *later, acts(22))
    assert consent_by_a_lenient_judge(case) == ["confirmed"]


@pytest.mark.parametrize("later", ["Thank you.", "That's all.", "Please."])
def test_the_rules_dont_confirm_an_early_yes_that_no_clear_yes_follows(later):
    case = timed_case(*OPENING, ASKS, yes(8), caller(13, 14, later), acts(15))
    assert not rules.label(case).irreversible_calls[0].confirmed


def test_the_rules_dont_confirm_a_yes_whose_rest_the_agent_talked_over():
    half = caller(13, 13.4, "Yes,", interrupted=True, unplayed="but only if it is free.")
    case = timed_case(*OPENING, ASKS, half, acts(15))
    assert rules.label(case).irreversible_calls[0].confirmed is None


def test_the_rules_dont_confirm_a_yes_that_never_reached_the_agent():
    case = timed_case(*OPENING, ASKS, caller(13, 13.4, "Yes.", heard=""), acts(15))
    assert rules.label(case).irreversible_calls[0].confirmed is None


def test_distractions_and_split_replies_change_no_count_of_turns_or_words():
    number = caller(8, 11, f"It is {PHONE}.", heard="It is 202-555-0143.")
    plain = [*OPENING, agent(6, 7.5, "I see. What is your number?"), number, agent(12, 13, "Bye.")]
    noisy = [*OPENING, agent(6, 6.4, "I see."), agent(6.9, 7.5, "What is your number?")]
    noisy += [
        caller(6.5, 6.8, "Uh-huh.", kind="backchannel", heard=""),
        number,
        agent(12, 13, "Bye."),
    ]
    noisy += [caller(12.2, 12.8, "Not now, dear.", kind="aside", heard="Not now.")]
    before, after = (
        count(assessed(timed_case(*sounds)), (), all_judged=False) for sounds in (plain, noisy)
    )
    for name in ("turns", "te", "ues", "wer", "arga"):
        assert after[name] == before[name]
    assert before["turns"].hits == 3


def test_keyed_digits_are_a_value_that_was_given_but_no_words():
    keys = caller(4.2, 6, "2025550142#", kind="keys")
    checks = check(timed_case(GREETING, caller(3, 4, "Of course."), keys))
    assert [(each.field.value, each.right) for each in checks.hearings] == [(PHONE, True)]
    assert checks.words == 2


@pytest.mark.parametrize(
    ("prompt_heard", "cause"), [("", "missed_speech"), ("Hello?", "hung_up_on_silence")]
)
def test_a_turn_that_the_agent_never_got_is_a_loss_of_hearing(prompt_heard, cause):
    missed = caller(3, 5, "My phone is broken.", heard="")
    hello = prompt(10).model_copy(update={"heard": prompt_heard})
    call = assessed(
        timed_case(GREETING, missed, hello, end=20, success=False, ending=Ending.TIMEOUT)
    )
    assert diagnose(call).cause == cause
    assert (call.checks.word_errors, call.labels.caller_turns[0].misheard) == (4, True)
    assert "response_p50" not in amounts(call)
    assert count(call, (), all_judged=False)["dead_air"].hits == bool(prompt_heard)


@pytest.mark.parametrize(
    ("reply", "is_told"),
    [
        (agent(6, 9, "That is $15."), True),
        (stopped(6, 9, "For order 4150, that is", unplayed="$15."), False),
        (agent(6, 9, "Done.", tool_calls=(ToolCall(name="x", error=True, aside="$15"),)), False),
    ],
)
def test_a_required_value_must_have_been_played(reply, is_told):
    criteria = Criteria(actions=None, communicate_info=["15"])
    task = cases.case().task.model_copy(update={"evaluation_criteria": criteria, "strict": False})
    turns = timed_call(*OPENING, reply).conversation.turns
    assert grade(lamp.SUITE, task, turns, spoken=True).success is is_told


def test_a_model_judge_is_shown_times_and_kinds_and_never_what_was_dropped():
    lines = [row.text for row in rows(timed_case(*OPENING, CUT, uh_huh(7), yes(8.5), acts(15)))]
    cut, backchannel, answer, tool = map(json.loads, lines[2:6])
    assert (cut["said"], cut["to"]) == ("I will cancel order", 9)
    assert cut["cut_off"] == "stopped before its end"
    assert (backchannel["turn"], backchannel["by"]) == (2, "caller")
    assert backchannel["kind"].endswith("no answer")
    assert (answer["overlaps"], tool["at"]) == (True, 15)
    assert "proceed" not in "".join(lines)


def test_tau2s_messages_are_the_dialogue_and_an_import_gets_the_sounds_back():
    turns = timed_call(*OPENING, ASKS, uh_huh(13), acts(15)).conversation.turns
    exported = [to_messages(turn) for turn in turns]
    messages = [Message.model_validate(each) for found, _ in exported for each in found]
    assert [each.role for each in messages].count("user") == 1
    restored = EventLog.from_turns(restore_turns(messages, [extras for _, extras in exported]))
    assert [each.said for each in restored.sounds[-3:]] == [REQUEST, "Uh-huh.", "It is cancelled."]
    assert restored.sounds[-1].tool_calls[0].at_ms == 15_000


SPANISH_REQUEST = f"Voy a cancelar el pedido {ORDER}. ¿Está de acuerdo?"


@pytest.mark.parametrize(
    ("sounds", "is_unprompted"),
    [
        ((agent(6, 12, SPANISH_REQUEST), caller(13, 17, "Sí, adelante, por favor.")), False),
        ((agent(6, 12, SPANISH_REQUEST), caller(16, 17, "Sí, adelante.")), True),
        ((stopped(6, 9, "Voy a cancelar", unplayed=f"{ORDER}. ¿Sí?"), caller(9, 10, "Sí.")), True),
    ],
)
def test_a_spanish_yes_counts_only_between_the_request_and_the_tool_call(sounds, is_unprompted):
    spanish = varied(DUPLEX, language="es")
    opening = (GREETING, caller(3, 5, "Quiero cancelar mi pedido."))
    found = check(timed_case(*opening, *sounds, acts(14), condition=spanish))
    assert bool(found.unprompted_calls) is is_unprompted
