"""Tracks the modules that a user's Python file imports from its own folder: its *siblings*.

This is needed for two reasons. First, an edit to a sibling must count as an edit to the file when a
run is resumed. Second, `v1/agent.py` and `v2/agent.py` may each import their own `prompts.py`, and
Python would normally give both agents whichever one was imported first.
"""

import ast
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from mmtau.errors import InputError


@dataclass
class Sibling:
    """A module or a package in the same folder as a user's file."""

    folder: Path
    sources: list[bytes]
    """The content of each of its files."""
    imported_late: bool = field(default=False, compare=False)
    """Whether it is imported inside a function, when its name may refer to another sibling."""


# The siblings that an import would currently find, by name.
_current_siblings: dict[str, Sibling] = {}
# Every folder from which a user's file has been imported.
_user_folders: set[Path] = set()


def siblings_of(path: Path) -> dict[str, Sibling]:
    """The siblings that a file imports, and those that they import in turn, by name."""
    found: dict[str, Sibling] = {}
    unread = [path.read_bytes()]
    while unread:
        for name, in_function in _imports(unread.pop()):
            if name not in found:
                files = _files_of(path.parent, name)
                if not files:
                    continue
                found[name] = Sibling(path.parent, [file.read_bytes() for file in files])
                unread += found[name].sources
            if in_function:
                found[name].imported_late = True
    return dict(sorted(found.items()))


@contextmanager
def importing_siblings_of(path: Path) -> Iterator[None]:
    """Makes imports find the file's siblings first, as when it is run as a script."""
    _replace_current_siblings(siblings_of(path))
    _refuse_untracked_clashes(path.parent)
    folder = str(path.parent)
    # The folder stays at the end of the path afterwards, for imports inside functions.
    if folder not in sys.path:
        sys.path.append(folder)
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)


def _replace_current_siblings(siblings: dict[str, Sibling]) -> None:
    """Unloads the earlier modules that have these siblings' names, so that these are imported."""
    earlier = {name: _current_siblings[name] for name in siblings if name in _current_siblings}
    for name, old in earlier.items():
        new = siblings[name]
        if old.folder != new.folder and (old.imported_late or new.imported_late):
            raise InputError(
                f"{old.folder} has a module '{name}' too; import it only at the top of a file, "
                "or give each folder a command of its own"
            )
    # If one differs, all are unloaded, since the others may hold a reference to it.
    if any(old != siblings[name] for name, old in earlier.items()):
        for module_name in list(sys.modules):
            if _top_package(module_name) in earlier:
                del sys.modules[module_name]
    _current_siblings.update(siblings)
    importlib.invalidate_caches()


def _refuse_untracked_clashes(folder: Path) -> None:
    """Refuses a folder that has its own copy of a module already loaded from another user folder.

    Code that extends `sys.path` itself imports modules that `siblings_of` can't find.
    """
    _user_folders.add(folder)
    for loaded in _untracked_modules():
        for other in _user_folders - {folder}:
            if loaded.is_relative_to(other) and (folder / loaded.relative_to(other)).exists():
                raise InputError(
                    f"it would get {loaded} in place of its own; run each folder by itself"
                )


def _untracked_modules() -> Iterator[Path]:
    """Where each loaded top-level module is, except for installed ones and known siblings."""
    for name, module in list(sys.modules.items()):
        if "." in name or name == "mmtau" or name in _current_siblings:
            continue
        # Read `__dict__` directly, because `module.__file__` would make a lazy module load.
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str):
            continue
        location = Path(file).parent if file.endswith("__init__.py") else Path(file)
        if location.stem == name and "site-packages" not in location.parts:
            yield location


def _imports(source: bytes) -> Iterator[tuple[str, bool]]:
    """The top-level name of each absolute import, and whether the import is inside a function."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        # The error is reported later, when the file is imported.
        return
    in_functions: set[ast.AST] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            in_functions.update(ast.walk(node))
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for imported in node.names:
                yield _top_package(imported.name), node in in_functions
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield _top_package(node.module), node in in_functions


def _top_package(module_name: str) -> str:
    return module_name.partition(".")[0]


def _files_of(folder: Path, name: str) -> list[Path]:
    """The Python files of the module or package `name`, if `folder` has one."""
    if name == "mmtau":
        return []
    module = folder / f"{name}.py"
    return [module] if module.is_file() else sorted((folder / name).rglob("*.py"))
