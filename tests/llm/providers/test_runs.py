"""Whole runs on each provider's server, from the command line."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.llm import ModelSettings
from mmtau.llm.litellm_adapter import model_info
from tests.support.commands import exported, mmtau, refusal
from tests.support.judge_answers import judge_answer
from tests.support.lamp import PROFILE
from tests.support.model_server import ModelServer
from tests.support.providers import (
    PROVIDERS,
    Anthropic,
    Call,
    Mistral,
    Ollama,
    OpenAIChat,
    OpenAIResponses,
    Says,
)

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
TASK = generate_suite(find_domain("telecom"), 0, 1).tasks[0]
ONE_CALL = ("--modality", "text", "--limit", 1, "--out", "run")


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def every_role(prompt):
    """Four exchanges. Both parties call a tool in each, and the agent adds text to its call."""
    _, question = prompt.messages[0]
    if "<transcript>" in question:
        return json.dumps(judge_answer(question))
    if not prompt.tools:
        return PROFILE.model_dump_json()
    results = sum(role == "tool" for role, _ in prompt.messages)
    has_result = prompt.messages[-1][0] == "tool"
    if "reboot_device" in prompt.tools:
        if not has_result:
            return Says(call=Call("reboot_device", {}))
        return "It still doesn't work." if results <= 4 else "###STOP###"
    if has_result:
        return Says() if results % 2 else "Try once more."
    look_up = Call("get_customer_by_phone", {"phone_number": TASK.goal["phone_number"]})
    return Says("Please restart your phone.", look_up)


def config(server, agent=(), **settings):
    model = {"model": server.model, "retries": 0}
    whole = {"api_base": server.url, "agent": model | dict(agent), **settings}
    Path("config.yaml").write_text(json.dumps(whole))
    return "config.yaml"


@pytest.mark.parametrize(
    "provider",
    [pytest.param(p, marks=() if p is Anthropic else pytest.mark.slow) for p in PROVIDERS],
)
def test_a_persona_ablation_is_fully_scored_and_judged(start, provider):
    server = start(provider, every_role)
    design = {"persona": ["easy", "hard"], "injection": ["none", "static", "dynamic"]}
    outcome = mmtau("run", config(server, judge=server.model, **design), *ONE_CALL)
    assert (outcome.status, server.refusals) == (0, []), outcome.err
    assert getattr(server, "prompts_cut", 0) == 0

    report = mmtau("report", "run", "--json").json
    assert [(c["attempted"], c["scored"]) for c in report["conditions"]] == [(1, 1)] * 6
    assert (server.model, 6, 6) in [(r["name"], r["judged"], r["total"]) for r in report["raters"]]
    assert {"agent", "caller", "profiler"} <= set(report["spending"])
    rows = exported("run")
    assert {row["ending"] for row in rows} == {"user_stop"}
    assert sum(bool(note["profile"]) for row in rows for note in row["notes"]) == 4
    assert sum("</system_note>" in prompt.messages[-1][1] for prompt in server.prompts) == 4
    if provider is Anthropic:
        agent = report["spending"]["agent"]
        assert agent["cached_tokens"] > 0.8 * agent["prompt_tokens"]


def test_the_check_has_the_policy_the_tools_and_the_opening_of_a_real_request(start):
    server = start(Mistral, every_role)
    assert mmtau("run", config(server), *ONE_CALL).status == 0
    check, real = [p for p in server.prompts if "get_customer_by_phone" in p.tools][:2]
    assert (check.system, check.tools) == (real.system, real.tools)
    assert [role for role, _ in check.messages] == [role for role, _ in real.messages]


@pytest.mark.parametrize(
    ("context", "agent", "cause"),
    [
        (1000, {}, "no room for its instructions and tools"),
        (8192, {"params": {"max_tokens": 8000}}, "refused max_tokens of 8000"),
    ],
)
def test_a_model_that_could_hold_no_conversation_is_refused_first(start, context, agent, cause):
    server = start(Mistral, context=context)
    assert cause in refusal("run", config(server, agent), *ONE_CALL)
    assert not Path("run").exists()


def test_ollamas_older_route_gets_a_warning_before_the_run(start):
    server = start(Ollama)
    told = mmtau("run", config(server, {"model": "ollama/qwen3"}), "--dry-run").err
    assert "warning: agent: ollama/qwen3 only imitates tool calls" in told


@pytest.mark.parametrize("flags", [ONE_CALL, ["--dry-run"]])
def test_a_retired_model_gets_one_warning(start, flags):
    server = start(OpenAIChat, ["###STOP###"])
    outcome = mmtau("run", config(server, {"model": "openai/gpt-4.1-nano"}), *flags)
    assert (outcome.status, outcome.err.count("was retired on 2026-10-23")) == (0, 1)


def test_the_presets_and_the_pages_on_models_name_none_that_has_an_end_date():
    # The paper's presets must name the paper's own models.
    presets = (ROOT / "configs").glob("*.yaml")
    files = [file for file in presets if file.stem not in ("paper", "paper-pilot")]
    files += [ROOT / "examples/agents/audio_model.yaml"]
    files += [ROOT / "docs/models.md", ROOT / "docs/personas.md"]
    text = "".join(file.read_text("utf-8") for file in files)
    names = set(re.findall(r"\b(?:openai/gpt|anthropic/claude|gemini/gemini)[\w.-]*\w", text))
    listed = {name: model_info(ModelSettings(model=name)) for name in names}
    assert listed
    assert [
        name for name, entry in listed.items() if not entry or "deprecation_date" in entry
    ] == []


def run_in_a_new_process(*arguments, **environment):
    command = [sys.executable, "-m", "mmtau", "run", *map(str, arguments)]
    variables = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("provider", [OpenAIResponses, Anthropic])
def test_litellm_adds_nothing_to_what_a_run_prints(start, provider):
    finished = run_in_a_new_process(config(start(provider, every_role)), *ONE_CALL)
    assert finished.returncode == 0
    assert not re.search("Warning|Unclosed|Traceback|never awaited", finished.stderr)


def test_a_certificate_is_trusted_once_ssl_cert_file_names_it(start, self_signed, tmp_path):
    server = start(ModelServer, ["###STOP###"], tls=self_signed)
    flags = ("--agent", "openai/any", "--api-base", server.url, *ONE_CALL)
    finished = run_in_a_new_process(*flags, SSL_CERT_FILE=str(tmp_path / "server.pem"))
    assert finished.returncode == 0, finished.stderr
