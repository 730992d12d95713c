from itertools import product

import pytest

from benchmarks import pooling
from mmtau.analysis.pooled_effects import pooled_effects
from mmtau.analysis.results.measuring import measure
from mmtau.metrics.samples import gather
from tests.support.conversations import TEXT, VOICE, assessments_for, varied


def cell(outcomes, base=TEXT, **factors):
    return assessments_for(varied(base, **factors), outcomes)


def pair(without, told, **factors):
    return cell(without, **factors) + cell(told, injection="static", **factors)


def injection(run):
    [effect] = [each for each in pooled_effects(gather(run)) if each.factor == "injection"]
    return effect


def test_an_effect_too_small_for_any_pair_is_shown_by_all_of_them_together():
    run = []
    for domain, (index, persona) in product(("retail", "telecom"), enumerate(("a", "b", "c"))):
        # In each pair, injection rescues 4 of 12 tasks.
        without = " ".join("-" if task % 3 == index else "+" for task in range(12))
        run += pair(without, "+ " * 12, domain=domain, persona=persona)
    results = measure(run)
    success = results.pooled_effects[0].differences["pass_1"]
    assert (success.before, success.after, success.tasks) == pytest.approx((2 / 3, 1, 24))
    assert success.p == pytest.approx(2 * 0.5**24)
    assert not any(effect.changed_metrics for effect in results.ablation.effects)
    [finding] = results.ablation.findings
    assert finding.startswith("Pooled over 6 pairs of conditions, static injection improved pass^1")


def test_a_task_that_changes_in_every_pair_is_still_one_task():
    run = [each for name in "abcdefgh" for each in pair("- - - +", "+ + + +", persona=name)]
    success = injection(run).differences["pass_1"]
    assert (success.tasks, success.p, success.supported) == (4, 2 * 0.5**3, False)


def test_domains_count_by_their_tasks_though_the_ids_are_the_same():
    run = pair("- -", "+ +", domain="retail") + pair("+ " * 6, "+ " * 6)
    success = injection(run).differences["pass_1"]
    assert (success.value, success.tasks) == (2 / 8, 8)


def test_a_condition_without_its_partner_is_left_out():
    run = pair("+ +", "+ +", persona="a") + pair("+ -", "+ -", persona="b")
    effect = injection(run + cell("- -", persona="hard"))
    assert (effect.pairs, effect.differences["pass_1"].value) == (2, 0)


def test_a_pair_that_lacks_tasks_counts_as_much_as_a_whole_one():
    run = pair("+ + + +", "+ + + +", persona="easy") + pair("- - - -", "+ . . +", persona="hard")
    assert injection(run).differences["pass_1"].value == pytest.approx((0 + 1) / 2)


def test_an_effect_that_outages_could_explain_is_not_claimed():
    def success(told):
        run = [each for name in "ab" for each in pair("+- " * 30, told * 30, persona=name)]
        return injection(run).differences["pass_1"]

    assert success("++ ").supported
    lost = success("+! ")
    assert (lost.value, lost.p, lost.supported) == (0.5, 1, False)
    assert lost.low < 0


def test_an_effect_that_outages_cannot_explain_stands():
    told = "! " + "+ " * 19
    effect = injection([each for name in "ab" for each in pair("- " * 20, told, persona=name)])
    assert (effect.outages, effect.changed_metrics) == (2, ("pass_1",))


def test_success_gets_four_fifths_of_the_error_rate():
    run = [each for name in "ab" for each in pair("- " * 8, "+ " * 8, persona=name)]
    assert injection(run).differences["pass_1"].p_holm == pytest.approx(2 * 0.5**8 / 0.8)


def test_opposite_effects_are_called_uneven_and_equal_ones_are_not():
    gains, losses = ("- " * 12, "+ " * 12), ("+ " * 12, "- " * 12)
    effect = injection(pair(*gains, agent="a") + pair(*losses, agent="b"))
    [uneven] = effect.uneven
    assert (uneven.metric, uneven.lowest.value, uneven.highest.value) == ("pass_1", "b", "a")
    assert not effect.changed_metrics
    assert not injection(pair(*gains, agent="a") + pair(*gains, agent="b")).uneven


def test_voice_and_personas_have_main_effects_too():
    run = cell("+ + + +", persona="easy") + cell("+ + + -", VOICE, persona="easy")
    run += cell("+ + - -", persona="hard") + cell("+ - - -", VOICE, persona="hard")
    found = [
        (each.before, each.after, each.differences["pass_1"].value)
        for each in pooled_effects(gather(run))
    ]
    assert found == [("text", "voice", -0.25), ("easy", "hard", -0.5)]


def test_a_run_with_one_persona_and_no_injection_pools_nothing():
    assert pooled_effects(gather(cell("+") + cell("-", VOICE))) == ()


@pytest.mark.parametrize(
    "design",
    [
        "Unequal domains: 6, 15 and 60 tasks",
        pytest.param("Outages hit 40% of one side's failures", marks=pytest.mark.slow),
    ],
)
def test_an_effect_is_seldom_reported_where_there_is_none(design):
    # The bounds allow for the few repeats. benchmarks/pooling.py runs every design in full.
    rates = pooling.error_rates(pooling.NO_EFFECT[design], repeats=40)
    assert rates["reported"] <= 0.1
    assert rates["success held"] >= 0.92


@pytest.mark.slow
def test_the_effect_that_a_dry_run_calls_detectable_is_found_at_least_four_times_in_five():
    assert 0.75 <= pooling.power(pooling.SIZES["`paper-pilot`"], repeats=80) < 1
