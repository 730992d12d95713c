import pytest

from mmtau.judges.rules import label
from tests.support.cases import PHONE, agent, caller, case

WRONG = "202-555-0192"
WHO = [caller("My phone is broken."), agent("What is your phone number?")]


@pytest.mark.parametrize(
    ("question", "answer", "effort"),
    [
        ("Could you repeat that?", PHONE, True),
        ("May I have your phone number?", PHONE, True),
        (f"I have {WRONG}. Is that right?", "No.", True),
        (f"I may have misheard. Is the number {PHONE}?", f"Yes, {PHONE}.", False),
        ("Your bill is $40.", "That's not right.", True),
        ("Shall I suspend it?", f"Yes, suspend {PHONE}.", False),
        ("Shall I suspend it?", "No.", False),
        ("Shall I suspend it?", "On second thought, make it the other line.", False),
        ("What is your zip code?", "It's 02139.", False),
        ("Which of your phone numbers is this about?", PHONE, True),
        ("Please give me your phone number and your zip code.", f"{PHONE}, and 02139.", True),
        (f"Roaming is now on for {WRONG}.", f"Hm, mine is {PHONE}.", True),
        ("I couldn't find a second line.", "I'm sure I opened one.", True),
        ("So that's nine bags.", "No, five, not nine.", True),
        ("Shall I suspend it?", "No, not today.", False),
        ("The line is suspended.", "Thanks. I wanted to check my bill too.", False),
        ("You have no insurance.", "I'm sure I bought it.", None),
        ("Are you abroad?", f"I'm in Spain, on {PHONE}.", None),
        ("I'll send it to Seattle.", "No, that's not the one.", True),
    ],
)
def test_effort_is_repeating_or_correcting(question, answer, effort):
    found = label(case(*WHO, caller(PHONE), agent(question), caller(answer))).caller_turns
    assert [turn.effort for turn in found] == [False, False, effort]


@pytest.mark.parametrize(
    ("said", "heard", "misheard"),
    [
        ("Yes, 2 GB.", "yes two gigabytes", False),
        ("I restarted the phone this morning.", "I restarted a phone this morning.", False),
        ("Yes.", "", True),
        ("No, thanks.", "Yeah, thanks.", True),
        (f"It is {PHONE}.", f"It is {WRONG}.", True),
        ("My screen shows nothing.", "Ice cream goes stuffing.", True),
        ("I think the SIM card is locked now.", "I think the SIM card is lost now.", None),
        ("I see that it is not working today.", "I see that it is working today.", True),
        ("I would like 3 checked bags in all.", "I would like free checked bags in all.", True),
    ],
)
def test_misheard_means_that_the_meaning_changed(said, heard, misheard):
    turns = [caller("Hi."), agent("Shall I go ahead?"), caller(said, heard)]
    assert label(case(*turns)).caller_turns[-1].misheard is misheard
