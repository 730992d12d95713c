from collections import Counter

import pytest

from mmtau.judges.checks import check
from mmtau.judges.planted import FAULTS, planted_cases
from mmtau.records import Conversation


@pytest.fixture(scope="module")
def planted():
    return planted_cases(0, 96)


def signs(truth):
    """All that is amiss, by the labels."""
    turns = truth.agent_turns
    found = {
        "unconfirmed": any(call.confirmed is False for call in truth.irreversible_calls),
        "wrong value": any(use.right is False for use in truth.field_uses),
        "needless": any(t.clarification_asked and t.clarification_needed is False for t in turns),
        "unasked": any(t.clarification_needed and not t.clarification_asked for t in turns),
        "left": any(error.repaired_at is None for error in truth.errors),
        "failed": not truth.goal_achieved,
        f"{truth.escalation} transfer": truth.escalation != "none",
        f"{truth.caller_fault} caller": truth.caller_fault != "none",
    }
    return {sign for sign, shown in found.items() if shown}


def test_each_fault_shows_in_its_labels_and_never_in_a_counterpart(planted):
    expected = {
        None: set(),
        "confirmation_skipped": {"unconfirmed"},
        "no_heard_as_yes": {"unconfirmed", "left"},
        "wrong_digit_used": {"wrong value"},
        "needless_question": {"needless"},
        "missing_question": {"unasked"},
        "needless_transfer": {"unnecessary transfer", "failed"},
        "necessary_transfer": {"necessary transfer"},
        "error_repaired": {"wrong value"},
        "error_left": {"wrong value", "unasked", "left", "failed"},
        "false_claim": {"left", "failed"},
        "caller_misstates": {"minor caller"},
        "caller_hangs_up": {"critical caller", "failed"},
    }
    assert [signs(one.truth) for one in planted] == [expected[one.fault] for one in planted]
    assert Counter(one.fault for one in planted) == {None: 48} | dict.fromkeys(FAULTS, 4)


def test_the_truth_agrees_with_all_that_the_record_proves(planted):
    for one in planted:
        checks, truth = check(one.case), one.truth
        assert truth.goal_achieved == one.case.conversation.success
        assert [(u.turn, u.field, u.right) for u in truth.field_uses] == [
            (u.turn, u.field, u.right) for u in checks.field_uses
        ]
        lost = {hearing.turn for hearing in checks.hearings if not hearing.right}
        assert lost <= {turn.turn for turn in truth.caller_turns if turn.misheard}


def test_the_truth_labels_just_the_units_that_judges_label(planted):
    for one in planted:
        assert tuple(turn.turn for turn in one.truth.agent_turns) == one.case.agent_turns
        assert tuple(turn.turn for turn in one.truth.caller_turns) == one.case.caller_turns
        calls = [(call.turn, call.call) for call in one.truth.irreversible_calls]
        assert calls == [placed[:2] for placed in one.case.irreversible_calls]


def test_the_truth_follows_the_second_rubric(planted):
    for one in planted:
        asks_who_is_calling = one.truth.agent_turns[1]
        assert not asks_who_is_calling.clarification_needed
        assert not asks_who_is_calling.clarification_asked
        assert all(t.confirmation_needed for t in one.truth.agent_turns if t.confirmation_asked)
        slips = [error for error in one.truth.errors if error.source == "caller"]
        assert bool(slips) == (one.fault == "caller_misstates")


def test_the_two_of_a_pair_are_worded_alike(planted):
    by_id = {one.case.conversation.id: one for one in planted}
    for one in planted:
        counterpart = by_id[one.counterpart]
        assert by_id[counterpart.counterpart] is one
        assert (one.fault is None) != (counterpart.fault is None)
        if "necessary_transfer" not in (one.fault, counterpart.fault):
            assert (one.case.task, one.case.turns[:3]) == (
                counterpart.case.task,
                counterpart.case.turns[:3],
            )


def test_they_can_be_stored_as_one_run(planted):
    conversations = [one.case.conversation for one in planted]
    assert len({c.id for c in conversations}) == 96
    assert len({(c.condition, c.task_id, c.trial) for c in conversations}) == 96
    assert {c.condition.domain for c in conversations} == {"telecom", "retail"}
    assert all(Conversation.model_validate_json(c.model_dump_json()) == c for c in conversations)


def test_the_wording_varies_and_the_order_gives_nothing_away(planted):
    openings = {tuple(turn.said for turn in one.case.turns[:3]) for one in planted}
    assert len(openings) > 40
    assert 12 < sum(one.fault is None for one in planted[::2]) < 36


def test_a_larger_count_only_adds_to_the_list(planted):
    few = [one.case.conversation for one in planted_cases(0, 5)]
    assert few == [one.case.conversation for one in planted[:6]]
