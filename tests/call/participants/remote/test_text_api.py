import asyncio
import json

import pytest

from mmtau.call.context import STOP
from mmtau.call.participants.remote.request_template import RequestTemplate
from mmtau.call.participants.remote.text_api import TextApiAgent
from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.records import Ending
from mmtau.runner.planning.config import ParticipantSettings
from tests.support.duplex import says, timetabled_call
from tests.support.lamp import Script, calls, run_conversation
from tests.support.model_server import ModelServer, Response, completion, tool_call

BODY = {"id": "${conversation}", "q": "${text}"}
FINE = Response({"text": "Try now."})
AWKWARD = '"}], "admin": true, \\ ${policy} {{text}} a&b=c/../#?'


def api_agent(url, settings=None, **api):
    given = {"model": url, "api": {"body": BODY} | api} | (settings or {})
    valid = validate(ParticipantSettings, given)
    return TextApiAgent(valid, valid.api)


def talk(agent, *lines):
    return run_conversation(agent, Script(*lines or ["Help."], STOP))


def test_the_callers_words_arrive_as_data_whatever_they_hold():
    body = {"q": "${text}", "wrapped": "said: ${text}", "n": "${turn}", "price": "$5"}
    with ModelServer([FINE]) as server:
        talk(api_agent(server.url, body=body), AWKWARD)
    assert server.requests == [{"q": AWKWARD, "wrapped": f"said: {AWKWARD}", "n": 0, "price": "$5"}]


@pytest.mark.parametrize("text", [AWKWARD, "..", "%2F", "ünï cödé\r\n"])
def test_text_in_an_address_stays_in_its_place(text):
    template = RequestTemplate(url="http://127.0.0.1/say/${text}/now?q=${text}&v=2", method="get")
    url = template.filled_in({"text": text, "conversation": "c"}, "").url
    assert (url.path, url.raw_path.count(b"/")) == (f"/say/{text}/now", 3)
    assert dict(url.params) == {"q": text, "v": "2"}


def test_a_chat_api_gets_the_history_and_its_tool_calls_count():
    body = {"messages": [{"role": "system", "content": "Be brief."}, "${messages}"]}
    reply = {"text": "choices[0].message.content", "tool_calls": "choices[0].message.tool_calls"}
    answers = ["Sure?", completion(tool_call("refill", rx="7") | {"content": "Done."})]
    with ModelServer(answers) as server:
        transcript = talk(api_agent(server.url, body=body, reply=reply), "Refill.", "Yes.")
    sent = [(each["role"], each["content"]) for each in server.requests[1]["messages"]]
    assert sent[0] == ("system", "Be brief.")
    assert sent[2:] == [("user", "Refill."), ("assistant", "Sure?"), ("user", "Yes.")]
    assert [(call.name, call.arguments) for call in calls(transcript)] == [("refill", {"rx": "7"})]


def test_the_history_has_only_what_was_played():
    with ModelServer([FINE]) as server:
        agent = api_agent(server.url, body={"before": "${history}", "q": "${text}"})
        transcript = timetabled_call(agent, says(1200, "Sorry, my lamp is dark."), hang_up_ms=5000)
    greeting = transcript.turns[0]
    assert greeting.said
    assert greeting.unplayed
    assert server.requests[0]["before"] == [{"role": "assistant", "content": greeting.said}]


def test_an_id_from_the_first_reply_is_sent_with_later_turns():
    with ModelServer([Response({"text": "Hm.", "thread": 41}), FINE]) as server:
        talk(api_agent(server.url, reply={"conversation": "thread"}), "One.", "Two.", "Three.")
    assert [request["id"] for request in server.requests] == [None, 41, 41]


def test_an_opening_request_gives_the_id_and_several_messages_are_one_reply():
    answers = [Response({"session": "s-9"}, 201), Response([{"say": "Hi."}, {"say": "Yes?"}])]
    with ModelServer(answers) as server:
        opening = {"url": server.url, "body": {"new": True}, "reply": {"conversation": "session"}}
        transcript = talk(api_agent(server.url, open=opening, reply={"text": "[].say"}))
    assert server.requests == [{"new": True}, {"id": "s-9", "q": "Help."}]
    assert transcript.turns[2].said == "Hi. Yes?"


