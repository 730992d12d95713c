import asyncio
import re

import pytest

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import decode, encode
from mmtau.call.voice_transport import VoiceTransport
from mmtau.errors import InputError, OutageError
from mmtau.llm import litellm_adapter
from mmtau.personas.persona import Persona
from mmtau.records import Turn, Usage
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


@pytest.mark.parametrize(
    ("model", "languages", "sent"),
    [
        ("openai/whisper-1", ("en",), b"en"),
        ("openai/whisper-1", ("es",), b"es"),
        ("openai/whisper-1", ("es", "en"), b"es"),
        ("openai/whisper-1+detect", ("es",), None),
    ],
)
def test_a_hosted_recogniser_is_told_the_callers_language_unless_left_to_detect_it(
    model, languages, sent
):
    with ModelServer([WORDS]) as server:
        asr = server.settings(model)
        with_speech(lambda s: s.recognize(encode(tone()), languages=languages), tts=HUMMER, asr=asr)
    form = dict(re.findall(rb'name="(\w+)"\r\n\r\n(.*)\r\n', server.requests[-1]["raw"]))
    assert (form[b"model"], form.get(b"language")) == (b"whisper-1", sent)


@pytest.mark.parametrize(
    ("detected", "kept"),
    [
        ("Of course, I can help you with that.", "Of course, I can help you with that."),
        ("Claro, puedo ayudarle con eso.", "Claro, puedo ayudarle con eso."),
        ("See.", "Sí."),
    ],
)
def test_an_agents_speech_is_heard_again_as_spanish_unless_its_language_is_plain(detected, kept):
    def answer(request):
        return Response({"text": "Sí." if b'name="language"' in request["raw"] else detected})

    def listen(speech):
        return speech.recognize(encode(tone()), speaker="agent", languages=("es", "en"))

    with ModelServer(answer) as server:
        heard, _ = with_speech(listen, tts=HUMMER, asr=server.settings("openai/whisper-1"))
    assert heard == kept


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


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "gemini/gemini-3.8-flash-tts"},
        {"model": "vertex_ai/gemini-3.8-flash-tts"},
        {"model": "gemini-3.8-flash-tts"},
        {"model": "a-voice", "params": {"custom_llm_provider": "gemini"}},
    ],
)
def test_a_gemini_voice_behind_a_gateway_is_refused_before_any_request(monkeypatch, settings):
    requests = []
    monkeypatch.setattr(
        litellm_adapter.load_litellm(), "aspeech", lambda **sent: requests.append(sent)
    )
    with ModelServer([SOUND]) as server, pytest.raises(InputError, match="ignores api_base"):
        with_speech(hello, tts=server.settings(retries=0, **settings), asr=COUNTER)
    assert requests == []


def test_a_gateway_can_serve_a_gemini_voice_through_openais_api():
    with ModelServer([SOUND]) as server:
        with_speech(hello, tts=server.settings("openai/gemini-3.8-flash-tts"), asr=COUNTER)
    assert server.requests[-1]["model"] == "gemini-3.8-flash-tts"


TURN = Turn(speaker="caller", said="Good morning.", heard="")
"""13 characters. The server's 0.5 s of sound becomes a turn of 0.9 s."""


def usages(conversations=1, **settings):
    async def talk(speech):
        transports = [
            VoiceTransport(speech, PHONE, Persona(), False, 0) for _ in range(conversations)
        ]
        await asyncio.gather(*(transport(TURN, 0) for transport in transports))
        return [transport.usage for transport in transports]

    return with_speech(talk, **{"tts": HUMMER, "asr": COUNTER} | settings)


def test_a_conversation_pays_for_hosted_speech_at_the_providers_prices():
    with ModelServer([SOUND]) as tts_server, ModelServer([WORDS]) as asr_server:
        [usage] = usages(
            tts=tts_server.settings("openai/tts-1"), asr=asr_server.settings("openai/whisper-1")
        )
    # OpenAI charges $15 for a million characters, and $0.006 for a minute.
    assert (usage.calls, usage.cost) == (2, pytest.approx(13 * 15e-6 + 0.9 * 0.006 / 60))


def test_a_voice_that_is_priced_by_time_is_charged_for_the_audio_that_it_sent():
    with ModelServer([SOUND]) as server:
        [usage] = usages(tts=server.settings("openai/gpt-4o-mini-tts"))
    assert usage.cost == pytest.approx(0.5 * 0.015 / 60)


@pytest.mark.parametrize(("role", "reply"), [("tts", SOUND), ("asr", WORDS)])
def test_an_unknown_price_is_not_taken_for_free(role, reply):
    with ModelServer([reply]) as server:
        assert usages(**{role: server.settings("openai/my-own")}) == [Usage(calls=1, cost=None)]


def test_a_given_price_is_for_a_million_characters_or_seconds():
    with ModelServer([SOUND]) as tts_server, ModelServer([WORDS]) as asr_server:
        [usage] = usages(
            tts=tts_server.settings("openai/my-voice", price={"input": 10, "output": 100}),
            asr=asr_server.settings("openai/my-ears", price={"input": 1000, "output": 0}),
        )
    assert usage.cost == pytest.approx((13 * 10 + 0.5 * 100 + 0.9 * 1000) / 1e6)


def test_shared_work_is_paid_for_once_and_cached_work_is_free():
    with ModelServer([SOUND]) as server:
        together = usages(conversations=2, tts=server.settings("openai/tts-1"))
        later = usages(tts=server.settings("openai/tts-1"))
    assert sorted(usage.calls for usage in together) == [0, 1]
    assert later == [Usage()]


def test_local_speech_is_free():
    assert usages() == [Usage()]


def test_what_was_paid_before_an_outage_still_counts():
    async def talk(speech):
        transport = VoiceTransport(speech, PHONE, Persona(), False, 0)
        with pytest.raises(OutageError):
            await transport(TURN, 0)
        return transport.usage

    with ModelServer([SOUND]) as tts_server, ModelServer([WORDS, failure(500)]) as asr_server:
        asr = asr_server.settings("openai/whisper-1", retries=0)
        usage = with_speech(talk, tts=tts_server.settings("openai/tts-1"), asr=asr)
    assert usage.cost == pytest.approx(13 * 15e-6)
