"""The modules that a user's file imports from its own folder.

They are part of its code. Two versions of an agent often have them under the same names, and Python
would give both whichever it met first.
"""

import ast
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from mmtau.errors import InputError


@dataclass
class Neighbour:
    folder: Path
    sources: list[bytes]
    late: bool = field(default=False, compare=False)
    """Whether it is imported inside a function, and so perhaps after another has its name."""


_in_use: dict[str, Neighbour] = {}
_folders: set[Path] = set()


def neighbours_of(path: Path) -> dict[str, Neighbour]:
    """By name, with those that they import in turn."""
    found: dict[str, Neighbour] = {}
    unread = [path.read_bytes()]
    while unread:
        for name, late in _imports(unread.pop()):
            if name not in found and (files := _files_of(path.parent, name)):
                found[name] = Neighbour(path.parent, [file.read_bytes() for file in files])
                unread += found[name].sources
            if name in found:
                found[name].late |= late
    return dict(sorted(found.items()))


@contextmanager
def importing_beside(path: Path) -> Iterator[None]:
    """As when the file is run as a script, its imports find its own neighbours first."""
    _make_way(neighbours_of(path))
    _refuse_hidden_twins(path.parent)
    folder = str(path.parent)
    if folder not in sys.path:
        sys.path.append(folder)
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)


def _make_way(neighbours: dict[str, Neighbour]) -> None:
    """One module that differs is enough, since the others may hold on to it."""
    rivals = {name: _in_use[name] for name in neighbours if name in _in_use}
    for name, rival in rivals.items():
        if rival.folder != neighbours[name].folder and (rival.late or neighbours[name].late):
            raise InputError(
                f"{rival.folder} has a module '{name}' too; import it only at the top of a file, "
                "or give each folder a command of its own"
            )
    if any(rival != neighbours[name] for name, rival in rivals.items()):
        for loaded in [each for each in sys.modules if each.partition(".")[0] in rivals]:
            del sys.modules[loaded]
    _in_use.update(neighbours)
    importlib.invalidate_caches()


def _refuse_hidden_twins(folder: Path) -> None:
    """Code that extends `sys.path` itself has modules which can't be told from its imports."""
    _folders.add(folder)
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str) or "." in name or name in (*_in_use, "mmtau"):
            continue
        home = Path(file).parent if file.endswith("__init__.py") else Path(file)
        if home.stem != name or "site-packages" in home.parts:
            continue
        for other in _folders - {folder}:
            if home.is_relative_to(other) and (folder / home.relative_to(other)).exists():
                raise InputError(
                    f"it would get {home} in place of its own; run each folder by itself"
                )


def _imports(source: bytes) -> Iterator[tuple[str, bool]]:
    # Importing the file will say what is wrong with it.
    with suppress(SyntaxError, ValueError):
        nodes = list(ast.walk(ast.parse(source)))
        functions = (n for n in nodes if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef))
        late = {node for function in functions for node in ast.walk(function)}
        for node in nodes:
            if isinstance(node, ast.Import):
                yield from ((each.name.partition(".")[0], node in late) for each in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0], node in late


def _files_of(folder: Path, name: str) -> list[Path]:
    if name == "mmtau":
        return []
    module = folder / f"{name}.py"
    return [module] if module.is_file() else sorted((folder / name).rglob("*.py"))
