"""Decides whether a command that names no config is the demo, `configs/demo.yaml`."""

from collections.abc import Mapping
from typing import Any

NAME = "demo"

# These only say how to run the demo. Any other key, even `limit`, describes another experiment.
_KEYS = {"seed", "concurrency", "max_cost", "ray"}
_SPEECH_KEYS = {"cache", "cache_megabytes", "workers", "device"}


def accepts(flags: Mapping[str, Any]) -> bool:
    """Whether a new run with no config and only these flags is the demo."""
    for key, value in flags.items():
        if key == "speech" and isinstance(value, Mapping):
            if not value.keys() <= _SPEECH_KEYS:
                return False
        elif key not in _KEYS:
            return False
    return True
