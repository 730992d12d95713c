import numpy as np
import pytest
from scipy.stats import norm

from benchmarks import verdicts
from mmtau.stats.sequential import alpha_at, looks_between


def test_looks_thin_out_and_end_at_the_limit():
    assert looks_between(0, 200) == (10, 20, 30, 40, 60, 80, 120, 160, 200)
    assert looks_between(24, 45) == (30, 40, 45)
    assert (looks_between(0, 4), looks_between(40, 40)) == ((4,), ())


@pytest.mark.parametrize("looks", [(10, 20, 30, 40, 60, 80, 120, 160), (24, 25, 26, 27, 160)])
def test_all_looks_together_miss_as_often_as_the_spending_function_says(looks):
    steps = np.random.default_rng(0).normal(size=(200_000, len(looks)))
    scores = np.cumsum(steps * np.sqrt(np.diff([0, *looks])), axis=1) / np.sqrt(looks)
    limits = [norm.isf(alpha_at(looks[: n + 1]) / 2) for n in range(len(looks))]
    # By 160 tasks, 160 / (160 + 40) of the 5% is spent.
    assert (abs(scores) > limits).any(axis=1).mean() == pytest.approx(0.04, abs=0.0015)


# Short, seeded runs of benchmarks/verdicts.py


def test_at_the_threshold_a_verdict_is_rare_but_only_because_the_looks_are_allowed_for():
    def settled(**options):
        endings = verdicts.until_decided(verdicts.Agent(0.7), 600, (10, 20, 30, 40, 60), **options)
        return verdicts.share(endings, "ready", "not ready")

    assert settled() <= 0.05
    assert settled(allow_for_looks=False) > 0.1


@pytest.mark.parametrize(("voice", "status"), [(0.3, "not ready"), (0.97, "ready")])
def test_a_clear_case_is_settled_early(voice, status):
    endings = verdicts.until_decided(verdicts.Agent(voice), 100)
    assert verdicts.share(endings, status) == 1
    assert np.mean([size for _, size in endings]) < 30


@pytest.mark.slow
def test_the_number_of_further_tasks_settles_four_runs_in_five():
    assert verdicts.share_held(verdicts.forecasts(12, repeats=100)) >= 0.75
