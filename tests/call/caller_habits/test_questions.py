import pytest

from mmtau.call.caller_habits.questions import (
    ends_with_step,
    has_question,
    is_amid_statement,
    split_unfinished,
)


@pytest.mark.parametrize(
    "played",
    [
        "Which order is it? Give me",
        "**Shall I go ahead?**",
        "Thanks. Which payment method should get the refund:",
        "And what's your email address,",
    ],
)
def test_a_question_can_be_answered_once_it_is_whole_or_only_its_choices_are_left(played):
    assert has_question(played)


@pytest.mark.parametrize(
    "played",
    [
        "",
        "Which payment method should get the",
        "Would you like me to cancel the order,",
        "When you have a moment,",
        "What I can do is this:",
        "See example.com/help?id=4 for that.",
    ],
)
def test_neither_a_statement_nor_half_a_question_can_be_answered(played):
    assert not has_question(played)


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        ("I found it. I'll cancel the", True),
        ("I found it.", False),
        ("I found it. Shall I go", False),
        ("To be sure that it's you, what's your", False),
        ("To be sure that it's you,", False),
        ("And what's your", False),
        ("Which order is it? Give me its", False),
    ],
)
def test_a_statement_is_told_from_a_question_by_its_first_words(played, expected):
    assert is_amid_statement(played) is expected


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        ("Thanks. Now please turn off airplane mode.", True),
        ("In Settings, tap Calls.", True),
        ("Turn off airplane", False),
        ("I'll turn on roaming.", False),
        ("Please confirm these details.", False),
        ("Look, I can help.", False),
    ],
)
def test_a_step_is_a_whole_sentence_that_tells_the_caller_what_to_do(played, expected):
    assert ends_with_step(played) is expected


def test_titles_initials_and_amounts_do_not_end_a_sentence():
    rest = "Dr. J. Smith paid $4.50"
    assert split_unfinished(f"Done. {rest}") == ("Done.", rest)
