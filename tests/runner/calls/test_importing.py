import asyncio
import shutil

import av
import numpy as np
import pytest
import soundfile

from mmtau.audio.sound import RATE, resample
from mmtau.store import read_run
from tests.support.commands import mmtau
from tests.support.recordings import SCRIPT, import_calls, spans, stereo, write_call
from tests.support.speech import InlinePool

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_a_fresh_folder")]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    assert import_calls(write_call(folder / "monday.wav"), "--out", folder / "run").status == 0
    return folder / "run"


def calls_in(run):
    with read_run(run) as store:
        return {call.task_id: call for call in store.conversations()}


def starts(call, speaker):
    return [sound.start_ms for sound in call.events.sounds if sound.speaker == speaker]


def write_m4a(path, samples):
    with av.open(str(path), "w") as file:
        track = file.add_stream("aac", rate=RATE, layout="stereo")
        planes = np.ascontiguousarray(samples.T, np.float32)
        frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout="stereo")
        frame.sample_rate, frame.pts = RATE, 0
        file.mux([*track.encode(frame), *track.encode(None)])


def test_every_format_gives_the_same_turns(tmp_path):
    (tmp_path / "calls").mkdir()
    soundfile.write("calls/mulaw.WAV", resample(stereo(), RATE, 8000), 8000, "ULAW")
    soundfile.write("calls/mp3.mp3", resample(stereo(), RATE, 44_100), 44_100)
    soundfile.write("calls/flac.flac", stereo(), RATE)
    soundfile.write("calls/ogg.ogg", stereo(), RATE)
    write_m4a("calls/m4a.m4a", stereo())
    import_calls("calls", "--out", "run")
    calls = calls_in(tmp_path / "run")
    assert sorted(calls) == ["flac", "m4a", "mp3", "mulaw", "ogg"]
    for call in calls.values():
        assert starts(call, "caller") == pytest.approx([3000, 7000], abs=120)
        assert starts(call, "agent") == pytest.approx([500, 6000], abs=120)


def test_whisper_gives_each_party_its_own_words_despite_bleed(tmp_path):
    call = stereo()[:, ::-1]
    file = write_call(tmp_path / "call.wav", call + 0.15 * call[:, ::-1])
    import_calls(file, "--out", "run", "--agent-channel", "left", asr="whisper")
    [row] = mmtau("export", "run", "--audio", "audio").rows
    assert [turn["speaker"] for turn in row["turns"]] == ["agent", "caller", "agent"]
    for turn, word in zip(row["turns"], ["help", "internet", "restarted"], strict=True):
        assert word in turn["said"].lower()
    assert [part["kind"] for part in row["turns"][2]["parts"]] == ["speech", "backchannel"]
    stored, _ = soundfile.read(f"audio/{row['id']}.flac")
    assert np.corrcoef(stored[:, 0], stereo()[:, 0])[0, 1] > 0.9  # The caller is now on the left.
    assert not (tmp_path / "cache" / "speech").exists()


def test_swapped_channels_fail_a_gate(tmp_path):
    file = write_call(tmp_path / "call.wav", stereo()[:, ::-1])
    import_calls(file, "--out", "run", asr="whisper")
    outcome = mmtau("gate", "run", "--require", "response_p50<=5")
    assert outcome.status == 1
    assert "--agent-channel" in outcome.out


def test_bad_files_are_named_the_rest_are_imported_and_none_is_changed(tmp_path):
    folder = tmp_path / "calls"
    whole = write_call(folder / "june" / "good.wav").read_bytes()
    short = stereo(SCRIPT[:1], seconds=3)
    (folder / "cut.wav").write_bytes(whole[:20_000])
    (folder / "text.mp3").write_text("no audio")
    (folder / "._good.wav").write_text("a resource fork")
    write_call(folder / "silent.wav", np.zeros((RATE, 2)))
    write_call(folder / "mono.wav", short[:, 1:])
    write_call(folder / "one-sided.wav", short * [0, 1])
    with (folder / "huge.wav").open("wb") as file:
        file.truncate(3 << 30)
    before = {file: file.stat().st_mtime_ns for file in folder.rglob("*")}

    outcome = import_calls("calls", "--out", "run")
    assert outcome.status == 0
    for line in (
        "cut.wav: cut off",
        "text.mp3: corrupt",
        "silent.wav: it is silent",
        "mono.wav: it is mono, so nothing shows who speaks",
        "one-sided.wav: its left channel is silent",
        "huge.wav: larger than the limit of 2 GB",
        "Imported 1 new call, and skipped 6 files",
    ):
        assert line in outcome.err
    assert list(calls_in(tmp_path / "run")) == ["june/good"]
    assert "Skipped cut.wav" in outcome.out
    assert before == {file: file.stat().st_mtime_ns for file in folder.rglob("*")}


