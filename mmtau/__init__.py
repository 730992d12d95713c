"""mmtau tells whether a customer-service agent is ready for voice.

The names here are its public API. Each is loaded on first use, so that importing is instant.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mmtau.api import Run as Run
    from mmtau.api import compare as compare
    from mmtau.api import load as load
    from mmtau.api import run as run
    from mmtau.errors import InputError as InputError

_HOMES = {
    "run": "api",
    "load": "api",
    "compare": "api",
    "Run": "api",
    "InputError": "errors",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'mmtau' has no attribute '{name}'")
    return getattr(importlib.import_module(f"mmtau.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
