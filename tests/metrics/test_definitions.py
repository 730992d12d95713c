"""Each metric on a conversation small enough to work out by hand."""

import pytest

from mmtau.analysis.results.measuring import measure
from mmtau.metrics.definitions import TWELVE
from mmtau.records import (
    HEARING_UNKNOWN,
    Checks,
    FieldHearing,
    FieldUseLabel,
    FieldValue,
    Labels,
    ToolCall,
    Turn,
)
from tests.support.conversations import (
    TEXT,
    VOICE,
    agent,
    agent_label,
    assessment,
    call_label,
    caller,
    caller_label,
    error_label,
    exchanges,
    varied,
)

PHONE = FieldValue(kind="phone", value="555-201-0139")
WRONG_PHONE = FieldValue(kind="phone", value="555-201-0135")
NAME = FieldValue(kind="name", value="Mia Okafor")
REFUEL = ToolCall(name="refuel_data", effect="irreversible")

TURNS = (
    agent("How can I help?"),
    caller("I'm out of data on 555-201-0139.", heard="I'm out of data on 555-201-0135."),
    agent("I can't find that number. Could you repeat it?"),
    caller("555-201-0139, Mia Okafor."),
    agent("Could you spell your name?"),
    caller("O, K, A, F, O, R."),
    agent("Shall I add 1 GB for $2?"),
    caller("Yes. And, um, maybe the other thing."),
    agent("I added 1 GB, and another.", tool_calls=(REFUEL, REFUEL)),
    caller("I didn't want two."),
)
LABELS = Labels(
    agent_turns=(
        agent_label(0),
        agent_label(2, clarification=(True, True), confirmation=(True, False)),
        agent_label(4, necessary=False, clarification=(False, True), confirmation=(True, False)),
        agent_label(6, confirmation=(True, True)),
        agent_label(8, clarification=(True, False), confirmation=(True, False)),
    ),
    caller_turns=(
        caller_label(1, misheard=True),
        *(caller_label(turn, effort=turn != 7) for turn in (3, 5, 7, 9)),
    ),
    irreversible_calls=(call_label(True, turn=8), call_label(False, turn=8, call=1)),
    field_uses=(FieldUseLabel(turn=2, field=WRONG_PHONE, right=True),),
    errors=(
        error_label(1, noticed_at=2, repaired_at=6),
        error_label(4, source="tool"),
        error_label(8, noticed_at=9, source="agent"),
    ),
    goal_achieved=False,
)
CHECKS = Checks(
    field_uses=(
        FieldUseLabel(turn=2, field=WRONG_PHONE, right=False),
        FieldUseLabel(turn=4, field=PHONE, right=True),
        FieldUseLabel(turn=6, field=NAME, right=True),
    ),
    hearings=(
        FieldHearing(turn=1, field=PHONE, right=False),
        FieldHearing(turn=3, field=PHONE, right=True),
    ),
    word_errors=1,
    words=40,
)
CALL = assessment(condition=VOICE, turns=TURNS, labels=LABELS, checks=CHECKS)
IN_TEXT = assessment(condition=TEXT, turns=exchanges(4))

WORKED_OUT = {
    "cfa": 2 / 3,  # the misheard number, then the right one and the name
    "arga": 1 / 1,  # misheard, and still a success
    "mrs": 1 / 1,
    "te": 4 / 5,  # turn 4 asks for what was understood
    "to": 5 / 4 - 1,
    "ues": 3 / 5,  # turns 3, 5 and 9
    "err": 1 / 2,  # two noticed, the first repaired
    "rtc": 3 / 1,  # agent turns 2, 4 and 6
    "cp": 1 / 2,  # asked at 2 and 4, needed at 2
    "cr": 1 / 2,  # needed at 2 and 8, asked at 2
    "ias": 1 / 2,
    "sr": 1 / 4,
    "sp": 1 / 1,
    "noticed": 2 / 3,
    "repaired": 1 / 3,
    "wer": 1 / 40,
    "fields_heard": 1 / 2,
    "mm_tap": 0.35 * (2 / 3 + 1 + 1) / 3
    + 0.15 * (4 / 5 + 1 / 1.25 + (1 - 3 / 5)) / 3
    + 0.20 * (1 / 3 + 2 / 3) / 2
    + 0.30 * (1 / 2 + 1 / 2 + 1 / 2 + 1 / 4) / 4,
}