def test_a_file_over_the_limit_of_length_is_refused_and_leaves_no_run(tmp_path, monkeypatch):
    monkeypatch.setattr("mmtau.audio.recordings.stereo.MAX_HOURS", 0.001)
    outcome = import_calls(write_call(tmp_path / "long.flac"), "--out", "run")
    assert outcome.status == 2
    assert "long.flac: longer than the limit" in outcome.err
    assert not (tmp_path / "run").exists()


def test_importing_again_adds_only_what_is_new_by_content(run, tmp_path):
    shutil.copytree(run, "run")
    write_call(tmp_path / "calls" / "renamed.wav")
    pool = InlinePool()
    assert "Imported 0 new calls" in import_calls("calls", "--out", "run", pool=pool).err
    assert not pool.jobs
    swapped = import_calls("calls", "--out", "run", "--agent-channel", "left")
    assert "has monday.wav with the agent on the right" in swapped.err

    write_call(tmp_path / "calls" / "monday.wav", delay=1)
    assert import_calls("calls", "--out", "run").status == 0
    assert list(calls_in(tmp_path / "run")) == ["monday", "monday~2"]


class StoppingPool(InlinePool):
    """Stops the command at its third clip, as Ctrl-C would."""

    async def run(self, job):
        if len(self.jobs) < 2:
            return await super().run(job)
        await asyncio.sleep(0.1)
        for task in asyncio.all_tasks():
            task.cancel()
        return await asyncio.Future()


def test_an_import_that_stopped_within_a_file_goes_on_from_there(run, tmp_path):
    file = write_call(tmp_path / "monday.wav")
    stopped = import_calls(file, "--out", "run", pool=StoppingPool())
    assert stopped.status == 3
    assert "The import stopped with 1 file to go" in mmtau("report", "run").out
    assert mmtau("gate", "run", "--require", "response_p50<=5").status == 1

    pool = InlinePool()
    assert import_calls(file, "--out", "run", pool=pool).status == 0
    assert len(pool.jobs) == 2
    assert calls_in(tmp_path / "run") == calls_in(run)


def test_a_real_call_gets_timing_and_nothing_that_needs_a_task(run):
    [condition] = mmtau("report", run, "--json").json["conditions"]
    values = {name: metric["value"] for name, metric in condition["metrics"].items()}
    caller_ends = spans("caller")[0][1] / 1000
    assert values["response_p50"] == pytest.approx(6 - caller_ends, abs=0.1)
    assert [values[name] for name in ("pass_1", "mm_tap", "wer", "early_end_rate")] == [None] * 4
    assert condition["readiness"] is None
    assert mmtau("report", run).out.startswith(
        "In 1 real call, the agent began half of its answers"
    )
    assert "can't grade real calls" in mmtau("report", run, "--all-judged").err
    [row] = mmtau("export", run).rows
    assert (row["status"], row["success"]) == ("ungraded", None)


@pytest.mark.parametrize(
    ("requirement", "status"),
    [
        ("response_p50<=5", 0),
        ("response_p50<=0.1", 1),
        ("pass_1>=0", 1),
        ("wer<=1", 1),
        ("ias>=0", 1),
    ],
)
def test_a_gate_passes_only_on_what_was_measured(run, requirement, status):
    assert mmtau("gate", run, "--require", requirement).status == status


def test_real_calls_never_pass_as_good_as_a_baseline(run):
    assert mmtau("gate", run, "--baseline", run).status == 1


def test_a_runs_criteria_apply_to_calls_that_are_added_later(run, tmp_path):
    shutil.copytree(run, "run")
    (tmp_path / "criteria.yaml").write_text(
        "no_sums:\n  says: It gives no sum.\n  must not say: summing\n"
    )
    assert mmtau("judge", "run", "--criteria", "criteria.yaml").status == 0
    outcome = import_calls(write_call(tmp_path / "tuesday.wav", delay=1), "--out", "run")
    assert "It broke no_sums in 2 of 2 calls." in outcome.out
