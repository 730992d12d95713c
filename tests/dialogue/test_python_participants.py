import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mmtau.dialogue.loop import converse
from mmtau.dialogue.python_participants import python_agent, python_caller
from mmtau.dialogue.seats import STOP, Answer
from mmtau.errors import InputError, OutageError
from mmtau.records import Ending
from tests.dialogue.lamp import Line, Script, calls, hold, setting


def sync_class(act):
    class Own:
        def __init__(self, seat):
            self.seat = seat

        def reply(self, heard):
            return act(self.seat)

    return Own


def async_class(act):
    class Own(sync_class(act)):
        async def reply(self, heard):
            return act(self.seat)

    return Own


def function_of_the_seat(act):
    return lambda seat: async_class(act)(seat)


def throw(error):
    raise error


every_form = pytest.mark.parametrize("form", [sync_class, async_class, function_of_the_seat])


@every_form
def test_own_classes_play_both_parts(form):
    agent = python_agent(form(lambda seat: seat.call("restore_power").result))
    said = iter([lambda seat: "Help.", lambda seat: seat.call("flip_switch") and STOP])
    transcript = hold(agent, python_caller(form(lambda seat: next(said)(seat))))
    assert [call.result for call in calls(transcript)] == ["restored", "lit"]
    assert transcript.ending == Ending.USER_STOP


def test_sync_agents_run_side_by_side_however_many_there_are():
    everyone = threading.Barrier(64, timeout=30)
    agent = python_agent(sync_class(lambda seat: f"Number {everyone.wait()}."))

    async def crowd():
        return await asyncio.gather(
            *(converse(setting(agent, Script("Help.", STOP))) for _ in range(64))
        )

    assert {transcript.ending for transcript in asyncio.run(crowd())} == {Ending.USER_STOP}


def test_a_sync_agent_stays_in_one_thread_which_ends_with_the_conversation():
    threads = []

    class Own:
        def __init__(self, seat):
            threads.append(threading.current_thread())

        def reply(self, heard):
            threads.append(threading.current_thread())
            return "Yes?"

    hold(python_agent(Own), Script("One.", "Two.", STOP))
    threads[0].join(30)
    assert threads == [threads[0]] * 3
    assert not threads[0].is_alive()


def test_calls_from_many_threads_are_all_recorded():
    def fan_out(seat):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: seat.call("restore_power"), range(40)))
        return "Done."

    transcript = hold(python_agent(sync_class(fan_out)), Script("Help.", STOP))
    assert len({call.id for call in calls(transcript)}) == 40


@every_form
@pytest.mark.parametrize(
    ("act", "detail"),
    [
        (lambda seat: {}["id"], "KeyError: 'id' (test_python_participants.py, line "),
        (lambda seat: sys.exit(1), "SystemExit"),
        (lambda seat: next(iter(())), "StopIteration"),
        (lambda seat: throw(TimeoutError()), "TimeoutError"),
        (lambda seat: throw(asyncio.CancelledError()), "CancelledError"),
        (lambda seat: seat.call("find_account", number=object()), "ValidationError"),
        (lambda seat: None, "returned NoneType, not text"),
        (lambda seat: {"text": "Hi"}, "returned dict, not text"),
        (lambda seat: Answer(audio="Hi"), "audio as bytes"),
    ],
)
def test_a_fault_in_own_code_is_the_agents_error(form, act, detail):
    transcript = hold(python_agent(form(act)), Script("Help."))
    assert transcript.ending == Ending.AGENT_ERROR
    assert detail in transcript.detail


def test_a_fault_in_a_callers_constructor_is_the_callers_error():
    transcript = hold(Script("Yes?"), python_caller(lambda seat: 1 / 0))
    assert transcript.ending == Ending.USER_ERROR


def test_a_key_in_an_exception_is_not_kept(monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "opensesame42")
    agent = python_agent(sync_class(lambda seat: throw(ValueError("bad key opensesame42"))))
    assert "bad key [redacted]" in hold(agent, Script("Help.")).detail


@every_form
def test_own_code_can_report_an_outage(form):
    agent = python_agent(form(lambda seat: throw(OutageError("our model is down"))))
    assert hold(agent, Script("Help.")).ending == Ending.INFRASTRUCTURE_ERROR


@every_form
def test_an_endless_tool_loop_meets_the_step_limit(form):
    agent = python_agent(form(lambda seat: list(iter(lambda: seat.call("restore_power"), None))))
    assert hold(agent, Script("Help.")).ending == Ending.MAX_STEPS


@every_form
def test_a_bug_in_the_domain_is_not_blamed_on_the_agent(form):
    agent = python_agent(form(lambda seat: seat.call("find_account", number=13).result))
    with pytest.raises(ZeroDivisionError):
        hold(agent, Script("Help."))


def test_a_sync_agent_that_hangs_is_left_behind():
    release = threading.Event()
    transcript = hold(python_agent(sync_class(lambda seat: release.wait()), 0.05), Script("Help."))
    release.set()
    assert (transcript.ending, transcript.detail) == (
        Ending.AGENT_ERROR,
        "agent: no reply within 0.05 s",
    )


def test_an_async_agent_that_hangs_is_cancelled():
    class Stuck(async_class(None)):
        async def reply(self, heard):
            await asyncio.Event().wait()

    agent = python_agent(Stuck, 0.05)
    assert hold(agent, Script("Help.")).detail == "agent: no reply within 0.05 s"


def test_alone_an_agent_need_return_nothing():
    agent = python_agent(sync_class(lambda seat: seat.call("flip_switch") and None))
    assert hold(agent, mode="no-user").ending == Ending.AGENT_STOP


def test_a_class_that_listens_gets_the_audio():
    own = sync_class(lambda seat: f"{len(seat.audio)} bytes")
    own.listens = True
    assert hold(python_agent(own), Script("Help.", STOP), carry=Line()).turns[2].said == "5 bytes"


class NoSeat:
    def reply(self, heard):
        return heard


@pytest.mark.parametrize("misfit", [NoSeat, NoSeat(), dict, 7, lambda: None, lambda heard: "Hi"])
def test_an_object_of_the_wrong_shape_is_told_the_contract(misfit):
    with pytest.raises(InputError, match=r"__init__\(self, seat\) and reply\(self, heard\)"):
        hold(python_agent(misfit), Script("Help."))
