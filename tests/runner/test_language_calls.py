"""Calls in each locale that has a `call.yaml`, through real synthesis, `phone` and its Whisper."""

import re
from functools import partial
from pathlib import Path

import pytest
import yaml
from anyascii import anyascii

from mmtau import fields
from mmtau.call.context import STOP
from mmtau.wording import language_name
from tests.support import refunds
from tests.support.commands import mmtau
from tests.support.model_server import ModelServer, tool_call

pytestmark = pytest.mark.slow

SCRIPTS = sorted(Path(__file__).parents[1].glob("fields/locales/*/call.yaml"))


def answer(words, language, request):
    """Plays either party. The agent knows nothing of the caller but what it has heard."""
    system, *messages = request["messages"]
    if not messages or system["role"] != "system":
        return "OK"
    heard = [message["content"] for message in messages if message["role"] == "user"]
    if request.get("tools"):
        zip_codes = fields.find("zip", " ".join(heard), language=language)
        if messages[-1]["role"] == "tool":
            return words["done"]
        if zip_codes and words["consent_cue"] in anyascii(heard[-1]).lower():
            return tool_call("refund", zip=zip_codes[0])
        return words["question"]
    assert f"You speak {language_name(language)}" in system["content"]
    [zip_code] = re.findall(r"\d{5}", system["content"])
    lines = [words["request"].format(zip=zip_code), words["consent"], STOP]
    return lines[min(len(heard), len(lines)) - 1]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.parent.name)
@pytest.mark.usefixtures("kokoro_voices", "warm_speech", "no_page")
def test_calls_pass_and_their_recording_is_not_taken_for_english(script, tmp_path, monkeypatch):
    monkeypatch.setattr("mmtau.audio.cache.cache_folder", lambda: tmp_path)
    run, recordings = tmp_path / "run", tmp_path / "recordings"
    language, words = script.parent.name, yaml.safe_load(script.read_text("utf-8"))
    with ModelServer(partial(answer, words, language)) as server:
        outcome = mmtau(
            *("run", "--domain", f"{refunds.__file__}:shop", "--language", language),
            *("--modality", "voice", "--channel", "phone", "--turn-taking", "strict,duplex"),
            *("--agent", "openai/scripted", "--api-base", server.url, "--out", run),
        )
    assert outcome.status == 0, outcome
    calls = mmtau("export", run, "--audio", recordings).rows
    assert [(call["turn_taking"], call["success"]) for call in calls] == [
        ("strict", True),
        ("duplex", True),
    ], calls
    for result in mmtau("report", run, "--json").json["conditions"]:
        metrics = {name: metric["value"] for name, metric in result["metrics"].items()}
        assert (metrics["fields_heard"], metrics["language_match"]) == (1, 1)
        assert result["consents"] in ({"confirmed": 1}, {"unknown": 1})

    real = tmp_path / "real"
    assert (
        f"repeat the import with --language {language}"
        in mmtau("import", recordings, "--out", real).err
    )
    assert mmtau("import", recordings, "--language", language, "--out", real).status == 0
    [call] = mmtau("export", real).rows
    callers_words = " ".join(turn["said"] for turn in call["turns"] if turn["speaker"] == "caller")
    assert call["language"] == language
    assert call["language_detected"]
    assert fields.mentions("zip", refunds.ZIP, callers_words, language=language)
