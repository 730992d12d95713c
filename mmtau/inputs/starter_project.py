"""Copies the project that `mmtau init` starts a team with. Its source is `examples/pharmacy`."""

import os
from pathlib import Path

from mmtau.errors import InputError
from mmtau.inputs.presets import shipped_folder
from mmtau.wording import short_list

FILES = {
    "config.yaml": "How to reach the agent, and what its tools do",
    "scenarios.csv": "The calls to make, one in each row",
    "criteria.yaml": "What must hold in every call",
    "drugs.txt": "Names that must be heard exactly",
    "agent/server.py": "A pharmacy's agent, to replace with yours",
    "agent/dialogue.py": "What that agent says",
    "agent/backend.py": "Its records and tools",
    ".github/workflows/mmtau.yml": "A CI job that fails on a regression",
}
"""Each file of the project, and what it is for."""


def write_project(folder: Path) -> None:
    """Writes all of the files into `folder`, or none of them."""
    if taken := _paths_in_the_way(folder):
        raise InputError(
            f"nothing was written, so as not to overwrite {short_list(taken)}; name a new folder"
        )
    source = shipped_folder("examples/pharmacy")
    written: list[Path] = []
    try:
        for name in FILES:
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as file:
                written.append(target)
                file.write((source / name).read_bytes())
    except OSError as error:
        for target in written:
            target.unlink()
        raise InputError(f"can't write {error.filename or folder}: {error.strerror}") from error


def _paths_in_the_way(folder: Path) -> list[str]:
    """What exists where a file would go, and what isn't a folder where one is needed."""
    targets = [folder / name for name in FILES]
    parents = {parent for target in targets for parent in target.parents}
    needed = targets + sorted(parent for parent in parents if not os.path.isdir(parent))  # noqa: PTH112
    return [str(path) for path in needed if os.path.lexists(path)]
