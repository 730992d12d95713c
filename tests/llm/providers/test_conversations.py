"""Model agents and callers on each provider's server, through the real loop."""

import pytest

from mmtau.call.context import STOP
from mmtau.call.participants.model import model_agent, model_caller
from mmtau.errors import InputError
from mmtau.llm import Model
from mmtau.records import GREETING, Ending
from tests.support.lamp import NoteOnceIdentified, Script, calls, run_conversation, task
from tests.support.providers import PROVIDERS, Anthropic, Call, Gemini, Mistral, OpenAIChat, Says
from tests.support.providers import OpenAIResponses as Responses

FIND = Call("find_account", {"number": 7})
RESTORE = Call("restore_power", {})

on_every_provider = pytest.mark.parametrize("provider", PROVIDERS)


def as_agent(server, caller=None, params=None, **others):
    agent = model_agent(Model(server.settings(retries=0, params=params or {}), "agent"))
    return run_conversation(agent, caller or Script("Help.", "More.", STOP), **others)


def as_caller(server, agent=None):
    caller = model_caller(Model(server.settings(retries=0), "caller"))
    return run_conversation(agent or Script("Try now."), caller)


@on_every_provider
def test_a_note_that_arrives_between_tool_calls_is_appended_once(start, provider):
    server = start(provider, [Says(call=FIND), Says(call=RESTORE), "Done.", "Bye."])
    transcript = as_agent(server, injector=NoteOnceIdentified())
    assert (transcript.ending, server.refusals) == (Ending.USER_STOP, [])
    assert [str(prompt).count("Go slowly.") for prompt in server.prompts] == [0, 1, 1, 1]
    first, last = server.prompts[0], server.prompts[-1]
    assert (last.system, last.messages[: len(first.messages)]) == (first.system, first.messages)


@on_every_provider
def test_words_that_came_with_tool_calls_are_relayed_if_nothing_follows(start, provider):
    script = [Says("One moment.", FIND), Says("It's back on.", RESTORE), Says(), "Bye."]
    server, caller = start(provider, script), Script("Help.", "More.", STOP)
    transcript = as_agent(server, caller)
    assert (transcript.ending, server.refusals) == (Ending.USER_STOP, [])
    assert caller.heard == [GREETING, "One moment.\nIt's back on.", "Bye."]


@on_every_provider
def test_words_from_an_earlier_turn_do_not_rescue_an_empty_reply(start, provider):
    server = start(provider, [Says("One moment.", FIND), "Done.", Says(call=RESTORE), Says()])
    assert (as_agent(server).ending, len(server.prompts)) == (Ending.AGENT_ERROR, 4)


def test_a_callers_words_with_a_tool_call_are_relayed_too(start):
    server = start(Anthropic, [Says("It's dark.", Call("flip_switch", {})), Says(), STOP])
    agent = Script("Try now.")
    assert (as_caller(server, agent).ending, agent.heard) == (Ending.USER_STOP, ["It's dark."])


@on_every_provider
def test_a_tasks_history_is_sent_in_a_form_that_the_provider_takes(start, provider):
    history = [
        {"role": "assistant", "tool_calls": [{"id": "a", "name": "restore_power"}]},
        {"role": "user", "content": "Hello?"},
        {"role": "user", "content": "Anyone?"},
        {"role": "assistant", "content": "Sorry."},
        {"role": "assistant", "content": "Try now."},
    ]
    server = start(provider)
    assert (as_agent(server, task=task(history)).ending, server.refusals) == (Ending.USER_STOP, [])
    assert all(m.get("content", "restored") in str(server.prompts[0]) for m in history)


@on_every_provider
def test_a_caller_whose_reply_is_empty_is_asked_again(start, provider):
    server, agent = start(provider, [Says(), Says(), "Help.", STOP]), Script("Try now.")
    assert (as_caller(server, agent).ending, server.refusals) == (Ending.USER_STOP, [])
    assert agent.heard == ["Help."]
    assert server.prompts[0] != server.prompts[1] != server.prompts[2]


@pytest.mark.parametrize(
    ("provider", "finish"),
    [
        (OpenAIChat, "content_filter"),
        (Responses, "content_filter"),
        (Anthropic, "refusal"),
        (Gemini, "SAFETY"),
    ],
)
@pytest.mark.parametrize("words", ["", "You absolute"])
def test_a_caller_that_is_always_filtered_names_the_filter(start, provider, finish, words):
    server = start(provider, [Says(words, finish=finish)])
    transcript = as_caller(server)
    assert "content filter" in transcript.detail
    assert (len(transcript.turns), len(server.prompts)) == (1, 3)


@pytest.mark.parametrize("words", ["", "Let me look."])
def test_geminis_malformed_call_is_one_tool_error_of_the_agents(start, words):
    server = start(Gemini, [Says(words, finish="MALFORMED_FUNCTION_CALL"), "Sorry."])
    transcript = as_agent(server, Script("Help.", STOP))
    assert (transcript.ending, len(server.requests)) == (Ending.USER_STOP, 2)
    assert [call.error for call in calls(transcript)] == [True]


def test_max_tokens_that_stops_fitting_in_mid_conversation_is_a_bad_setting(start):
    server = start(Mistral, context=2000)
    with pytest.raises(InputError, match=r"^agent: .* refused max_tokens of 1000"):
        as_agent(server, Script("Help.", "word " * 800, STOP), {"max_tokens": 1000})
    assert len(server.prompts) == 1


def test_a_conversation_that_alone_overflows_the_context_is_not_blamed_on_max_tokens(start):
    server = start(Mistral, context=2000)
    transcript = as_agent(server, Script("word " * 2000, STOP), {"max_tokens": 1000})
    assert transcript.ending == Ending.CONTEXT_WINDOW_EXCEEDED