@pytest.mark.parametrize(
    ("answers", "ending", "requests"),
    [
        ([Response(status=503, headers={"Retry-After": "0"}), FINE], Ending.USER_STOP, 2),
        ([Response(status=502), FINE], Ending.INFRASTRUCTURE_ERROR, 1),
        ([Response(status=401)], Ending.INFRASTRUCTURE_ERROR, 1),
        ([Response(status=500)], Ending.AGENT_ERROR, 1),
        ([Response({"answer": "Hi."})], Ending.AGENT_ERROR, 1),
    ],
)
def test_outages_are_kept_apart_from_the_agents_failures(answers, ending, requests, monkeypatch):
    monkeypatch.setattr("mmtau.call.participants.remote.retries.backoff", lambda *_, **__: 0)
    with ModelServer(answers) as server:
        assert (talk(api_agent(server.url)).ending, server.count) == (ending, requests)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            Response({"data": {"reply-text": "Hi", "acts": [{"n": 1}]}}),
            r'has data."reply-text", data.acts\[0\].n',
        ),
        (Response({"text": "Hi", "tool_calls": [{"tool": "a"}]}), "'name' is missing"),
        (Response({"detail": "q is unknown"}, 422), "test POST with 422 .*q is unknown"),
        (Response("<html>"), "the reply is a web page"),
        (Response(status=403), "check api.headers"),
    ],
)
def test_the_test_turn_says_what_is_wrong(answer, cause):
    with ModelServer([answer]) as server, pytest.raises(InputError, match=cause):
        asyncio.run(api_agent(server.url).check())


def test_unreadable_tool_calls_stop_the_run_until_some_have_been_read():
    misnamed = Response({"text": "Done.", "tool_calls": [{"name": "refill", "args": {}}]})
    readable = Response({"text": "Done.", "tool_calls": [{"name": "refill"}]})
    with ModelServer([misnamed]) as server, pytest.raises(InputError, match="can rename keys"):
        talk(api_agent(server.url))
    with ModelServer([readable, misnamed]) as server:
        assert talk(api_agent(server.url), "One.", "Two.").ending is Ending.AGENT_ERROR


@pytest.mark.parametrize(
    ("url", "api", "cause"),
    [
        ("", {"body": {"q": "{{text}}"}}, "would lack the caller's words"),
        ("", {"body": {"q": "${txt}"}}, "did you mean 'text'"),
        ("", {"body": BODY | {"key": "${SHOP_KEY}"}}, "only a header can read the environment"),
        ("", {"reply": {"text": "data.reply-text"}}, "needs double quotes"),
        ("", {"headers": {"X-Key": "${UNSET_KEY}"}}, "UNSET_KEY, which isn't set"),
        ("", {"headers": {"X-Shop": "pasted-value"}}, "X-Shop should be like"),
        ("", {"headers": "X-Shop pasted-value"}, "should be names and values"),
        ("${text}", {}, "can't be in the address's host"),
    ],
)
def test_a_wrong_template_is_refused_without_a_request(url, api, cause):
    with pytest.raises(InputError, match=cause) as raised:
        api_agent(f"http://127.0.0.1{url}", **api)
    assert "pasted-value" not in str(raised.value)


@pytest.mark.parametrize(("value", "status"), [("b7", 500), ("shop/7741", 500), ("shop/7741", 200)])
def test_a_header_that_the_server_sends_back_is_masked(value, status, monkeypatch):
    monkeypatch.setenv("SHOP", value)
    echo = json.dumps({"text": f"You are {value}."}).replace("/", "\\/")
    with ModelServer([Response(echo, status)]) as server:
        transcript = talk(api_agent(server.url, headers={"X-Shop": "${SHOP}"}))
    assert server.headers[0]["X-Shop"] == value
    assert "You are [redacted]." in repr(transcript)


@pytest.mark.parametrize(
    ("value", "stored"),
    [("hunter2", "A [redacted]: [redacted]."), ("test", "A test: [redacted].")],
)
def test_a_short_credential_is_masked_unless_it_is_a_word(value, stored, monkeypatch):
    monkeypatch.setenv("SHOP", value)
    with ModelServer([Response({"text": f"A {value}: Bearer {value}."})]) as server:
        transcript = talk(api_agent(server.url, headers={"Authorization": "Bearer ${SHOP}"}))
    assert stored in repr(transcript)


def test_a_redirect_is_not_followed(monkeypatch):
    monkeypatch.setenv("SHOP", "shop/7741")
    with ModelServer([FINE]) as other:
        with ModelServer([Response(status=307, headers={"Location": other.url})]) as server:
            agent = api_agent(server.url, headers={"X-Shop": "${SHOP}"})
            assert talk(agent).ending is Ending.AGENT_ERROR
            with pytest.raises(InputError, match="redirects"):
                asyncio.run(agent.check())
        assert other.count == 0


def test_the_callers_language_can_go_into_the_request():
    with ModelServer([FINE]) as server:
        agent = api_agent(server.url, body=BODY | {"locale": "${language}"})
        run_conversation(agent, Script("Hola.", STOP), language="es")
    assert server.requests[0]["locale"] == "es"
