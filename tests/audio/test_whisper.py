import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.audio import checkpoints
from mmtau.audio.noise import Noise
from mmtau.audio.sound import RATE
from mmtau.audio.whisper import _Reading, repeats, split_at_pauses
from mmtau.fields import word_errors
from tests.support.speech import tone

SENTENCE = "My mobile data has not been working since this morning."


@pytest.fixture
def windows(whisper, monkeypatch):
    """The seconds of each window that is read."""
    read, seen = whisper._read, []
    monkeypatch.setattr(whisper, "_read", lambda f, window: seen.append(window) or read(f, window))
    return seen


def test_clear_speech_is_read_once_in_a_short_window(whisper, windows, say):
    assert whisper.transcribe(say(SENTENCE)) == SENTENCE
    [window] = windows
    assert window < 8


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes. Yes.", True),
        ("It still says no service. It still says no", True),
        ("It is " + "5, " * 40 + "I think so.", True),
        ("Yes.", False),
        ("", False),
        ("My number is 5, 5, 5, 1, 2, 3, 2, 0, 0, 2.", False),
    ],
)
def test_a_reading_that_repeats_itself_is_doubted(text, expected):
    assert repeats(text) is expected


def test_a_brief_reply_that_loops_in_shorter_windows_is_heard_as_in_the_full_one(whisper, say):
    assert (
        whisper.transcribe(say("Wi-Fi calling is switched on.")) == "Wi-Fi calling is switched on."
    )


def test_only_the_full_window_may_end_in_a_loop(whisper, monkeypatch):
    def looping(features, window):
        return _Reading(f"{window} {window}", is_speech=True, is_sure=False)

    monkeypatch.setattr(whisper, "_read", looping)
    assert whisper.transcribe(np.ones(RATE, np.float32)) == "30 30"


def test_one_word_is_not_taken_for_noise(whisper, say):
    assert word_errors("Yes.", whisper.transcribe(say("Yes."))) == (0, 1)


@pytest.mark.parametrize("length", [0, 1, 5 * RATE])
def test_silence_is_an_empty_transcript(whisper, length):
    assert whisper.transcribe(np.zeros(length)) == ""


@pytest.mark.parametrize(("kind", "snr", "seconds"), [("white", 20, 1), ("pink", 60, 4)])
def test_noise_is_an_empty_transcript_after_a_second_look(whisper, windows, kind, snr, seconds):
    noise = Noise(kind=kind, snr=snr).render(seconds * RATE, np.random.default_rng(0), {})
    assert whisper.transcribe(noise) == ""
    assert windows == [seconds + 2, 15]


def test_nothing_is_cut_from_a_turn_of_over_30_seconds(whisper, say):
    sentences = [
        SENTENCE,
        "I have already called twice about this, and nobody has fixed it.",
        "I work from home, so I need the connection for meetings.",
        "Regular texts go through just fine, but anything with a photo fails after a minute.",
        "I took the card out and put it back in, and then I restarted the phone.",
        "The speed test says that my connection is poor.",
        "I would really like to speak to a supervisor if you cannot sort it out today.",
        "Please call my daughter when you know more.",
    ]
    turn = np.concatenate([say(sentence) for sentence in sentences])
    heard = whisper.transcribe(turn)
    assert len(turn) > 30 * RATE
    assert word_errors(" ".join(sentences), heard)[0] <= 2
    assert heard.endswith("when you know more.")


def test_long_audio_is_cut_in_a_pause():
    turn = np.concatenate([tone(seconds=20), np.zeros(RATE // 2), tone(seconds=20)])
    first, _ = split_at_pauses(turn)
    assert 20 < len(first) / RATE < 20.5


@settings(max_examples=20)
@given(st.integers(1, 100 * RATE))
def test_the_pieces_fit_the_window_and_make_up_the_whole(length):
    samples = np.random.default_rng(length).random(length, np.float32)
    pieces = split_at_pauses(samples)
    assert max(map(len, pieces)) <= 28 * RATE
    assert np.array_equal(np.concatenate(pieces), samples)


def test_the_barred_marks_are_those_that_openai_published_with_the_model(whisper):
    config = checkpoints.fetch("base").config
    marks = {token for token in config["suppress_tokens"] if token < config["eos_token_id"]}
    barred = {token for token in whisper._barred if token < config["eos_token_id"]}
    assert barred == marks
