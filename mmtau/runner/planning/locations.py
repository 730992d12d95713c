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
}
_FILE = re.compile(
    r"(whisper:|openai-whisper:)?(?P<path>[^:]{1,250}\.[A-Za-z]\w*|\.\.?/[^:@]+)([:@][^/]*)?"
)

Places = dict[str, list[str]]
"""For each path as written, its place relative to the run's folder and its absolute place."""


@contextmanager
def finding_files(folder: Path, given: Mapping[str, Any]) -> Iterator[None]:
    """Within the block, the run's relative paths lead to the files that it was made with.

    `given` are the settings of this very command. Their paths start at the current folder, unless
    there is no such file there.
    """
    redirects = {}
    if holds_run(folder):
        recorded, own = _read(folder), set(_relative_paths(given))
        for written in _stored_paths(folder) | recorded.keys():
            if written in own and Path(written).exists():
                continue
            place = _find(folder, written, recorded)
            if place and place != Path(written).resolve():
                tell(f"Using {place} for the run's {written}")
                redirects[written] = place
    with redirecting(redirects):
        yield


def with_stored_names(config: Config, folder: Path) -> Config:
    """The config, with the run's own path for each agent or caller that it gives by another.

    From another folder, the run's `agent.py:Agent` may be given as `../agent.py:Agent`.
    """
    if not holds_run(folder):
        return config
    with read_run(folder) as store:
        stored: dict[str, Any] = store.manifest().config
    recorded = _read(folder)
    specs = {}
    for participant in filter(None, [*stored.get("agent", ()), stored.get("caller")]):
        source, _, name = participant["model"].rpartition(":")
        if source.endswith(".py"):
            specs[_find(folder, str(Path(source)), recorded), name] = participant["model"]

    def renamed(settings: ParticipantSettings) -> ParticipantSettings:
        source, _, name = settings.model.rpartition(":")
        if not source.endswith(".py") or settings.model in specs.values():
            return settings
        spec = specs.get((user_path(source).resolve(), name), settings.model)
        return settings.model_copy(update={"model": spec})

    caller = renamed(config.caller) if config.caller else None
    return config.model_copy(update={"agent": tuple(map(renamed, config.agent)), "caller": caller})


@contextmanager
def recording_files(folder: Path, settings: Any) -> Iterator[None]:
    """Records where the files named in `settings` are.

    A new run's record is written before the block, which may be killed. An existing run's changes
    only after the block, which may refuse a file that differs from the one that the run had.
    """
    found = {}
    for written in _relative_paths(settings):
        if (place := user_path(written).resolve()).exists():
            found[written] = [os.path.relpath(place, folder.resolve()), str(place)]
    recorded = _read(folder)
    had_folder = folder.exists()
    if not holds_run(folder):
        _write(folder, found)
    try:
        yield
        _write(folder, recorded | found)
    finally:
        if found and not holds_run(folder):
            with suppress(OSError):
                (folder / FILE_NAME).unlink()
                if not had_folder:
                    folder.rmdir()


def _write(folder: Path, places: Places) -> None:
    if not places:
        return
    # A folder that can't be written to is reported by the store.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{FILE_NAME}.new"
        draft.write_text(json.dumps(places, indent=2), encoding="utf-8")
        draft.replace(folder / FILE_NAME)


def _find(folder: Path, written: str, recorded: Places) -> Path | None:
    folder = folder.resolve()
    if written in recorded:
        candidates = [folder / place for place in recorded[written]]
    else:
        # Older runs have no record. They were mostly made with `--out NAME` or `--out runs/NAME`.
        candidates = [Path(written), folder.parent / written, folder.parent.parent / written]
    return next((each.resolve() for each in candidates if each.exists()), None)


def _read(folder: Path) -> Places:
    path = folder / FILE_NAME
    return validate(RootModel[Places], read_json(path), path).root if path.is_file() else {}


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
        named = _FILE.fullmatch(str(value))
        path = named["path"] if named else str(value) if key == "tau2_data" else None
        if path and not path.startswith("~") and not Path(path).is_absolute():
            yield str(Path(path))
            if path.endswith(".onnx"):
                yield f"{Path(path)}.json"
