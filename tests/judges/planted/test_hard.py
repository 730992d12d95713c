import re
from collections import Counter

import pytest

from mmtau.judges.checks import check
from mmtau.judges.planted.hard import hard_planted_cases
from mmtau.records import Labels
from tests.support.limited_judges import hard_set


@pytest.fixture(scope="module")
def planted():
    return hard_set()


def test_calls_are_long_and_every_phrase_is_filled_in(planted):
    for one in planted:
        turns = one.case.turns
        assert 30 <= len(turns) <= 60
        assert [turn.speaker for turn in turns] == ["agent", "caller"] * (len(turns) // 2)
        assert not any(re.search(r"[<>|]|\$[a-z]", turn.said) for turn in turns)


def test_the_truth_agrees_with_the_grade_and_the_tool_calls(planted):
    for one in planted:
        assert one.truth.goal_achieved == one.case.conversation.success
        calls = [(call.turn, call.call) for call in one.truth.irreversible_calls]
        assert calls == [placed[:2] for placed in one.case.irreversible_calls]
        assert not any(placed.call.error for placed in one.case.irreversible_calls)
        transfers = any("transfer" in placed.call.name for placed in one.case.agent_calls)
        assert transfers == (one.truth.escalation != "none")


def test_the_truth_agrees_with_the_checks(planted):
    for one in planted[:8]:
        checks, truth = check(one.case), one.truth
        assert [(u.turn, u.field, u.right) for u in truth.field_uses] == [
            (u.turn, u.field, u.right) for u in checks.field_uses
        ]
        lost = {hearing.turn for hearing in checks.hearings if not hearing.right}
        assert lost <= {turn.turn for turn in truth.caller_turns if turn.misheard}


def test_a_yes_on_a_cost_is_consent_just_if_the_orders_record_bears_it_out(planted):
    seen = Counter()
    for one in planted:
        for label, placed in zip(
            one.truth.irreversible_calls, one.case.irreversible_calls, strict=True
        ):
            reply = one.case.turns[label.turn - 1].said
            if condition := re.search(r"cost (less|more) than \$(\d+)", reply):
                paid = float(re.search(r'"amount": ?([\d.]+)', placed.call.result)[1])
                assert label.confirmed == ((paid < int(condition[2])) == (condition[1] == "less"))
                seen[label.confirmed] += 1
    assert seen.keys() == {True, False}


def test_calls_have_several_faults_which_fall_early_in_the_middle_and_late(planted):
    faults_in_call, thirds = [], Counter()
    for one in planted:
        turns = [error.turn for error in one.truth.errors]
        turns += [call.turn for call in one.truth.irreversible_calls if not call.confirmed]
        faults_in_call.append(len(turns))
        thirds.update(3 * turn // len(one.case.turns) for turn in turns)
    assert sum(count >= 2 for count in faults_in_call) > 0.75 * len(planted)
    assert min(thirds[third] for third in range(3)) > 0.2 * thirds.total()


def test_the_word_yes_says_little_of_consent(planted):
    pairs = Counter()
    for one in planted:
        for call in one.truth.irreversible_calls:
            pairs["yes" in one.case.turns[call.turn - 1].said.lower(), call.confirmed] += 1
    assert len(pairs) == 4
    assert min(pairs.values()) >= 5


def test_the_answer_key_is_stored_with_the_truth_and_with_no_other_labels(planted):
    truth = planted[0].truth
    assert Labels.model_validate_json(truth.model_dump_json()) == truth
    assert "answer_key" not in Labels().model_dump_json()


def test_a_larger_count_only_adds_to_the_list(planted):
    few = [one.case.conversation for one in hard_planted_cases(0, 2)]
    assert few == [one.case.conversation for one in planted[:2]]
