import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.report.numbers import decimal, dollars, metric_change, percent, signed_points


@pytest.mark.parametrize(
    ("share", "shown"),
    [(None, "–"), (0, "0%"), (1, "100%"), (0.996, "99.6%"), (0.99999, "99.9%"), (-0.12, "−12%")],
)
def test_percentages(share, shown):
    assert percent(share) == shown


@given(st.floats(1e-6, 1 - 1e-6))
def test_rounding_never_makes_all_or_none_of_some(share):
    assert percent(share) not in ("0%", "100%")


def test_nothing_rounds_to_a_signed_zero():
    assert (signed_points(-1e-4), signed_points(1e-4), decimal(-0.001)) == ("0", "0", "0.00")


def test_a_small_change_is_not_shown_as_none():
    assert [signed_points(c) for c in (-0.004, 0.001, 0.04)] == ["−0.4", "+0.1", "+4"]


def test_an_unknown_cost_is_not_zero_and_a_small_one_is_not_either():
    assert [dollars(c) for c in (None, 0, 0.0012, 1234.5)] == [
        "unknown",
        "$0.00",
        "$0.0012",
        "$1,234.50",
    ]
    assert dollars(0.00001) == "< $0.0001"


@pytest.mark.parametrize(
    ("metric", "change", "shown"),
    [
        ("pass_1", -0.25, "−25"),
        ("rtc", 0.004, "+0.004"),
        ("rtc", -0.0001, "0.00"),
        ("reply_time", 1.5, "+1.50 s"),
        ("reply_time", -0.004, "−0.004 s"),
        ("cost", -0.0125, "−$0.0125"),
        ("cost", 0, "$0.00"),
    ],
)
def test_a_change_has_its_sign_and_its_unit_and_is_not_rounded_away(metric, change, shown):
    assert metric_change(metric, change) == shown
