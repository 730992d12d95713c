import shutil

import pytest

from mmtau.analysis.comparison.channel_changes import dropped_two_way, edited_channels
from mmtau.analysis.gate.run_gate import gate_run
from mmtau.audio.effects.channel import load_channel
from mmtau.store import read_run
from tests.support.conversations import VOICE, varied
from tests.support.interface import STORED
from tests.support.runs import MANIFEST, call, store_run

NOISE, BAND = {"noise": {"snr": 5.0, "kind": "pink"}}, {"band": {"low": 300.0, "high": 3400.0}}


def run_with(folder, two_way=False, **channel):
    keys = {"two_way": two_way, "channel phone": {"effects": [NOISE, BAND]} | channel}
    only_call = call(1, True, varied(VOICE, channel="phone"))
    return store_run(folder, [only_call], manifest=varied(MANIFEST, resume_keys=keys))


def failures(folder, before, after):
    result = gate_run(run_with(folder / "b", **after), [], run_with(folder / "a", **before))
    return " ".join(check.reason for check in result.checks if not check.passed)


def recording(file, digest):
    return {"effects": [{"noise": {"snr": 5.0, "file": file, "digest": digest}}]}


@pytest.mark.parametrize(
    ("before", "after", "difference"),
    [
        ({}, {"effects": [{"noise": {"snr": 40.0, "kind": "pink"}}, BAND]}, "snr: 5.0 → 40.0"),
        ({}, {"effects": [BAND]}, "effects: noise, band → band"),
        ({}, {"effects": [], "perfect": True}, "perfect: false → true"),
        (recording("/a/cafe.wav", "11"), recording("/a/cafe.wav", "22"), "noise digest: 11 → 22"),
        ({"two_way": True}, {}, "two_way is on in the baseline and off in the run"),
    ],
)
def test_a_gate_fails_on_another_line_of_the_same_name(tmp_path, before, after, difference):
    assert difference in failures(tmp_path, before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"description": "Reworded."}),
        (recording("/a/cafe.wav", "11"), recording("/b/moved.wav", "11")),
        ({}, {"two_way": True}),
        ({"two_way": True, "perfect": True, "effects": []}, {"perfect": True, "effects": []}),
    ],
)
def test_a_gate_passes_if_the_line_is_no_easier(tmp_path, before, after):
    assert not failures(tmp_path, before, after)


def test_the_released_phone_channel_is_todays(tmp_path):
    today = run_with(tmp_path / "today", **load_channel("phone").model_dump(mode="json"))
    with read_run(shutil.copytree(STORED / "format-1", tmp_path / "released")) as released:
        with read_run(today) as run:
            assert [*edited_channels(released, run), *dropped_two_way(released, run)] == []
        with read_run(run_with(tmp_path / "edited")) as run:
            assert list(edited_channels(released, run))
