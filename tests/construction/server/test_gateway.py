from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from mmtau.construction.server.gateway import MAX_CONCURRENT_REQUESTS, CostMeter
from tests.support.construction import developer, exam_of, menu, varied
from tests.support.model_server import ModelServer, completion, failure, tool_call

HELLO = [{"role": "user", "content": "Hello"}]


KEY = "the-examiners-own-key"


@pytest.fixture
def upstream():
    with ModelServer([completion("Hi", prompt_tokens=1000, completion_tokens=100)]) as server:
        yield server


@pytest.fixture
def http(tmp_path, upstream, monkeypatch):
    monkeypatch.setenv("MENU_KEY", KEY)
    exam = varied(exam_of("retail"), menu=menu(upstream, api_key_env="MENU_KEY"), allowance=0.005)
    with developer(exam, tmp_path) as client:
        yield client


@pytest.fixture
def sdk(http):
    token = http.headers["Authorization"].split()[1]
    with openai.OpenAI(base_url=f"{http.base_url}/v1", api_key=token, max_retries=0) as client:
        yield client


def test_calls_are_priced_by_the_menu_until_the_allowance_is_spent(http, sdk):
    assert [model.id for model in sdk.models.list()] == ["small"]
    reply = sdk.chat.completions.create(model="small", messages=HELLO)
    # 1,000 tokens at $2 a million, and 100 at $10.
    assert (reply.choices[0].message.content, reply.usage.cost) == ("Hi", pytest.approx(0.003))
    assert http.get("/limits").json()["left"]["allowance"] == 0.002
    sdk.chat.completions.create(model="small", messages=HELLO)
    with pytest.raises(openai.APIStatusError, match="allowance"):
        sdk.chat.completions.create(model="small", messages=HELLO)


def test_calls_sent_together_cannot_run_far_past_the_allowance(http, upstream):
    upstream.latency, chat = 0.1, {"model": "small", "messages": HELLO}
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda _: http.post("/v1/chat/completions", json=chat), range(20)))
    # The allowance is spent with the second, when the others have already been sent.
    assert 2 <= upstream.count <= 1 + MAX_CONCURRENT_REQUESTS


def test_waits_side_by_side_count_once():
    meter = CostMeter()
    for start, seconds in [(10, 3), (10, 3), (12, 2), (20, 1)]:
        meter.add_wait(start, seconds)
    assert meter.waited == 5


@pytest.mark.parametrize("calls", [5, [None], [{"id": "1", "function": "look"}]])
def test_a_malformed_message_is_the_agents_fault_and_no_outage(http, upstream, calls):
    chat = {"model": "small", "messages": [{"role": "assistant", "tool_calls": calls}]}
    assert http.post("/v1/chat/completions", json=chat).status_code == 422
    assert not upstream.requests


def test_a_model_that_is_not_on_the_menu_is_refused(sdk, upstream):
    with pytest.raises(openai.NotFoundError, match="unknown model"):
        sdk.chat.completions.create(model="openai/scripted", messages=HELLO)
    assert not upstream.requests


def test_only_the_usual_parameters_are_passed_on(sdk, upstream):
    with ModelServer() as elsewhere:
        extras = {"api_base": elsewhere.url, "mock_response": "free"}
        sdk.chat.completions.create(model="small", messages=HELLO, max_tokens=7, extra_body=extras)
    assert not elsewhere.requests
    assert upstream.requests[0]["max_tokens"] == 7
    assert upstream.headers[0]["Authorization"] == f"Bearer {KEY}"


def test_tool_calls_can_be_streamed(sdk, upstream):
    upstream.script = [tool_call("look", id="7")]
    tools = [{"type": "function", "function": {"name": "look"}}]
    [chunk] = sdk.chat.completions.create(model="small", messages=HELLO, tools=tools, stream=True)
    assert chunk.choices[0].delta.tool_calls[0].function.arguments == '{"id": "7"}'


def test_a_server_that_counts_no_tokens_is_not_free(sdk, upstream):
    upstream.script = [completion("Hi", prompt_tokens=0, completion_tokens=0)]
    assert sdk.chat.completions.create(model="small", messages=HELLO).usage.cost > 0


@pytest.mark.parametrize(("status", "relayed"), [(400, 400), (401, 502), (500, 502)])
def test_no_error_shows_the_examiners_key(http, upstream, status, relayed):
    upstream.script = [failure(status, f"no luck with {KEY}")]
    response = http.post("/v1/chat/completions", json={"model": "small", "messages": HELLO})
    assert response.status_code == relayed
    assert KEY not in response.text
