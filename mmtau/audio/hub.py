"""Downloads model files from the Hugging Face hub, and finds them again without the network."""

import hashlib
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mmtau.errors import InputError
from mmtau.seeds import fingerprint


class UnreachableError(InputError):
    """The hub couldn't be asked for a file, so the file may well exist."""


def fetch(repository: str, files: Sequence[str]) -> list[Path]:
    """Returns the local paths of a repository's files, and downloads them if necessary."""
    for folder in snapshots(repository):
        if all((folder / file).is_file() for file in files):
            return [folder / file for file in files]
    folder = download(repository, files)
    return [folder / file for file in files]


def snapshots(repository: str) -> list[Path]:
    """Returns the local folders with files downloaded from a repository, newest first."""
    from huggingface_hub.constants import HF_HUB_CACHE

    root = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots")
    return sorted(root.glob("*"), key=lambda folder: -folder.stat().st_mtime)


def list_files(repository: str) -> list[str]:
    """Asks the hub for the names of a repository's files."""
    from huggingface_hub import list_repo_files

    with _explain_download_errors(repository):
        return list_repo_files(repository)


def download(repository: str, files: Sequence[str]) -> Path:
    """Downloads files from a repository, and returns the repository's local folder."""
    from huggingface_hub import hf_hub_download

    # Announce the download, because the hub's client shows progress only at a terminal.
    print(f"Downloading {files[-1]} from {repository}", file=sys.stderr)
    with _explain_download_errors(f"{repository}/{files[-1]}"):
        paths = [Path(hf_hub_download(repository, file)) for file in files]
    depth = files[-1].count("/")
    return paths[-1].parents[depth]


def digest(files: Sequence[Path]) -> str:
    """A short hash of the files' contents."""
    return fingerprint([_sha256(file) for file in files])[:16]


def _sha256(file: Path) -> str:
    stored = file.resolve()
    # The hub's cache names a large file by its SHA-256, which saves reading it.
    if stored.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", stored.name):
        return stored.name
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error


@contextmanager
def _explain_download_errors(what: str) -> Iterator[None]:
    try:
        yield
    # Catch everything, because the client also raises its HTTP library's own exceptions.
    except Exception as error:
        # The client reports some refusals as a failure to connect, with the refusal as the cause.
        if {_status(error), _status(error.__cause__)} & {401, 403, 404}:
            raise InputError(f"{what}: no such model on the hub, or it needs HF_TOKEN") from error
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise UnreachableError(f"{what} can't be downloaded: {cause}") from error


def _status(error: BaseException | None) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)
