import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mmtau.stats.intervals import (
    Clusters,
    effective_size,
    mean_interval,
    rate_difference,
    rate_interval,
    rate_ratio,
)
from mmtau.stats.significance import holm, sign_flip_p, smallest_detectable_difference


def clusters(hits, size=1):
    return Clusters.pooled((task, count, size) for task, count in enumerate(hits))


def paired(both, first_only, second_only, neither):
    counts = [both, first_only, second_only, neither]
    return clusters(np.repeat([1, 1, 0, 0], counts)), clusters(np.repeat([1, 0, 1, 0], counts))


@pytest.mark.parametrize(("passed", "tasks"), [(0, 20), (1, 1), (19, 20), (20, 20), (81, 263)])
def test_one_trial_a_task_gives_wilsons_interval(passed, tasks):
    interval = rate_interval(clusters([1] * passed + [0] * (tasks - passed)))
    assert interval[1:] == pytest.approx(
        stats.binomtest(passed, tasks).proportion_ci(method="wilson")
    )


def test_trials_add_precision_only_as_far_as_they_differ():
    assert effective_size(clusters([4, 0] * 10, size=4)) == pytest.approx(20)
    assert effective_size(clusters([4] * 20, size=4)) == pytest.approx(20)
    assert 60 < effective_size(clusters([1, 3] * 10, size=4)) <= 80


# Newcombe (1998), Statistics in Medicine 17, 2635–2650, method 10.
@pytest.mark.parametrize(
    ("table", "expected"),
    [((36, 12, 2, 0), (0.0569, 0.3404)), ((20, 12, 2, 16), (0.0562, 0.3292))],
)
def test_a_paired_difference_has_newcombes_interval(table, expected):
    first, second = paired(*table)
    assert rate_difference(second, first)[1:] == pytest.approx(expected, abs=1e-4)


def test_conditions_that_agree_on_every_task_may_still_differ():
    assert rate_difference(*paired(10, 0, 0, 10)).high > 0.08


@given(st.tuples(*[st.integers(0, 30)] * 4).filter(lambda table: table[0] + table[1]))
def test_a_ratio_excludes_one_just_when_the_difference_excludes_zero(table):
    text, voice = paired(*table)
    ratio, difference = rate_ratio(voice, text), rate_difference(text, voice)
    assert 0 <= ratio.low <= ratio.value < ratio.high
    assert (ratio.high < 1, ratio.low > 1) == (difference.high < 0, difference.low > 0)


def test_the_bootstrap_of_a_mean_is_seeded_and_close_to_students_interval():
    turns = np.random.default_rng(0).poisson(3, 60)
    student = stats.ttest_1samp(turns, 0).confidence_interval()
    interval = mean_interval(clusters(turns), seed=1)
    assert interval[1:] == pytest.approx(student, abs=0.06)
    assert interval == mean_interval(clusters(turns), seed=1)


@pytest.mark.parametrize(("worse", "better"), [(6, 0), (12, 2), (3, 3), (1, 0), (170, 130)])
def test_with_one_trial_the_test_is_mcnemars(worse, better):
    differences = np.repeat([-1.0, 1.0, 0.0], [worse, better, 7])
    exact = stats.binomtest(better, worse + better).pvalue
    assert sign_flip_p(differences) == pytest.approx(exact, rel=0.01)


def test_with_several_trials_the_test_is_the_exact_permutation_test():
    differences = np.array([4, 3, -1, 2, 2, 0, 1, -2, 3, 1]) / 4
    exact = stats.permutation_test((differences,), np.sum, permutation_type="samples").pvalue
    assert sign_flip_p(differences) == pytest.approx(exact)
    assert sign_flip_p(np.zeros(5)) == 1


def test_holms_correction_steps_down_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_more_tasks_or_trials_detect_less_and_more_comparisons_need_more():
    plain = smallest_detectable_difference(100)
    assert plain == pytest.approx((1.96 + 0.84) * (0.5 / 100) ** 0.5, abs=0.015)
    assert smallest_detectable_difference(400) < smallest_detectable_difference(100, 4) < plain
    assert smallest_detectable_difference(100, comparisons=20) > plain


def test_five_tasks_can_detect_nothing():
    assert smallest_detectable_difference(5, trials=100) is None
