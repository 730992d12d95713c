"""`mmtau compare` of a simulated run and real calls. Expected figures follow from the scripts."""

import json

import numpy as np
import pytest

import mmtau as api
from mmtau.analysis.realism.measures import MEASURES, Gap
from mmtau.analysis.realism.observations import measure_recording, observe
from mmtau.store import read_run
from mmtau.store.manifest import Trial
from tests.support import recordings
from tests.support.commands import mmtau
from tests.support.runs import call, store_run
from tests.support.timed_calls import DUPLEX, GREETING, agent, caller, cough, timed_call, uh_huh

REQUEST = "My internet is very slow."
DETAILS = "It began when we moved."
QUESTION = "I am sorry to hear that, and I can help. When did it begin?"


def script(number, *, hurried):
    """Callers say five words in 2 s. Hurried ones take 1 s, cut in, and say the same again."""
    seconds = (1 if hurried else 2) + number / 1000
    second = caller(9, 9 + seconds, REQUEST) if hurried else caller(12, 12 + seconds, DETAILS)
    return [GREETING, caller(3, 3 + seconds, REQUEST), agent(6, 11, QUESTION), second]


def simulated(folder, calls=12, *, hurried=False):
    conversations = []
    for number in range(calls):
        id = Trial(DUPLEX, str(number), 0).id
        played = timed_call(*script(number, hurried=hurried), task=number).conversation
        conversations.append(played.model_copy(update={"id": id}))
    return store_run(folder, conversations)


def real(folder, calls=12, *, hurried=True, timed=True):
    messages = []
    for number in range(calls):
        for turn in script(number, hurried=hurried):
            times = {"start_ms": turn.start_ms, "end_ms": turn.end_ms} if timed else {}
            messages.append({"call_id": number, "role": turn.speaker, "text": turn.said} | times)
    (file := folder.with_suffix(".json")).write_text(json.dumps(messages))
    assert mmtau("import", file, "--out", folder).status == 0
    return folder


def gaps(*runs):
    (condition,) = mmtau("compare", *runs, "--json").json["conditions"]
    return {gap["measure"]: gap for gap in condition["gaps"]}


@pytest.fixture(scope="module")
def hurried(tmp_path_factory):
    return real(tmp_path_factory.mktemp("hurried") / "real")


def test_it_says_where_the_simulation_is_easier_and_what_to_set(hurried, tmp_path):
    run = simulated(tmp_path)
    found = gaps(run, hurried)
    assert found == gaps(hurried, run)
    assert {name: gap["finding"] for name, gap in found.items()} == {
        **dict.fromkeys(["words_per_minute", "interrupts", "repeats"], "easier"),
        "words": "no_clear_gap",
        **dict.fromkeys(["pauses_per_100_words", "pause_ms", "snr"], "unknown"),
    }
    pace = found["words_per_minute"]
    assert (pace["simulated"]["value"], pace["real"]["value"]) == pytest.approx((150, 300), 0.01)
    assert "`pace: 1.99`" in pace["setting"]
    assert found["interrupts"]["real"]["low"] < found["interrupts"]["real"]["value"] == 0.5

    shown = " ".join(mmtau("compare", run, hurried).out.split())
    assert "easier than the real calls in pace, interruptions and repeats" in shown
    assert "don't show pauses, pause length and noise. That takes stereo recordings" in shown
    assert api.compare(run, hurried).set_index("measure").real["repeats"] == 1


def test_the_same_calls_give_the_same_figures_on_both_sides(hurried, tmp_path):
    for gap in gaps(simulated(tmp_path, hurried=True), hurried).values():
        assert (gap["simulated"], gap["setting"]) == (gap["real"], None)


@pytest.mark.slow
def test_a_harder_simulation_gets_no_advice_and_few_calls_no_finding(hurried, tmp_path):
    calm = real(tmp_path / "calm", 8, hurried=False)
    found = gaps(simulated(tmp_path / "hard", 8, hurried=True), calm)
    pace, repeats = found["words_per_minute"], found["repeats"]
    assert (pace["finding"], pace["setting"]) == ("harder", None)
    # A recogniser hides some of real callers' repeats.
    assert repeats["simulated"]["low"] > repeats["real"]["high"]
    assert repeats["finding"] == "no_clear_gap"
    pace = gaps(simulated(tmp_path / "few", 3), hurried)["words_per_minute"]
    assert (pace["finding"], pace["simulated"]["low"]) == ("too_few", None)


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"channel": "phone", "snr": 20}, "Run with --snr 12."),
        ({"channel": "phone"}, "Run with --snr 11."),
        ({"channel": "clean"}, "Run with --channel phone --snr 11."),
    ],
)
def test_the_advice_on_noise_allows_for_what_the_channel_measures(changes, advice):
    (noise,) = [measure for measure in MEASURES if measure.name == "snr"]
    assert noise.setting(Gap(DUPLEX.model_copy(update=changes), simulated=21, real=13)) == advice


@pytest.mark.slow
def test_a_side_without_times_is_unknown_and_not_zero(hurried, tmp_path):
    text_run = store_run(tmp_path / "text", [call(name) for name in "abcd"])
    interrupts = gaps(text_run, hurried)["interrupts"]
    assert (interrupts["simulated"], interrupts["finding"]) == (None, "unknown")
    assert "--turn-taking duplex" in " ".join(mmtau("compare", text_run, hurried).out.split())


def test_backchannels_and_digits_count_alike_however_a_record_has_them():
    number = caller(13, 16, "It is 202-555-0143.")
    turns = [GREETING, caller(3, 5, REQUEST), agent(6, 12, QUESTION), uh_huh(7), cough(9), number]
    seen = observe(timed_call(*turns).conversation, None)
    assert (seen.words, seen.interrupts) == ([5, 12], [False, False])


@pytest.mark.slow
def test_a_recording_sounds_the_same_whether_simulated_or_imported(tmp_path):
    first = recordings.speech(recordings.REQUEST, "caller")
    goes_on = 3 + len(first) / recordings.RATE + 0.9
    lines = [*recordings.SCRIPT[:2], ("caller", goes_on, recordings.REQUEST)]
    samples = recordings.stereo(lines, seconds=9)
    quiet = measure_recording(recordings.write_call(tmp_path / "quiet.wav", samples))
    samples[:, 0] += np.random.default_rng(1).normal(0, 0.003, len(samples))
    path = recordings.write_call(tmp_path / "noisy.wav", samples)
    noisy = measure_recording(path)
    recordings.import_calls(path, "--out", tmp_path / "run")
    with read_run(tmp_path / "run") as store:
        assert next(store.conversations()).real_call.caller_sound == noisy
    # The hiss went from 0.001 to √(0.001² + 0.003²), which is 10 dB more.
    assert quiet.snr - noisy.snr == pytest.approx(10, abs=1)
    assert noisy.pauses_ms == pytest.approx([900], abs=150)
