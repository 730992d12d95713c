import asyncio
import base64
import gzip
import json
import re
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection
from pathlib import Path

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from mmtau.call.context import STOP
from mmtau.call.participants.remote import RemoteAgent
from mmtau.call.strict_loop import converse
from mmtau.errors import InputError
from mmtau.llm import ModelSettings
from mmtau.records import GREETING, Ending, Usage
from tests.support.commands import mmtau
from tests.support.duplex import says, timetabled_call
from tests.support.lamp import (
    POLICY,
    SECRET,
    FakeTransport,
    NoteOnceIdentified,
    Script,
    calls,
    conversation_spec,
    run_conversation,
)
from tests.support.model_server import CUT, HANG, ModelServer, Response
from tests.support.reference_calls import suite_of

FINE = Response({"text": "Try now."})


def serving(on_turn):
    return ModelServer(
        lambda message: on_turn(message) if message["type"] == "turn" else Response()
    )


def remote(server, **settings):
    return RemoteAgent(ModelSettings(model=server.url, **settings))


def side_by_side(agent, *callers):
    async def both():
        return await asyncio.gather(
            *(converse(conversation_spec(agent, caller)) for caller in callers)
        )

    return asyncio.run(both())


def bearer(turn):
    return {"Authorization": f"Bearer {turn['tools']['token']}"}


@asynccontextmanager
async def tools_of(turn, **options):
    async with (
        httpx2.AsyncClient(headers=bearer(turn), trust_env=False, verify=False) as http,
        Client(streamable_http_client(turn["tools"]["url"], http_client=http), **options) as client,
    ):
        yield client


async def plain_call(turn, name, headers=None, **arguments):
    """Calls a tool in the way that an agent without an MCP library would."""
    call = {"name": name, "arguments": arguments}
    async with httpx.AsyncClient(trust_env=False, verify=False) as http:
        return await http.post(
            turn["tools"]["url"],
            json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call},
            headers=bearer(turn) if headers is None else headers,
        )


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}])
def test_the_agent_uses_its_own_tools_and_no_others_through_the_official_client(options):
    async def on_turn(turn):
        async with tools_of(turn, **options) as tools:
            names = [tool.name for tool in (await tools.list_tools()).tools]
            found = await tools.call_tool("find_account", {"number": 7})
            flipped = await tools.call_tool("flip_switch")
        advice = found.meta["note"]["how_to_adapt"]
        return Response({"text": f"{names} {found.content[0].text} {flipped.is_error} {advice}"})

    with serving(on_turn) as server:
        transcript = run_conversation(
            remote(server), Script("Help.", STOP), injector=NoteOnceIdentified()
        )
    assert (
        transcript.turns[2].said == "['find_account', 'restore_power'] Ada, cut off True Go slowly."
    )
    assert [call.error for call in calls(transcript)] == [False, True]


def test_the_agent_is_told_each_turn_and_the_end_and_nothing_of_the_task():
    with serving(lambda turn: FINE) as server:
        run_conversation(remote(server), Script("Help.", "More.", STOP))
    first, second, end = server.requests
    assert [(m["turn"], m["text"]) for m in (first, second)] == [(0, "Help."), (1, "More.")]
    assert first["opening"] == [{"speaker": "agent", "text": GREETING, "tool_calls": []}]
    assert (first["policy"], first["plan"], first["audio"]) == (POLICY, [], None)
    assert first["tools"]["url"].startswith("http://127.0.0.1:")
    assert end == {"protocol": 1, "type": "end", "conversation": first["conversation"]}
    assert SECRET not in str(server.requests)


def test_a_token_opens_only_its_own_environment():
    both_arrived, restored = asyncio.Barrier(2), asyncio.Barrier(2)

    async def on_turn(turn):
        await both_arrived.wait()
        if turn["text"] == "Restore mine.":
            await plain_call(turn, "restore_power")
        await restored.wait()
        found = await plain_call(turn, "find_account", number=7)
        return Response({"text": found.json()["result"]["content"][0]["text"]})

    with serving(on_turn) as server:
        held = side_by_side(remote(server), Script("Restore mine.", STOP), Script("Look.", STOP))
    assert [transcript.turns[2].said for transcript in held] == ["Ada, powered", "Ada, cut off"]
    assert [len(calls(transcript)) for transcript in held] == [2, 1]


def test_no_token_a_wrong_one_and_one_out_of_turn_are_turned_away():
    statuses = []

    async def on_turn(turn):
        for headers in ({}, {"Authorization": "Bearer guess"}):
            response = await plain_call(turn, "restore_power", headers)
            statuses.append(response.status_code)
        return FINE

    async def in_the_callers_turn(context):
        statuses.append((await plain_call(server.requests[0], "restore_power")).status_code)
        return STOP

    with serving(on_turn) as server:
        transcript = run_conversation(remote(server), Script("Help.", in_the_callers_turn))
    assert (statuses, calls(transcript)) == ([401, 401, 401], [])


