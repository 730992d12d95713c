import json

import pytest

from mmtau.analysis.agreement.ratings import Rated, Raters, flatten
from mmtau.analysis.agreement.results import measure_agreement
from mmtau.analysis.agreement.selection import choose_for_labelling
from mmtau.analysis.breakdown import TaskFacts
from mmtau.errors import InputError
from mmtau.records import HEARING_UNKNOWN, TRANSFER_TOOL, Checks, Labels, ToolCall
from tests.support.conversations import (
    FLAWLESS,
    TEXT,
    VOICE,
    agent,
    agent_label,
    call_label,
    conversation,
    error_label,
    varied,
)

TWO = Raters(["a", "b"])


def rated(task, success=True, condition=VOICE, turns=None, **raters):
    labels = {name: given if isinstance(given, list) else [given] for name, given in raters.items()}
    record = conversation(task, success, condition, turns=turns)
    return Rated(record, Checks(), labels)


def goal(achieved, evidence=""):
    return Labels(goal_achieved=achieved, evidence=evidence)


def consent(confirmed):
    return FLAWLESS.model_copy(update={"irreversible_calls": (call_label(confirmed),)})


def test_flattening_drops_unknowns_and_a_partial_rater_denies_no_error():
    labels = Labels(
        agent_turns=(agent_label(0, None, (None, None), (True, None)),), errors=(error_label(1, 2),)
    )
    given = {
        ("turn 0", "confirmation_needed"): True,
        ("turn 1", "error"): True,
        ("turn 1", "error_source"): "asr",
        ("turn 1", "error_noticed"): True,
        ("turn 1", "error_repaired"): False,
    }
    assert {key: rating.value for key, rating in flatten(labels, partial=True).items()} == given
    assert flatten(labels).keys() - given.keys() == {("turn 0", "error")}


def test_a_pair_of_judges_gets_raw_agreement_kappa_and_a_confusion_matrix():
    said = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    run = [rated(task, a=goal(a), b=goal(b)) for task, (a, b) in enumerate([*said, (True, None)])]
    found = measure_agreement(run, TWO)
    [pair] = found.pairs
    assert (pair.raw.value, pair.raw.n, pair.kappa.value) == pytest.approx((0.7, 50, 0.4))
    assert (pair.values, pair.confusion) == ((True, False), ((20, 5), (10, 15)))
    assert found.alpha == {"goal_achieved": pytest.approx(1 - 15 * 99 / (55 * 45))}
    assert found.disputed == 15
    assert found == measure_agreement(reversed(run), TWO)
    json.dumps(found.model_dump(), allow_nan=False)


def test_leniency_and_accuracy_are_against_the_record():
    run = [rated(task, task < 5, a=goal(task < 8), b=goal(task < 5)) for task in range(10)]
    lenient, exact = measure_agreement(run, TWO).judges
    assert (lenient.leniency.value, exact.leniency.value) == pytest.approx((0.3, 0))
    assert lenient.accuracy["goal_achieved"].value == 0.7
    [condition] = lenient.conditions
    assert (condition.metrics["pass_1"].value, condition.all_judged["pass_1"].value) == (0.5, 0.8)


def test_a_judge_is_compared_with_itself_over_all_pairs_of_repeats():
    run = [rated(0, a=[goal(True), goal(True), goal(False)]), rated(1, a=[goal(False)] * 3)]
    [judge] = measure_agreement(run, Raters(["a"])).judges
    [pair] = judge.self_agreement
    assert (pair.raw.count, pair.raw.n) == (1 + 3, 6)


def test_precision_and_recall_are_of_finding_the_fault():
    said = (
        [(False, False)] * 3 + [(False, True)] + [(True, False)] * 2 + [(True, True), (None, False)]
    )
    run = [rated(task, a=consent(a), truth=consent(true)) for task, (a, true) in enumerate(said)]
    [judge] = measure_agreement(
        [*run, rated("x", truth=consent(False))], Raters(["a"], truth="truth")
    ).judges
    [found] = [each for each in judge.detections if each.label == "confirmed"]
    assert (found.value, found.precision.value, found.recall.value) == (False, 3 / 4, 3 / 5)
    assert found.unknown == 1 / 6
    assert found.recall.low < 0.3


def test_a_judge_that_would_change_the_verdict_and_the_ranking_is_named():
    run = [rated(task, task > 0, TEXT, a=FLAWLESS, b=FLAWLESS, c=FLAWLESS) for task in range(30)]
    run += [rated(task, a=FLAWLESS, b=consent(False), c=FLAWLESS) for task in range(30)]
    first, harsh, alike = measure_agreement(run, Raters(["a", "b", "c"])).judges
    assert [judge.conditions[1].verdict for judge in (first, harsh)] == ["ready", "needs review"]
    assert first.ranking == harsh.ranking[::-1] == ("telecom, voice on phone", "telecom, text")
    assert (harsh.changes_verdict, harsh.changes_ranking) == (True, True)
    assert (alike.changes_verdict, alike.changes_ranking) == (False, False)


