import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from sklearn.metrics import cohen_kappa_score

from mmtau.stats.agreement import TwoGroups, cohen_kappa, krippendorff_alpha, stratified_p


def kappa(first, second, per_conversation=1):
    return cohen_kappa(np.array(first), np.array(second), np.arange(len(first)) // per_conversation)


def ratings(*raters):
    return np.array([[-1 if mark == "." else int(mark) for mark in rater] for rater in raters]).T


def test_kappa_of_the_textbook_example():
    """Two readers of 50 grant proposals, as in Wikipedia's article: (0.7 − 0.5) / (1 − 0.5)."""
    counts = [20, 5, 10, 15]
    found = kappa(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts))
    assert found.value == pytest.approx(0.4)
    assert (found.low, found.high) == pytest.approx((0.151, 0.649), abs=0.05)


def test_alpha_of_krippendorffs_example_with_missing_ratings():
    """From "Computing Krippendorff's Alpha-Reliability" (2011)."""
    table = ratings("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    assert krippendorff_alpha(table) == pytest.approx(0.743, abs=5e-4)


def test_constant_ratings_leave_both_undefined_and_one_constant_rater_is_chance():
    assert kappa([1, 1, -1], [1, 1, 0]) is None
    assert krippendorff_alpha(ratings("11.", "110")) is None
    assert krippendorff_alpha(ratings("1.", ".0")) is None
    assert kappa([1, 1, 1, 1], [1, 0, 1, 0]).value == 0


def test_perfect_agreement_on_few_conversations_is_not_certain():
    labels = [0, 1] * 30
    assert 0.7 < kappa(labels, labels).low < 0.95
    assert kappa(labels, labels, per_conversation=12).low < 0.5


@settings(max_examples=60)
@given(st.lists(st.tuples(*[st.integers(-1, 2)] * 3), min_size=1, max_size=30).map(np.array))
def test_both_equal_independent_libraries(table):
    first, second = table[(table[:, :2] >= 0).all(axis=1), :2].T
    found = kappa(table[:, 0], table[:, 1], per_conversation=3)
    if len({*first, *second}) > 1:
        assert found.value == pytest.approx(cohen_kappa_score(first, second))
        assert -1 <= found.low <= found.value <= found.high <= 1
    else:
        assert found is None
    if (alpha := krippendorff_alpha(table)) is not None:
        data = np.where(table < 0, np.nan, table).T
        assert alpha == pytest.approx(krippendorff.alpha(data, level_of_measurement="nominal"))


def test_with_one_stratum_the_stratified_test_is_fishers():
    expected = fisher_exact([[2, 9], [8, 4]], alternative="less").pvalue
    assert stratified_p([TwoGroups(2, 11, 8, 12)]) == pytest.approx(expected)


def test_a_gap_that_comes_only_from_the_mix_of_strata_is_no_finding():
    # Both groups get all of the easy stratum right, and none of the hard one.
    assert stratified_p([TwoGroups(2, 2, 30, 30), TwoGroups(0, 30, 0, 2)]) == pytest.approx(1)


def test_strata_add_their_evidence():
    # In each stratum the one hit goes to either group with a chance of a half.
    assert stratified_p([TwoGroups(0, 1, 1, 1)] * 5) == pytest.approx(1 / 32)
