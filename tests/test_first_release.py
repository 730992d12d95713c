"""Commands that the first release documented, on new runs and on runs that it began."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import soundfile

from mmtau.api import prepare
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan
from mmtau.runner.resume_keys import changed_keys, resume_keys
from mmtau.store import read_run
from tests.support import bank

RELEASED_RUN = Path(__file__).with_name("stored") / "format-1"
PER_TURN = [{"model": f"openai/{name}", "per_turn": True} for name in ("gpt-4.1", "gpt-5")]

# What the first release stored for each of its presets, as far as they differ today.
STORED = {
    "demo": {"tasks": "builtin", "limit": 24, "agent": "reference", "channel": "phone"},
    "judge-agreement": {"tasks": "planted", "limit": 240},
    "paper": {"tasks": "tau2", "trials": 1, "speech": {}, "judge": PER_TURN},
}


@pytest.mark.parametrize("preset", STORED)
def test_a_preset_resumes_the_experiment_that_it_began(preset):
    begun = resolve_config(None, {}, STORED[preset])
    resumed = resolve_config(preset, {}, STORED[preset])
    resumed_again = resolve_config(preset, {}, resumed.stored())
    for key in STORED[preset]:
        assert getattr(resumed, key) == getattr(begun, key), key
    assert resumed_again == resumed


def test_flags_still_enlarge_such_a_run():
    resumed = resolve_config("judge-agreement", {"limit": 480}, STORED["judge-agreement"])
    assert (resumed.tasks, resumed.limit) == ("planted", 480)


@pytest.mark.parametrize(
    ("preset", "flags"),
    [("demo", {}), ("demo", {"data_version": 1}), ("judge-agreement", {}), ("paper", {})],
)
def test_a_run_begun_now_keeps_the_presets_current_settings(preset, flags):
    begun = resolve_config(preset, flags)
    assert resolve_config(preset, flags, begun.stored()) == begun


@pytest.mark.parametrize(
    "flags", [{"domain": f"{bank.__file__}:DOMAIN"}, {"task_id": ["mobile_data_000"]}]
)
def test_the_demo_takes_a_users_domain_and_built_in_task_ids(flags):
    assert resolve_config("demo", flags).tasks == "builtin"


@pytest.mark.parametrize("preset", [None, "demo", "voice-readiness"])
def test_without_out_a_command_takes_up_its_unfinished_run(preset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = shutil.copytree(RELEASED_RUN, Path("runs", f"{preset or 'run'}-1"))
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        database.execute("DELETE FROM judgements")
    with read_run(run) as store:
        stored = store.manifest().config
    flags = {key: value for key, value in stored.items() if key not in ("tasks", "agent")}
    assert prepare(preset, None, flags)[1] == run
    assert prepare(preset, None, flags | {"seed": 99})[1] != run


def plan_with_noise(folder, level):
    folder.mkdir()
    soundfile.write(folder / "noise.wav", np.full(1600, level), 16_000)
    (folder / "shop.yaml").write_text("effects: [{noise: {file: noise.wav, snr: 12}}]")
    return make_plan(resolve_config(None, {"channel": str(folder / "shop.yaml"), "limit": 1}))


def test_a_run_resumes_after_its_noise_recording_has_moved_but_not_changed(tmp_path):
    stored = resume_keys(plan_with_noise(tmp_path / "here", 0.1))
    assert list(changed_keys(stored, plan_with_noise(tmp_path / "there", 0.1))) == []
    [change] = changed_keys(stored, plan_with_noise(tmp_path / "louder", 0.2))
    assert change.startswith("channel shop")
