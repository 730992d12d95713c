"""Whole runs with a deployed voice agent, reached through a user's own endpoint."""

import asyncio
import json
import socket
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from aiohttp import web

from mmtau.audio.sound import to_pcm
from mmtau.inputs.plugins import load_plugin
from mmtau.records import Ending, Usage
from tests.support.commands import mmtau, refusal
from tests.support.lamp import Script
from tests.support.live import (
    GREETER,
    PHRASES,
    PITCH_READER,
    Bot,
    SteppedClock,
    live_call,
    patient,
    sound,
)
from tests.support.speech import HUMMER, tone

EXAMPLE = f"{Path(__file__).parents[3]}/examples/agents/own_endpoint.py:RawAudio"
PHARMACY, MUTE = f"endpoint:{__file__}:Pharmacy", f"endpoint:{__file__}:Mute"


class Pharmacy(Bot):
    def __init__(self, call):
        super().__init__(type(self).answer, call)

    async def answer(self):
        self.say(sound("How can I help?"))
        while True:
            await self.until_caller_ends()
            await self.wait(800)
            self.say(sound("Your refill is ready. Anything else?"))


class Mute(Pharmacy):
    def say(self, *pieces):
        pass


class Deaf(Pharmacy):
    """It greets late, keeps prompting, and costs a cent a call."""

    async def answer(self):
        self.call.session.agent_context.usage += Usage(calls=1, cost=0.01)
        await self.until_caller_ends()
        self.say(sound("How can I help?"))
        await self.until_caller_ends()
        self.say(sound("Are you still there?"))
        await self.wait(1000)
        self.call.hang_up("agent")


class PharmacyInText:
    def __init__(self, context):
        pass

    def reply(self, heard):
        return "Your refill is ready. Anything else?"


@pytest.fixture
def run(tmp_path, inline_speech):
    """Runs a one-row sheet on the stepped clock, with no lag."""
    (tmp_path / "sheet.csv").write_text("goal,must say\nAsk if my refill is ready.,ready\n")
    flags = ("--tasks", tmp_path / "sheet.csv", "--out", tmp_path / "run", "--channel", "perfect")
    engines = ("--tts", HUMMER, "--asr", PITCH_READER, "--no-cache")
    PHRASES.clear()
    with patch("mmtau.call.live.call.WallClock", SteppedClock):
        yield lambda *more: mmtau("run", *flags, *engines, *more)


@pytest.mark.slow
def test_without_a_text_side_the_verdict_rests_on_the_rest_until_one_is_added(run, tmp_path):
    first = run("--agent", PHARMACY)
    assert first.status == 0, first.err
    assert "has no text side" in first.err
    assert (
        "It said: “How can I help?” Audio went both ways: after 0.8 s it replied “Your" in first.err
    )
    screen = " ".join(first.out.split())
    assert "audio sent straight to endpoint:" in screen
    assert "its words are the recogniser's" in screen
    assert "mmtau's own lag was at most 0 ms" in screen
    [voice] = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    assert (voice["turn_taking"], voice["metrics"]["pass_1"]["value"]) == ("duplex", 1)
    assert {voice["metrics"][name]["value"] for name in ("mrs", "wer", "early_end_rate")} == {None}
    verdict = voice["readiness"]["verdict"]
    assert "Voice can't be compared with text" in " ".join(verdict["notes"])
    assert "Voice can't be compared with text" not in " ".join(verdict["reasons"])
    [row] = mmtau("export", tmp_path / "run").rows
    sources = {
        (turn["speaker"], turn["said_source"], turn["heard_source"]) for turn in row["turns"]
    }
    assert sources == {("agent", "recognizer", "recognizer"), ("caller", "speaker", "unknown")}

    second = run("--agent", PHARMACY, "--agent-text", f"{__file__}:PharmacyInText")
    assert "1 conversation done, 1 to go" in second.err
    assert "Checking" not in second.err
    _, voice = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    assert voice["metrics"]["mrs"]["value"] == 1


@pytest.mark.slow
def test_the_check_warns_of_a_silent_agent_whose_calls_then_fail(run, tmp_path):
    assert "warning: The call was answered by the agent. No sound" in run("--agent", MUTE).err
    [voice] = mmtau("report", tmp_path / "run", "--json").json["conditions"]
    [cause] = voice["causes"]
    assert cause["cause"] == "hung_up_on_silence"
    assert "_ms" not in cause["advice"]  # It has none of the cascade's settings.


@pytest.mark.slow
def test_the_check_takes_no_greeting_or_prompt_for_a_reply_and_its_cost_is_stored(run, tmp_path):
    assert "it never replied" in run("--agent", f"endpoint:{__file__}:Deaf").err
    spending = mmtau("report", tmp_path / "run", "--json").json["spending"]
    assert (spending["check call"]["cost"], spending["agent"]["cost"]) == (0.01, 0.01)


@pytest.mark.slow
def test_an_export_keeps_the_lag_and_the_sources_of_words(run, tmp_path):
    run("--agent", MUTE, "--tasks", "builtin", "--limit", 1, "--caller", "scripted")
    (tmp_path / "tau2.json").write_text(mmtau("export", tmp_path / "run", "--format", "tau2").out)
    assert mmtau("import", tmp_path / "tau2.json", "--out", tmp_path / "copy").status == 0
    [row], [copy] = (mmtau("export", tmp_path / name).rows for name in ("run", "copy"))
    assert (copy["lag"], copy["turns"]) == (row["lag"], row["turns"])


