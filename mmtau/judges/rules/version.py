"""Computes the rules judge's version from the files that its labels depend on.

Stored labels are reused until one of those files changes.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from mmtau.inputs.presets import find_preset, preset_names
from mmtau.judges.rules.consent.routine import PHRASEBOOKS
from mmtau.seeds import fingerprint

_MODULES = (
    "mmtau.judges.rules",
    "mmtau.judges.case",
    "mmtau.judges.checks",
    "mmtau.judges.doubtful_consent",
    "mmtau.judges.played_consent",
    "mmtau.fields",
    "mmtau.records",
    "mmtau.domains.grading.doubtful_hearing",
    "mmtau.domains.grading.near_misses",
    "mmtau.domains.grading.own_words",
    "mmtau.domains.tasks",
    "mmtau.domains.scenarios.row",
    "mmtau.personas.persona",
)


@cache
def rules_version() -> str:
    """The fingerprint of the rules' files. It is taken once, as the code is loaded only once."""
    return fingerprint_files(source_files())


def source_files() -> list[Path]:
    """The files that affect the rules' labels: their code, and the built-in personas.

    The personas are included because the consent rules ignore their small talk.
    """
    files = [find_preset("personas", name, "persona") for name in preset_names("personas")]
    # The consent rules also know the reference pair's routine phrases.
    files += PHRASEBOOKS
    for name in _MODULES:
        path = Path(str(import_module(name).__file__))
        if path.name == "__init__.py":
            files += files_under(path.parent)
        else:
            files.append(path)
    return files


def files_under(folder: Path) -> list[Path]:
    """All files at any depth, except for compiled code and hidden files."""
    found = []
    for path in sorted(folder.rglob("*")):
        is_left_out = path.parent.name == "__pycache__" or path.name.startswith(".")
        if path.is_file() and not is_left_out:
            found.append(path)
    return found


def fingerprint_files(files: Iterable[Path]) -> str:
    """A fingerprint of the files' names and contents, whatever line endings a checkout uses."""
    contents = []
    for path in files:
        text_lines = path.read_bytes().splitlines()
        contents.append((path.name, b"\n".join(text_lines).hex()))
    return fingerprint(contents)
