import pytest

from mmtau.audio.channel import load_channel
from mmtau.audio.sound import decode, encode
from mmtau.errors import InputError, OutageError
from tests.support.model_server import ModelServer, Response, failure
from tests.support.speech import COUNTER, HUMMER, tone, with_speech

PHONE = load_channel("phone")
SOUND = Response(encode(tone(seconds=0.5), "WAV"), headers={"content-type": "audio/wav"})
WORDS = Response({"text": " Hello\nthere. "})


def hello(speech):
    return speech.transmit("It is $15.", PHONE, seed=0, voice="en_US-john-medium", rate=1.25)


def speak_at(server, **settings):
    return with_speech(hello, tts=server.settings("openai/tts-1", **settings), asr=COUNTER)


def listen_at(server, **settings):
    return with_speech(hello, tts=HUMMER, asr=server.settings("openai/whisper-1", **settings))


def test_a_hosted_synthesiser_gets_the_spoken_form_its_own_voice_and_the_pace():
    with ModelServer([SOUND]) as server:
        sent = speak_at(server, params={"response_format": "wav"})
    assert server.requests[-1] == {
        "model": "tts-1",
        "input": "It is fifteen dollars.",
        "voice": "alloy",
        "speed": 1.25,
        "response_format": "wav",
    }
    assert sent.seconds == pytest.approx(0.2 + 0.5 + 0.2)
    assert sent.tts_seconds > 0


def test_a_hosted_recogniser_gets_the_audio_that_left_the_channel(monkeypatch):
    monkeypatch.setenv("EARS_KEY", "a-test-key")
    with ModelServer([WORDS]) as server:
        sent = listen_at(server, api_key_env="EARS_KEY")
    assert sent.heard == "Hello there."
    assert encode(decode(sent.audio), "WAV") in server.requests[-1]["raw"]
    assert server.headers[-1]["authorization"] == "Bearer a-test-key"


def test_answers_are_cached_for_each_server_apart():
    with ModelServer([WORDS]) as one, ModelServer([Response({"text": ""})]) as other:
        first, again, elsewhere = listen_at(one), listen_at(one), listen_at(other)
    assert (first.heard, again.heard, elsewhere.heard) == ("Hello there.", "Hello there.", "")
    assert again.asr_seconds is None


def test_a_passing_failure_is_retried_with_the_whole_file():
    with ModelServer([WORDS, failure(503), WORDS]) as server:
        sent = listen_at(server)
    assert encode(decode(sent.audio), "WAV") in server.requests[2]["raw"]


def test_a_lasting_failure_is_an_outage():
    with ModelServer([WORDS, failure(500)]) as server, pytest.raises(OutageError, match="asr: "):
        listen_at(server, retries=0)


def test_a_wrong_key_stops_the_run_before_it_starts():
    with ModelServer([failure(401)]) as server, pytest.raises(InputError, match=r"tts: .*key"):
        speak_at(server)
    assert server.count == 1


def test_a_reply_that_is_no_audio_is_named():
    with ModelServer([Response(b"<html>")]) as server, pytest.raises(InputError, match="not WAV"):
        speak_at(server)
