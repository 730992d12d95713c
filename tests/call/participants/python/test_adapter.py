import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mmtau.call.context import STOP, Answer
from mmtau.call.participants.python import python_agent, python_caller
from mmtau.call.strict_loop import converse
from mmtau.errors import InputError, OutageError
from mmtau.llm import ModelSettings
from mmtau.records import Ending
from tests.support.lamp import FakeTransport, Script, calls, conversation_spec, run_conversation


def as_agent(make, **settings):
    return python_agent(make, ModelSettings(model="own.py:Own", **settings))


def as_caller(make):
    return python_caller(make, ModelSettings(model="own.py:Own"))


def sync_class(act):
    class Own:
        def __init__(self, context):
            self.context = context

        def reply(self, heard):
            return act(self.context)

    return Own


def async_class(act):
    class Own(sync_class(act)):
        async def reply(self, heard):
            return act(self.context)

    return Own


def function_of_the_context(act):
    return lambda context: async_class(act)(context)


def throw(error):
    raise error


def crowd(agent, size):
    async def all_at_once():
        settings = (conversation_spec(agent, Script("Help.", STOP)) for _ in range(size))
        return await asyncio.gather(*map(converse, settings))

    return asyncio.run(all_at_once())


every_form = pytest.mark.parametrize("form", [sync_class, async_class, function_of_the_context])


@every_form
def test_own_classes_can_be_agent_and_caller(form):
    agent = as_agent(form(lambda context: context.call("restore_power").result))
    said = iter([lambda context: "Help.", lambda context: context.call("flip_switch") and STOP])
    transcript = run_conversation(agent, as_caller(form(lambda context: next(said)(context))))
    assert [call.result for call in calls(transcript)] == ["restored", "lit"]
    assert transcript.ending == Ending.USER_STOP


def test_sync_agents_run_side_by_side_however_many_there_are():
    everyone = threading.Barrier(64, timeout=30)
    agent = as_agent(sync_class(lambda context: f"Number {everyone.wait()}."))
    assert {transcript.ending for transcript in crowd(agent, 64)} == {Ending.USER_STOP}


def test_a_sync_agent_stays_in_one_thread_which_ends_with_the_conversation():
    threads = []

    class Own:
        def __init__(self, context):
            threads.append(threading.current_thread())

        def reply(self, heard):
            threads.append(threading.current_thread())
            return "Yes?"

    run_conversation(as_agent(Own), Script("One.", "Two.", STOP))
    threads[0].join(30)
    assert threads == [threads[0]] * 3
    assert not threads[0].is_alive()


def test_calls_from_many_threads_are_all_recorded():
    def fan_out(context):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: context.call("restore_power"), range(40)))
        return "Done."

    transcript = run_conversation(as_agent(sync_class(fan_out)), Script("Help.", STOP))
    assert len({call.id for call in calls(transcript)}) == 40


@every_form
@pytest.mark.parametrize(
    ("act", "detail"),
    [
        (lambda context: {}["id"], "KeyError: 'id' (test_adapter.py, line "),
        (lambda context: sys.exit(1), "SystemExit"),
        (lambda context: next(iter(())), "StopIteration"),
        (lambda context: throw(TimeoutError()), "TimeoutError"),
        (lambda context: throw(asyncio.CancelledError()), "CancelledError"),
        (lambda context: context.call("find_account", number=object()), "ValidationError"),
        (lambda context: None, "returned NoneType, not text"),
        (lambda context: {"text": "Hi"}, "returned dict, not text"),
        (lambda context: Answer(audio="Hi"), "audio as bytes"),
    ],
)
def test_a_fault_in_own_code_is_the_agents_error(form, act, detail):
    transcript = run_conversation(as_agent(form(act)), Script("Help."))
    assert transcript.ending == Ending.AGENT_ERROR
    assert detail in transcript.detail


def test_a_fault_in_a_constructor_stops_the_run_and_names_the_role():
    with pytest.raises(InputError, match=r"caller: own\.py:Own can't be made: ZeroDivisionError"):
        run_conversation(Script("Yes?"), as_caller(lambda context: 1 / 0))


