import os
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.audio.asr.whisper import split_at_pauses
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import RATE, active_level, read_audio, scaled
from mmtau.fields import word_errors
from tests.support.speech import tone

SENTENCE = "My mobile data has not been working since this morning."
PHONE = load_channel("phone")
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def slow(value):
    return pytest.param(value, marks=pytest.mark.slow)


def digits_in(text):
    found = re.findall(rf"\d|{'|'.join(DIGITS)}", text.lower())
    return "".join(item if item.isdigit() else str(DIGITS.index(item)) for item in found)


@pytest.mark.slow
def test_a_brief_sentence_is_heard_once(whisper, say):
    sentence = "Wi-Fi calling is switched on."
    assert whisper.transcribe(say(sentence)) == sentence


@pytest.mark.parametrize("digits", ["02139", slow("94580"), slow("72296")])
def test_a_five_digit_reply_is_heard_whole_on_the_phone(whisper, say, digits):
    assert digits_in(whisper.transcribe(PHONE.apply(say(f"{digits}."), 0, {}))) == digits


@pytest.mark.parametrize("name", ["george-5205093196", slow("jackson-7408135895")])
def test_a_real_persons_digits_are_kept(whisper, name):
    file = Path(os.environ.get("MMTAU_TEST_DATA", ""), "speech", "people", f"{name}.flac")
    if not file.exists():
        pytest.skip("needs MMTAU_TEST_DATA")
    on_the_phone = PHONE.apply(scaled(read_audio(file), 0.05, active_level), 0, {})
    assert digits_in(whisper.transcribe(on_the_phone)) == name.partition("-")[2]


@pytest.mark.parametrize("hints", [(), slow(("Mei Kovacs", "roaming"))])
def test_no_draft_changes_a_transcript_even_where_it_is_misheard(whisper, say, hints):
    said = "This is Siobhan Nguyen."
    clip = load_channel("phone", 5).apply(say(said), 0, {})
    heard = whisper.transcribe(clip, hints=hints)
    assert heard
    assert "Siobhan Nguyen" not in heard
    drafts = [said, heard, f"{heard[:-2]}x, and more.", "<|endoftext|>[♪]\0 " * 500]
    for draft in drafts:
        assert whisper.transcribe(clip, hints=hints, draft=draft) == heard


def test_a_draft_puts_no_words_in_noise(whisper, noise):
    assert whisper.transcribe(noise("pink", seconds=2), draft=SENTENCE) == ""


# openai-whisper, too, hears Piper's lone "No." as "Now".
@pytest.mark.parametrize(("word", "readings"), [("No.", {"no", "now"}), ("Yes.", {"yes"})])
def test_one_word_is_not_taken_for_noise(whisper, say, word, readings):
    assert whisper.transcribe(say(word)).lower().strip(".!") in readings


@pytest.mark.parametrize("length", [0, 1, 5 * RATE])
def test_silence_is_an_empty_transcript(whisper, length):
    assert whisper.transcribe(np.zeros(length)) == ""


@pytest.mark.parametrize("kind", ["white", "pink", "brown", slow("babble")])
def test_loud_noise_and_babble_are_empty_transcripts(whisper, noise, kind):
    assert whisper.transcribe(noise(kind, seconds=3)) == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sentence", "times"), [("The order number is 4719.", 10), ("Thank you very much.", 6)]
)
def test_a_sentence_that_recurs_is_written_every_time(whisper, say, sentence, times):
    heard = whisper.transcribe(PHONE.apply(np.tile(say(sentence), times), 0, {}))
    assert heard.lower().count(sentence[:12].lower()) == times


@pytest.mark.slow
def test_a_window_full_of_one_sentence_is_not_written_as_one(whisper, say):
    assert whisper.transcribe(np.tile(say(SENTENCE), 7)).count("mobile data") == 7


@pytest.mark.slow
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
    turn = np.concatenate([tone(seconds=12), np.zeros(RATE // 2), tone(seconds=12)])
    first, _ = split_at_pauses(turn)
    assert 12 < len(first) / RATE < 12.5


@settings(max_examples=20)
@given(st.integers(1, 100 * RATE))
def test_the_pieces_fit_the_window_and_make_up_the_whole(length):
    samples = np.random.default_rng(length).random(length, np.float32)
    pieces = split_at_pauses(samples)
    assert max(map(len, pieces)) <= 15 * RATE
    assert np.array_equal(np.concatenate(pieces), samples)
