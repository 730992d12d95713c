import re

import pytest

from mmtau.audio.speakers.habits import Habits
from mmtau.audio.speakers.speaker import load_speakers
from mmtau.errors import InputError


@pytest.fixture
def load(tmp_path):
    def written(text):
        (tmp_path / "ours.yaml").write_text(text)
        return load_speakers(str(tmp_path / "ours.yaml"))

    return written


def test_defaults_fill_in_the_keys_and_habits_that_a_speaker_leaves_out(load):
    ann, bob = load(
        "defaults: {tts: kokoro, pace: 1.2, habits: {fillers: 3, zero: Oh}}\n"
        "speakers: [{name: ann}, {Name: bob, PACE: 1, habits: {fillers: 0}}]"
    )
    assert (ann.tts, ann.pace, ann.habits) == ("kokoro", 1.2, Habits(fillers=3, zero="oh"))
    assert (bob.tts, bob.pace, bob.habits) == ("kokoro", 1, Habits(zero="oh"))


def test_groups_that_differ_in_case_or_spacing_are_one(load):
    speakers = load("speakers: [{name: 1, group: Old men}, {name: 2, group: ' old  MEN'}]")
    assert [(each.name, each.group) for each in speakers] == [("1", "Old men"), ("2", "Old men")]


def test_paths_are_relative_to_the_file(load, tmp_path):
    ann, bob = load("speakers: [{name: ann, voice: v/ann.bin}, {name: bob, tts: 'my.py:Voice'}]")
    assert (ann.voice, bob.tts) == (f"{tmp_path}/v/ann.bin", f"{tmp_path}/my.py:Voice")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("speakers: []", "speakers: should be a list, with a dash before each speaker"),
        ("speakers: [{group: men}]", "'speakers.0.name' is missing"),
        ("speakers: [{name: Ann}, {name: ann}]", "2 speakers are called 'ann'"),
        ("speakers: [{name: ann, pich: 2}]", "unknown key 'pich'; did you mean 'pitch'?"),
        ("speakers: [{name: ann, pace: 180}]", "pace: should be less than or equal to 2, not 180"),
        ("speakers: [{name: ann, habits: {filers: 2}}]", "did you mean 'fillers'?"),
        (f"speakers: [{'{name: a}, ' * 201}]", "the limit is 200 speakers, not 201"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_named_with_its_fault(load, text, cause):
    with pytest.raises(InputError, match=rf"ours\.yaml: .*{re.escape(cause)}"):
        load(text)


def test_the_groups_of_mixed_differ_in_their_voices_alone():
    manners = {"US women": [], "US men": []}
    for speaker in load_speakers("mixed"):
        manners[speaker.group].append((speaker.pitch, speaker.level, repr(speaker.habits)))
    assert sorted(manners["US women"]) == sorted(manners["US men"])
