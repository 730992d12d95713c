"""A speaker's habits change how a turn is said, and never what it means."""

import re
from itertools import groupby
from string import ascii_uppercase

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau import fields
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import RATE, decode
from mmtau.audio.speakers.habits import Habits, with_habits
from mmtau.audio.speakers.speaker import Speaker
from mmtau.judges.rules import cues
from tests.fields.test_round_trips import VALUES, sentence
from tests.support.speech import with_speech

rates = st.sampled_from([0, 3, 30])
any_habits = st.builds(
    Habits,
    fillers=rates,
    repeats=rates,
    restarts=rates,
    corrections=rates,
    pauses=st.sampled_from([0, 0.3, 1]),
    grouping=st.sampled_from(["digits", "pairs"]),
    doubles=st.booleans(),
    zero=st.sampled_from(["zero", "oh"]),
    spelling=st.sampled_from(["letters", "words", "alphabet"]),
)
seeds = st.integers(0, 2**31)
HESITANT = Habits(fillers=20, repeats=20, restarts=20, pauses=0.5, corrections=20)


@pytest.mark.parametrize(
    ("habits", "text", "spoken"),
    [
        (Habits(), "It is 41105, um, I think.", "It is 41105, um, I think."),
        (Habits(grouping="pairs"), "It is C4110.", "It is C, forty-one ten."),
        (Habits(doubles=True), "It is C4110.", "It is C, four double one zero."),
        (Habits(zero="oh"), "It is C4110.", "It is C, four one one oh."),
        (Habits(pauses=1), "It is C4110.", "It is C... four one one zero."),
        (Habits(spelling="words"), "It is B-O.", "It is B as in boy, O as in orange."),
        (Habits(spelling="alphabet"), "It is M, E, I.", "It is Mike, Echo, India."),
        (Habits(grouping="pairs"), "I paid $4110 in 2024.", "I paid $4110 in 2024."),
    ],
)
def test_each_habit_changes_only_what_it_is_about(habits, text, spoken):
    assert with_habits(text, habits, seed=0) == spoken


def test_the_seed_decides_what_is_said():
    text = "Hi, I want to return my order, and my phone number is 202-555-0143."
    assert with_habits(text, HESITANT, 1) == with_habits(text, HESITANT, 1)
    assert len({with_habits(text, HESITANT, seed) for seed in range(10)}) > 5


def test_fillers_come_at_the_rate_that_was_set():
    text = "Hi, I want to return the lamp that I got last week, because it was broken on arrival."
    spoken = " ".join(with_habits(text, Habits(fillers=5), seed) for seed in range(400))
    fillers = len(re.findall(r"\b[Uu][mh],", spoken))
    assert 100 * fillers / (400 * len(text.split())) == pytest.approx(5, abs=0.8)


@pytest.mark.parametrize("kind", VALUES)
@settings(max_examples=15)
@given(data=st.data(), habits=any_habits, seed=seeds, is_spelled_out=st.booleans())
def test_the_true_value_is_found_and_no_other(kind, data, habits, seed, is_spelled_out):
    value = data.draw(VALUES[kind])
    text = sentence(kind, value)
    spoken = with_habits(fields.spoken_form(text) if is_spelled_out else text, habits, seed)
    assert fields.mentions(kind, value, spoken)
    assert fields.word_errors(spoken, fields.spoken_form(spoken))[0] == 0

    at = data.draw(st.sampled_from([match.start() for match in re.finditer(r"[^\W_]", value)]))
    for character in "0123456789" if value[at].isdecimal() else ascii_uppercase:
        other = value[:at] + character + value[at + 1 :]
        assert fields.mentions(kind, other, text) or not fields.mentions(kind, other, spoken)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Yes, that is correct.", "yes"),
        ("Sure, I want you to go ahead.", "yes"),
        ("No, I would not like that.", "no"),
        ("That is not what I want.", "no"),
    ],
)
@settings(max_examples=20)
@given(habits=any_habits, seed=seeds)
def test_an_answer_stays_the_same_answer(text, answer, habits, seed):
    fluent = fields.without_disfluencies(with_habits(text, habits, seed))
    assert re.findall(r"\w+", fluent.lower()) == re.findall(r"\w+", text.lower())
    assert cues.answer(fluent) == answer


@settings(max_examples=50)
@given(text=st.text("AIO 019-.,@_#$\nmyé", max_size=30), habits=any_habits, seed=seeds)
def test_any_text_that_could_be_spoken_still_can(text, habits, seed):
    spoken = with_habits(text, habits, seed)
    assert bool(fields.spoken_form(spoken)) == bool(fields.spoken_form(text))


@pytest.mark.slow
def test_piper_is_silent_at_a_pause_and_whisper_still_gets_the_number():
    spoken = with_habits("It is 202-555-0143.", Habits(pauses=1), seed=0)
    speaker = Speaker(name="hesitant")
    sent = with_speech(
        lambda speech: speech.transmit(spoken, load_channel("clean"), seed=0, as_speaker=speaker)
    )
    is_quiet = np.abs(decode(sent.audio)) < 0.01
    silences = [len(list(run)) / RATE for quiet, run in groupby(is_quiet) if quiet]
    assert sum(seconds >= 0.7 for seconds in silences) == 2
    assert fields.word_errors("It is 202-555-0143.", sent.heard)[0] == 0
