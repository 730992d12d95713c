import pytest

from mmtau.call.caller_habits.keypad import split_keys, with_number_keyed

INVITATION = "Please say your number, or enter it on your keypad."


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Sure. [keypad: 12#]", ("Sure.", "12#")),
        ("[Keypad:(202) 555-0143].", ("", "2025550143")),
        ("[keypad: 1] [keypad: *]", ("", "1*")),
        ("[keypad: W123]", ("[keypad: W123]", "")),
        ("My keypad: broken.", ("My keypad: broken.", "")),
    ],
)
def test_keys_are_taken_out_of_a_reply(reply, expected):
    assert split_keys(reply) == expected


@pytest.mark.parametrize(
    ("reply", "heard", "expected"),
    [
        ("My number is (202) 555-0143.", INVITATION, "[keypad: 2025550143]"),
        ("This is Ann Lee. My zip code is 01912.", INVITATION, "This is Ann Lee. [keypad: 01912]"),
        ("19122", "Key in your zip, followed by the pound key.", "[keypad: 19122#]"),
    ],
)
def test_a_number_is_keyed_in_when_the_agent_invites_it(reply, heard, expected):
    assert with_number_keyed(reply, heard) == expected


@pytest.mark.parametrize(
    ("reply", "heard"),
    [
        ("It's 19122.", "What's your zip code?"),
        ("It's 19122.", "Don't use the keypad. Just say it."),
        ("It's W1234567.", INVITATION),
        ("It's $1200.", INVITATION),
        ("It is not 19122.", INVITATION),
        ("I'm Ann and my zip is 19122.", INVITATION),
        ("My id is 4411. My zip is 19122.", INVITATION),
    ],
)
def test_a_reply_stays_spoken_if_keys_are_uninvited_or_would_lose_some_of_it(reply, heard):
    assert with_number_keyed(reply, heard) == reply
