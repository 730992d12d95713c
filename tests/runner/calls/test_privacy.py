import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from mmtau.audio.sound import RATE, encode
from mmtau.errors import OutageError
from mmtau.ingest.calls.sources import Source
from mmtau.store import read_run, write_run
from tests.support.commands import mmtau, refusal
from tests.support.recordings import found, import_calls, spans, stereo, write_call
from tests.support.speech import InlinePool, tone, with_speech

CHAT = [
    {"role": "user", "content": "I'm Ngozi Okonkwo, on two oh two, five five five, 0143."},
    {
        "role": "assistant",
        "content": "I'll write to n.okonkwo@example.com about card 4111 2233 4455 6677.",
        "tool_calls": [{"name": "find", "arguments": {"phone": "2025550143"}, "result": "Okonkwo"}],
    },
]
PLANTED = ("ngozi", "okonkwo", "2025550143", "555-0143", "five five", "4111 2233", "rustam")


@pytest.fixture(autouse=True)
def _folder_of_calls(in_a_fresh_folder):
    Path("calls").mkdir()


def calls_in(run):
    with read_run(Path(run)) as store:
        return list(store.conversations())


def write_chat(name, text="It's 202 555 0143."):
    Path("calls", name).write_text(f"Agent: Hello\nCaller: {text}")


def test_no_planted_value_is_in_any_file_of_the_run_or_the_cache():
    Path("calls/ngozi 555-0143.json").write_text(json.dumps({"id": "2025550143", "messages": CHAT}))
    Path("calls/okonkwo.txt").write_text("Rustam: Hello\nNgozi: Hi\n+1 202 555 0177: Hi")
    mmtau("import", "calls", "--out", "plain")
    assert found(PLANTED, "plain") == list(PLANTED)

    outcome = mmtau("import", "calls", "--out", "run", "--redact")
    assert outcome.status == 0
    assert found(PLANTED, "run", "cache") == []
    (call,) = calls_in("run")
    assert call.turns[0].said == "I'm [name 1], on [phone 1]."
    assert "okonkwo.txt: line 1: nothing shows which side" in outcome.err.replace(",", ":", 1)
    assert "'Rustam', 'Ngozi', '+[phone]'" in outcome.err
    assert f"0143.json is stored as {call.real_call.file}" in outcome.err

    # With a plain hash, a reader could try values until it fits.
    plain = calls_in("plain")[0].real_call
    assert plain.file_digest == Source(Path("calls/ngozi 555-0143.json"), "").digest()
    key = Path("cache/redaction.key").read_text()
    assert found([plain.digest, plain.file_digest, key], "run") == []


@pytest.mark.slow
def test_a_spoken_call_keeps_no_value_in_its_words_or_its_audio():
    script = (
        ("agent", 0.5, "What is your phone number?"),
        ("caller", 3.0, "Two zero two, five five five."),
        ("agent", 6.5, "Okay."),
        ("caller", 8.0, "Zero one four three."),
        ("agent", 11.0, "That ends in zero one four three."),
        ("caller", 18.0, "My internet is very slow."),
    )
    call = stereo(script, seconds=21)
    for start, (row, column) in {15.0: (770, 1209), 15.3: (852, 1336), 15.6: (697, 1477)}.items():
        key = tone(row, 0.12) + tone(column, 0.12)
        call[round(start * RATE) :][: len(key), 0] += key
    write_call(Path("calls/2025550143.wav"), call + 0.15 * call[:, ::-1])
    assert import_calls("calls", "--out", "run", "--redact", asr="whisper").status == 0

    (stored,) = calls_in("run")
    words = " ".join(sound.said for sound in stored.events.sounds)
    assert "[phone 1 part 1]" in words
    assert [sound.said[0] for sound in stored.events.sounds if sound.kind == "keys"] == ["["]
    assert not re.search(r"\d|zero|five|four", re.sub(r"\[.*?\]", "", words), re.IGNORECASE)
    assert found(["2025550143", "555-0143", "five five", "zero one"], "run", "cache") == []

    audio, _ = soundfile.read(Path("run", stored.recording), dtype="float32")
    for start, end in [*spans("caller", script)[:2], spans("agent", script)[2], (15_000, 15_800)]:
        assert not audio[round(start * RATE / 1000) : round(end * RATE / 1000)].any()

    def heard_in(channel):
        return with_speech(lambda s: s.recognize(encode(np.float32(channel))), cache=False)[
            0
        ].lower()

    assert re.search(r"143|1.4.3|one.{1,2}four", heard_in(call[:, 0]))
    heard = heard_in(audio.mean(axis=1))
    assert "internet" in heard
    assert not re.search(r"\d|zero|five|four", heard)


