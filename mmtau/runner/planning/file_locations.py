"""Lets a run that names files by relative paths be resumed from any folder.

A path such as `agent.py:Agent` is also the agent's name in the results, so it stays as written.
The run's `paths.json` records where each such file was.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import RootModel

from mmtau.drafts import replacing
from mmtau.inputs.paths import redirecting, user_path
from mmtau.inputs.settings import validate
from mmtau.inputs.text import read_json
from mmtau.runner.planning.config import Config, ParticipantSettings
from mmtau.runner.progress import tell
from mmtau.store import read_run
from mmtau.store.database import holds_run

FILE_NAME = "paths.json"

_KEYS_WITH_PATHS = {
    *("domain", "tasks", "tau2_data", "channel", "persona", "agent", "caller", "judge", "scoring"),
    *("model", "rubric", "speech", "tts", "asr", "agent_voice", "caller_voice", "voice"),
    *("asr_hints", "speakers", "policy_file"),
    *("prompt", "backend", "reset", "check", "python", "command"),
}
# Matches a setting that contains a path, such as `agent.py:Agent` or `whisper:./my-model`.
_FILE = re.compile(
    r"""
    (whisper:|openai-whisper:|piper:|kokoro:)?  # an optional engine
    (?P<path>
        [^:]{1,250}\.[A-Za-z]\w*  # a path with a file extension,
        | \.\.?/[^:@]+            # or one that starts with ./ or ../
    )
    ([:@][^/]*)?                  # an optional :name or @decibels
    """,
    re.VERBOSE,
)

Locations = dict[str, list[str]]
"""Maps a path as the user wrote it to [the path from the run's folder, the absolute path]."""


@contextmanager
def finding_files(folder: Path, given: Mapping[str, Any]) -> Iterator[None]:
    """Within the block, resolves the run's relative paths to the files that it was made with.

    `given` contains the settings that the user passed to this command. Their paths are relative to
    the current folder, and are redirected only if the file isn't there.
    """
    redirects = {}
    if holds_run(folder):
        recorded = _read(folder)
        given_paths = set(_relative_paths(given))
        for written in _stored_paths(folder) | recorded.keys():
            if written in given_paths and Path(written).exists():
                continue
            location = _find(folder, written, recorded)
            if location and location != Path(written).resolve():
                tell(f"Using {location} for the run's {written}")
                redirects[written] = location
    with redirecting(redirects):
        yield


def with_stored_names(config: Config, folder: Path) -> Config:
    """Rewrites the paths of the config's agents and caller to the paths stored in the run.

    From another folder, the run's `agent.py:Agent` may be given as `../agent.py:Agent`. It must
    keep its name, or it would count as a new agent.
    """
    if not holds_run(folder):
        return config
    with read_run(folder) as store:
        stored: dict[str, Any] = store.manifest().config
    recorded = _read(folder)
    stored_specs = {}
    for participant in filter(None, [*stored.get("agent", ()), stored.get("caller")]):
        source, _, name = participant["model"].rpartition(":")
        if source.endswith(".py"):
            file = _find(folder, str(Path(source)), recorded)
            stored_specs[file, name] = participant["model"]

    def renamed(settings: ParticipantSettings) -> ParticipantSettings:
        source, _, name = settings.model.rpartition(":")
        if not source.endswith(".py") or settings.model in stored_specs.values():
            return settings
        spec = stored_specs.get((user_path(source).resolve(), name), settings.model)
        return settings.model_copy(update={"model": spec})

    caller = renamed(config.caller) if config.caller else None
    return config.model_copy(update={"agent": tuple(map(renamed, config.agent)), "caller": caller})


@contextmanager
def recording_files(folder: Path, settings: Any) -> Iterator[None]:
    """Records where the files named in `settings` are.

    For a new run they are recorded before the block, since the process may be killed in it. For an
    existing run they are recorded after it, since the block may refuse a file that has changed.
    """
    found = {}
    for written in _relative_paths(settings):
        location = user_path(written).resolve()
        if location.exists():
            found[written] = [os.path.relpath(location, folder.resolve()), str(location)]
    recorded = _read(folder)
    had_folder = folder.exists()
    if not holds_run(folder):
        _write(folder, found)
    try:
        yield
        _write(folder, recorded | found)
    finally:
        if found and not holds_run(folder):
            # The run was refused before it began, so nothing of it should be left.
            with suppress(OSError):
                (folder / FILE_NAME).unlink()
                if not had_folder:
                    folder.rmdir()


def _write(folder: Path, locations: Locations) -> None:
    if not locations:
        return
    # Errors are ignored here, because the store reports an unwritable folder.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / FILE_NAME) as draft:
            draft.write_text(json.dumps(locations, indent=2), encoding="utf-8")


def _find(folder: Path, written: str, recorded: Locations) -> Path | None:
    """Finds the file that the run refers to as `written`. Returns None if it can't be found."""
    folder = folder.resolve()
    if written in recorded:
        candidates = [folder / location for location in recorded[written]]
    else:
        # Older runs have no `paths.json`. Most were made with `--out NAME` or `--out runs/NAME`, so
        # also look one and two levels above the run's folder.
        candidates = [Path(written), folder.parent / written, folder.parent.parent / written]
    return next((each.resolve() for each in candidates if each.exists()), None)


def _read(folder: Path) -> Locations:
    path = folder / FILE_NAME
    if not path.is_file():
        return {}
    return validate(RootModel[Locations], read_json(path), path).root


def _stored_paths(folder: Path) -> set[str]:
    with read_run(folder) as store:
        settings = [store.manifest().config, *(judge.settings for judge in store.judges())]
    return set(_relative_paths(settings))


def _relative_paths(value: Any, key: str = "") -> Iterator[str]:
    """The relative paths in some settings, without a `:name` or an `@decibels` after them."""
    if isinstance(value, Mapping):
        for name, item in value.items():
            if name in _KEYS_WITH_PATHS:
                yield from _relative_paths(item, name)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _relative_paths(item, key)
    elif isinstance(value, str | Path):
        path = _path_in(str(value), key)
        if path and not path.startswith("~") and not Path(path).is_absolute():
            yield str(Path(path))
            if path.endswith(".onnx"):
                # A Piper voice also needs the JSON file next to its model.
                yield f"{Path(path)}.json"


def _path_in(value: str, key: str) -> str | None:
    if match := _FILE.fullmatch(value):
        return match["path"]
    # These are always paths, and may have no extension for the pattern to match.
    return value if key in ("tau2_data", "asr_hints", "prompt") else None
