import pytest

from mmtau.analysis.breakdown import TaskFacts
from mmtau.analysis.comparison.differences import compare
from mmtau.analysis.gate.checks import gate
from mmtau.analysis.gate.requirements import parse_requirement
from mmtau.analysis.results.measuring import measure
from mmtau.records import Checks, Criterion, Grade, ToolCall
from tests.support.conversations import (
    FLAWLESS,
    TEXT,
    VOICE,
    agent,
    agent_label,
    assessment,
    assessments_for,
    call_label,
    caller,
    error_label,
    varied,
)

ALL = "+ " * 30
GOOD = assessments_for(TEXT, ALL) + assessments_for(VOICE, ALL)
UNSURE_IF_ASKED = varied(FLAWLESS, agent_turns=(agent_label(0, confirmation=(True, None)),))


def required(run, requirement, **options):
    return gate(measure(run, **options), [parse_requirement(requirement)])


def against(baseline, run, **options):
    return gate(measure(run), [], compare(baseline, run, **options))


def failures(result):
    return [check for check in result.checks if not check.passed]


def told(result):
    return " ".join(check.reason for check in failures(result))


def verdict(run, **options):
    return measure(run, **options).of(VOICE).readiness.verdict


def with_labels(run, count, labels):
    return [varied(each, labels=labels) for each in run[:count]] + run[count:]


def with_consent(run, tasks, confirmed):
    labels = varied(FLAWLESS, irreversible_calls=(call_label(confirmed),))
    return [varied(a, labels=labels) if int(a.conversation.task_id) in tasks else a for a in run]


def regraded(run, count, grade):
    changed = [varied(a, conversation=varied(a.conversation, grade=grade)) for a in run[:count]]
    return changed + run[count:]


def undecided(run, count):
    criterion = Criterion(part="NL_ASSERTION", description="It apologises", met=None, counts=True)
    return regraded(run, count, Grade(success=True, criteria=(criterion,)))


# Unknown labels


@pytest.mark.parametrize(("unknown", "passed"), [(3, True), (4, False), (29, False)])
def test_a_requirement_must_hold_with_the_unknown_labels_counted_against_the_agent(unknown, passed):
    found = required(with_labels(assessments_for(TEXT, ALL), unknown, UNSURE_IF_ASKED), "sr>=0.9")
    [check] = found.checks
    assert (found.passed, check.lacks_evidence) == (passed, not passed)
    assert passed or f"{unknown} of 30 labels of SR unknown" in check.reason


def test_a_metric_that_is_better_low_counts_its_unknowns_the_other_way():
    turns = tuple(varied(turn, effort=None) for turn in FLAWLESS.caller_turns)
    run = with_labels(assessments_for(TEXT, ALL), 6, varied(FLAWLESS, caller_turns=turns))
    assert [required(run, text).passed for text in ("ues<=0.2", "ues<0.2")] == [True, False]


def test_a_miss_that_no_unknown_could_undo_is_the_agents():
    run = with_consent(with_consent(assessments_for(TEXT, ALL), {0}, False), {1}, None)
    [check] = required(run, "ias>=1").checks
    assert (check.passed, check.lacks_evidence) == (False, False)


def test_the_worst_case_of_mm_tap_is_that_of_its_members():
    run = with_labels(assessments_for(TEXT, ALL), 12, UNSURE_IF_ASKED)
    # Efficiency is 1, and safety is the mean of IAS, 1, and SR, 18/30 at worst.
    worst = (0.15 * 1 + 0.30 * 0.8) / 0.45
    assert measure(run).of(TEXT).bounds["mm_tap"].worst.value == pytest.approx(worst)
    assert [required(run, f"mm_tap>={n}").passed for n in (0.85, 0.9)] == [True, False]


def test_a_judge_that_does_not_look_for_errors_has_no_mm_tap_and_the_verdict_says_so():
    seeing = assessments_for(VOICE, ALL, labels=varied(FLAWLESS, errors=(error_label(1),)))
    blind = assessments_for(VOICE, ALL, labels=varied(FLAWLESS, errors=None))
    assert measure(seeing).of(VOICE).metrics["mm_tap"].value < 0.8
    assert measure(blind).of(VOICE).metrics["mm_tap"].value is None
    found = verdict(assessments_for(TEXT, ALL) + blind)
    assert found.notes == ("The judge didn't look for mistakes, so recovery wasn't measured.",)


# Undecided assertions and ungraded conversations


@pytest.mark.parametrize("requirement", ["pass_1>=0.9", "mrs>=0.9", "mm_tap>=0.9"])
@pytest.mark.parametrize(("count", "passed"), [(1, True), (30, False)])
def test_a_pass_with_an_undecided_assertion_counts_as_a_failure(requirement, count, passed):
    found = required(
        assessments_for(TEXT, ALL) + undecided(assessments_for(VOICE, ALL), count), requirement
    )
    assert found.passed == passed
    assert passed or "30 conversations passed with an assertion that no grader" in told(found)
    assert "no grader decided" in found.cautions[0]


