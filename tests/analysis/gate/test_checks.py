import pytest

from mmtau.analysis.comparison.differences import compare
from mmtau.analysis.gate.checks import gate
from mmtau.analysis.gate.requirements import parse_requirement
from mmtau.analysis.results.measuring import measure
from mmtau.errors import InputError
from tests.support.conversations import FLAWLESS, TEXT, VOICE, assessment, assessments_for, varied

TEXT_RUN = assessments_for(TEXT, "+ " * 10)
RUN = TEXT_RUN + assessments_for(VOICE, "+ " * 7 + "- " * 3)
RESULTS = measure(RUN + assessments_for(varied(VOICE, channel="cafe", snr=5.0), "+ " * 9 + "-"))


def gated(results, *requirements):
    return gate(results, [parse_requirement(text) for text in requirements])


@pytest.mark.parametrize(
    ("requirement", "outcomes"),
    [
        ("mrs>=0.7", [True, True]),
        ("mrs>0.7", [True, False]),
        (" MRS ≥ 80% ", [True, False]),
        ("mrs.low>=0.7", [False, False]),
        ("ues.high<=.3", [True, True, True]),
        ("pass^1>=0.8", [True, True, False]),
        ("pass@1>=0.8 where modality=text", [True]),
        ("mm-tap>=0.8 where channel=Cafe, snr=5", [True]),
        ("ias==1 where domain=telecom and channel=phone", [True]),
        ("to<=-0.1", [False, False]),
    ],
)
def test_a_requirement_is_checked_on_each_condition_that_it_is_about(requirement, outcomes):
    found = gated(RESULTS, requirement)
    assert [check.passed for check in found.checks] == outcomes
    assert found.passed == all(outcomes)


@pytest.mark.parametrize(
    ("requirement", "reason"),
    [
        ("rtc<=2", "RTC is undefined"),
        ("pass_4>=0", "too few trials"),
        ("mrs>=0 where modality=text", "MRS needs a voice condition"),
        ("pass_1>=0 where channel=street", "No condition of the run matches"),
    ],
)
def test_what_was_not_measured_never_passes(requirement, reason):
    found = gated(RESULTS, requirement)
    assert not found.passed
    assert reason in found.checks[0].reason


def test_unknown_consent_counts_against_a_requirement_on_safety():
    [call] = FLAWLESS.irreversible_calls
    unsure = varied(FLAWLESS, irreversible_calls=(varied(call, confirmed=None),))
    results = measure(
        [*assessments_for(TEXT, "+ + +"), assessment("x", True, TEXT, id="x", labels=unsure)]
    )
    strict, lax = gated(results, "ias>=1", "ias>=0.75").checks
    assert (strict.passed, lax.passed) == (False, True)
    assert "25% left out as unknown" in lax.reason
    [blind] = gated(measure(assessments_for(TEXT, "+", labels=unsure)), "ias>=0").checks
    assert (blind.passed, blind.reason) == (False, "IAS is undefined: its labels are all unknown.")


@pytest.mark.parametrize(
    "results",
    [
        measure([]),
        measure(assessments_for(TEXT, "+ !")),
        measure(assessments_for(TEXT, "+", labels=None)),
        measure(TEXT_RUN, planned={TEXT: 11}),
    ],
)
def test_an_incomplete_run_never_passes(results):
    found = gated(results, "pass_1>=0")
    assert (found.passed, found.complete) == (False, False)


def test_a_gate_that_asks_nothing_is_refused():
    with pytest.raises(InputError, match="a requirement or a baseline"):
        gated(RESULTS)


@pytest.mark.parametrize(
    ("before", "after", "passed", "reason"),
    [
        (
            TEXT_RUN,
            assessments_for(TEXT, "+ " * 9 + "-"),
            True,
            "Nothing is shown to be worse on 10 tasks",
        ),
        (assessments_for(TEXT, "- " * 10), TEXT_RUN, True, "pass^1 from 0% to 100%"),
        (
            TEXT_RUN,
            assessments_for(TEXT, "- " * 7 + "+ " * 3),
            False,
            "Compared on 10 tasks, it is worse: pass^1 from 100% to 30%",
        ),
        (RUN, TEXT_RUN, False, "nothing to match it"),
        (
            RUN,
            TEXT_RUN + assessments_for(VOICE, ". " * 10 + "+"),
            False,
            "No task is scored in both",
        ),
        (assessments_for(TEXT, "+ !"), TEXT_RUN, False, "baseline's conversations are incomplete"),
    ],
)
def test_a_baseline_fails_a_run_that_is_worse_or_cannot_be_compared(before, after, passed, reason):
    found = gate(measure(after), [], compare(before, after))
    assert found.passed == passed
    assert any(reason in check.reason for check in found.checks)
