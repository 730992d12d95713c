import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.inputs.presets import find_preset
from mmtau.report.repeat_command import command
from mmtau.runner.planning.config import resolve_config
from mmtau.store import read_run
from tests.support.commands import mmtau, refusal

RELEASED_RUN = Path(__file__).parents[1] / "stored" / "format-1"
SMALL = ("--domain", "retail", "--modality", "text", "--limit", 1)


def test_a_released_run_is_resumed_and_repeated_with_the_first_version(tmp_path):
    with read_run(shutil.copytree(RELEASED_RUN, tmp_path / "run")) as store:
        manifest = store.manifest()
    assert resolve_config(None, {}, manifest.config).data_version == 1
    assert resolve_config("persona-ablation", {}, manifest.config).data_version == 1
    assert "--data-version 1" in command(manifest)


def test_a_config_file_that_names_no_version_keeps_the_first(tmp_path):
    config = tmp_path / "mine.yaml"
    config.write_text("domain: airline")
    assert resolve_config(str(config), {}).data_version == 1
    assert resolve_config(str(config), {"data_version": 2}).data_version == 2
    assert resolve_config(None, {"domain": "airline"}).data_version == 2
    for preset in ("demo", "voice-readiness", "persona-ablation"):
        shutil.copy(find_preset("configs", preset, "config"), config)
        assert resolve_config(str(config), {}).data_version == 2


def test_a_users_copy_of_a_built_in_domain_is_not_corrected(tmp_path):
    (tmp_path / "mine.py").write_text("from mmtau.domains.airline import DOMAIN")
    suite = generate_suite(find_domain(f"{tmp_path}/mine.py:DOMAIN"), seed=0, count=1)
    assert (suite.tasks[0].data_version, suite.state.varied_ids) == (1, False)


def test_the_same_command_resumes_an_unfinished_run_that_names_no_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mmtau("run", *SMALL, "--data-version", 1)
    with closing(sqlite3.connect("runs/run-1/run.sqlite")) as database, database:
        database.execute("DELETE FROM judgements")
        database.execute(
            "UPDATE manifest SET value = json_remove(value, '$.data_version')"
            " WHERE key IN ('config', 'resume_keys')"
        )
    resumed = mmtau("run", *SMALL)
    assert resumed.status == 0, resumed.err
    assert "Resuming runs/run-1" in resumed.err


@pytest.mark.slow
def test_versions_are_never_mixed_in_a_run_and_a_comparison_names_them(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    mmtau("run", *SMALL, "--data-version", 1, "--out", old)
    mmtau("run", *SMALL, "--out", new)
    assert "data_version was 1 and is now 2" in refusal("run", "--data-version", 2, "--out", old)
    gate = mmtau("gate", new, "--baseline", old)
    assert gate.status == 0
    assert "The baseline used version 1 of the built-in data" in " ".join(gate.out.split())


@pytest.mark.slow
def test_adding_to_a_run_that_had_other_prompts_gives_a_warning(tmp_path):
    run = ("run", *SMALL, "--injection", "dynamic", "--out", tmp_path / "run")
    mmtau(*run)
    assert "other prompts" not in mmtau(*run, "--trials", 2).err
    with closing(sqlite3.connect(tmp_path / "run" / "run.sqlite")) as database, database:
        database.execute("REPLACE INTO manifest VALUES ('versions', '{}')")
    assert "other prompts" in mmtau(*run, "--trials", 3).err
