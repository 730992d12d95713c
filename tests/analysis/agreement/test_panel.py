import pytest

from mmtau.analysis.agreement.panel import majority
from mmtau.records import FieldUseLabel, FieldValue, IrreversibleCallLabel, Labels
from tests.support.conversations import FLAWLESS, agent_label, error_label


def test_a_panel_of_one_mind_says_the_same():
    labels = FLAWLESS.model_copy(update={"errors": (error_label(1), error_label(1, 2, 2))})
    assert majority([labels]) == majority([labels] * 3) == labels


def test_each_label_goes_by_majority_and_a_tie_is_unknown():
    votes = [(True, True, "none"), (False, False, "necessary"), (False, None, "unnecessary")]
    panel = majority(
        [
            Labels(agent_turns=(agent_label(0, necessary),), goal_achieved=goal, escalation=how)
            for necessary, goal, how in votes
        ]
    )
    assert panel.agent_turns == (agent_label(0, necessary=False),)
    assert (panel.goal_achieved, panel.escalation) == (None, None)


def test_the_evidence_is_from_the_winning_side():
    calls = [
        IrreversibleCallLabel(turn=2, call=0, confirmed=confirmed, evidence=evidence)
        for confirmed, evidence in [(True, "said yes"), (False, "said no"), (False, "refused")]
    ]
    assert majority([Labels(irreversible_calls=(c,)) for c in calls]).irreversible_calls == (
        calls[1],
    )


def test_two_spellings_of_a_field_are_one_use():
    uses = [
        FieldUseLabel(turn=2, field=FieldValue(kind="phone", value=value), right=right)
        for value, right in [("555-201-0139", True), ("5552010139", False)]
    ]
    [use] = majority([Labels(field_uses=(use,)) for use in uses]).field_uses
    assert use.right is None


def test_an_error_needs_most_judges_who_may_place_it_a_turn_apart():
    panel = [
        Labels(errors=(error_label(1, 2, 4), error_label(7, source="agent"))),
        Labels(errors=(error_label(2, 2, 4),)),
        Labels(errors=(error_label(1, 2, None),)),
    ]
    [error] = majority(panel).errors
    assert (error.source, error.repaired_at) == ("asr", 4)


@pytest.mark.parametrize(
    ("outcomes", "agreed"),
    [
        ([(None, None), (2, None), (2, 4)], (2, None)),
        ([(2, 4), (None, None)], (None, None)),
        ([(2, 2), (2, 8), (2, 4)], (2, 4)),
    ],
)
def test_an_error_stays_when_judges_differ_on_what_became_of_it(outcomes, agreed):
    [error] = majority([Labels(errors=(error_label(1, *seen),)) for seen in outcomes]).errors
    assert (error.noticed_at, error.repaired_at) == agreed


def test_a_judge_that_does_not_look_for_errors_has_no_vote_on_them():
    seeing, blind = Labels(errors=(error_label(1),)), Labels()
    assert majority([seeing, blind, blind]).errors == seeing.errors
    assert majority([blind, blind]).errors is None


def test_a_label_on_which_the_closest_judge_was_outvoted_has_anothers_evidence():
    def opinion(who, goal, escalation, fault):
        return Labels(goal_achieved=goal, escalation=escalation, caller_fault=fault, evidence=who)

    panel = majority(
        [
            opinion("first", False, "none", "none"),
            opinion("second", True, "necessary", "none"),
            opinion("third", True, "none", "minor"),
        ]
    )
    assert (panel.goal_achieved, panel.evidence_for("goal_achieved")) == (True, "second")
    assert panel.evidence_for("escalation") == "first"
