import asyncio
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import soundfile

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.engines import find_recognizer, versions
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.sound import RATE, active_level, decode
from mmtau.audio.workers.jobs import RecognitionJob, SynthesisJob
from mmtau.errors import InputError
from mmtau.fields import mentions, word_errors
from mmtau.inputs.settings import validate
from tests.support.speech import COUNTER, HUMMER, InlinePool, decibels, tone, with_speech

CLEAN, PHONE = load_channel("clean"), load_channel("phone")

humming = partial(with_speech, tts=HUMMER, asr=COUNTER)


def sending(text="Hello there. Good morning.", channel=PHONE, seed=0, **options):
    return lambda speech: speech.transmit(text, channel, seed=seed, **options)


def untimed(sent):
    return replace(sent, tts_seconds=None, asr_seconds=None)


def spoken(pool):
    return [job for job in pool.jobs if isinstance(job, SynthesisJob)]


class TestRealEngines:
    @pytest.mark.slow
    def test_a_phone_number_crosses_a_phone_line_the_same_way_twice(self):
        say = sending("My phone number is 555-123-2002.")
        first, second = with_speech(say, cache=False), with_speech(say, cache=False)
        assert mentions("phone", "555-123-2002", first.heard)
        assert untimed(first) == untimed(second)

    @pytest.mark.slow
    def test_loud_noise_destroys_it(self):
        sent = with_speech(sending("It is 555-123-2002.", load_channel("phone", -15)))
        assert not mentions("phone", "555-123-2002", sent.heard)

    @pytest.mark.parametrize(
        ("text", "kind", "value"),
        [("My zip code is 02139.", "zip", "02139"), ("Order #W0089143.", "order_id", "#W0089143")],
    )
    @pytest.mark.slow
    def test_leading_zeros_survive(self, text, kind, value):
        assert mentions(kind, value, with_speech(sending(text, CLEAN)).heard)

    @pytest.mark.slow
    def test_another_way_to_write_a_number_is_no_word_error(self):
        said = "I paid ninety five dollars on the 21st at 10:00 AM."
        assert word_errors(said, with_speech(sending(said, CLEAN)).heard)[0] == 0

    @pytest.mark.slow
    def test_markdown_is_spoken_without_its_marks(self):
        said = "1. **Restart** the phone\n\n| Plan | Price |\n|---|---|\n| Basic | $40 |"
        heard = with_speech(sending(said, CLEAN)).heard.lower()
        assert all(word in heard for word in ("restart the phone", "basic", "40"))
        assert not any(word in heard for word in ("asterisk", "star ", "bar", "dash"))

    def test_the_agent_has_another_voice_and_a_persona_its_own_pace(self):
        ways = ({}, {"speaker": "agent"}, {"rate": 1.5})
        caller, agent, hasty = (with_speech(sending("Good morning.", None, **w)) for w in ways)
        assert agent.audio != caller.audio
        assert hasty.seconds < caller.seconds - 0.1
        levels = [active_level(decode(sent.audio)) for sent in (caller, agent)]
        assert 20 * np.log10(levels) == pytest.approx([-26, -26], abs=0.3)

    @pytest.mark.slow
    def test_babble_is_synthesised_speech_at_the_snr(self, tmp_path):
        (tmp_path / "crowd.yaml").write_text("effects: [{noise: {kind: babble, snr: 5}}]")
        pool, crowd = InlinePool(), load_channel(str(tmp_path / "crowd.yaml"))
        wet, dry = (decode(humming(sending(channel=c), pool).audio) for c in (crowd, None))
        assert decibels(wet - dry) == pytest.approx(-26 - 5, abs=0.5)
        assert len({job.voice for job in spoken(pool) if job.engine.name == "piper"}) == 2

    @pytest.mark.slow
    def test_an_unguarded_script_works_offline_and_without_torch(self, tmp_path, monkeypatch):
        with_speech(sending("Yes.", CLEAN), cache=False)
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        (tmp_path / "torch.py").write_text("import os; os._exit(1)")
        (tmp_path / "script.py").write_text(
            "import asyncio\n"
            "from mmtau.audio.effects.channel import load_channel\n"
            "from mmtau.audio.speech import Speech\n"
            "async def main():\n"
            "    async with Speech() as speech:\n"
            "        sent = await speech.transmit('Thank you.', load_channel('clean'), seed=0)\n"
            "        print(sent.heard)\n"
            "asyncio.run(main())\n"
        )
        printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
        assert printed == "Thank you.\n"


@pytest.mark.parametrize("text", ["", " \n", "👍🎉", "---"])
def test_what_cannot_be_spoken_is_not_heard(text):
    sent = humming(sending(text))
    assert (sent.heard, sent.audio, sent.seconds) == ("", None, 0)


@pytest.mark.parametrize("channel", [None, load_channel("perfect")])
def test_without_a_lossy_channel_the_words_arrive_unharmed_and_are_still_spoken(channel):
    pool = InlinePool()
    sent = humming(sending("It is $15.", channel), pool)
    assert (sent.heard, sent.asr_seconds) == ("It is $15.", None)
    assert sent.seconds == len(decode(sent.audio)) / RATE > 0.4
    assert [job.text for job in pool.jobs] == ["It is fifteen dollars."]


def test_the_recogniser_gets_exactly_the_audio_that_is_kept():
    sent = humming(sending())
    samples = decode(sent.audio)
    assert sent.heard == f"{len(samples)} samples summing to {np.abs(samples).sum():.3f}"


