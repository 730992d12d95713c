"""Resolves the paths that users write.

A *redirect* maps a relative path stored in a run to the file's real location, so that the run can
be resumed from another folder.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_dir

# The redirects are kept in an environment variable, so that speech worker processes get them too.
_REDIRECTS_VARIABLE = "_MMTAU_PATH_REDIRECTS"


def user_path(written: str | Path) -> Path:
    """Expands `~` in a path, and follows any redirect that `redirecting` has set for it.

    As in a shell, `~name` is left unchanged if there is no such user.
    """
    path = Path(os.path.expanduser(written))  # noqa: PTH111 - Path.expanduser would raise.
    redirects = json.loads(os.environ.get(_REDIRECTS_VARIABLE, "{}"))
    return Path(redirects.get(str(path), path))


@contextmanager
def redirecting(redirects: Mapping[str, Path]) -> Iterator[None]:
    """Makes `user_path` replace each of these relative paths with its target, within the block."""
    if not redirects:
        yield
        return
    targets = {written: str(target) for written, target in redirects.items()}
    os.environ[_REDIRECTS_VARIABLE] = json.dumps(targets)
    try:
        yield
    finally:
        os.environ.pop(_REDIRECTS_VARIABLE, None)


def cache_folder() -> Path:
    """Where mmtau keeps what it caches: `MMTAU_CACHE_DIR`, or the system's usual folder."""
    return user_path(os.environ.get("MMTAU_CACHE_DIR") or user_cache_dir("mmtau"))
