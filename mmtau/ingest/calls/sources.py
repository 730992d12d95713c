"""Finds the files of real calls among the paths that a user gives to `mmtau import`."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mmtau.errors import InputError
from mmtau.ingest.tau2.results_files import holds_results
from mmtau.inputs.paths import user_path
from mmtau.store.database import holds_run

AUDIO_SUFFIXES = frozenset({
    ".wav", ".wave", ".w64", ".mp3", ".flac", ".ogg", ".oga", ".opus", ".m4a", ".mp4", ".aac",
    ".webm", ".mka", ".aif", ".aiff", ".au", ".caf", ".sph",
})  # fmt: skip


@dataclass(frozen=True)
class Source:
    """A file that holds one call or several."""

    path: Path
    name: str
    """Its name, with its folders below the one that was given."""

    @property
    def is_audio(self) -> bool:
        return self.path.suffix.lower() in AUDIO_SUFFIXES

    def digest(self) -> str:
        """A hash of the file's content."""
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from error


def are_calls(paths: Sequence[Path]) -> bool:
    """Whether the paths hold real calls, and not a benchmark's results. A run can't have both."""
    with_calls = [path for path in paths if _sources_at(path) and not holds_results(path)]
    if with_calls and (with_results := [path for path in paths if holds_results(path)]):
        raise InputError(
            f"{with_calls[0]} has real calls, and {with_results[0]} a benchmark's results; "
            "import them into separate runs"
        )
    return bool(with_calls)


def find_sources(paths: Sequence[Path]) -> list[Source]:
    """The given files, and the files of calls at any depth of the given folders."""
    sources = []
    for path in map(user_path, paths):
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder")
        found = _sources_at(path)
        if path.is_dir() and not found:
            raise InputError(f"{path}: the folder has no recordings")
        sources += found or [Source(path, _storable(path.name))]
    return sources


def _sources_at(path: Path) -> list[Source]:
    path = user_path(path)
    folder, files = (path, _files_in(path)) if path.is_dir() else (path.parent, [path])
    sources = [Source(file, _storable(file.relative_to(folder).as_posix())) for file in files]
    return [source for source in sources if source.is_audio]


def _files_in(folder: Path) -> list[Path]:
    """Leaves out hidden files, such as macOS's `._call.wav`, and any run's own files."""
    files = []
    try:
        for entry in sorted(folder.iterdir()):
            if entry.name.startswith("."):
                continue
            if entry.is_dir():
                if not entry.is_symlink() and not holds_run(entry):
                    files += _files_in(entry)
            elif entry.is_file() or not entry.exists():  # A broken link is named when it is read.
                files.append(entry)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    return files


def _storable(name: str) -> str:
    """A file's name may have bytes that aren't UTF-8."""
    return name.encode(errors="replace").decode()
