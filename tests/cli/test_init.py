"""`mmtau init`. tests/test_tutorial.py runs the project that it writes."""

import os
import shlex
from pathlib import Path

import pytest

from tests.support.commands import mmtau, refusal

EXAMPLE = Path(__file__).parents[2] / "examples" / "pharmacy"


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_project_is_the_whole_example(tmp_path):
    folder = tmp_path / "new" / "Zoë's pharmacy"
    outcome = mmtau("init", folder)
    assert outcome.status == 0
    assert contents(folder) == contents(EXAMPLE)
    assert ["cd", str(folder)] in [
        shlex.split(line) for line in outcome.out.splitlines() if line.startswith("  cd ")
    ]


def test_it_joins_a_repository_that_has_other_files(tmp_path):
    (tmp_path / ".github" / "workflows").mkdir(parents=True)
    (tmp_path / ".github" / "workflows" / "lint.yml").write_text("mine")
    assert mmtau("init", tmp_path).status == 0
    assert contents(tmp_path) == contents(EXAMPLE) | {".github/workflows/lint.yml": b"mine"}


@pytest.mark.parametrize("name", ["config.yaml", ".github/workflows/mmtau.yml", "agent", ".github"])
def test_nothing_is_written_if_a_file_is_in_the_way(name, tmp_path):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert f"not to overwrite {tmp_path / name};" in refusal("init", tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_nothing_is_written_through_a_broken_link(tmp_path):
    (tmp_path / "drugs.txt").symlink_to("elsewhere.txt")
    assert "drugs.txt" in refusal("init", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["drugs.txt"]


def test_a_write_that_fails_midway_leaves_no_file(tmp_path):
    # The longest path that the system allows has room for all the files but the last.
    room = os.pathconf(tmp_path, "PC_PATH_MAX") - len("/agent/dialogue.py") - 2
    folder = tmp_path
    while (left := room - len(str(folder))) > 1:
        folder /= "x" * min(left - 1, 200)
    assert "File name too long" in refusal("init", folder)
    assert (folder / "agent").is_dir()
    assert contents(folder) == {}
