"""Users' own objects, named as `package.module:name` or `file.py:name`."""

import importlib
import importlib.util
import re
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from mmtau.errors import InputError
from mmtau.seeds import fingerprint

_SPEC = re.compile(r"(?P<source>.+\.py|[A-Za-z_]\w*(\.[A-Za-z_]\w*)*):(?P<name>[A-Za-z_]\w*)")


def is_plugin(spec: str) -> bool:
    """Whether `spec` has the form of a Python object's name. `ollama/llama3:latest` hasn't."""
    return _SPEC.fullmatch(spec) is not None


def load_plugin(spec: str) -> Any:
    match = _SPEC.fullmatch(spec)
    if not match:
        raise InputError(f"'{spec}' is neither package.module:name nor file.py:name")
    source, name = match["source"], match["name"]
    if source.endswith(".py") and not Path(source).is_file():
        raise InputError(f"{source}: no such file")
    try:
        if source.endswith(".py"):
            module = _import_file(Path(source).resolve())
        else:
            module = importlib.import_module(source)
    except Exception as error:
        raise InputError(f"{source} can't be imported: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        raise InputError(f"{source} has nothing named '{name}'")
    return getattr(module, name)


@cache
def _import_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"{path.stem}_{fingerprint(str(path))[:8]}", path)
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    # Dataclasses and pydantic look their module up by name while it is being imported.
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    return module
