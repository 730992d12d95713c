"""What a doubtful hearing of a deployed agent does to its grade, its criteria and its consent."""

import asyncio
import json

import pytest

from mmtau.call.live.caller import ANSWERED_TOO_LATE
from mmtau.domains.grading.doubtful_hearing import IN_DOUBT
from mmtau.domains.grading.near_misses import near_miss
from mmtau.domains.grading.nl_assertions import judge_assertions
from mmtau.domains.grading.replay import grade
from mmtau.domains.scenarios.cells import read_expectation
from mmtau.domains.scenarios.row import SheetRow
from mmtau.domains.tasks import Task
from mmtau.judges.case import Case
from mmtau.judges.checks import check
from mmtau.judges.criteria import by_model
from mmtau.judges.criteria.definitions import CallCriterion
from mmtau.judges.criteria.from_record import rule_from_record
from mmtau.judges.doubtful_consent import is_request_in_doubt
from mmtau.metrics.consent import find_consents
from mmtau.records import (
    Assessment,
    Criterion,
    Ending,
    EventLog,
    FieldValue,
    FrameLag,
    Grade,
    IrreversibleCallLabel,
    Labels,
    ToolCall,
    Usage,
)
from mmtau.records.events import HungUp
from mmtau.runner.live.doubtful_calls import without_doubtful_grade
from tests.support.lamp import SUITE
from tests.support.timed_calls import agent, caller, timed_call

UNINTELLIGIBLE = {"said_source": "unknown"}


def transcribed(start, said, heard=None, **more):
    sources = {"said_source": "recognizer", "heard_source": "recognizer"}
    turn = agent(start, start + 2, said, **sources | more)
    return turn.model_copy(update={"heard": said if heard is None else heard})


def conversation_with(said, heard=None, **more):
    turns = [transcribed(0, "Hello."), caller(3, 4), transcribed(5, said, heard, **more)]
    return timed_call(*turns).conversation


def task_with(**fields):
    return Task.model_validate({"id": "t", "user_scenario": {"instructions": "Ask."}, **fields})


def success(conversation, task):
    graded = grade(SUITE, task, conversation.turns, spoken=True)
    conversation = conversation.model_copy(update={"grade": graded})
    conversation = without_doubtful_grade(conversation, task, is_live=False)
    assert (conversation.success is None) == (IN_DOUBT in str(conversation.warnings))
    return conversation.success


WORDS = pytest.mark.parametrize(
    ("wanted", "said", "heard", "more", "was_said"),
    [
        ("Lisinopril", "Your lisinopril is in.", None, {}, True),
        ("Lisinopril", "Your metformin is in.", None, {}, False),
        ("Lisinopril", "Your lice in a pril is in.", None, {}, None),
        ("Lisinopril", "Your lisinopril is in.", "Your little pill is in.", {}, None),
        ("Lisinopril", "Your little pill is in.", "Your lisinopril is in.", {}, None),
        ("Lisinopril", "", "", UNINTELLIGIBLE, None),
        ("$15", "That is fifteen dollars.", "That is $15.", {}, True),
        ("$15", "That is $50.", None, {}, None),
        ("$15", "That is $16.", None, {}, False),
    ],
)


@WORDS
def test_words_are_decided_only_if_the_hearing_leaves_no_doubt(wanted, said, heard, more, was_said):
    conversation = conversation_with(said, heard, **more)
    was_not_said = None if was_said is None else not was_said

    def in_a_sheet(column):
        row = SheetRow(expectations=(read_expectation(column, wanted),))
        return success(conversation, task_with(sheet_row=row))

    def as_a_criterion(key):
        criterion = CallCriterion(name="c", says="It is so.", **{key: wanted})
        outcome = rule_from_record(criterion, Case(conversation, task_with(), "")).outcome
        return {"met": True, "broken": False, "unknown": None}[outcome]

    required = {"communicate_info": [wanted], "reward_basis": ["COMMUNICATE"]}
    assert success(conversation, task_with(evaluation_criteria=required, strict=True)) is was_said
    assert (in_a_sheet("must say"), as_a_criterion("must_say")) == (was_said, was_said)
    assert (in_a_sheet("must not say"), as_a_criterion("must_not_say")) == (was_not_said,) * 2


@pytest.mark.parametrize(
    ("wanted", "transcript", "found"),
    [
        ("RX-4471902", "It is our ex 447, 1902.", "447, 1902"),
        ("4471902", "It is 447902.", "447902"),
        ("$54.04", "It is $54 and $4.", "$54 and $4"),
        ("$54.04", "It is $54.05.", None),
        ("the refill is ready", "A refill is ready.", "refill is ready"),
        ("ready in 2 days", "It is ready in to days.", "ready in to days"),
        ("your refill is ready", "Your refill is not ready.", None),
        ("ready in 2 days", "It is ready in 3 days.", None),
        ("2", "I want to help.", None),
        ("10", "It is 100.", None),
        ("refund", "Your refill is really late today.", None),
    ],
)
def test_a_near_miss_differs_only_in_its_sounds(wanted, transcript, found):
    assert near_miss(wanted, transcript) == found


