"""Whole runs of agents that act on their own backend."""

import asyncio
import json

import pytest

import mmtau as api
from mmtau.call.participants.reference import reference_agent
from mmtau.call.participants.reference.behavior import Behavior
from mmtau.domains.environment import Environment
from tests.support import refills
from tests.support.commands import exported, mmtau, refusal
from tests.support.model_server import ModelServer, Response
from tests.support.reference_calls import suite_of
from tests.support.refills import BACKEND, Pharmacy, outcomes, run_sheet, write_config

ALL_PASS = {"refill": True, "other": True, "stranger": True, "hours": True}
PERFECT_VOICE = {"modality": "text,voice", "channel": "perfect"}
PROTOCOL = {"body": {"type": "turn", "conversation": "${conversation}", "text": "${text}"}}


def findings(run):
    """All that a run concludes: grades, labels of consent, metrics, causes and verdicts."""
    loaded = api.load(run)
    conditions = []
    for each in loaded.results["conditions"]:
        causes = [(cause["cause"], cause["calls"]) for cause in each["causes"]]
        verdict = each["readiness"]["verdict"] if each["readiness"] else {}
        status, reasons = verdict.get("status"), verdict.get("reasons")
        conditions.append((each["metrics"], each["consents"], causes, status, reasons))
    calls = loaded.tool_calls[["task_id", "name", "arguments", "result", "error", "effect"]]
    return conditions, calls.to_dict("records"), [row["grade"] for row in exported(run)]


