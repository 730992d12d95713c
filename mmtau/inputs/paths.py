"""Paths as users write them."""

import os
from pathlib import Path

from platformdirs import user_cache_dir


def user_path(written: str | Path) -> Path:
    """With `~` expanded. As in a shell, the home of a user who doesn't exist stays as written."""
    return Path(os.path.expanduser(written))  # noqa: PTH111 - Path's own would raise.


def cache_folder() -> Path:
    return user_path(os.environ.get("MMTAU_CACHE_DIR") or user_cache_dir("mmtau"))