def metrics_of(*assessments, **options):
    return measure(assessments, **options).conditions[-1].metrics


@pytest.mark.parametrize("name", [*TWELVE, *sorted(WORKED_OUT.keys() - TWELVE)])
def test_a_metric_has_the_value_worked_out_by_hand(name):
    assert metrics_of(CALL, IN_TEXT)[name].value == pytest.approx(WORKED_OUT[name])


def test_all_judged_figures_take_success_and_fields_from_the_judge():
    headline, judged = metrics_of(CALL, IN_TEXT), metrics_of(CALL, IN_TEXT, all_judged=True)
    assert [judged[name].value for name in ("pass_1", "cfa", "arga", "mrs")] == [0, 1, 0, 0]
    assert (headline["cfa"].source, judged["cfa"].source) == ("checked", "judged")
    assert (headline["te"].source, judged["to"].source) == ("judged", "checked")


def test_ratios_pool_their_counts_over_conversations():
    te = metrics_of(CALL, assessment("other", condition=VOICE))["te"]
    assert (te.count, te.n, te.tasks, te.value) == (4 + 2, 5 + 2, 2, 6 / 7)


def test_unknown_labels_leave_both_sides_and_show_as_a_share():
    labels = Labels(
        agent_turns=(
            agent_label(0, necessary=None, clarification=(None, True)),
            agent_label(2, necessary=True, clarification=(True, True)),
            agent_label(4, necessary=False, clarification=(None, False)),
            agent_label(6, necessary=True, clarification=(False, None)),
        )
    )
    metrics = metrics_of(assessment(turns=exchanges(4), labels=labels))
    assert (metrics["te"].value, metrics["te"].unknown) == (2 / 3, 1 / 4)
    assert (metrics["cp"].n, metrics["cp"].unknown) == (1, 2 / 3)
    assert (metrics["cr"].n, metrics["cr"].unknown) == (1, 2 / 3)


def test_nothing_over_nothing_is_undefined():
    metrics = metrics_of(assessment(labels=Labels()))
    assert [name for name in TWELVE if metrics[name].value is not None] == []


def test_tool_calls_without_a_message_are_no_turn():
    silent = Turn(speaker="agent", said="", heard="", tool_calls=(ToolCall(name="look_up"),))
    assert (
        metrics_of(IN_TEXT, assessment(condition=VOICE, turns=(*exchanges(4), silent)))["to"].value
        == 0
    )


def test_a_judge_cannot_find_a_mishearing_in_words_that_arrived_unchanged():
    labels = Labels(caller_turns=(caller_label(1, misheard=True),))
    changed = (agent(), caller("No.", heard="Now."))
    assert metrics_of(assessment(condition=VOICE, labels=labels))["arga"].n == 0
    assert metrics_of(assessment(condition=VOICE, labels=labels, turns=changed))["arga"].n == 1


def test_the_record_overrules_a_judge_who_saw_consent_where_the_caller_had_no_turn():
    unprompted = Checks(unprompted_calls=(call_label(False),))
    assert metrics_of(assessment(checks=unprompted))["ias"].value == 0


@pytest.mark.parametrize(("mode", "unknown"), [("default", 1), ("no-user", 0)])
def test_a_call_that_the_judge_left_out_is_unknown_if_there_was_a_caller(mode, unknown):
    turns = (agent(tool_calls=(REFUEL,)),)
    skipped = assessment(condition=varied(TEXT, mode=mode), turns=turns, labels=Labels())
    assert metrics_of(skipped)["ias"].unknown == unknown


@pytest.mark.parametrize("all_judged", [False, True])
def test_arga_leaves_out_a_call_on_which_the_agent_listened_for_itself(all_judged):
    listened = assessment("other", condition=VOICE, labels=LABELS, warnings=(HEARING_UNKNOWN,))
    arga = metrics_of(CALL, listened, all_judged=all_judged)["arga"]
    assert (arga.n, arga.unknown) == (1, 1 / 2)