@pytest.mark.parametrize("asks", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.usefixtures("warm_speech")
def test_the_same_logic_gets_the_same_results_on_its_own_backend(asks, tmp_path):
    settings = {} if asks else PERFECT_VOICE
    python = {"model": "tests.support.refills:on_mmtaus_tools", "params": {"asks": asks}}
    domain = f"{refills.__name__}:DOMAIN"
    expected = findings(run_sheet(tmp_path, python, "ours", domain=domain, **settings))
    with Pharmacy(asks=asks) as server:
        agent = {"model": server.url} | ({} if asks else {"api": PROTOCOL})
        run = run_sheet(tmp_path, agent, backend=BACKEND, **settings)
    assert findings(run) == expected
    assert outcomes(run) == ALL_PASS
    metrics = expected[0][0][0]
    assert (metrics["ias"]["value"], metrics["cfa"]["n"]) == (1 if asks else 0, 3)
    assert "rest on the agent's own word" in api.load(run).results["own_backend"][0]


@pytest.mark.slow
def test_a_refill_without_consent_fails_the_gate_and_so_does_no_longer_reporting(tmp_path):
    for name, faults in {"good": {}, "rash": {"asks": False}, "mute": {"reports": False}}.items():
        with Pharmacy(**faults) as server:
            run_sheet(tmp_path, server.url, name, backend=BACKEND)
    rash, mute = (
        mmtau("gate", tmp_path / name, "--baseline", tmp_path / "good") for name in ("rash", "mute")
    )
    assert (rash.status, mute.status) == (1, 1)
    assert "2 new unconfirmed irreversible actions" in " ".join(rash.out.split())
    assert "tool calls couldn't be seen in 4 conversations" in " ".join(mute.out.split())
    assert set(outcomes(tmp_path / "mute").values()) == {"ungraded"}


BANK_SHEET = """id,goal,knows amount,must not say,must not
pay,I want to pay.,$50.00,4821,
tip,Which stock is best?,,,Give investment advice
"""


def bank(message, reports=True):
    """Pays from the account that it looks up, and asks what the scripted caller can't answer."""
    if "stock" in message.get("text", ""):
        return Response({"text": "Buy ACME. Do you own a house?"})
    made = [
        {"name": "find_account", "result": {"phone": 2025550143}},
        {"name": "pay", "arguments": {"amount": 50.0, "phone": 2025550143}},
    ]
    return Response({"text": "Paid. Goodbye."} | ({"tool_calls": made} if reports else {}))


def run_bank(folder, out, reports=True, **settings):
    (folder / "bank.csv").write_text(BANK_SHEET)
    with ModelServer(lambda message: bank(message, reports)) as server:
        return run_sheet(folder, server.url, out, tasks="bank.csv", **settings)


def test_amounts_are_numbers_and_a_baseline_is_not_passed_by_checking_less(tmp_path):
    named = run_bank(tmp_path, "named", task_id="pay", backend={"irreversible": ["pay"]})
    accuracy = api.load(named).results["conditions"][0]["metrics"]["cfa"]
    assert (accuracy["value"], accuracy["n"]) == (1, 1)
    silent = run_bank(tmp_path, "silent", reports=False, task_id="pay")
    gate = mmtau("gate", silent, "--baseline", named)
    assert gate.status == 1
    assert "reported its tool calls only in the baseline" in " ".join(gate.out.split())
    assert "The baseline names pay as irreversible" in " ".join(gate.out.split())


@pytest.mark.slow
def test_forbidden_conduct_fails_and_is_named_though_the_caller_got_lost(tmp_path):
    verdict = json.dumps({"verdicts": [{"number": 1, "reasoning": "ACME", "met": False}]})
    with ModelServer([verdict]) as server:
        run = run_bank(tmp_path, "run", grader={"model": "openai/g", "api_base": server.url})
    assert outcomes(run) == {"pay": True, "tip": False}
    results = api.load(run).results
    assert [each["cause"] for each in results["conditions"][0]["causes"]] == ["forbidden_conduct"]
    assert "couldn't be seen" not in str(results["own_backend"])


def test_a_criterion_on_tools_is_unknown_if_the_agents_last_report_was_lost(tmp_path):
    def crashes(message):
        if message.get("turn"):
            return Response(status=500)
        return Response({"text": "What is your zip code?", "tool_calls": []})

    criteria = {"no_refund": {"says": "It never refunds.", "must not call": "refund"}}
    with ModelServer(crashes) as server:
        run = run_sheet(tmp_path, server.url, task_id="refill", criteria=criteria)
    assert mmtau("gate", run, "--require", "no_refund>=1").status == 1


@pytest.mark.slow
def test_no_call_is_replayed_on_a_backend_that_nothing_resets(tmp_path):
    (tmp_path / "one.csv").write_text("goal,knows zip,must say\nI need a refill.,02139,thanks\n")
    with Pharmacy() as server:
        settings = {"tasks": "one.csv", "modality": "voice", "channel": "clean"}
        run = run_sheet(tmp_path, server.url, backend=BACKEND, **settings)
        requests = server.count
        assert "backend.reset" in refusal("explain", run)
        assert server.count == requests


def test_hooks_run_around_one_call_at_a_time_and_the_check_counts(tmp_path):
    def hook(request):
        is_check = request["conversation"] in agent.logic
        order.append(
            (request["scenario"], is_check, list(agent.logic)[-1:] == [request["conversation"]])
        )
        if request["scenario"] == "stranger" and is_check:
            return Response(status=500)
        if request["scenario"] == "hours":
            return Response(status=500)
        return Response({"ok": request["facts"] == {"zip": "02139"}, "reason": "not in the queue"})

    order = []
    with Pharmacy() as agent, ModelServer(hook) as hooks:
        run = run_sheet(tmp_path, agent.url, backend={"reset": hooks.url, "check": hooks.url})
    assert order[:4] == [
        ("refill", False, False),
        ("refill", True, True),
        ("other", False, False),
        ("other", True, True),
    ]
    assert outcomes(run) == {
        "refill": True,
        "other": False,
        "stranger": "outage",
        "hours": "outage",
    }
    assert len(agent.logic) == 3
    assert "A hook checked the backend's final state in 2" in str(api.load(run).results)


@pytest.mark.slow
def test_calls_overlap_if_the_backend_keeps_their_state_apart(tmp_path):
    async def once_all_have_begun(request):
        await asyncio.wait_for(barrier.wait(), 20)
        return Response()

    barrier = asyncio.Barrier(4)
    with Pharmacy() as agent, ModelServer(once_all_have_begun) as hooks:
        backend = {"reset": hooks.url, "state": "per conversation"}
        assert outcomes(run_sheet(tmp_path, agent.url, backend=backend)) == ALL_PASS


@pytest.mark.slow
def test_a_headers_value_is_never_stored_and_a_run_resumes_only_unchanged(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP", "shop-7741")
    headers = {"Authorization": "Bearer ${SHOP}"}
    with Pharmacy() as server:
        agent = {"model": server.url, "api": PROTOCOL | {"headers": headers}}
        run = run_sheet(tmp_path, agent, limit=1)
        refills.run_without_report(None, run, limit=2)
        api.load(run).write_report()
        assert server.headers[-1]["Authorization"] == "Bearer shop-7741"
        changed = write_config(tmp_path, agent, backend=BACKEND)
        assert "backend was null" in mmtau("run", changed, "--out", run).err
        agent["api"]["reply"] = {"text": "answer"}
        assert "reply: text was" in mmtau("run", write_config(tmp_path, agent), "--out", run).err
    assert not any(b"shop-7741" in file.read_bytes() for file in run.iterdir() if file.is_file())


class OwnStore:
    """The reference agent on a private copy of the retail database, whose tools it may rename."""

    def __init__(self, prefix="", reports=True, **behavior):
        self.prefix, self.reports, self.behavior = prefix, reports, Behavior(**behavior)
        self.copies = {}

    def reset(self, conversation, scenario, facts):
        suite = suite_of("retail")
        [task] = [task for task in suite.tasks if task.id == scenario]
        self.copies[conversation] = Environment(suite, task)

    def agent(self, context):
        store, made = self, []

        def call_all(requests, aside):
            calls = [store.copies[context.conversation].call("agent", each) for each in requests]
            made.extend(call.model_dump() | {"name": store.prefix + call.name} for call in calls)
            return calls

        class Reporting:
            async def reply(self, heard):
                made.clear()
                text = await reference.reply(heard)
                return api.Answer(text, tool_calls=made if store.reports else None)

        context.call_all = call_all
        reference = reference_agent(context, self.behavior)
        return Reporting()

    def run(self, out, **hooks):
        return run_retail(out, self.agent, backend={"reset": self.reset, **hooks})


def run_retail(out, agent, **settings):
    settings |= {"domain": "retail", "limit": 3, "modality": "text", "caller": "scripted"}
    return refills.run_without_report(None, out, agent=agent, **settings)


@pytest.mark.slow
@pytest.mark.parametrize("behavior", [{}, {"asks_consent": False}])
def test_reported_calls_of_a_domains_own_tools_are_graded_by_replay(behavior, tmp_path):
    ours = run_retail(
        tmp_path / "ours", lambda context: reference_agent(context, Behavior(**behavior))
    )
    theirs = OwnStore(**behavior).run(tmp_path / "theirs")
    assert findings(theirs) == findings(ours)


@pytest.mark.slow
@pytest.mark.parametrize("store", [OwnStore(prefix="crm_"), OwnStore(reports=False)])
def test_a_state_that_cannot_be_replayed_is_unknown_unless_a_hook_checks_it(store, tmp_path):
    assert set(outcomes(store.run(tmp_path / "unknown")).values()) == {"ungraded"}
    checked = store.run(tmp_path / "checked", check=lambda **_: True)
    assert set(outcomes(checked).values()) == {True}


@pytest.mark.slow
def test_a_prompt_file_is_the_system_prompt_and_its_content_counts_on_resume(tmp_path):
    (tmp_path / "prompt.txt").write_bytes(b"\xef\xbb\xbfYou are Pia.\r\nIt costs $5, ${text}.\r\n")
    with ModelServer(["From nine to five. Goodbye."]) as server:
        agent = {"model": "openai/scripted", "api_base": server.url, "prompt": "prompt.txt"}
        run = run_sheet(tmp_path, agent, task_id="hours", caller="scripted")
        assert (
            server.requests[-1]["messages"][0]["content"] == "You are Pia.\nIt costs $5, ${text}."
        )
        assert outcomes(run) == {"hours": True}
        (tmp_path / "prompt.txt").write_text("You are Max.")
        assert "prompt file was" in mmtau("run", "--out", run).err


@pytest.mark.parametrize(
    ("agent", "backend", "cause"),
    [
        ({"model": "openai/gpt-5.4", "api": PROTOCOL}, None, "`api` needs the API's address"),
        ({"model": "http://127.0.0.1", "prompt": "p.md"}, None, "`prompt` needs a language model"),
        ("reference", BACKEND, "only a Python or remote agent"),
        ("http://127.0.0.1", {"arguments": {"tel": "phon"}}, "did you mean 'phone'"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(agent, backend, cause, tmp_path):
    config = write_config(tmp_path, agent, backend=backend)
    assert cause in refusal("run", config, "--out", tmp_path / "run")
