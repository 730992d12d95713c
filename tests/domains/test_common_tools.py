from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.domains.common_tools import calculate
from mmtau.domains.state import ToolError


@pytest.mark.parametrize(
    ("expression", "result"),
    [(" 2 + 3 * 4", "14.0"), ("-(1 - 3) / 3", "0.67"), ("7 // 2", "3.0"), ("2 ** -2", "0.25")],
)
def test_arithmetic_is_rounded_to_two_places(expression, result):
    assert calculate(None, expression) == result


@given(st.lists(st.integers(-99_999, 99_999), min_size=1, max_size=20))
def test_sums_of_cents_are_exact(cents):
    expression = " + ".join(f"{amount / 100:.2f}" for amount in cents)
    assert Fraction(calculate(None, expression)) == Fraction(sum(cents), 100)


@pytest.mark.parametrize("huge", ["9**9**9", "(10**300)**(10**300)", "0.5**-9999", "10.0**308*10"])
def test_a_huge_result_is_refused_without_being_worked_out(huge):
    with pytest.raises(ToolError, match="too large"):
        calculate(None, huge)


@pytest.mark.parametrize(
    "expression",
    ["", "abs(1)", "1e3", "1/0", "007", "()", "...", "2(3)", "(-8)**0.5", "(" * 900, "1+" * 5000],
    ids=lambda expression: expression[:10],
)
def test_anything_else_is_a_tool_error(expression):
    with pytest.raises(ToolError):
        calculate(None, expression)


@given(st.text("0123456789+-*/(). ", max_size=14))
def test_no_expression_gets_past_as_an_exception(expression):
    try:
        result = calculate(None, expression)
    except ToolError:
        return
    assert float(result) == round(float(result), 2)
