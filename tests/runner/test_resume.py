import shutil
from pathlib import Path

import pytest

from mmtau.errors import InputError
from mmtau.records import Checks, Conversation, EventLog, Grade
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.model_settings import speech_with_api_base
from mmtau.runner.planning.plan import make_plan
from mmtau.runner.resume import refuse_if_changed, store_plan
from mmtau.store import write_run

HERE, THERE = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"


@pytest.fixture
def store(tmp_path):
    with write_run(tmp_path / "run") as store:
        yield store


def plan(**flags):
    return make_plan(resolve_config(None, {"domain": "telecom", "limit": 1} | flags))


def begin(store, plan):
    store_plan(store, plan)
    trial = next(plan.trials())
    place = {name: getattr(trial, name) for name in ("id", "condition", "task_id")}
    place["trial"] = trial.number
    passed = Conversation(
        **place, events=EventLog.from_turns(()), ending="user_stop", grade=Grade(success=True)
    )
    store.add_conversation(passed, Checks())


def test_api_base_serves_each_hosted_engine_that_has_no_address():
    def served(**speech):
        return speech_with_api_base(resolve_config(None, {"api_base": HERE, "speech": speech}))

    mixed = served(tts="openai/tts-1", asr="openai/whisper-base")
    assert (mixed.tts.api_base, mixed.asr) == (HERE, "openai/whisper-base")
    hosted = served(tts={"model": "openai/tts-1", "api_base": THERE}, asr={"model": "openai/ear"})
    assert (hosted.tts.api_base, hosted.asr.api_base) == (THERE, HERE)


def test_a_hosted_engine_may_move_but_not_change(store):
    begin(store, plan(speech={"asr": "openai/ear"}, api_base=HERE))
    moved = {"model": "openai/ear", "api_base": THERE, "api_key_env": "OTHER", "timeout": 5}
    refuse_if_changed(store, plan(speech={"asr": moved | {"params": {"api_key": "other"}}}))
    with pytest.raises(InputError, match="speech: asr: prompt was null"):
        refuse_if_changed(store, plan(speech={"asr": moved | {"params": {"prompt": "Ids"}}}))


def test_an_edited_engine_is_refused(store, tmp_path):
    flags = {"speech": {"asr": f"{tmp_path}/ear.py:Ear"}}
    (tmp_path / "ear.py").write_text("class Ear: transcribe = print")
    begin(store, plan(**flags))
    (tmp_path / "ear.py").write_text("class Ear: transcribe = repr")
    with pytest.raises(InputError, match="speech: asr: source was"):
        refuse_if_changed(store, plan(**flags))


def test_a_domain_whose_tools_were_edited_is_refused(store, tmp_path):
    file = shutil.copytree(Path(__file__).parents[2] / "examples/clinic", tmp_path / "own")
    file /= "clinic.py"
    flags = {"domain": f"{file}:clinic", "agent": "openai/x", "modality": "text"}
    begin(store, plan(**flags))
    refuse_if_changed(store, plan(**flags))
    file.write_text(file.read_text().replace("ToolError(", "ToolError('Sorry: ' + "))
    with pytest.raises(InputError, match="the code of the clinic domain was"):
        refuse_if_changed(store, plan(**flags))
