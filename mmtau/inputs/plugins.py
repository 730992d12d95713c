"""Users' own objects, named as `package.module:name` or `file.py:name`."""

import hashlib
import importlib
import importlib.util
import inspect
import re
import sys
import sysconfig
import traceback
from contextlib import suppress
from functools import cache
from itertools import chain, count
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import ValidationError

from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import explain
from mmtau.inputs.sibling_imports import importing_beside, neighbours_of

_SPEC = re.compile(r"(?P<source>.+\.py|[A-Za-z_]\w*(\.[A-Za-z_]\w*)*):(?P<name>[A-Za-z_]\w*)")
IN_MEMORY: dict[str, object] = {}
"""Live objects, by the specs that `name_objects` gave them."""


def is_plugin(spec: str) -> bool:
    """Whether `spec` has the form of a Python object's name. `ollama/llama3:latest` hasn't."""
    return _SPEC.fullmatch(spec) is not None


def name_objects(value: Any) -> Any:
    """Settings in which each live object is replaced by a spec that `load_plugin` knows."""
    taken: dict[str, object] = {}

    def named(given: Any) -> Any:
        if isinstance(given, dict):
            return {key: named(item) for key, item in given.items()}
        if isinstance(given, list | tuple | range):
            return [named(item) for item in given]
        if given is None or isinstance(given, str | Real | Path):
            return str(given) if isinstance(given, Path) else given
        owner = given if hasattr(given, "__name__") else type(given)
        first = f"{owner.__module__}:{owner.__name__.strip('<>')}"
        specs = chain([first], (f"{first}_{number}" for number in count(2)))
        return next(spec for spec in specs if taken.setdefault(spec, given) is given)

    result = named(value)
    IN_MEMORY.update(taken)
    return result


def load_plugin(spec: str) -> Any:
    if spec in IN_MEMORY:
        return IN_MEMORY[spec]
    match = _SPEC.fullmatch(spec)
    if not match:
        raise InputError(f"'{spec}' is neither package.module:name nor file.py:name")
    source, name = match["source"], match["name"]
    if source.endswith(".py") and not user_path(source).is_file():
        raise InputError(f"{source}: no such file")
    try:
        if source.endswith(".py"):
            module = _import_file(path := user_path(source).resolve(), _file_digest(path))
        else:
            module = importlib.import_module(source)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{source} can't be imported: {describe_failure(error)}") from error
    if not hasattr(module, name):
        raise InputError(f"{source} has nothing named '{name}'")
    return getattr(module, name)


def describe_failure(error: BaseException) -> str:
    """An exception from a user's code in one line, with the place in that code where it arose."""
    words = explain(error) if isinstance(error, ValidationError) else " ".join(str(error).split())
    description = f"{type(error).__name__}: {words}"
    frames = [
        each for each in traceback.extract_tb(error.__traceback__) if _is_users(each.filename)
    ]
    if not frames:
        return description
    return f"{description} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"


def _is_users(file: str) -> bool:
    """False for the files of mmtau, of Python and of installed libraries."""
    libraries = (
        str(Path(__file__).parents[1]),
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("purelib"),
    )
    return not file.startswith("<") and not any(map(Path(file).is_relative_to, libraries))


def source_digest(spec: str) -> str:
    """Changes with the plugin's file and its neighbours, or in a notebook with its functions."""
    found, source = load_plugin(spec), spec.rpartition(":")[0]
    file = source if source.endswith(".py") else getattr(sys.modules.get(source), "__file__", None)
    # A script also holds the call of `mmtau.run`, and an object of mmtau's class isn't its code.
    if file and source != "__main__" and not source.startswith("mmtau."):
        return _file_digest(user_path(file).resolve())
    owner = found if inspect.isclass(found) else type(found)
    written = ""
    for member in (found, *(member for _, member in inspect.getmembers(owner))):
        if inspect.isfunction(member) and member.__module__ == "__main__":
            with suppress(OSError):
                written += inspect.getsource(member)
    return _digest(written.encode())


def _file_digest(path: Path) -> str:
    beside = (source for each in neighbours_of(path).values() for source in each.sources)
    return _digest(b"\0".join([path.read_bytes(), *beside]))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


@cache
def _import_file(path: Path, digest: str) -> ModuleType:
    """Once for each content, since a notebook outlives the edits of a file."""
    # Named by its content, so that what is pickled here can be read wherever the file is sent.
    spec = importlib.util.spec_from_file_location(f"{path.stem}_{digest}", path)
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    # Dataclasses and pydantic look their module up by name while it is being imported.
    sys.modules[spec.name] = module
    with importing_beside(path):
        spec.loader.exec_module(module)
    return module
