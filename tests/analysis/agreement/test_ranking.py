from functools import partial

import pytest

from tests.support import limited_judges as judges
from tests.support.limited_judges import blind_spots, hard_set, ranked


def failing_on_failed_calls(case, truth):
    return judges.accurate(case, truth) if truth.goal_achieved else None


def finding_nothing(case, truth):
    return judges.last_turns(case, truth, window=0) | {"goal_achieved": True, "escalation": "none"}


@pytest.fixture(scope="module")
def results():
    return ranked(
        hard_set(),
        timid=judges.timid,
        idle=finding_nothing,
        failing=failing_on_failed_calls,
        keywords=judges.keywords,
        last_turns=judges.last_turns,
        credulous=judges.credulous,
        suspicious=judges.suspicious,
        careless=partial(judges.careless, rate=0.25, lapse="turn"),
        accurate=partial(judges.careless, rate=0.005),
    )


def test_the_accurate_judge_ranks_first_alone(results):
    assert [name for name, judge in results.items() if judge.rank == 1] == ["accurate"]
    assert next(iter(results)) == "accurate"


@pytest.mark.parametrize(
    ("judge", "expected"),
    [
        ("keywords", ["keywords"]),
        ("last_turns", ["last_turns"]),
        ("credulous", ["agent_claims"]),
        ("suspicious", ["near_misses"]),
        ("accurate", []),
        ("careless", []),
        ("failing", []),
        ("idle", []),
    ],
)
def test_just_the_blind_spot_that_a_judge_has_is_named(results, judge, expected):
    assert blind_spots(results[judge]) == expected


def test_no_answer_earns_nothing_and_is_shown_as_such(results):
    for name in ("timid", "failing"):
        judge = results[name]
        # Neither is ever wrong, so all that it lost is in its unknowns.
        assert judge.unanswered > 0.1
        assert judge.score.value + judge.unanswered == pytest.approx(1)


def test_a_judge_that_errs_on_a_quarter_of_turns_scores_three_quarters_on_their_labels(results):
    # It never errs on 2 of the 12 scored labels: transfers, and the caller's faults.
    score = results["careless"].score
    assert score.low < (10 * 0.75 + 2) / 12 < score.high


def test_equally_good_judges_share_a_rank():
    twins = {name: partial(judges.careless, seed=name) for name in ("a", "b")}
    assert [judge.rank for judge in ranked(hard_set()[:12], **twins).values()] == [1, 1]
