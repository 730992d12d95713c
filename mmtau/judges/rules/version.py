"""The files that the rules' labels depend on. Stored labels are reused until one changes."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from mmtau.inputs.presets import find_preset, preset_names
from mmtau.seeds import fingerprint

_MODULES = (
    "mmtau.judges.rules",
    "mmtau.judges.case",
    "mmtau.judges.checks",
    "mmtau.fields",
    "mmtau.records",
    "mmtau.domains.tasks",
    "mmtau.personas.persona",
)


def source_files() -> list[Path]:
    """The rules' code and data, and the shipped personas, whose remarks the rules know."""
    files = [find_preset("personas", name, "persona") for name in preset_names("personas")]
    for name in _MODULES:
        path = Path(str(import_module(name).__file__))
        files += files_under(path.parent) if path.name == "__init__.py" else [path]
    return files


def files_under(folder: Path) -> list[Path]:
    """All files at any depth, except for compiled code and hidden files."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and path.parent.name != "__pycache__" and not path.name.startswith(".")
    )


def fingerprint_files(files: Iterable[Path]) -> str:
    # Lines are hashed without their endings, which differ between checkouts.
    contents = [(path.name, b"\n".join(path.read_bytes().splitlines()).hex()) for path in files]
    return fingerprint(contents)
