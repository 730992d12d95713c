import ast
from importlib.util import find_spec
from pathlib import Path

import pytest

from mmtau.judges.rules.version import files_under, fingerprint_files, source_files

# They find and parse files, and decide no label.
PLUMBING = ("mmtau.inputs", "mmtau.errors", "mmtau.seeds")


@pytest.mark.parametrize("name", ["top.py", "inner/deep/rule.py", "inner/words.yaml"])
def test_an_edit_at_any_depth_changes_the_version(tmp_path, name):
    file = tmp_path / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("one")
    before = fingerprint_files(files_under(tmp_path))
    file.write_text("two")
    assert fingerprint_files(files_under(tmp_path)) != before


def test_compiled_code_and_line_endings_leave_the_version_alone(tmp_path):
    (tmp_path / "rule.py").write_bytes(b"a\nb\n")
    before = fingerprint_files(files_under(tmp_path))
    (tmp_path / "rule.py").write_bytes(b"a\r\nb\r\n")
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__" / "rule.pyc").write_bytes(b"\0")
    assert fingerprint_files(files_under(tmp_path)) == before


def imported_files(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if not isinstance(node, ast.ImportFrom) or not node.module.startswith("mmtau"):
            continue
        spec = find_spec(node.module)
        for alias in node.names:
            inner = spec.submodule_search_locations and find_spec(f"{node.module}.{alias.name}")
            if not (inner or spec).name.startswith(PLUMBING):
                yield Path((inner or spec).origin)


def test_the_version_covers_all_that_the_rules_import_and_the_personas():
    covered = set(source_files())
    # Of a persona the rules read only the remarks, so what its module imports doesn't matter.
    code = [file for file in covered if file.suffix == ".py" and file.name != "persona.py"]
    imported = {path for file in code for path in imported_files(file)}
    assert imported - covered == set()
    assert {"asking.py", "checks.py", "rambling.yaml"} <= {path.name for path in covered}