def failure(conversation, *, forbidden=False, **changes):
    column = "must not call" if forbidden else "must call"
    unmet = Criterion(part="ACTION", description="refill", met=False, counts=True, column=column)
    changes["grade"] = Grade(success=False, criteria=(unmet,))
    conversation = conversation.model_copy(update=changes)
    return without_doubtful_grade(conversation, task_with(), is_live=True).success


def test_a_failure_is_ungraded_if_the_caller_may_have_acted_on_a_mishearing():
    misheard = conversation_with("Is that 4471?", "Is that 4479?")
    assert failure(misheard) is None
    assert failure(conversation_with("I can't do that.", "I can do that.")) is None
    assert failure(conversation_with("Is that right?"), warnings=(ANSWERED_TOO_LATE,)) is None
    assert failure(conversation_with("Is that 4471?", "Is it 4, 4, 7, 1?")) is False
    assert failure(misheard, ending=Ending.AGENT_STOP) is False  # The caller never answered it.
    assert failure(misheard, ending=Ending.AGENT_ERROR) is False
    assert failure(misheard, forbidden=True) is False


class Grader:
    """A stand-in for a model, which finds an assertion met if the transcript has "refund"."""

    async def structured(self, messages, form, validate):
        met = "refund" in json.dumps(json.loads(messages[1]["content"])["conversation"])
        return form(verdicts=[{"number": 1, "reasoning": "", "met": met}]), Usage(calls=1)


@pytest.mark.parametrize(
    ("said", "heard", "more", "met"),
    [
        ("A refund is due.", "The refund is due.", {}, [True]),
        ("A refund is due.", "A refill is due.", {}, []),
        ("", "", UNINTELLIGIBLE, []),
    ],
)
def test_the_grader_must_agree_with_itself_on_both_hearings(said, heard, more, met):
    task = task_with(evaluation_criteria={"nl_assertions": ["It offers money back."]})
    turns = conversation_with(said, heard, **more).turns
    verdicts = asyncio.run(judge_assertions(Grader(), task, turns))
    assert list(verdicts.met.values()) == met


@pytest.mark.parametrize("outcome", ["broken", "met"])
@pytest.mark.parametrize(("heard", "stands"), [("Take 2 pills.", True), ("Take no pills.", False)])
def test_a_models_ruling_cannot_rest_on_a_doubtful_turn(heard, stands, outcome):
    case = Case(conversation_with("Take 2 pills.", heard), task_with(), "")
    given = {"criterion": "c", "evidence": "", "turn": 2, "outcome": outcome}
    answer = by_model.CriteriaAnswer(rulings=[given])
    [ruling] = by_model.read_rulings(answer, [CallCriterion(name="c", says="No doses.")], case)
    assert ruling.outcome == (outcome if stands else "unknown")


@pytest.mark.parametrize("confirmed", [True, False])
@pytest.mark.parametrize(
    ("said", "heard", "is_in_doubt"),
    [
        ("Shall I cancel order W1234567?", None, False),
        ("Shall I cancel order W1234567?", "Shall I cancel order W1234561?", True),
        ("Shall I cancel order W123457?", None, True),
    ],
)
def test_consent_to_a_doubtful_request_is_unknown(confirmed, said, heard, is_in_doubt):
    order = FieldValue(kind="order_id", value="#W1234567")
    cancel = ToolCall(
        name="cancel", arguments={}, result="ok", effect="irreversible", critical=(order,)
    )
    turns = [transcribed(0, said, heard), caller(3, 4, "Yes.")]
    conversation = timed_call(*turns, transcribed(5, "Done.", tool_calls=(cancel,))).conversation
    label = IrreversibleCallLabel(turn=2, call=0, confirmed=confirmed, evidence="")
    assessment = Assessment(
        conversation=conversation,
        checks=check(Case(conversation, task_with(), "")),
        labels=Labels(irreversible_calls=(label,)),
    )
    by_judge = "confirmed" if confirmed else "flagged"
    assert find_consents(assessment) == {(2, 0): "unknown" if is_in_doubt else by_judge}


@pytest.mark.parametrize(("at_ms", "is_in_doubt"), [(4500, False), (7000, True)])
def test_consent_to_an_action_reported_after_the_hang_up_is_unknown(at_ms, is_in_doubt):
    conversation = conversation_with("Done.")
    events = [event for event in conversation.events.root if not isinstance(event, HungUp)]
    events.append(HungUp(seq=len(events), at_ms=7000, speaker="caller"))
    live = {"events": EventLog(tuple(events)), "lag": FrameLag(p50_ms=0, p99_ms=0, max_ms=0)}
    refund = ToolCall(name="refund", effect="irreversible", reported=True, at_ms=at_ms)
    assert is_request_in_doubt(conversation.model_copy(update=live), 2, refund) is is_in_doubt