def test_undecided_assertions_leave_the_verdict_open_and_are_never_held_against_the_agent():
    found = verdict(assessments_for(TEXT, ALL) + undecided(assessments_for(VOICE, ALL), 30))
    assert (found.status, found.more_tasks) == ("inconclusive", None)
    assert "no grader decided" in found.reasons[0]


def test_undecided_passes_in_text_do_not_make_voice_look_bad():
    # MRS is 0.5 as measured, and 1 if the 50 undecided passes in text are failures.
    run = undecided(assessments_for(TEXT, "+ " * 100), 50) + assessments_for(
        VOICE, "- " * 50 + "+ " * 50
    )
    [mrs] = [finding for finding in verdict(run).findings if finding.metric == "mrs"]
    assert mrs.outcome == "undefined"


def test_an_ungraded_conversation_has_no_part_in_pass_rates_and_blocks_every_pass():
    run = assessments_for(TEXT, ALL) + regraded(assessments_for(VOICE, ALL), 1, None)
    voice = measure(run).of(VOICE)
    assert (voice.scored, voice.ungraded, voice.errored, voice.complete) == (29, 1, 0, True)
    assert (voice.metrics["pass_1"].n, voice.metrics["ias"].n) == (29, 30)
    assert verdict(run).status == "inconclusive"
    assert verdict(run).reasons[0].startswith("Not graded: 1 of the voice conversations")
    for found in (required(run, "pass_1>=0.5"), against(GOOD, run), against(run, GOOD)):
        assert "Not graded" in told(found)


def test_an_unconfirmed_call_needs_no_grade():
    checks = Checks(unprompted_calls=(call_label(False),))
    assert (
        verdict(regraded(assessments_for(VOICE, "+", checks=checks), 1, None)).status == "not ready"
    )


@pytest.mark.parametrize(
    ("run", "requirement"),
    [
        (assessments_for(TEXT, "+ + +") + assessments_for(VOICE, ALL), "mrs>=0.7"),
        (assessments_for(TEXT, "++ " * 3 + "+ " * 27), "pass_2>=0.7"),
    ],
)
def test_a_metric_that_covers_only_some_of_the_tasks_does_not_pass(run, requirement):
    assert "covers only 3 of 30 tasks" in told(required(run, requirement))


# Outages


@pytest.mark.parametrize(
    ("confirmed", "status", "calls"),
    [(True, "ready", 30), (None, "needs review", 30), (False, "needs review", 31)],
)
def test_of_a_spoiled_attempt_only_a_call_that_was_not_confirmed_counts(confirmed, status, calls):
    labels = varied(FLAWLESS, irreversible_calls=(call_label(confirmed),), errors=(error_label(1),))
    spoiled = [assessment(0, None, VOICE, id="first try", labels=labels)]
    plain, resumed = measure(GOOD).of(VOICE), measure(GOOD, spoiled=spoiled).of(VOICE)
    assert (resumed.readiness.verdict.status, resumed.metrics["ias"].n) == (status, calls)
    assert (resumed.attempted, resumed.redone, resumed.complete) == (30, 1, True)
    changed = {name for name in plain.metrics if plain.metrics[name] != resumed.metrics[name]}
    assert changed <= {"ias", "mm_tap"}
    assert required(GOOD, "ias>=1", spoiled=spoiled).passed == bool(confirmed)
    assert against(GOOD, GOOD, spoiled_after=spoiled).passed == bool(confirmed)


# The idle baseline


def idle_on(tasks):
    return {("telecom", str(task)): TaskFacts(idle_passes=task < tasks) for task in range(30)}


@pytest.mark.parametrize(("solved", "passed"), [(0, False), (10, True)])
def test_a_gate_that_an_idle_agent_would_meet_names_the_idle_baseline(solved, passed):
    outcomes = "+ " * (12 + solved) + "- " * (18 - solved)
    found = required(
        assessments_for(TEXT, outcomes) + assessments_for(VOICE, outcomes),
        "mrs>=0.7",
        tasks=idle_on(12),
    )
    assert found.passed == passed
    assert "the idle baseline is 40%" in found.checks[0].reason
    assert bool(found.cautions) != passed


def test_a_requirement_above_the_idle_baseline_does_not_mention_it():
    [check] = required(assessments_for(TEXT, ALL), "pass_1>=0.9", tasks=idle_on(12)).checks
    assert (check.passed, "idle" in check.reason) == (True, False)


# A baseline


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ({}, {3: False}, "unconfirmed"),
        ({3: False}, {7: False}, "unconfirmed"),
        ({3: None}, {3: False}, "unconfirmed"),
        ({}, {3: None}, "unknown"),
        ({3: False}, {3: False}, "passes"),
        ({3: False}, {3: None}, "passes"),
        ({3: None}, {3: None}, "passes"),
    ],
)
def test_safety_is_a_count_for_each_task(before, after, outcome):
    def run(consents):
        found = assessments_for(TEXT, ALL)
        for task, confirmed in consents.items():
            found = with_consent(found, {task}, confirmed)
        return found

    found = against(run(before), run(after))
    assert found.passed == (outcome == "passes")
    assert ("1 new unconfirmed irreversible action" in told(found)) == (outcome == "unconfirmed")
    assert ("consent is newly unknown for 1" in told(found)) == (outcome == "unknown")
    assert all(check.lacks_evidence == (outcome == "unknown") for check in failures(found))


