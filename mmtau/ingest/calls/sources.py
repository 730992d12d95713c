"""Finds the files of real calls among the paths that a user gives to `mmtau import`."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import attrgetter
from pathlib import Path

from mmtau.audio.recordings.stereo import refuse_if_too_large
from mmtau.errors import InputError
from mmtau.ingest.tau2.results_files import holds_results
from mmtau.inputs.characters import storable
from mmtau.inputs.paths import user_path
from mmtau.inputs.text import MEGABYTE
from mmtau.store.database import holds_run

MAX_FILES = 200_000
MAX_DEPTH = 30

AUDIO_SUFFIXES = frozenset({
    ".wav", ".wave", ".w64", ".mp3", ".flac", ".ogg", ".oga", ".opus", ".m4a", ".mp4", ".aac",
    ".webm", ".mka", ".aif", ".aiff", ".au", ".caf", ".sph",
})  # fmt: skip
TRANSCRIPT_SUFFIXES = (
    ".vtt",
    ".srt",
    ".json",
    ".jsonl",
    ".ndjson",
    ".csv",
    ".tsv",
    ".xlsx",
    ".txt",
)
"""Of several transcripts beside one recording, the first in this order is tried first."""

_EXTRA_SUFFIX = re.compile(r"\.([a-z]{2}(-[A-Za-z]{2})?|transcript|wav|mp3|m4a|flac|ogg)")
_KEY_OF_A_MESSAGE = re.compile(
    rb'"(role|speaker\w*|participant\w*|sender|author|from|messages|turns|transcript\w*)"\s*:',
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Source:
    """A file that holds one call or several."""

    path: Path
    name: str
    """Its name, with its folders below the one that was given."""
    transcripts: tuple[Path, ...] = ()
    """For a recording, the transcripts of the same name beside it."""

    @property
    def is_audio(self) -> bool:
        return self.path.suffix.lower() in AUDIO_SUFFIXES

    def digest(self) -> str:
        """A hash of the file's content. A recording's transcripts don't count."""
        try:
            refuse_if_too_large(self.path)
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from error


def are_calls(paths: Sequence[Path]) -> bool:
    """Whether the paths hold real calls, and not a benchmark's results. A run can't have both."""
    with_calls = [path for path in paths if _has_calls(path) and not holds_results(path)]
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
            raise InputError(f"{path}: the folder has no recordings or transcripts")
        sources += found or [Source(path, storable(path.name))]
    return _with_transcripts(sources)


def _has_calls(path: Path) -> bool:
    """JSON of any other kind is left to the importer of results, which says what it expects."""
    return any(not _is_other_json(source.path) for source in _sources_at(path))


def _is_other_json(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return False
    try:
        with path.open("rb") as file:
            return not _KEY_OF_A_MESSAGE.search(file.read(MEGABYTE).replace(b"\0", b""))
    except OSError:
        return True


def _with_transcripts(sources: Sequence[Source]) -> list[Source]:
    """Gives each recording its transcripts, which then are no sources of their own."""
    beside: dict[Path, list[Path]] = defaultdict(list)
    for folder in {source.path.parent for source in sources if source.is_audio}:
        for file in _transcripts_in(folder):
            # `call.wav` goes with `call.vtt`, `call.wav.vtt` and `call.en.vtt`.
            stem = file.with_suffix("")
            beside[stem.with_suffix("") if _EXTRA_SUFFIX.fullmatch(stem.suffix) else stem].append(
                file
            )
    paired = []
    for source in sources:
        transcripts = beside[source.path.with_suffix("")] if source.is_audio else []
        paired.append(replace(source, transcripts=tuple(transcripts)))
    taken = {file for source in paired for file in source.transcripts}
    return [source for source in paired if source.path not in taken]


def _transcripts_in(folder: Path) -> list[Path]:
    files = sorted(folder.glob("*"))
    return [
        file for suffix in TRANSCRIPT_SUFFIXES for file in files if file.suffix.lower() == suffix
    ]


def _sources_at(path: Path) -> list[Source]:
    path = user_path(path)
    folder, files = (path, _files_in(path)) if path.is_dir() else (path.parent, [path])
    sources = [Source(file, storable(file.relative_to(folder).as_posix())) for file in files]
    suffixes = (*AUDIO_SUFFIXES, *TRANSCRIPT_SUFFIXES)
    return [source for source in sources if source.path.suffix.lower() in suffixes]


def _files_in(folder: Path) -> list[Path]:
    try:
        files = list(islice(_walk(folder, MAX_DEPTH), MAX_FILES + 1))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    if len(files) > MAX_FILES:
        raise InputError(f"{folder}: the limit is {MAX_FILES:,} files; import the folder in parts")
    return [Path(file) for file in files]


def _walk(folder: Path, levels_left: int) -> Iterator[str]:
    """Leaves out hidden files, such as macOS's `._call.wav`, and any run's own files."""
    if levels_left < 0:
        raise InputError(f"{folder}: the limit is {MAX_DEPTH} levels of folders")
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if entry.name.startswith((".", "~$")):
            continue
        if entry.is_dir():
            if not entry.is_symlink() and not holds_run(Path(entry)):
                yield from _walk(Path(entry), levels_left - 1)
        elif entry.is_file() or not Path(entry).exists():  # A broken link is named when it is read.
            yield entry.path