def test_an_oversized_tool_request_is_turned_away():
    async def on_turn(turn):
        response = await plain_call(turn, "find_account", number="7" * 300_000)
        return Response({"text": str(response.status_code)})

    with serving(on_turn) as server:
        assert run_conversation(remote(server), Script("Help.", STOP)).turns[2].said == "413"


@pytest.mark.parametrize(
    ("answer", "detail"),
    [
        (HANG, "no reply within 1 s"),
        (CUT, "the connection broke"),
        (Response("Oops", 500), "it answered 500 Oops"),
        (Response(b"\xff<html>"), "breaks the protocol"),
        (Response("[" * 100_000), "breaks the protocol"),
        (Response(gzip.compress(b'{"text": "Hi"}'), 200, {"Content-Encoding": "gzip"}), "breaks"),
        (Response({"text": 7}), "text: should be a valid string"),
        (Response({"text": "Hi", "usage": {"cost": -1}}), "usage.cost"),
        (Response({"audio": "?"}), "not base64"),
        (Response({"reply": "Hi"}), "the reply was empty"),
        (Response({"text": "a" * 30_000}), "longer than 20,000 characters"),
        (Response({"text": "a" * 2**21}), "larger than 1 MB"),
    ],
)
def test_a_faulty_reply_ends_only_its_own_conversation(answer, detail):
    with serving(lambda turn: answer if turn["text"] == "Break." else FINE) as server:
        timeout = 1 if answer is HANG else 30
        agent = remote(server, timeout=timeout, params={"max_reply_megabytes": 1})
        broken, sound = side_by_side(agent, Script("Break."), Script("One.", "Two.", STOP))
    assert (broken.ending, sound.ending) == (Ending.AGENT_ERROR, Ending.USER_STOP)
    assert detail in broken.detail


def test_a_limit_met_in_a_tool_call_ends_the_turn_without_waiting_for_the_agent():
    async def on_turn(turn):
        for _ in range(10):
            await plain_call(turn, "nothing")
        return HANG

    with serving(on_turn) as server:
        assert run_conversation(remote(server), Script("Help.")).ending == Ending.TOO_MANY_ERRORS


def test_a_busy_agent_is_asked_again_and_then_is_an_outage():
    with ModelServer([Response(status=429), FINE]) as server:
        assert run_conversation(remote(server), Script("Help.", STOP)).ending == Ending.USER_STOP
    with serving(lambda turn: Response(status=503)) as server:
        assert (
            run_conversation(remote(server, retries=1), Script("Help.")).ending
            == Ending.INFRASTRUCTURE_ERROR
        )
    assert [message["type"] for message in server.requests] == ["turn", "turn", "end"]


def test_a_turn_that_has_used_a_tool_is_never_sent_twice():
    async def on_turn(turn):
        await plain_call(turn, "restore_power")
        return Response(status=503)

    with serving(on_turn) as server:
        transcript = run_conversation(remote(server), Script("Help."))
    assert (transcript.ending, len(calls(transcript))) == (Ending.INFRASTRUCTURE_ERROR, 1)


def test_an_agent_that_is_gone_is_bad_input_at_the_start_and_an_outage_later():
    with ModelServer() as server:
        agent = remote(server, retries=0)
    with pytest.raises(InputError, match="can't be reached"):
        asyncio.run(agent.check())
    assert run_conversation(agent, Script("Help.")).ending == Ending.INFRASTRUCTURE_ERROR


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (Response(status=401), "api_key_env"),
        (Response(status=404), "check the address"),
        (Response(b"\n<!DOCTYPE html><title>Chat</title>"), "a web page"),
    ],
)
def test_the_check_names_what_to_fix(answer, advice):
    with ModelServer([answer]) as server, pytest.raises(InputError, match=advice):
        asyncio.run(remote(server).check())


@pytest.mark.parametrize("answer", [Response(b"ok"), Response(status=429), Response(status=503)])
def test_an_agent_that_is_terse_or_busy_passes_the_check(answer):
    with ModelServer([answer]) as server:
        asyncio.run(remote(server).check())
    assert server.requests == [{"protocol": 1, "type": "check"}]


@pytest.mark.parametrize("crash", [Response(status=500), CUT])
def test_an_agent_that_crashes_on_the_check_and_on_its_first_turn_stops_the_run(crash):
    with ModelServer(lambda message: crash) as server:
        agent = remote(server)
        asyncio.run(agent.check())
        with pytest.raises(InputError, match="failed on the check and on its first turn"):
            run_conversation(agent, Script("Help."))


def test_an_agent_that_crashes_on_the_check_but_takes_turns_answers_for_its_own_failures():
    def script(message):
        return FINE if message.get("text") == "Help." else Response(status=500)

    with ModelServer(script) as server:
        agent = remote(server)
        asyncio.run(agent.check())
        assert run_conversation(agent, Script("Help.", "More.")).ending == Ending.AGENT_ERROR