class FailsAtTheLastClip(InlinePool):
    async def run(self, job):
        if len(self.jobs) == 3:
            self.jobs.append(job)
            await super().run(job)
            raise OutageError("the recogniser stopped")
        return await super().run(job)


@pytest.mark.slow
def test_a_stopped_import_leaves_none_of_the_recognisers_words():
    write_chat("a.txt")
    write_call(Path("calls/b.wav"))
    for run, flags in {"plain": [], "run": ["--redact"]}.items():
        assert import_calls("calls", "--out", run, *flags, pool=FailsAtTheLastClip()).status != 0
    assert found(["samples summing"], "plain")
    assert not found(["samples summing"], "run", "cache")


@pytest.mark.slow
def test_a_second_import_adds_only_new_calls_even_if_they_differ_only_in_their_values():
    write_chat("a.txt")
    mmtau("import", "calls", "--out", "run", "--redact")
    write_chat("copy.txt")
    write_chat("b.txt", "It's 202 555 0199.")
    assert "Imported 1 new call." in mmtau("import", "calls", "--out", "run", "--redact").err


def test_the_name_that_a_transcript_gives_its_caller_is_removed_from_the_words():
    Path("calls/a.txt").write_text("Ngozi Okonkwo (Customer): Hi\nAgent: Sorry, ngozi.")
    mmtau("import", "calls", "--out", "run", "--redact")
    assert calls_in("run")[0].turns[1].said == "Sorry, [name 1]."


@pytest.mark.slow
def test_a_run_is_redacted_throughout_or_not_at_all():
    write_chat("a.txt")
    mmtau("import", "calls", "--out", "plain")
    mmtau("import", "calls", "--out", "run", "--redact")
    assert "add --redact" in refusal("import", "calls", "--out", "run")
    assert "without --redact" in refusal("import", "calls", "--out", "plain", "--redact")
    shutil.rmtree("cache")
    assert "another key" in refusal("import", "calls", "--out", "run", "--redact")


def test_a_hosted_recogniser_is_refused_before_anything_is_read():
    Path("calls/a.wav").touch()
    hosted = ["--asr", "openai/whisper-1"]
    assert "hosted recogniser" in refusal("import", "calls", "--out", "run", "--redact", *hosted)
    assert not Path("run").exists()


@pytest.mark.slow
def test_a_configs_own_kinds_are_redacted_and_their_lists_are_not_stored():
    Path("shop").mkdir()
    Path("shop/drugs.txt").write_text("lisinopril\nhydroxyzine")
    Path("shop/mmtau.yaml").write_text('limit: 2\nFields: {rx: "RX-##", drug: drugs.txt}')
    write_chat("a.txt", "Refill R X, four two, my Lisinopril.")
    mmtau("import", "calls", "--out", "run", "--redact-fields", "shop/mmtau.yaml")
    assert calls_in("run")[0].turns[1].said == "Refill [rx 1], my [drug 1]."
    assert not found(["lisinopril", "hydroxyzine"], "run", "cache")
    assert "same --redact-fields" in refusal("import", "calls", "--out", "run", "--redact")

    Path("shop/mmtau.yaml").write_text("limit: 2")
    flag = ["--redact-fields", "shop/mmtau.yaml"]
    assert "defines no kinds" in refusal("import", "calls", "--out", "other", *flag)


def test_audio_that_a_stopped_import_left_unredacted_is_removed_and_no_other_is():
    write_chat("a.txt")
    of_another_run = Path(f"run/audio/ab/{'c' * 22}.flac")
    of_another_run.parent.mkdir(parents=True)
    of_another_run.touch()
    with write_run(Path("run")) as store:
        store.add_recording(lambda draft: draft.write_text("unredacted"))
    Path("run/audio.new").touch()
    assert mmtau("import", "calls", "--out", "run", "--redact").status == 0
    assert list(Path("run").rglob("*.flac")) == [of_another_run]
    assert not list(Path("run").glob("audio.*"))
