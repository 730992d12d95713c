"""Loads plugins: users' own Python objects, such as an agent's class.

A plugin is named by a *spec*: `package.module:name` or `file.py:name`.
"""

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
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import ValidationError

from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import explain
from mmtau.inputs.sibling_imports import importing_siblings_of, siblings_of

# Matches a spec, such as `agents/mine.py:Agent` or `my_package.agents:Agent`.
_SPEC = re.compile(r"(?P<source>.+\.py|[A-Za-z_]\w*(\.[A-Za-z_]\w*)*):(?P<name>[A-Za-z_]\w*)")

IN_MEMORY: dict[str, object] = {}
"""The objects that were passed to `mmtau.run` directly, by the specs that they were given."""


def is_plugin(spec: str) -> bool:
    """Whether `spec` names a Python object, and not a model such as `ollama/llama3:latest`."""
    return _SPEC.fullmatch(spec) is not None


def name_objects(settings: Any) -> Any:
    """Replaces each Python object in some settings with a spec that `load_plugin` can load."""
    objects: dict[str, object] = {}
    with_specs = _with_specs(settings, objects)
    IN_MEMORY.update(objects)
    return with_specs


def _with_specs(value: Any, objects: dict[str, object]) -> Any:
    """Returns `value` with each object replaced by a spec, and records the objects in `objects`."""
    if isinstance(value, dict):
        return {key: _with_specs(item, objects) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_with_specs(item, objects) for item in value]
    if isinstance(value, Path):
        return str(value)
    if value is None or isinstance(value, str | Real):
        return value
    spec = _unused_spec(value, objects)
    objects[spec] = value
    return spec


def _unused_spec(value: Any, objects: dict[str, object]) -> str:
    """Makes a spec for an object: `module:name`, plus `_2`, `_3` and so on if that is taken."""
    named = value if hasattr(value, "__name__") else type(value)
    # Strip the brackets from a lambda's name, `<lambda>`, to get a valid spec.
    base = f"{named.__module__}:{named.__name__.strip('<>')}"
    spec = base
    number = 1
    while objects.get(spec, value) is not value:
        number += 1
        spec = f"{base}_{number}"
    return spec


def load_plugin(spec: str) -> Any:
    """Imports the object that `spec` names. Any failure is an `InputError`."""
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
            path = user_path(source).resolve()
            module = _import_file(path, _file_digest(path))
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
    """Describes an exception from a user's code in one line, with where in that code it arose."""
    words = explain(error) if isinstance(error, ValidationError) else " ".join(str(error).split())
    description = f"{type(error).__name__}: {words}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if _is_user_file(frame.filename):
            return f"{description} ({Path(frame.filename).name}, line {frame.lineno})"
    return description


def _is_user_file(file: str) -> bool:
    """False for the files of mmtau, of Python and of installed libraries."""
    if file.startswith("<"):
        return False
    mmtau_folder = Path(__file__).parents[1]
    folders = (mmtau_folder, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
    return not any(Path(file).is_relative_to(folder) for folder in folders)


def source_digest(spec: str) -> str:
    """A digest of a plugin's code, which tells on resume whether the code was edited.

    It covers the plugin's file and the modules that the file imports from its own folder. For an
    object in a script or a notebook, it covers only the object's own functions.
    """
    plugin = load_plugin(spec)
    source = spec.rpartition(":")[0]
    file = source if source.endswith(".py") else getattr(sys.modules.get(source), "__file__", None)
    # A script isn't hashed whole, because it also contains the run's settings, which may change on
    # resume. mmtau's own files aren't hashed either.
    if file and source != "__main__" and not source.startswith("mmtau."):
        return _file_digest(user_path(file).resolve())
    return _digest(_source_in_script(plugin).encode())


def _source_in_script(plugin: object) -> str:
    """The source of a function, or of an object's methods, if a script or notebook defines them."""
    plugin_class = plugin if inspect.isclass(plugin) else type(plugin)
    members = [member for _, member in inspect.getmembers(plugin_class)]
    source = ""
    for member in (plugin, *members):
        if inspect.isfunction(member) and member.__module__ == "__main__":
            # Code that was typed at a prompt has no source.
            with suppress(OSError):
                source += inspect.getsource(member)
    return source


def _file_digest(path: Path) -> str:
    sources = [path.read_bytes()]
    for sibling in siblings_of(path).values():
        sources += sibling.sources
    return _digest(b"\0".join(sources))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


@cache
def _import_file(path: Path, digest: str) -> ModuleType:
    """Imports a file. `digest` is part of the cache key, so an edited file is imported again."""
    # The module's name includes the digest and not the path, so objects that are pickled here can
    # be unpickled on another machine that has the same file.
    spec = importlib.util.spec_from_file_location(f"{path.stem}_{digest}", path)
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    # Dataclasses and pydantic look their module up by name while it is being imported.
    sys.modules[spec.name] = module
    with importing_siblings_of(path):
        spec.loader.exec_module(module)
    return module
