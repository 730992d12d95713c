import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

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