def test_an_agent_that_accepts_nothing_but_turns_still_works():
    with ModelServer(
        lambda sent: FINE if sent["type"] == "turn" else Response(status=422)
    ) as server:
        agent = remote(server)
        asyncio.run(agent.check())
        assert run_conversation(agent, Script("Help.", "###STOP###")).ending == Ending.USER_STOP


@pytest.mark.parametrize("status", [400, 422, 500])
def test_a_server_with_another_protocol_ends_the_command_with_status_2(tmp_path, status):
    flags = ("--caller", "scripted", "--modality", "text", "--limit", 2, "--out", tmp_path / "run")
    with ModelServer(lambda message: Response(status=status)) as server:
        outcome = mmtau("run", "--agent", server.url, *flags)
    assert (outcome.status, outcome.out) == (2, "")
    assert "another request format" in outcome.err


def bare_post(turn, body, headers):
    """Unlike httpx, http.client adds neither Accept nor Content-Type."""
    url = httpx.URL(turn["tools"]["url"])
    with closing(HTTPConnection(url.host, url.port)) as connection:
        connection.request("POST", url.path, body, bearer(turn) | headers)
        return json.load(connection.getresponse())


@pytest.mark.parametrize(
    "headers",
    [{}, {"Accept": "application/json"}, {"Content-Type": "application/x-www-form-urlencoded"}],
)
def test_the_json_rpc_message_in_the_docs_needs_only_the_token(headers):
    docs = (Path(__file__).parents[4] / "docs/agents.md").read_text(encoding="utf-8")
    [message] = re.findall(r'```json\n(\{"jsonrpc".*?)```', docs, re.DOTALL)
    answers = []

    async def on_turn(turn):
        answers.append(await asyncio.to_thread(bare_post, turn, message, headers))
        return FINE

    suite = suite_of("telecom")
    with serving(on_turn) as server:
        held = run_conversation(
            remote(server), Script("Help.", STOP), suite=suite, task=suite.tasks[0]
        )
    [call], [answer] = calls(held), answers
    assert (call.name, call.arguments) == (
        "get_customer_by_phone",
        {"phone_number": "202-555-0143"},
    )
    assert answer["result"]["content"][0]["text"] == call.result
    assert answer["result"]["isError"] == call.error


def test_the_key_comes_from_the_environment(monkeypatch):
    with ModelServer([Response()]) as server:
        with pytest.raises(InputError, match="SHOP_PASS, which isn't set"):
            asyncio.run(remote(server, api_key_env="SHOP_PASS").check())
        monkeypatch.setenv("SHOP_PASS", "let-me-in-7")
        asyncio.run(remote(server, api_key_env="SHOP_PASS").check())
    assert server.headers[0]["Authorization"] == "Bearer let-me-in-7"


def test_a_port_that_is_taken_is_bad_input():
    with ModelServer() as server, pytest.raises(InputError, match="tool_port"):
        run_conversation(
            remote(server, params={"tool_port": httpx.URL(server.url).port}), Script("Help.")
        )


def test_reported_usage_is_kept_and_its_cost_is_unknown_unless_given():
    with serving(lambda turn: Response({"text": "Hi", "usage": {"prompt_tokens": 9}})) as server:
        transcript = run_conversation(remote(server), Script("One.", "Two.", STOP))
    assert transcript.usage == {"agent": Usage(calls=2, prompt_tokens=18, cost=None)}


def test_audio_goes_both_ways_without_the_callers_words():
    answer = Response({"audio": base64.b64encode(b"Try now.").decode(), "heard": "Kelp."})
    with serving(lambda turn: answer) as server:
        transcript = run_conversation(
            remote(server, listens=True), Script("Help.", STOP), transport=FakeTransport()
        )
    turn = server.requests[0]
    assert (turn["text"], base64.b64decode(turn["audio"])) == (None, b"Help.")
    assert (transcript.turns[1].heard, transcript.turns[2].said) == ("Kelp.", "Try now.")


def test_an_agent_is_told_once_how_much_of_its_last_reply_was_played():
    lines = says(1200, "My lamp is dark."), says(6000, "It still is.")
    with serving(lambda turn: FINE) as server:
        timetabled_call(remote(server), *lines, hang_up_ms=9000)
    first, second = [message for message in server.requests if message["type"] == "turn"]
    played, unplayed = first["interruption"]["played"], first["interruption"]["unplayed"]
    assert f"{played} {unplayed}" == GREETING
    assert (played.split()[0], unplayed.split()[-1]) == ("Hello,", "today?")
    assert (second["duplex"], second["interruption"]) == (True, None)


def test_the_agent_is_told_the_callers_language():
    with serving(lambda turn: FINE) as server:
        run_conversation(remote(server), Script("Hola.", STOP), language="es")
    assert server.requests[0]["language"] == "es"
