import asyncio
import json
import time

import pytest

from mmtau.call.backend.hooks import Hook, StateCheck
from mmtau.call.backend.settings import HookSettings
from mmtau.errors import InputError, OutageError
from mmtau.inputs.plugins import name_objects
from mmtau.inputs.settings import validate
from tests.support.model_server import HANG, ModelServer, Response

GIVEN = {"conversation": "c1", "scenario": "refill", "facts": {"zip": '0"; $(rm x)'}}


def hook(settings):
    return Hook("check", validate(HookSettings, name_objects(settings)))


def checked(settings):
    return asyncio.run(hook(settings).check(GIVEN))


def test_a_request_has_the_conversation_the_scenario_and_its_facts():
    with ModelServer([Response({"ok": False, "reason": "two refills"})]) as server:
        assert checked(server.url) == StateCheck(False, "two refills")
        checked({"url": server.url, "body": {"zip": "${facts.zip}", "dob": "${facts.dob}"}})
    assert server.requests == [GIVEN, {"zip": GIVEN["facts"]["zip"], "dob": None}]


def test_a_command_reads_them_as_json(tmp_path):
    command = ["sh", "-c", f"cat > {tmp_path}/given.json; echo true"]
    assert checked({"command": command}) == StateCheck(True)
    assert json.loads((tmp_path / "given.json").read_text()) == GIVEN


def test_a_function_gets_them_as_keywords_and_may_be_async():
    async def nothing_to_check(conversation, scenario, facts):
        return {"ok": None}

    assert checked(lambda **given: given == GIVEN) == StateCheck(True)
    assert checked(nothing_to_check) == StateCheck(None)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"command": "sh -c 'echo no database >&2; exit 1'"}, "ended with status 1 no database"),
        ({"command": "sh -c 'sleep 60; true'", "timeout": 0.05}, "didn't finish within 0.05 s"),
        ({"command": "yes"}, "printed more than 1 MB"),
        ({"command": "echo fine"}, "didn't answer in JSON"),
        ({"command": "echo {}"}, 'should answer {"ok": true}'),
        ({"python": lambda **_: 1 / 0}, "ZeroDivisionError"),
        ({"python": lambda **_: None}, 'should answer {"ok": true}'),
        ({"python": lambda **_: {"ok": "false"}}, 'should answer {"ok": true}'),
        ({"python": lambda **_: time.sleep(1), "timeout": 0.01}, "didn't finish"),
    ],
)
def test_a_hook_that_breaks_is_an_outage_and_no_verdict(settings, cause):
    with pytest.raises(OutageError, match=r"^the check hook ") as raised:
        checked(settings)
    assert cause in str(raised.value)


def test_a_request_that_fails_is_an_outage():
    with ModelServer([Response({"ok": True}, 500), HANG]) as server:
        with pytest.raises(OutageError, match="answered 500"):
            checked(server.url)
        with pytest.raises(OutageError, match="didn't finish"):
            checked({"url": server.url, "timeout": 0.1})
        with pytest.raises(OutageError, match="no value to put in the address"):
            checked(server.url + "/patients/${facts.member}")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "exactly one of url, command and python"),
        ({"command": "no-such-program"}, "isn't a program"),
        ({"command": "echo ${scenario}"}, "reads JSON on its standard input"),
        ({"python": lambda: None}, r"a function of \(conversation, scenario, facts\)"),
        ("http://127.0.0.1/${scenaro}", "did you mean 'scenario'"),
        (
            {"url": "http://127.0.0.1", "headers": {"X-Key": "${UNSET_KEY}"}},
            "UNSET_KEY, which isn't",
        ),
    ],
)
def test_a_wrong_hook_is_refused_before_it_runs(settings, cause):
    with pytest.raises(InputError, match=cause):
        hook(settings)
