"""Finds and reads results files.

τ²-bench writes either one file, or a `results.json` with a `simulations/` folder beside it.
A *simulation* is its word for a conversation. Its predecessor, τ-bench, writes a list of
*trajectories*, each of which is the chat messages of one trial.
"""

import re
from pathlib import Path
from typing import Any

from mmtau.errors import InputError
from mmtau.ingest.tau2.results_format import Results, Simulation
from mmtau.ingest.tau2.trajectories import as_results
from mmtau.inputs.characters import storable_json
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import validate
from mmtau.inputs.text import MEGABYTE, read_json

_MAIN_FILE = "results.json"
_SIMULATIONS = "simulations"
_KEY_OF_RESULTS = re.compile(rb'"(traj|simulations|simulation_index|environment_info)"\s*:')


class NotResultsError(InputError):
    """A file is sound JSON, but of some other kind."""


def find_results(path: Path) -> list[Path]:
    """Lists the results files at a path: a file, one run's folder, or a folder of several runs."""
    path = user_path(path)
    if not path.is_dir():
        return [path]
    if (path / _MAIN_FILE).is_file() and (path / _SIMULATIONS).is_dir():
        return [path / _MAIN_FILE]
    if found := sorted([*path.glob("*.json"), *path.glob(f"*/{_MAIN_FILE}")]):
        return found
    raise InputError(f"{path}: the folder has no {_MAIN_FILE}, nor any other JSON file")


def holds_results(path: Path) -> bool:
    """Whether a file or a folder has a benchmark's results. Only each file's start is read."""
    path = user_path(path)
    files = [*path.glob("*.json"), *path.glob(f"*/{_MAIN_FILE}")] if path.is_dir() else [path]
    return any(_starts_like_results(file) for file in files)


def _starts_like_results(file: Path) -> bool:
    try:
        with file.open("rb") as opened:
            # Without its zero bytes, ASCII in UTF-16 reads as it does in UTF-8.
            return bool(_KEY_OF_RESULTS.search(opened.read(MEGABYTE).replace(b"\0", b"")))
    except OSError:
        return False


def read_results(path: Path) -> Results:
    """Reads and validates one results file of either benchmark."""
    given = storable_json(read_json(path))
    first_row = given[0] if isinstance(given, list) and given else None
    if isinstance(first_row, dict) and "traj" in first_row:
        return as_results(given, path)
    if not isinstance(given, dict) or not {"info", "tasks"} <= given.keys():
        raise NotResultsError(f"{path}: neither τ²-bench results nor τ-bench trajectories")
    simulations = given.get("simulations") or _read_simulations_folder(
        path, given.get("simulation_index")
    )
    results = validate(Results, given | {"simulations": simulations}, path)
    if not results.simulations:
        raise InputError(f"{path}: it has no conversations")
    return results


def _read_simulations_folder(path: Path, index: Any) -> list[Simulation]:
    """Reads the `simulations/` folder beside a file, in the order of its `simulation_index`.

    Files that the index doesn't list come last. A listed file that is missing is an error.
    """
    folder = path.with_name(_SIMULATIONS)
    files = {file.stem: file for file in sorted(folder.glob("*.json"))}
    entries = index if isinstance(index, list) else []
    listed = [str(entry.get("id") if isinstance(entry, dict) else entry) for entry in entries]
    if missing := [name for name in listed if name not in files]:
        raise InputError(f"{path}: it lists {missing[0]}.json, which {folder} lacks")
    # `dict.fromkeys` drops duplicates and keeps the order.
    ordered = (files[name] for name in dict.fromkeys([*listed, *files]))
    return [validate(Simulation, storable_json(read_json(file)), file) for file in ordered]
