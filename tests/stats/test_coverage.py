"""Short, seeded runs of benchmarks/intervals.py. Their bounds allow for the few repeats."""

from statistics import fmean

import pytest

from benchmarks import intervals


@pytest.mark.slow
@pytest.mark.parametrize(("tasks", "trials"), [(20, 1), (20, 4), (100, 1)])
def test_intervals_of_rates_drops_and_mrs_hold_the_truth(tasks, trials):
    figures = intervals.rate_coverage(tasks, trials, repeats=150, rates=(0.05, 0.3, 0.6, 0.95))
    for name, by_rate in figures.items():
        assert fmean(by_rate) >= 0.93, name
        assert min(by_rate) >= 0.88, name


@pytest.mark.parametrize("share", [0.5, 0.9])
def test_intervals_of_percentiles_hold_the_truth_though_a_tasks_times_are_alike(share):
    by_correlation = intervals.quantile_coverage(20, share, repeats=150)
    assert fmean(by_correlation) >= 0.93
    assert min(by_correlation) >= 0.9


@pytest.mark.slow
def test_bootstrapped_intervals_hold_and_equal_conditions_are_seldom_called_different():
    held, on_the_worst_metric, reported = intervals.run_figures(20, 2, repeats=60, population=200)
    assert min(held.values()) >= 0.88
    assert on_the_worst_metric <= 0.14
    assert reported <= 0.05


@pytest.mark.parametrize(("tasks", "trials"), [(20, 1), (100, 4)])
def test_the_smallest_detectable_difference_is_found_about_four_times_in_five(tasks, trials):
    assert 0.75 <= intervals.power(tasks, trials, repeats=400) <= 0.88


def test_kappas_interval_holds_though_ratings_cluster():
    assert fmean(intervals.kappa_coverage(30, repeats=60)) >= 0.93


def test_a_random_labelled_sample_repairs_the_interval_of_a_biased_judge():
    corrected, uncorrected = intervals.correction_coverage(30, repeats=100, rates=(0.6, 0.97))
    assert min(corrected) >= 0.92
    assert max(uncorrected) < 0.3


@pytest.mark.parametrize("tasks", [8, 20])
def test_the_interval_of_safety_lost_holds_though_few_tasks_show_the_loss(tasks):
    assert min(intervals.trade_off_coverage(tasks, repeats=300)) >= 0.92
