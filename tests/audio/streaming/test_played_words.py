import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.audio.sound import RATE
from mmtau.audio.streaming.frames import trimmed
from mmtau.audio.streaming.played_words import PlayedWords
from tests.support.speech import tone


def milliseconds(clip):
    return 1000 * len(clip) // RATE


def test_a_sentence_has_been_played_exactly_when_its_sound_ends():
    clip = np.concatenate([tone(seconds=2), np.zeros(RATE // 5), tone(seconds=1)])
    words = PlayedWords("All done. Is there anything else today?", clip)
    assert words.split(1980) == ("All", "done. Is there anything else today?")
    assert words.split(2000) == ("All done.", "Is there anything else today?")
    assert words.split(3180)[1].endswith("today?")
    assert words.split(3200) == ("All done. Is there anything else today?", "")


def test_an_amount_counts_only_once_its_cents_have_been_said(say):
    clip = trimmed(say("You get $54.04 back on your card."))
    words = PlayedWords("You get $54.04 back on your card.", clip)
    before_cents = milliseconds(trimmed(say("You get fifty-four dollars and four")))
    assert words.split(before_cents)[0] == "You get"
    assert words.split(milliseconds(clip) - 300)[0].startswith("You get $54.04")


@pytest.mark.parametrize(
    ("text", "value"),
    [("It is $54.04 and $3", "$54.04"), ("It is $5 million", "$5"), ("It is 555 123 4567", "555")],
)
def test_a_value_of_several_words_is_not_played_halfway(text, value):
    assert value not in PlayedWords(text, tone(seconds=4)).split(3000)[0]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["and", "$4.50", "**Hi**", "\n-", "W12.", "…", "No."]), max_size=8))
def test_the_played_and_the_unplayed_words_make_up_the_text(words):
    played_words = PlayedWords(" ".join(words), tone(seconds=1))
    assert played_words.ends_ms == sorted(played_words.ends_ms)
    for played_ms in (0, 500, 1000):
        played, rest = played_words.split(played_ms)
        assert played.split() + rest.split() == " ".join(words).split()
    assert not played_words.split(0)[0]
    assert not played_words.split(1000)[1]
