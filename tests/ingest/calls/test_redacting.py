"""The sentences here are model-written, and their values invented."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.fields.locales.en.vocabulary import DIGITS
from mmtau.ingest.calls.call import Call, CallAudio
from mmtau.ingest.calls.redacting.redactor import redact_call
from mmtau.records import ToolCall, Turn


def turn(line, **more):
    """`A: words` is the agent's turn, and anything else the caller's."""
    speaker, said = ("agent", line[3:]) if line.startswith("A: ") else ("caller", line)
    return Turn(speaker=speaker, said=said, heard=said, **more)


def redacted(*lines):
    turns = redact_call(Call(name="", turns=tuple(map(turn, lines)))).turns
    assert all(each.heard == each.said for each in turns)
    return [each.said for each in turns]


def timed(*turns, channel="right"):
    sounds = tuple(
        turn(line, start_ms=start, end_ms=end, **more) for line, start, end, more in turns
    )
    return redact_call(Call(name="", turns=sounds, audio=CallAudio(Path(), channel)))


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        ("It's 4111 2233 4455 6677.", "It's [card 1]."),
        ("Card 4111, um, for 22 free 4455 apple 6677 please", "Card [card 1] please"),
        ("The card is $4,111 2233 4455 6677.", "The card is $[card 1]."),
        ("Call two oh two, triple five, oh one forty-three.", "Call [phone 1]."),
        ("Call me on 202-555-0143, sorry, 0144.", "Call me on [phone 1]."),
        ("My number is 202-5-0193.", "My number is [number 1]."),
        ("The CVV is 987, and my SSN 078-05-1120.", "The CVV is [passcode 1], and my SSN [ssn 1]."),
        ("My PIN is 4:30.", "My PIN is [passcode 1]."),
        ("To john(at)example(dot)com now", "To [email 1] now"),
        ("My pin is free for for ate, OK?", "My pin is [passcode 1], OK?"),
        ("The code is C3-LB8.", "The code is [number 1]."),
        ("Expiry 12/27.", "Expiry [expiry 1]."),
        ("Send it to al_b@x.io, thanks.", "Send it to [email 1], thanks."),
        ("It's john dot smith 42 at g mail dot com.", "It's [email 1]."),
        ("my name is bill okonkwo, about my bill", "my name is [name 1], about my bill"),
        ("That's V-E-N-K-A-T.", "That's [spelling 1]."),
        ("I live at 9 Elm Drive, Apt 4B, Austin, TX 78701. Help.", "I live at [address 1]. Help."),
        ("I was born on 4/3/85.", "I was born on [birth date 1]."),
        ("Order #W0089143 of user mei_li_8935.", "Order #[number 1] of user [number 2]."),
        ("IBAN GB82 WEST 1234 5698 7654 32.", "IBAN [account 1]."),
        ("My password is blue Tiger!9 and it fails.", "My password is [password 1] and it fails."),
        ("Account number 4471 items missing", "Account number [account 1] items missing"),
        ("I gave 5550143 minutes ago.", "I gave [number 1] minutes ago."),
        ("The code is 482.19", "The code is [number 1]"),
        ("The order is under Okonkwo.", "The order is under [name 1]."),
        ("202 555 0143. ann@lee.org", "[phone 1]. [email 1]"),
        ("Ruf ٢٠٢٥٥٥٠١٤٣ an", "Ruf [phone 1] an"),
    ],
)
def test_a_value_is_replaced_by_its_kind(said, stored):
    assert redacted(said) == [stored]


@pytest.mark.parametrize(
    "said",
    [
        "You were charged $1,245.99 on June 5, 2026 at 4:30 PM.",
        "I have had 15 GB and 1500 minutes since 2019, on a 5G plan.",
        "It takes 3 to 5 business days. Mm-hmm.",
        "It came at 2024-05-13T10:00:00Z, e.g. on 4G or 5G.",
        "I forgot my password. Can I register at example.com?",
    ],
)
def test_amounts_dates_and_plain_words_stay(said):
    assert redacted(said) == [said]


def test_a_number_over_several_turns_and_its_read_backs_are_one_value():
    assert redacted(
        "A: What's your card number?",
        "Four one one one.",
        "A: Mm-hmm.",
        "22",
        "A: Got it, 22, and the next four digits?",
        "33 4455 6677",
        "A: So that's 4111-2233-4455-6677. How many items?",
        "2",
    ) == [
        "What's your card number?",
        "[card 1 part 1].",
        "Mm-hmm.",
        "[card 1 part 2]",
        "Got it, [card 1 part 2], and the next four digits?",
        "[card 1 part 3]",
        "So that's [card 1]. How many items?",
        "2",
    ]


def test_a_wrong_read_back_stays_visible_as_another_value():
    said = redacted("202 555 0143", "A: 202-555-0134?", "No, two oh two five five five 0143.")
    assert said == ["[phone 1]", "[phone 2]?", "No, [phone 1]."]


def test_an_answer_is_known_by_its_question():
    assert redacted("A: Your PIN, please?", "Hold on.", "A: " + "Take your time. " * 3, "4:30")[
        3
    ] == ("[passcode 1]")
    assert redacted("A: Who am I speaking with?", "priyanka venkat")[1] == "[name 1]"
    assert redacted("A: What's your mother's maiden name?", "Kowalczyk")[1] == "[password 1]"
    assert redacted("A: What's your PIN?", "It's two fog fog six.")[1] == "It's [passcode 1]."
    assert redacted("A: What's your address?", "It's Mill Lane, Snoring.")[1] == "It's [address 1]."


@pytest.mark.parametrize(
    ("lines", "stored"),
    [
        (["A: Date of birth?", "May 4th", "A: And the year?", "eighty five"], "[birth date 2]"),
        (["A: I need two things. Date of birth and town.", "March 4th."], "[birth date 1]."),
        (["A: Who do I have the pleasure of speaking with?", "ngozi"], "[name 1]"),
        (
            ["A: What is the name?", "It should be on my side, as Tunde"],
            "It should be on my side, as [name 1]",
        ),
        (["A: What city were you born in?", "Lagos"], "[password 1]"),
    ],
)
def test_a_question_counts_however_it_is_put(lines, stored):
    assert redacted(*lines)[-1] == stored


@pytest.mark.parametrize(
    "form",
    [
        "{{'last_name': '{}', 'cvv': '{}', 'plan': 'Gold'}}",
        "<lastName>{}</lastName><cvv>{}</cvv><plan>Gold</plan>",
        "last_name={}, cvv={}, plan=Gold",
        "Customer: {}\nCVV: {}\nPlan: Gold",
        '[{{"field": "last_name", "value": "{}"}}, {{"key": "cvv", "value": "{}"}}]',
    ],
)
def test_a_key_is_a_label_in_any_form_of_result(form):
    call = ToolCall(name="GET /users/4471902", result=form.format("Okonkwo", 737))
    (agent,) = redact_call(Call(name="", turns=(turn("A: Okonkwo?", tool_calls=(call,)),))).turns
    assert agent.said == "[name 1]?"
    assert agent.tool_calls[0].name == "GET /users/[number 1]"
    assert agent.tool_calls[0].result == form.format("[name 1]", "[passcode 1]")


def test_a_name_is_removed_wherever_it_comes_again():
    said = redacted("A: Okonkwo's account is open.", "I'm Ngozi Okonkwo.", "A: Sorry, ngozi.")
    assert said == ["[name 1] account is open.", "I'm [name 1].", "Sorry, [name 1]."]


@settings(max_examples=40)
@given(
    groups=st.lists(st.text("0123456789", min_size=1, max_size=4), min_size=7, max_size=9),
    pauses=st.lists(
        st.sampled_from([" ", "-", ", ", ". ", ", um, ", " and then ", "\n"]), min_size=9
    ),
    in_words=st.booleans(),
)
def test_no_digit_of_a_long_number_is_left_however_it_is_broken_up(groups, pauses, in_words):
    if in_words:
        groups = [" ".join(DIGITS[int(digit)] for digit in group) for group in groups]
    pieces = "".join(map("".join, zip(groups, pauses, strict=False))).split("\n")
    lines = [line for piece in pieces for line in (piece, "A: Okay.")]
    stored = " ".join(redacted(*lines))
    outside_placeholders = " ".join(part.rpartition("]")[2] for part in stored.split("["))
    assert not any(digit in outside_placeholders for digit in [*DIGITS, *"0123456789"])


@settings(max_examples=40)
@given(st.lists(st.text("a1 @.,?[ß😀Ié_\n", max_size=12), min_size=1, max_size=3))
def test_any_text_keeps_its_turns(lines):
    assert (
        len(redacted("A: Your name, email, address and password, please?", *lines))
        == len(lines) + 1
    )


def test_tool_calls_get_the_placeholders_of_the_speech():
    result = {
        "customer": {"name": "Ngozi Okonkwo", "dob": "1985-03-04", "cvv": 987, "city": "Austin"},
        "lines": {"202-555-0143": "active"},
        "items": [{"name": "Desk Lamp", "price": 1299}],
        "note": "Okonkwo wrote from n.o@example.com",
    }
    call = ToolCall(
        name="find",
        id="2025550143",
        arguments={"phoneNumber": 2025550143},
        malformed='{"card": "4111223344556677',
        result=json.dumps(result),
    )
    turns = (turn("It's 202 555 0143."), turn("A: Found you, Ngozi.", tool_calls=(call,)))
    caller, agent = redact_call(Call(name="", turns=turns)).turns
    (stored,) = agent.tool_calls
    assert (caller.said, agent.said) == ("It's [phone 1].", "Found you, [name 1].")
    assert (stored.id, stored.arguments) == ("", {"phoneNumber": "[phone 1]"})
    assert stored.malformed == '{"card": "[card 1]'
    assert json.loads(stored.result) == {
        "customer": {
            "name": "[name 1]",
            "dob": "[birth date 1]",
            "cvv": "[passcode 1]",
            "city": "[address 1]",
        },
        "lines": {"[phone 1]": "active"},
        "items": [{"name": "Desk Lamp", "price": 1299}],
        "note": "[name 1] wrote from [email 1]",
    }


def is_silenced(call, start, end):
    return any(first <= start and end <= last for first, last in call.audio.silenced)


def test_a_turn_with_a_value_is_silenced_with_the_pauses_beside_it_and_a_margin():
    call = timed(
        ("A: Hello.", 0, 1000, {}), ("Use 19122.", 3000, 5000, {}), ("A: OK.", 5100, 7000, {})
    )
    assert call.audio.silenced == ((1000, 5300),)


def test_a_transcripts_times_get_a_wider_margin_and_its_masks_count_as_values():
    lines = ("A: Hello.", 0, 3000, {}), ("It's ****.", 3000, 5000, {}), ("A: OK.", 5000, 9000, {})
    assert timed(*lines, channel=None).audio.silenced == ((2000, 6000),)


def test_an_answer_that_was_misheard_or_missed_is_silenced_all_the_same():
    question, thanks = ("A: What is your PIN?", 0, 1000, {}), ("A: Thanks.", 6000, 7000, {})
    assert is_silenced(timed(question, ("Fine line.", 2000, 4000, {}), thanks), 1000, 6000)
    assert is_silenced(timed(question, thanks), 1000, 6000)


def test_a_keypad_entry_is_redacted_and_a_choice_from_a_menu_is_not():
    keys = {"kind": "keys"}
    call = timed(
        ("2", 0, 100, keys), ("A: And now what?", 1000, 2000, {}), ("47#", 3000, 4000, keys)
    )
    assert [each.said for each in call.turns] == ["2", "And now what?", "[number 1]"]
    assert is_silenced(call, 2700, 4300)
    assert not is_silenced(call, 0, 100)


def test_audio_without_times_is_not_kept():
    call = redact_call(Call(name="", turns=(turn("Hello"),), audio=CallAudio(Path(), None)))
    assert call.audio is None
    assert "wasn't kept" in call.warnings[0]
