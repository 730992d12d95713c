"""Whole runs with bots that show nothing of their tools, report them late, or leak tokens."""

import json
import logging
from unittest.mock import patch

import pytest
from aiohttp import web

from mmtau import Answer
from mmtau.records import Usage
from mmtau.runner.live.late_tool_calls import CAME_TOO_LATE
from tests.support.commands import mmtau
from tests.support.live import QUICK
from tests.support.speech import HUMMER
from tests.support.twilio_bot import TwilioBot, hum
from tests.support.twilio_calls import greet, report, use_tool

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("inline_speech")]

WORDS = "Your refill is ready. Anything else?"
SHEET = """id,goal,must say,must not call
said,Ask if my refill is ready.,ready,
done,Ask if my refill is ready.,,refill
"""
TOKENS = {
    "auth": "0f9e8d7c6b5a0f9e8d7c6b5a0f9e8d7c",
    "webhook's query": "query-1a2b3c",
    "webhook's code": "Zx81Kq7Lm2Np9Rt4Vw6Y",
    "stream's query": "stream-4d5e6f",
    "TwiML's parameter": "twiml-7a8b9c",
    "config's parameter": "config-0d1e2f",
}


class Ears:
    def transcribe(self, samples):
        return WORDS


class TextSide:
    def __init__(self, context):
        pass

    def reply(self, heard):
        return Answer(WORDS, tool_calls=[])


def leaky_bot():
    """Reports all that it was given as a tool call, and quotes it as it crashes in one call."""

    async def answer(request):
        twiml = bot.twiml().replace("/stream", "/stream?key=" + TOKENS["stream's query"])
        return web.Response(text=twiml)

    async def behave(call):
        given = [*call.parameters.values(), *TOKENS.values()]
        await report(call, {"name": "refill", "arguments": {"given": given}, "result": given})
        if bot.calls.index(call) == 1:
            names = ["mmtau_token", "auth_token", "api_key"]
            reason = " ".join([call.request.query["key"], *map(call.parameters.get, names)])
            await call.socket.close(code=1011, message=reason.encode())
        await call.converse()

    parameters = {"auth_token": TOKENS["TwiML's parameter"]}
    bot = TwilioBot(hum(0.2), hum(0.2), 200, auth_token=TOKENS["auth"], parameters=parameters)
    bot.answer, bot.behave = answer, behave
    return bot


def test_what_is_unseen_is_unknown_and_no_token_is_kept(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("TWILIO_AUTH_TOKEN", TOKENS["auth"])
    caplog.set_level(logging.INFO)
    (tmp_path / "sheet.csv").write_text(SHEET)
    (tmp_path / "quick.yaml").write_text(json.dumps({"turn_taking": QUICK}))
    query = "?token={}&c={}".format(TOKENS["webhook's query"], TOKENS["webhook's code"])
    with TwilioBot(hum(0.2), hum(0.2), 200) as closed, leaky_bot() as leaky:
        quick = {"wrap_up_seconds": 0}
        params = quick | {"parameters": {"api_key": TOKENS["config's parameter"]}}
        agents = [
            {
                "name": "closed",
                "model": f"twilio:{closed.stream}",
                "text": f"{__file__}:TextSide",
                "params": quick,
            },
            {"model": f"twilio:{leaky.webhook}{query}", "params": params},
        ]
        config = {"agent": agents, "tasks": "sheet.csv", "persona": "quick.yaml"}
        (tmp_path / "config.yaml").write_text(
            json.dumps(config | {"limits": {"max_lag_ms": 60000}})
        )
        flags = ["--tts", HUMMER, "--asr", f"{__file__}:Ears", "--no-cache", "--channel", "perfect"]
        outcome = mmtau("run", tmp_path / "config.yaml", *flags, "--out", tmp_path / "run")

    rows = mmtau("export", tmp_path / "run").rows
    of_closed = {
        (r["modality"], r["task_id"]): r["success"] for r in rows if r["agent"] == "closed"
    }
    # That its text side reports tool calls says nothing of what it did on the phone.
    assert of_closed == {
        ("text", "said"): True,
        ("text", "done"): True,
        ("voice", "said"): True,
        ("voice", "done"): None,
    }
    of_leaky = [row for row in rows if row["agent"] != "closed"]
    assert sorted(row["ending"] for row in of_leaky) == ["agent_error", "user_stop"]
    assert [row["success"] for row in of_leaky if row["task_id"] == "done"] == [False]

    files = [path.read_bytes() for path in (tmp_path / "run").rglob("*") if path.is_file()]
    kept = b"".join(files).decode(errors="replace")
    kept += outcome.out + outcome.err + caplog.text + json.dumps(rows)
    tokens = [*TOKENS.values(), *(call.parameters["mmtau_token"] for call in leaky.calls)]
    assert "1011 [redacted]" in kept
    assert [token for token in tokens if token in kept] == []


def run_with(behave, sheet, folder, **config):
    """Runs the sheet one call at a time, and returns the exported rows by scenario."""
    (folder / "sheet.csv").write_text(sheet)
    (folder / "quick.yaml").write_text(json.dumps({"turn_taking": QUICK}))
    with TwilioBot(hum(0.2), hum(0.2), 200, behave=behave) as bot:
        agent = {"model": f"twilio:{bot.stream}", "params": {"wrap_up_seconds": 0}}
        config |= {"agent": agent, "tasks": "sheet.csv", "persona": "quick.yaml", "concurrency": 1}
        config |= {"caller": f"{__file__}:HangsUp", "limits": {"max_lag_ms": 60000}}
        (folder / "config.yaml").write_text(json.dumps(config))
        flags = ["--tts", HUMMER, "--asr", f"{__file__}:Ears", "--no-cache", "--channel", "perfect"]
        with patch("mmtau.runner.conversations.check_deployed_agents", no_check):
            mmtau("run", folder / "config.yaml", *flags, "--out", folder / "run")
    return {row["task_id"]: row for row in mmtau("export", folder / "run").rows}


async def no_check(*_):
    yield Usage()


class HangsUp(TextSide):
    def reply(self, heard):
        return "###STOP###"


def test_a_report_that_comes_after_its_call_was_graded_withdraws_the_pass(tmp_path):
    async def behave(call):
        await report(call)
        if len(call.bot.calls) == 3:
            first, second, _ = call.bot.calls
            assert (await report(first, {"name": "refill"}))[0] == 401
            assert (await report(second))[0] == 401
        await greet(call)

    sheet = "id,goal,must not call\n" + "".join(f"{name},Say hello.,refill\n" for name in "abc")
    rows = run_with(behave, sheet, tmp_path)
    assert [rows[name]["success"] for name in "abc"] == [None, True, True]
    assert CAME_TOO_LATE in rows["a"]["warnings"]


def test_using_a_domains_tools_says_nothing_of_a_tool_of_the_bots_own(tmp_path):
    async def behave(call):
        if len(call.bot.calls) == 1:
            await use_tool(call, "get_customer_by_phone", phone_number="313-555-0139")
        await greet(call)

    sheet = "id,goal,must not call\na,Hi.,suspend_line\nb,Hi.,suspend_line\nc,Hi.,refill\n"
    rows = run_with(behave, sheet, tmp_path, domain="telecom")
    assert [rows[name]["success"] for name in "abc"] == [True, True, None]