def test_a_run_stops_at_the_check_if_nothing_listens(run, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{unused.getsockname()[1]}/call"
        agent = {"name": "bot", "model": f"endpoint:{EXAMPLE}", "params": {"url": url}}
        (tmp_path / "config.yaml").write_text(json.dumps({"agent": agent}))
        outcome = run(tmp_path / "config.yaml")
    assert outcome.status == 2
    assert "bot can't be called" in outcome.err
    assert "the connection was refused" in outcome.err


def test_a_dry_run_calls_nobody_and_says_how_long_the_calls_take(run):
    outcome = run("--agent", PHARMACY, "--trials", 8, "--dry-run")
    assert "4 at once, 8 calls would take about 6 minutes" in " ".join(outcome.out.split())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--turn-taking strict,duplex", "talks in real time"),
        ("--cascade end_of_turn_ms=300", "has its own endpointing"),
        (f"--asr {GREETER},{PITCH_READER}", "--asr is only how mmtau hears it"),
        ("--modality text", "has no text side"),
        ("--injection static", "--injection can't change"),
        ("--mode no-user", "can only be called"),
        ("--ray local", "leave out --ray"),
        (f"--agent-text {MUTE}", "names a text agent"),
        (f"--agent {MUTE} --agent-text reference", "exactly one deployed voice agent"),
        (f"--agent endpoint:{EXAMPLE}", "missing a required argument: 'url'"),
        (f"--agent endpoint:{__file__}:PharmacyInText", "subclass of mmtau.LiveEndpoint"),
    ],
)
def test_what_cannot_work_is_refused_before_the_run(flags, cause):
    agent = ("--agent", PHARMACY, "--caller", "scripted", "--limit", 1)
    assert cause in refusal("run", *agent, *flags.split(), "--dry-run")


@pytest.mark.parametrize("agent", [PHARMACY, "twilio:ws://127.0.0.1:8400", "realtime:my-model"])
@pytest.mark.parametrize(
    ("of_agent", "of_run", "cause"),
    [
        ({"max_concurrency": 1}, {}, "limit its calls with --concurrency"),
        ({}, {"two_way": True}, "leave out `two_way`"),
    ],
)
def test_a_key_that_cannot_work_is_refused_before_the_run(agent, of_agent, of_run, cause, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text(json.dumps({"agent": {"model": agent} | of_agent} | of_run))
    assert cause in refusal("run", config, "--caller", "scripted", "--limit", 1, "--dry-run")


@contextmanager
def serving(handler):
    """A server on loopback, in a thread of its own. Yields its address."""
    loop, app = asyncio.new_event_loop(), web.Application()
    app.router.add_get("/{path}", handler)
    runner = web.AppRunner(app, shutdown_timeout=1)
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield f"ws://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def never_reply(context):
    await asyncio.Event().wait()


def test_the_example_endpoint_holds_a_call_while_other_calls_break():
    paths, heard = [], bytearray()

    async def platform(request):
        paths.append(path := request.match_info["path"])
        if path == "moved":
            raise web.HTTPTemporaryRedirect("/elsewhere")
        stream = web.WebSocketResponse()
        await stream.prepare(request)
        await stream.send_bytes(to_pcm(tone(300, 0.3)).tobytes())
        heard.extend((await stream.receive()).data if path == "fine" else b"")
        if path == "dropped":
            request.transport.abort()
        elif path == "crashed":
            await stream.close(code=1011)
        elif path == "huge":
            with suppress(ConnectionError):
                await stream.send_bytes(bytes(9 << 20))
        async for message in stream:
            heard.extend(message.data if path == "fine" else b"")
        return stream

    async def call(url):
        endpoint = load_plugin(EXAMPLE)
        # No caller moves on by itself, so a slow server can't change how a call ends.
        caller = Script("Goodbye, then. ###STOP###" if url.endswith("fine") else never_reply)
        settings = {"limits": patient(stop_at_once=True), "habits": {"prompt_after_ms": 60_000}}
        return await live_call(lambda call: endpoint(call, url), caller, **settings)

    async def call_all(address):
        names = ("fine", "moved", "dropped", "crashed", "huge")
        return await asyncio.gather(*(call(f"{address}/{name}") for name in names))

    with serving(platform) as address:
        fine, moved, *broken = asyncio.run(call_all(address))

    assert fine.ending is Ending.USER_STOP
    assert [turn.said for turn in fine.turns] == ["How can I help?", "Goodbye, then."]
    assert len(heard) == fine.events.end_ms * 32  # Every frame was sent, silence included.
    assert any(heard)
    assert (moved.ending, "elsewhere" in paths) == (Ending.INFRASTRUCTURE_ERROR, False)
    assert {each.ending for each in broken} == {Ending.AGENT_ERROR}
    for transcript, cause in zip(broken, ("dropped", "error 1011", "over 8 MB"), strict=True):
        assert cause in transcript.detail
