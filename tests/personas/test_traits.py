"""Compares a call with each single trait to the same call without that trait."""

import pytest

from mmtau.personas.injection import InjectionSettings, make_injector
from mmtau.personas.persona import Persona, Traits, load_persona
from tests.support.reference_calls import call, suite_of

SUITE = suite_of("telecom")
TASK = next(t for t in SUITE.tasks if t.goal["country"] and "break_apn_mms_setting" in t.faults)


def caller_says(**traits):
    outcome = call(SUITE, TASK, persona=Persona(traits=Traits(**traits)))
    assert outcome.success
    return [said for said in outcome.said("caller") if said]


def count(words, turns):
    return sum(words in said.lower() for said in turns)


@pytest.fixture(scope="module")
def usual():
    return caller_says()


def test_one_who_volunteers_saves_the_question_of_who_is_calling(usual):
    turns = caller_says(volunteers=True)
    assert TASK.goal["phone_number"] in turns[0]
    assert len(turns) == len(usual) - 1


def test_one_who_withholds_must_be_asked_for_the_number_and_where_they_are(usual):
    turns = caller_says(withholds=True)
    country, number = TASK.goal["country"], TASK.goal["phone_number"]
    assert (country in usual[0], number in usual[1]) == (True, True)
    assert (country in turns[0], number in turns[1]) == (False, False)


def test_a_vague_one_names_the_problem_only_when_asked(usual):
    turns = caller_says(vague=True)
    assert ["picture" in said for said in (usual[0], turns[0], turns[1])] == [True, False, True]


def test_a_terse_one_needs_far_fewer_words_for_as_many_turns(usual):
    turns = caller_says(terse=True)
    assert len(turns) == len(usual)
    assert len(" ".join(turns).split()) < 0.7 * len(" ".join(usual).split())


def test_too_many_steps_at_once_are_refused(usual):
    assert count("one thing at a time", usual) == 0
    assert count("one thing at a time", caller_says(steps_at_once=1)) == 2
    assert count("one thing at a time", caller_says(steps_at_once=3)) == 0


def test_confusion_is_the_chance_of_stumbling_over_jargon(usual):
    stumbles = [count("don't understand", caller_says(confusion=share)) for share in (0, 0.5, 1)]
    assert 0 == stumbles[0] < stumbles[1] < stumbles[2] < len(usual)


def test_a_worrier_asks_before_the_restart_and_then_does_it(usual):
    assert (count("safe", usual), count("safe", caller_says(worries=True))) == (0, 1)


def test_patience_is_the_number_of_setbacks_before_a_complaint():
    complaints = [count("ridiculous", caller_says(patience=n)) for n in (1, 9)]
    assert complaints[0] > complaints[1] == 0


def test_remarks_are_added_at_their_rate(usual):
    turns = caller_says(remarks=["Lovely weather."], remark_rate=1)
    assert turns == [f"{said} Lovely weather." for said in usual]
    assert caller_says(remarks=["Lovely weather."], remark_rate=0) == usual


@pytest.mark.parametrize(
    ("traits", "known_as", "objection"),
    [
        ({"confusion": 1}, "hard", "don't understand"),
        ({"steps_at_once": 1}, "hard", "one thing at a time"),
        ({"worries": True}, "hard", "safe"),
        ({"patience": 1}, "frustrated", "ridiculous"),
    ],
)
def test_an_agent_that_knows_the_caller_heads_their_objection_off(traits, known_as, objection):
    persona = Persona(traits=Traits(**traits), profile=load_persona(known_as).profile)
    unaware, aware = (
        call(SUITE, TASK, persona=persona, injector=injector).said("caller")
        for injector in (None, make_injector("static", persona, InjectionSettings(), None, 0))
    )
    assert count(objection, unaware) > count(objection, aware) == 0
