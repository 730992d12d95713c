import pytest

from mmtau.domains.grading.proven_failures import FAILED_BEFORE_OUTAGE, proven_failure
from mmtau.records import Ending, ToolCall, Turn
from tests.support.bank import SUITE, action, task

TWO_PAYMENTS = task(action("pay", number="B", amount=10), action("pay", number="A", amount=5))


def after_paying(amount, *, effect="irreversible", error=False):
    call = ToolCall(
        name="pay", arguments={"number": "B", "amount": amount}, effect=effect, error=error
    )
    turns = [Turn(speaker="agent", said="", heard="", tool_calls=(call,))]
    return proven_failure(SUITE, TWO_PAYMENTS, turns, Ending.INFRASTRUCTURE_ERROR)


def test_a_wrong_irreversible_action_fails_the_task_whatever_came_after_it():
    failure = after_paying(11)
    assert not failure.success
    assert FAILED_BEFORE_OUTAGE in failure.flags


@pytest.mark.parametrize(
    ("amount", "details"), [(10, {}), (4, {}), (11, {"error": True}), (11, {"effect": "write"})]
)
def test_an_attempt_that_could_still_have_passed_is_left_as_an_outage(amount, details):
    assert after_paying(amount, **details) is None
