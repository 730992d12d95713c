"""`--agent realtime:MODEL` through the command line."""

import json

import pytest

from tests.support.commands import mmtau, refusal
from tests.support.live import GREETER, QUICK
from tests.support.model_server import CUT, failure
from tests.support.realtime_server import RealtimeServer, fails, says
from tests.support.speech import HUMMER

pytestmark = pytest.mark.slow

KEY = "an-unusual-key-of-this-test"
TEXT_PRICE = {"input": 100, "output": 100}


@pytest.fixture
def run(tmp_path):
    """The arguments of a run of three scenarios, with this server as the agent's."""
    rows = [f"{name},When do you open?,nine" for name in "abc"]
    (tmp_path / "sheet.csv").write_text("\n".join(["id,goal,must say", *rows]))
    (tmp_path / "prompt.md").write_text("You answer for a bakery.")
    (tmp_path / "quick.yaml").write_text(json.dumps({"description": "", "turn_taking": QUICK}))

    def arguments(server, *flags, **agent):
        config = {
            "agent": {"model": "realtime:own", "prompt": "prompt.md", "retries": 0} | agent,
            "tasks": "sheet.csv",
            "persona": "quick.yaml",
            "channel": "perfect",
            "judge": "rules",
            "speech": {"tts": HUMMER, "asr": GREETER, "cache": False, "workers": 1},
            "limits": {"max_lag_ms": 60_000},
        }
        (tmp_path / "run.yaml").write_text(json.dumps(config))
        out = tmp_path / "run"
        return "run", tmp_path / "run.yaml", "--api-base", server.url, "--out", out, *flags

    return arguments


def is_bakery(session):
    return session.settings.get("instructions", "").startswith("You answer for a bakery.")


def test_a_sheet_is_run_in_text_and_in_real_time_and_no_key_is_stored(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP", KEY)

    def answer(session):
        is_greeting = not any(role == "user" for role, _ in session.dialogue)
        return says("How can I help?" if is_greeting else "We open at nine. Anything else?", 400)

    with RealtimeServer(answer) as server:
        outcome = mmtau(*run(server, "--limit", 1, "--modality", "text,voice", api_key_env="SHOP"))
    assert outcome.status == 0, outcome.err
    rows = mmtau("export", tmp_path / "run").rows
    assert sorted((row["modality"], row["success"]) for row in rows) == [
        ("text", True),
        ("voice", True),
    ]
    assert all(row["usage"]["agent"]["cost"] is None for row in rows)
    modes = {each.settings["output_modalities"][0] for each in server.sessions if is_bakery(each)}
    assert modes == {"text", "audio"}
    assert {(each.query["model"], each.headers["Authorization"]) for each in server.sessions} == {
        ("own", f"Bearer {KEY}")
    }
    stored = [path.read_bytes() for path in (tmp_path / "run").rglob("*") if path.is_file()]
    assert not any(KEY.encode() in content for content in stored)


@pytest.mark.parametrize("fault", [CUT, fails("server_error", message=f"Bad {KEY}")])
def test_an_outage_ends_one_conversation_and_openais_key_stays_home(
    fault, run, tmp_path, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    faults = [fault]
    with RealtimeServer(lambda _: faults.pop() if faults else "At nine.") as server:
        outcome = mmtau(*run(server, "--modality", "text"))
    exported = mmtau("export", tmp_path / "run")
    assert outcome.status == 3
    assert sorted(row["status"] for row in exported.rows) == ["graded", "graded", "outage"]
    assert not any("Authorization" in session.headers for session in server.sessions)
    assert KEY not in outcome.out + outcome.err + exported.out


def test_its_usage_counts_toward_max_cost(run, tmp_path):
    with RealtimeServer(["At nine."]) as server:
        # One response costs $0.11, so a second conversation can't fit.
        outcome = mmtau(*run(server, "--modality", "text", "--max-cost", 0.2, price=TEXT_PRICE))
    [row] = mmtau("export", tmp_path / "run").rows
    assert row["usage"]["agent"]["cost"] == pytest.approx(0.11 * server.sessions[-1].responses)
    assert "--max-cost" in outcome.err


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ({}, "realtime:own has no known price;"),
        ({"price": TEXT_PRICE}, "no known price for audio"),
        (
            {"model": "realtime:gpt-realtime", "params": {"transcription": "own"}},
            "no known price for its transcription",
        ),
    ],
)
def test_max_cost_refuses_an_unknown_price_before_connecting(agent, message, run):
    with RealtimeServer() as server:
        outcome = mmtau(*run(server, "--modality", "voice", "--max-cost", 5, **agent))
    assert (outcome.status, server.sessions) == (2, [])
    assert message in outcome.err


def test_a_dry_run_prices_audio_too_or_says_that_it_cant(run):
    def row(modality, **agent):
        out = mmtau(*run(server, "--modality", "text,voice", "--dry-run", **agent)).out
        return next(line for line in out.splitlines() if f"realtime:own in {modality}" in line)

    price = {"input": 10, "output": 0, "audio_input": 0, "audio_output": 1000}
    with RealtimeServer() as server:
        # Three calls, each of 60,600 text tokens, and of 7.2 answers of 12 s at 20 tokens a second.
        assert "$1.82" in row("text", price=price)
        assert "$7.00" in row("voice", price=price)
        assert "$" not in row("voice", price=TEXT_PRICE)
    assert server.sessions == []


def test_a_wrong_address_or_key_stops_the_run_before_any_conversation(run):
    with RealtimeServer(rejections=[failure(401)]) as server:
        assert "needs a key" in mmtau(*run(server, "--modality", "text")).err
    outcome = mmtau(*run(server, "--modality", "text"))
    assert outcome.status == 2
    assert "the connection was refused" in outcome.err


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ({"model": "realtime:"}, "needs a model's name"),
        ({"model": "realtime:ws://127.0.0.1/v1"}, "address goes in --api-base"),
        ({"params": {"turn_detection": None}}, "turn_detection: should be server_vad"),
        ({"params": {"instructions": "Be nice."}}, "name a file with the prompt"),
        ({"params": {"audio_format": "mp3"}}, "audio_format: should be 'pcm' or 'pcmu'"),
    ],
)
def test_a_setting_that_cant_work_is_refused(agent, message, run):
    with RealtimeServer() as server:
        assert message in refusal(*run(server, **agent))