def test_a_fault_in_a_callers_reply_is_the_callers_error():
    transcript = run_conversation(Script("Yes?"), as_caller(sync_class(lambda context: 1 / 0)))
    assert transcript.ending == Ending.USER_ERROR


def test_a_key_in_an_exception_is_not_kept(monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "opensesame42")
    agent = as_agent(sync_class(lambda context: throw(ValueError("bad key opensesame42"))))
    assert "bad key [redacted]" in run_conversation(agent, Script("Help.")).detail


@every_form
def test_own_code_can_report_an_outage(form):
    agent = as_agent(form(lambda context: throw(OutageError("our model is down"))))
    assert run_conversation(agent, Script("Help.")).ending == Ending.INFRASTRUCTURE_ERROR


@every_form
def test_an_endless_tool_loop_meets_the_step_limit(form):
    agent = as_agent(form(lambda context: list(iter(lambda: context.call("restore_power"), None))))
    assert run_conversation(agent, Script("Help.")).ending == Ending.MAX_STEPS


@every_form
def test_a_bug_in_the_domain_is_not_blamed_on_the_agent(form):
    agent = as_agent(form(lambda context: context.call("find_account", number=13).result))
    with pytest.raises(ZeroDivisionError):
        run_conversation(agent, Script("Help."))


def test_a_sync_agent_that_hangs_is_left_behind():
    release = threading.Event()
    transcript = run_conversation(
        as_agent(sync_class(lambda context: release.wait()), timeout=0.05), Script("Help.")
    )
    release.set()
    assert (transcript.ending, transcript.detail) == (
        Ending.AGENT_ERROR,
        "agent: no reply within 0.05 s",
    )


def test_an_async_agent_that_hangs_is_cancelled():
    class Stuck(async_class(None)):
        async def reply(self, heard):
            await asyncio.Event().wait()

    agent = as_agent(Stuck, timeout=0.05)
    assert run_conversation(agent, Script("Help.")).detail == "agent: no reply within 0.05 s"


def test_alone_an_agent_need_return_nothing():
    agent = as_agent(sync_class(lambda context: context.call("flip_switch") and None))
    assert run_conversation(agent, mode="no-user").ending == Ending.AGENT_STOP


def test_alone_what_an_agent_returns_is_its_answer():
    [turn] = run_conversation(
        as_agent(sync_class(lambda context: "You owe $95.")), mode="no-user"
    ).turns
    assert turn.said == "You owe $95."


def test_a_class_that_listens_gets_the_audio():
    own = sync_class(lambda context: f"{len(context.audio)} bytes")
    assert (
        run_conversation(
            as_agent(own, listens=True), Script("Help.", STOP), transport=FakeTransport()
        )
        .turns[2]
        .said
        == "5 bytes"
    )


def test_params_go_to_the_constructor_which_must_take_them():
    def make(context, shop):
        return sync_class(lambda context: f"{shop} here.")(context)

    agent = as_agent(make, params={"shop": "Lumen"})
    assert run_conversation(agent, Script("Help.", STOP)).turns[2].said == "Lumen here."
    with pytest.raises(InputError, match=r"__init__\(self, context, store\)"):
        as_agent(make, params={"store": "Lumen"})


def test_code_that_is_not_thread_safe_can_be_given_one_turn_at_a_time():
    inside = []

    def alone(context):
        inside.append(context)
        threading.Event().wait(0.01)
        company = len(inside)
        inside.remove(context)
        return str(company)

    agent = as_agent(sync_class(alone), max_concurrency=1)
    assert {transcript.turns[2].said for transcript in crowd(agent, 8)} == {"1"}


class NoSeat:
    def reply(self, heard):
        return heard


@pytest.mark.parametrize("misfit", [NoSeat, NoSeat(), dict, 7, lambda: None, lambda heard: "Hi"])
def test_an_object_of_the_wrong_shape_is_told_the_contract(misfit):
    with pytest.raises(InputError, match=r"__init__\(self, context\) and reply\(self, heard\)"):
        run_conversation(as_agent(misfit), Script("Help."))