def test_an_endless_sentence_is_spoken_whole_in_pieces():
    pool, words = InlinePool(), [f"wo{'r' * length}d" for length in range(60)]
    humming(sending(" ".join(words), None), pool, cache=False)
    assert " ".join(job.text for job in pool.jobs).split() == words
    assert max(len(job.text) for job in pool.jobs) <= 400


def test_results_are_the_same_with_the_cache_off_cold_and_warm():
    idle = InlinePool()
    off, cold = humming(sending(), cache=False), humming(sending())
    warm = humming(sending(), idle)
    assert untimed(off) == untimed(cold) == warm
    assert min(off.tts_seconds, off.asr_seconds, cold.tts_seconds, cold.asr_seconds) > 0
    assert idle.jobs == []


def test_a_turn_that_came_partly_from_the_cache_reports_no_synthesis_time():
    humming(sending("Hello there."))
    sent = humming(sending("Hello there. Good morning."))
    assert sent.tts_seconds is None
    assert sent.asr_seconds > 0


@pytest.mark.parametrize(
    "change",
    [
        {"text": "Hello there. Good afternoon."},
        {"seed": 1},
        {"voice": "bass"},
        {"rate": 1.2},
        {"speaker": "agent"},
        {"channel": load_channel("phone", 10)},
    ],
)
def test_the_cache_tells_apart_whatever_changes_the_result(change):
    first = humming(sending())
    assert untimed(humming(sending(**change))) == untimed(humming(sending(**change), cache=False))
    assert humming(sending(**change)).audio != first.audio


def test_the_cache_forgets_an_engine_whose_source_changed(tmp_path):
    asked = []
    for remark in ("# one", "# one", "# two"):
        (tmp_path / "ears.py").write_text(f"from tests.support.speech import Counter  {remark}")
        pool = InlinePool()
        humming(sending(), pool, asr=f"{tmp_path}/ears.py:Counter")
        asked.append(any(isinstance(job, RecognitionJob) for job in pool.jobs))
    assert asked == [True, False, True]


def test_a_job_carries_its_noise_so_that_a_worker_needs_no_file(tmp_path):
    soundfile.write(tmp_path / "hum.wav", tone(120, rate=44100), 44100)
    (tmp_path / "hum.yaml").write_text("effects: [{noise: {file: hum.wav, snr: -10}}]")
    channel = load_channel(str(tmp_path / "hum.yaml"))

    async def twice(speech):
        await speech.transmit("Hello.", channel, seed=0)
        (tmp_path / "hum.wav").unlink()
        return await speech.transmit("Hello again.", channel, seed=1)

    samples = decode(humming(twice).audio)
    assert np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples) == pytest.approx(120, abs=2)


def test_the_environment_can_turn_the_cache_off(monkeypatch, cache_folder):
    monkeypatch.setenv("MMTAU_NO_CACHE", "1")
    humming(sending())
    assert not cache_folder.exists()


@pytest.mark.parametrize("cache", [True, False])
def test_a_sentence_is_synthesised_once_whether_it_recurs_at_once_or_later(cache):
    async def talk(speech):
        await asyncio.gather(*(sending(f"Hello. I am {who}.", None)(speech) for who in "xyx"))
        await sending("I am y. Hello.", None)(speech)

    pool = InlinePool()
    humming(talk, pool, cache=cache)
    assert sorted(job.text for job in pool.jobs) == ["Hello.", "I am x.", "I am y."]


def test_a_cancelled_turn_does_not_cancel_the_work_that_it_shares():
    async def race(speech):
        first, second = (asyncio.create_task(sending()(speech)) for _ in range(2))
        await asyncio.sleep(0.005)
        first.cancel()
        return await second

    assert humming(race).audio == humming(sending(), cache=False).audio


@pytest.mark.parametrize(
    ("settings", "options", "expected"),
    [
        ({}, {"voice": "bass", "rate": 0.9}, ("bass", 0.9)),
        ({}, {"voice": "en_US-john-medium"}, ("caller", 1)),
        ({"caller_voice": "alto"}, {"voice": "bass", "rate": 0.9}, ("alto", 1)),
        ({"caller_voice": "default"}, {"voice": "bass", "rate": 0.9}, ("caller", 1)),
        ({"caller_voice": "alto"}, {"speaker": "agent"}, ("agent", 1)),
        ({"agent_voice": "tenor"}, {"speaker": "agent"}, ("tenor", 1)),
    ],
)
def test_settings_come_before_the_persona_in_choosing_a_voice(settings, options, expected):
    pool = InlinePool()
    humming(sending("Hello.", None, **options), pool, **settings)
    assert [(job.voice, job.rate) for job in pool.jobs] == [expected]


def test_versions_name_each_model_and_its_libraries():
    async def in_use(speech):
        return speech.versions

    found = with_speech(in_use)
    assert set(found) == {"asr", "tts en_US-ljspeech-medium", "tts en_US-john-medium"}
    assert "openai/whisper-base" in found["asr"]
    assert "onnxruntime 1." in found["asr"]


def test_the_recognisers_version_differs_from_the_first_releases_with_the_same_libraries():
    """A run that is resumed with another version carries a remark."""
    engine = find_recognizer("whisper", "cpu")
    libraries = versions("onnxruntime", "faster-whisper")
    assert str(engine) != f"whisper openai/whisper-base ({engine.weights}, {libraries}, cpu)"
    assert f"{libraries}, mmtau decoding " in str(engine)


def test_a_mistake_in_a_hosted_engine_is_named():
    with pytest.raises(InputError, match="asr: unknown key 'api_bse'; did you mean 'api_base'"):
        validate(SpeechSettings, {"asr": {"model": "openai/whisper-1", "api_bse": "x"}})
