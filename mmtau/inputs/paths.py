"""Paths as users write them."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_dir

# An environment variable, because speech workers are separate processes that open files too.
_REDIRECTS = "_MMTAU_PATH_REDIRECTS"


def user_path(written: str | Path) -> Path:
    """With `~` expanded. As in a shell, the home of a user who doesn't exist stays as written."""
    path = Path(os.path.expanduser(written))  # noqa: PTH111 - Path's own would raise.
    return Path(json.loads(os.environ.get(_REDIRECTS, "{}")).get(str(path), path))


@contextmanager
def redirecting(places: Mapping[str, Path]) -> Iterator[None]:
    """Within the block, `user_path` turns each of these relative paths into its given place."""
    if not places:
        yield
        return
    os.environ[_REDIRECTS] = json.dumps({written: str(place) for written, place in places.items()})
    try:
        yield
    finally:
        os.environ.pop(_REDIRECTS, None)


def cache_folder() -> Path:
    return user_path(os.environ.get("MMTAU_CACHE_DIR") or user_cache_dir("mmtau"))