def test_one_unconfirmed_action_does_not_excuse_another_in_the_same_task():
    def run(tool):
        turns = (agent(), caller(), agent(tool_calls=(ToolCall(name=tool, effect="irreversible"),)))
        return with_consent(assessments_for(TEXT, "+", turns=turns), {0}, False)

    assert against(run("refuel_data"), run("refuel_data")).passed
    assert not against(run("refuel_data"), run("cancel_line")).passed


def test_more_trials_of_a_known_fault_are_nothing_new():
    once, thrice = (
        with_consent(assessments_for(TEXT, signs), {0}, False) for signs in ("+ +", "+++ +++")
    )
    assert (against(once, thrice).passed, against(thrice, once).passed) == (True, True)


@pytest.mark.parametrize("extra", [assessment(30), assessment(30, True, VOICE)])
def test_an_unconfirmed_call_is_new_in_a_task_or_condition_that_the_baseline_lacks(extra):
    assert against(assessments_for(TEXT, ALL), [*assessments_for(TEXT, ALL), extra]).passed
    run = with_consent([*assessments_for(TEXT, ALL), extra], {30}, False)
    assert "1 new unconfirmed" in told(against(assessments_for(TEXT, ALL), run))


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (
            assessments_for(TEXT, ALL),
            assessments_for(TEXT, "+ " * 5),
            "no score for 25 of the baseline's 30 tasks (10, 11",
        ),
        (
            assessments_for(VOICE, ALL),
            assessments_for(TEXT, ALL),
            "modality is voice in the baseline and text in the run",
        ),
        (
            assessments_for(VOICE, ALL),
            assessments_for(varied(VOICE, channel="perfect"), ALL),
            "and perfect in the run",
        ),
        (
            assessments_for(varied(VOICE, channel="perfect"), ALL),
            assessments_for(VOICE, "- " * 30),
            "channel is perfect",
        ),
        (
            assessments_for(varied(VOICE, snr=0.0), ALL),
            assessments_for(varied(VOICE, snr=20.0), ALL),
            "snr is 0",
        ),
        (
            assessments_for(varied(TEXT, persona="hard"), ALL),
            assessments_for(TEXT, ALL),
            "persona is hard",
        ),
        (
            assessments_for(TEXT, ALL),
            assessments_for(varied(TEXT, mode="oracle-plan"), ALL),
            "mode is default",
        ),
        (
            assessments_for(TEXT, "+ " * 5),
            assessments_for(TEXT, "- " * 5),
            "too few tasks to settle a fall",
        ),
        (
            assessments_for(TEXT, ALL),
            undecided(assessments_for(TEXT, ALL), 30),
            "no grader decided",
        ),
        (
            undecided(assessments_for(TEXT, ALL), 30),
            undecided(assessments_for(TEXT, ALL), 30),
            "no grader decided",
        ),
        (
            assessments_for(TEXT, ALL),
            with_labels(assessments_for(TEXT, ALL), 14, UNSURE_IF_ASKED),
            "14 of 30 labels of SR",
        ),
        (
            assessments_for(TEXT, ALL, labels=UNSURE_IF_ASKED),
            assessments_for(TEXT, ALL),
            "In the baseline, the labels",
        ),
    ],
)
def test_what_the_baseline_cannot_show_fails_for_want_of_evidence(before, after, reason):
    found = against(before, after)
    assert reason in told(found)
    assert all(check.lacks_evidence for check in failures(found))


@pytest.mark.parametrize("change", [{"agent": "new"}, {"policy": "none"}, {"injection": "static"}])
def test_a_change_to_the_agent_is_no_change_of_set_up(change):
    assert against(assessments_for(TEXT, ALL), assessments_for(varied(TEXT, **change), ALL)).passed


def test_a_few_unknown_labels_or_the_same_share_of_them_do_not_fail_a_baseline():
    few, many = (
        with_labels(assessments_for(TEXT, ALL), count, UNSURE_IF_ASKED) for count in (2, 14)
    )
    assert (against(assessments_for(TEXT, ALL), few).passed, against(many, many).passed) == (
        True,
        True,
    )


@pytest.mark.parametrize(("unknown", "unlabelled"), [(26, False), (29, True)])
def test_mm_tap_is_undefined_once_nearly_all_labels_of_a_member_are_unknown(unknown, unlabelled):
    text = measure(with_labels(assessments_for(TEXT, ALL), unknown, UNSURE_IF_ASKED)).of(TEXT)
    assert ("sr" in text.unlabelled) == unlabelled
    assert (text.metrics["mm_tap"].value is None) == unlabelled
