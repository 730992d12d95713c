from collections import Counter

import pytest

from mmtau.stats.paired_sequential import decide_pairs


def chance_of_better(treated_rate, control_rate, alpha):
    """The exact chance of ending at "better", summed over all results. Their order is no matter."""
    waiting, better = Counter({((), ()): 1.0}), 0.0
    while waiting:
        following = Counter()
        for (treated, control), chance in waiting.items():
            for one, p in ((True, treated_rate), (False, 1 - treated_rate)):
                for other, q in ((True, control_rate), (False, 1 - control_rate)):
                    results = tuple(sorted((*treated, one))), tuple(sorted((*control, other)))
                    decision = decide_pairs(*results, alpha)
                    if decision == "better":
                        better += chance * p * q
                    elif decision == "go on":
                        following[results] += chance * p * q
        waiting = following
    return better


@pytest.mark.parametrize("rate", [0.1, 0.3, 0.5, 0.7, 0.9])
@pytest.mark.parametrize("alpha", [0.05, 0.005])
def test_a_useless_treatment_is_called_better_no_more_often_than_alpha(rate, alpha):
    assert chance_of_better(rate, rate, alpha) <= alpha


@pytest.mark.parametrize(("treated", "control"), [(1, 0), (0.9, 0.1), (0.75, 0)])
def test_a_treatment_that_mostly_works_is_found_nine_times_in_ten(treated, control):
    assert chance_of_better(treated, control, 0.005) >= 0.9


def test_half_a_pair_does_not_count():
    assert decide_pairs([True] * 9, [False] * 2, 0.05) == "go on"
