import pytest

from mmtau.audio.asr.draft import Draft

SAID = "Hello, I am Siobhan Nguyen and my user ID is omar_lopez_3107, which costs $15 a month."


@pytest.mark.parametrize(
    ("written", "following"),
    [
        ("", " Hello, I am"),
        (" Hello, I am Shivawn Win and my", " user ID is"),
        (" my user ID is O-M", "-A-R underscore"),
        (" my user ID is O M A R underscore L O", " P E Z"),
        (" which costs $15", " a month."),
        (" which costs fifteen", " dollars"),
    ],
)
def test_the_guess_continues_the_transcript_in_its_own_style(tokenizer, written, following):
    guess = Draft(SAID, tokenizer).guess(tokenizer.encode(written))
    assert tokenizer.decode(guess).startswith(following)


@pytest.mark.parametrize("said", ["", " \n"])
def test_an_empty_draft_guesses_nothing(tokenizer, said):
    assert Draft(said, tokenizer).guess([]) == []
