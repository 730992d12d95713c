"""Calls to a scripted bot, which fails a test if one of Twilio's message rules is broken."""

import asyncio
import socket

import httpx
import numpy as np
import pytest
from aiohttp import web

from mmtau.call.endpoints.twilio.settings import TwilioParams
from mmtau.call.endpoints.twilio.webhook import signature_headers
from mmtau.call.participants.remote.http_client import HttpClient, Response
from mmtau.errors import InputError
from mmtau.records import Ending
from tests.support.duplex import DRAWLER
from tests.support.lamp import Script
from tests.support.live import live_call, patient
from tests.support.twilio_bot import RATE, WAYS_OF_SENDING, TwilioBot, hum, samples_of
from tests.support.twilio_calls import call_bot, endpoint_for, greet

AGENT, OUTAGE = Ending.AGENT_ERROR, Ending.INFRASTRUCTURE_ERROR


@pytest.mark.parametrize(
    "written", ["https://example.com/twiml", "https://a:b@example.com/twiml#x"]
)
def test_the_signature_is_one_that_twilios_validator_accepts(written):
    form = {"From": "+12025550143", "CallSid": "CA1"}
    headers = signature_headers("test", httpx.URL(written), form)
    assert headers == {"X-Twilio-Signature": "IEW9RLKfyImHX+1J+EewhPotT2I="}


@pytest.mark.parametrize(
    ("setting", "known", "number"),
    [
        ("own", "(313) 555-0139", "+13135550139"),
        ("Own", "+44 20 7946 0958", "+442079460958"),
        ("own", None, "+12025550100"),
        ("+12025550143", "313-555-0139", "+12025550143"),
    ],
)
def test_a_call_can_come_from_the_number_that_its_caller_knows(setting, known, number):
    assert TwilioParams(from_number=setting).callers_number(known) == number


@pytest.mark.slow
def test_a_call_goes_through_the_signed_webhook_to_its_stream(monkeypatch):
    monkeypatch.setenv("TWILIO_AUTH_TOKEN", "an-auth-token")
    params = {"from_number": 12025550143, "parameters": {"tenant": 7}}
    with TwilioBot(
        auth_token="an-auth-token", parameters={"line": "sales & more"}, reply_after_ms=300
    ) as bot:
        transcript = call_bot(
            f"{bot.webhook}?campaign=a%20b",
            "Sure. [keypad: 70#]",
            "###STOP###",
            settings={"params": params},
            speech={"tts": DRAWLER},
        )
    (form,), (call,) = bot.forms, bot.calls
    assert transcript.ending is Ending.USER_STOP
    assert (form["From"], form["CallSid"]) == ("+12025550143", call.start["callSid"])
    assert (call.parameters["line"], call.parameters["tenant"]) == ("sales & more", "7")
    assert call.keys == "70#"
    assert call.events[-1] == "stop"
    # The fake caller hums one note, whose pitch shows the audio to be μ-law at 8 kHz.
    heard = samples_of(bytes(call.audio))
    loudest_hertz = np.abs(np.fft.rfft(heard)).argmax() * RATE / len(heard)
    assert loudest_hertz == pytest.approx(400, abs=3)


@pytest.mark.slow
def test_a_stream_is_called_directly_however_it_sends_its_audio():
    async def call_all(bots):
        caller = ("I have a question.", "###STOP###")
        calls = [live_call(endpoint_for(bot.stream), Script(*caller)) for bot in bots]
        return await asyncio.gather(*calls)

    one, two, three = (
        TwilioBot(sending=way, reply=hum(0.3), reply_after_ms=300) for way in WAYS_OF_SENDING
    )
    with one, two, three:
        transcripts = asyncio.run(call_all([one, two, three]))
    for transcript in transcripts:
        assert [turn.speaker for turn in transcript.turns[:3]] == ["agent", "caller", "agent"]
    assert one.forms == []


def test_a_mark_returns_once_its_audio_is_played_or_cleared():
    frames_until = {}

    async def behave(call):
        await call.play(hum(0.4), "played")
        frames_until["played"] = len(call.arrivals)
        await call.send_audio(hum(50))
        await call.send("mark", mark={"name": "cleared"})
        await call.send("clear")
        await call.play(b"", "nothing queued")

    with TwilioBot(behave=behave) as bot:
        transcript = call_bot(bot.stream)
    assert bot.calls[0].marks == ["played", "cleared", "nothing queued"]
    assert frames_until["played"] >= 0.4 / 0.02
    assert sum(turn.audio_seconds or 0 for turn in transcript.turns) < 25


@pytest.mark.slow
def test_a_bot_hangs_up_by_closing_its_socket():
    async def behave(call):
        await call.send_audio(hum(0.2))
        await call.until(lambda: call.keys)

    with TwilioBot(behave=behave) as bot:
        assert call_bot(bot.stream, "Goodbye. [keypad: 1]").ending is Ending.AGENT_STOP


def test_an_announcement_is_said_before_the_stream_opens_and_a_recording_is_warned_of():
    async def answer(request):
        verbs = "<Say>This call is recorded.</Say><Play>a.mp3</Play><Connect>"
        return web.Response(text=bot.twiml().replace("<Connect>", verbs))

    with TwilioBot(answer=answer, behave=send("hello")) as bot:
        transcript = call_bot(bot.webhook)
    assert [(turn.speaker, turn.said) for turn in transcript.turns] == [
        ("agent", "This call is recorded.")
    ]
    assert "bad frame" in transcript.detail
    assert "<Play> was skipped" in transcript.warnings[0]


def respond(text="", status=200, **others):
    async def answer(request):
        return web.Response(text=text, status=status, **others)

    return answer


async def never_answer(request):
    await asyncio.sleep(0.5)
    return web.Response()


