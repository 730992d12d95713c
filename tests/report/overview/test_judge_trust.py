import pytest

from mmtau.analysis.agreement.ratings import Rated, Raters
from mmtau.analysis.agreement.results import measure_agreement
from mmtau.records import Checks, Labels
from mmtau.report.overview.judge_trust import judge_finding
from tests.support.conversations import call_label, conversation

ANSWERS = {"y": True, "n": False, "?": None}
NOT_KNOWN = "It isn't known yet whether judge a can be trusted"


def finding(people=("Anna",), **answers):
    """Each rater's answers on consent, a letter for each conversation."""
    run = []
    for task, letters in enumerate(zip(*answers.values(), strict=True)):
        labels = {
            rater: [Labels(irreversible_calls=(call_label(ANSWERS[letter]),))]
            for rater, letter in zip(answers, letters, strict=True)
        }
        run.append(Rated(conversation(task), Checks(), labels))
    judges = [rater for rater in answers if rater not in people]
    return judge_finding(measure_agreement(run, Raters(judges, people=people)))


def test_trust_is_given_only_on_what_was_tested():
    assert finding(a="yn" * 30, Anna="yn" * 30) == (
        "Judge a can be trusted on consent. "
        "On the rest, such as success, there are too few cases to tell."
    )


def test_judges_that_agree_prove_nothing():
    said = finding(people=(), a="yn" * 30, b="yn" * 30)
    assert said.startswith(f"{NOT_KNOWN}: its labels haven't been compared with a person's")


@pytest.mark.parametrize("answers", ["ynn", "y" * 60], ids=["few labels", "nothing to find"])
def test_perfect_agreement_without_enough_cases_is_no_trust(answers):
    assert finding(a=answers, Anna=answers).startswith(NOT_KNOWN)


def test_an_answer_on_which_people_differ_is_no_reference():
    said = finding(people=("Anna", "Ben"), a="n" * 30, Anna="n" * 30, Ben="y" * 30)
    assert said.startswith(NOT_KNOWN)


def test_one_unconfirmed_action_taken_for_confirmed_ends_trust_on_consent():
    said = finding(a="n" * 59 + "y", Anna="n" * 60)
    assert said.startswith("Judge a can't be trusted on consent.")


def test_a_judge_that_flags_everything_finds_every_case_and_is_not_trusted():
    said = finding(a="n" * 60, Anna="yn" * 30)
    assert said.startswith("Judge a can't be trusted on consent.")


def test_a_judge_that_is_right_but_often_silent_is_not_trusted():
    said = finding(a="n?" * 30, Anna="n" * 60)
    assert said.startswith("Judge a often gives no answer on consent.")