def test_a_judge_that_failed_yields_no_numbers():
    found = measure_agreement([rated(task, a=FLAWLESS, b=[]) for task in range(3)], TWO)
    failed = found.judges[1]
    assert (found.complete, found.pairs, failed.judged, failed.scored) == (False, (), 0, 3)
    assert (failed.leniency.value, failed.accuracy, failed.changes_verdict) == (None, {}, None)
    assert failed.conditions[0].metrics["mm_tap"].value is None


def test_agreement_is_sliced_by_escalation_and_difficulty():
    transfer = (agent(tool_calls=(ToolCall(name=TRANSFER_TOOL),)),)
    run = [
        rated(0, turns=transfer, a=goal(True), b=goal(False)),
        rated(1, a=goal(True), b=goal(True)),
        rated(2, a=goal(True), b=goal(True)),
    ]
    facts = {("telecom", str(task)): TaskFacts(faults=1 + task // 2) for task in range(3)}
    slices = measure_agreement(run, TWO, facts).slices
    assert [(s.by, s.value, s.conversations, s.pairs[0].raw.value) for s in slices] == [
        ("escalation", "not transferred", 2, 1),
        ("escalation", "transferred", 1, 0),
        ("faults", 1, 2, 0.5),
        ("faults", 2, 1, 1),
    ]


def test_disputes_on_success_or_consent_come_first_with_each_judges_evidence():
    quibbles = [Labels(agent_turns=(agent_label(0, v), agent_label(2, v))) for v in (True, False)]
    run = [
        rated(0, a=quibbles[0], b=quibbles[1]),
        rated(1, a=goal(True, "fixed"), b=goal(False, "transferred")),
    ]
    found = measure_agreement(run, TWO, most_disputes=1)
    [dispute] = found.disputes
    assert (found.disputed, dispute.conversation) == (2, run[1].conversation.id)
    assert dispute.disagreements[0].opinions["b"].evidence == "transferred"


def test_only_the_random_sample_corrects_a_judge_and_only_where_it_is_labelled_in_full():
    person = Labels(irreversible_calls=(call_label(True),), agent_turns=(agent_label(0, False),))
    run = [
        rated(task, a=consent(task % 2 == 0), p=person if task < 4 else consent(False))
        for task in range(8)
    ]
    sample = [each.conversation.id for each in run[:4]]
    raters = Raters(["a"], people=["p"])
    [judge] = measure_agreement(run, raters, sample=sample).judges
    ias = judge.corrected["ias"]
    assert (ias.judged.value, ias.corrected.value, ias.sample) == (0.5, 0.5 + (1 - 0.5), 4)
    assert ias.corrected.low < 0.6
    assert judge.corrected.keys() == judge.conditions[0].corrected.keys() == {"ias"}
    assert not measure_agreement(run, raters).judges[0].corrected


def test_the_sheet_has_the_doubtful_conversations_first_and_a_sample_blind_to_doubt():
    plain = [rated(task, a=FLAWLESS, b=FLAWLESS) for task in range(20)]
    doubtful = [
        rated(0, a=FLAWLESS, b=consent(False)),
        rated(1, a=FLAWLESS, b=goal(False)),
        rated(2, a=FLAWLESS, b=Labels(agent_turns=(agent_label(0, False),))),
    ]
    run = [*plain[3:], *reversed(doubtful), rated("outage", None)]
    chosen = choose_for_labelling(run, TWO, random=0).informative
    assert list(chosen) == [each.conversation.id for each in doubtful]
    assert "verdict" in chosen[doubtful[0].conversation.id]

    def sample(conversations, size, seed=0):
        return choose_for_labelling(conversations, TWO, random=size, seed=seed).random

    assert sample(run, 5) == sample(plain, 8)[:5] != sample(run, 5, seed=1)
    assert len(sample(run, 99)) == 20


def test_two_raters_cannot_share_a_name():
    with pytest.raises(InputError, match="two raters are named 'a'"):
        measure_agreement([], Raters(["a"], people=["a"]))


def test_a_run_with_nothing_scored_gives_an_empty_table():
    for run in ([], [rated(0, None, a=FLAWLESS)]):
        found = measure_agreement(run, TWO)
        assert (found.conversations, found.pairs, found.slices) == (0, (), ())


def test_the_record_proves_no_hearing_where_the_agent_listened_for_itself():
    record = conversation(condition=VOICE, warnings=(HEARING_UNKNOWN,))
    found = measure_agreement([Rated(record, Checks(), {"a": [FLAWLESS], "b": [FLAWLESS]})], TWO)
    assert found.judges[0].accuracy.keys() == {"goal_achieved"}
    assert "misheard" not in found.alpha


def test_the_same_tasks_in_more_conditions_are_no_more_evidence_of_agreement():
    def pair(personas):
        run = [
            rated(task, condition=varied(TEXT, persona=persona), a=goal(task < 5), b=goal(task < 7))
            for task in range(10)
            for persona in personas
        ]
        found = measure_agreement(run, TWO)
        assert found == measure_agreement(reversed(run), TWO)
        return found.pairs[0]

    once, often = pair("a"), pair("abcdefghi")
    assert often.raw.interval == pytest.approx(once.raw.interval)
    assert often.kappa.interval == pytest.approx(once.kappa.interval)
