import pytest

from mmtau.call.caller_habits.reprompts import has_news

ASKED = "That will be $15 on your card. Shall I go ahead with the refill?"


@pytest.mark.parametrize(
    "later",
    [
        "Hello? Are you still there?",
        "Sorry, I didn't catch that. Shall I go ahead with a refill?",
        "Take your time. I’m still here.",
        "",
    ],
)
def test_a_prompt_or_a_repeat_is_no_news(later):
    assert not has_news(later, ASKED)


@pytest.mark.parametrize(
    "later",
    [
        "Are you still there? I will close your account.",
        "That will be $16 on your card.",
        "Shall I not go ahead with the refill?",
        "Sorry, we are out of stock.",
    ],
)
def test_anything_else_is_news(later):
    assert has_news(later, ASKED)
