import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.personas.stated_age import age_group_in_call, age_group_in_description

HOW = "How can I help?"
ASKED = "What is your full name and date of birth?"


@pytest.mark.parametrize(
    ("question", "said", "group"),
    [
        (HOW, "I’m 72, and this is all new to me.", "senior"),
        (HOW, "I am twenty-four years old.", "young"),
        (HOW, "I'm in my early sixties.", "middle-aged"),
        (HOW, "I was born in 1950.", "senior"),
        (HOW, "I'm Laura Patel, born on 1999-11-09.", "young"),
        (ASKED, "Oh dear, it's March 4th, 1977, dear.", "middle-aged"),
        (HOW, "Oh dear. Since I retired, my grandson does this. In my day it was easy.", "unknown"),
        (HOW, "When I turned 21, I opened this account.", "unknown"),
        (HOW, "Is there a discount once I'm 65 years old?", "unknown"),
        (HOW, "Since I'm 70, I'd like some help.", "senior"),
        (HOW, "Dude, there's no signal in my dorm.", "unknown"),
        (HOW, "I'm 90 percent sure that I'm 20 minutes late.", "unknown"),
        (HOW, "My mother is 80 years old, and my phone is 15 years old.", "unknown"),
        (HOW, "I'm adding my father, born on June 1, 1950.", "unknown"),
        (HOW, "I'm calling to add Omar Kim, born on June 1, 1950.", "unknown"),
        ("What is your passenger's date of birth?", "June 1, 1950.", "unknown"),
        ("When do you fly?", "May 21, 2005.", "unknown"),
        (ASKED, "Mine is June 1, 1950, and Omar's is May 2, 2001.", "unknown"),
        (ASKED, "I'm 25. June 1, 1950.", "unknown"),
        ("I'm 70 years old.", "Are you?", "unknown"),
    ],
)
def test_only_the_callers_own_stated_age_or_birth_date_counts(question, said, group):
    assert age_group_in_call([("agent", question), ("caller", said)]) == group


@pytest.mark.parametrize(
    ("description", "group"),
    [
        ("You are in your late twenties and work in IT.", "young"),
        ("As a 41-year-old office administrator, you use your phone daily.", "middle-aged"),
        ("You are a librarian in your 70s.", "senior"),
        ("You are retired, and your son is 40 years old.", "unknown"),
    ],
)
def test_a_description_gives_an_age_only_if_it_states_one(description, group):
    assert age_group_in_description(description) == group


@given(st.text())
def test_any_text_can_be_read(text):
    assert age_group_in_call([("agent", ASKED), ("caller", f"I'm {text}")])