def send(frame):
    async def behave(call):
        await (call.socket.send_bytes if isinstance(frame, bytes) else call.socket.send_str)(frame)
        await asyncio.Future()

    return behave


async def drop(call):
    call.drop()


async def crash(call):
    await call.socket.close(code=1011, message=b"out of memory")


async def flood(call):
    minute = hum(1) * 60
    while True:
        await call.send_audio(minute)


async def stay_silent(call):
    await asyncio.Future()


async def talk_on(call):
    await call.play(hum(50), "end")


FAULTS = {
    "a wrong signature": ({"auth_token": "other"}, OUTAGE, "403; if it checks Twilio's signature"),
    "a busy webhook": ({"answer": respond(status=503)}, OUTAGE, "its webhook answered 503"),
    "a webhook's bug": ({"answer": respond(status=500)}, AGENT, "its webhook answered 500"),
    "bad TwiML": ({"answer": respond("<Response>")}, AGENT, "its TwiML is not valid XML"),
    "huge TwiML": ({"answer": respond(" " * 2**21)}, AGENT, "larger than 1 MB"),
    "a binary frame": ({"behave": send(b"\xff")}, AGENT, "bad frame: it is binary"),
    "a bad frame": ({"behave": send('{"event": "media"}')}, AGENT, "bad frame: `media` lacks"),
    "a dropped socket": ({"behave": drop}, AGENT, "the connection dropped"),
    "a crash": ({"behave": crash}, AGENT, "1011 out of memory"),
}
SLOW_FAULTS = {
    "a flood": ({"behave": flood}, AGENT, "flooded the call"),
    "silence": ({"behave": stay_silent}, Ending.TIMEOUT, "the agent stayed silent"),
    "endless talk": ({"behave": talk_on}, Ending.TIMEOUT, "without a break"),
}


@pytest.mark.parametrize(
    ("script", "ending", "cause"),
    [pytest.param(*case, id=name) for name, case in FAULTS.items()]
    + [pytest.param(*case, id=name, marks=pytest.mark.slow) for name, case in SLOW_FAULTS.items()],
)
def test_a_fault_ends_the_call_with_its_cause(script, ending, cause):
    impatient = {"prompt_after_ms": 1000, "prompts": 0} if "silent" in cause else {}
    with TwilioBot(**script) as bot:
        transcript = call_bot(bot.webhook, habits=impatient, limits=patient(max_speech_seconds=1))
    assert transcript.ending is ending
    assert cause in transcript.detail


@pytest.mark.slow
def test_a_fault_leaves_the_other_calls_to_that_bot_alone():
    async def behave(call):
        await [drop, send("hello"), greet][bot.calls.index(call)](call)

    async def call_thrice(endpoint):
        return await asyncio.gather(*(live_call(endpoint, Script("###STOP###")) for _ in range(3)))

    with TwilioBot(behave=behave) as bot:
        transcripts = asyncio.run(call_thrice(endpoint_for(bot.webhook)))
    assert sorted(each.ending for each in transcripts) == [AGENT, AGENT, Ending.USER_STOP]


def test_a_webhook_that_is_too_slow_fails_the_agent():
    with TwilioBot(answer=never_answer) as bot:
        transcript = call_bot(bot.webhook, settings={"params": {"answer_seconds": 0.4}})
    assert transcript.ending is AGENT
    assert transcript.detail == "agent: its webhook failed: no reply within 0.4 s"


@pytest.mark.parametrize("scheme", ["http", "ws"])
def test_a_refused_connection_is_an_outage(scheme):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        transcript = call_bot(f"{scheme}://127.0.0.1:{not_listening.getsockname()[1]}/")
    assert transcript.ending is OUTAGE
    assert "can't be reached" in transcript.detail


def test_a_stream_that_refuses_the_signature_is_an_outage():
    with TwilioBot(auth_token="other") as bot:
        transcript = call_bot(bot.stream)
    assert transcript.ending is OUTAGE
    assert "its stream answered 403; if it checks Twilio's signature" in transcript.detail


def test_mmtau_goes_to_no_address_but_the_webhook_and_its_stream():
    with TwilioBot() as other:
        entity = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{other.webhook}">]><Response>&e;</Response>'
        one_way = f'<Start><Stream url="{other.stream}"/></Start>'
        answers = [
            respond(status=307, headers={"Location": other.webhook}),
            respond(f"<Response><Redirect>{other.webhook}</Redirect></Response>"),
            respond(f"<Response><Play>{other.webhook}</Play>{one_way}</Response>"),
            respond(entity),
        ]
        with TwilioBot() as bot:
            for bot.answer in answers:
                assert not call_bot(bot.webhook).ending.is_finished
        assert other.paths == []
        call_bot(other.webhook.replace("twiml", "elsewhere"))
        assert other.paths == ["/elsewhere"]


def test_an_encrypted_webhook_cannot_send_the_call_to_an_unencrypted_stream(monkeypatch):
    async def send(client, request, seconds):
        return Response(200, bot.twiml().encode())

    monkeypatch.setattr(HttpClient, "send", send)
    with TwilioBot() as bot:
        transcript = call_bot(bot.webhook.replace("http:", "https:"))
    assert "Twilio needs wss://" in transcript.detail
    assert bot.paths == []


@pytest.mark.parametrize("target", ["", "example.com/twiml", "ftp://example.com", "https://"])
def test_an_address_that_is_no_webhook_or_stream_is_refused(target):
    with pytest.raises(InputError, match="address of a bot's webhook or stream"):
        endpoint_for(target)


def test_a_named_variable_for_the_auth_token_must_be_set():
    with pytest.raises(InputError, match="NO_SUCH_VARIABLE, which isn't set"):
        endpoint_for("wss://example.com", api_key_env="NO_SUCH_VARIABLE")
