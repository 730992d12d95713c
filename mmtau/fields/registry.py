"""Looks up kinds of field by name: the built-in ones, and those that users add."""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from mmtau.errors import InputError
from mmtau.fields.kind import Kind

_KINDS_PACKAGE = "mmtau.fields.kinds"
_added_kinds: dict[str, Kind] = {}
_kinds_in_use: list[Kind] = []
"""The kinds that the configs of the open runs define. Of two with one name, the later counts."""
_on_change: list[Callable[[], None]] = []


@cache
def built_in_kinds() -> dict[str, Kind]:
    """Returns the `KIND` of each module under `kinds/`, by name and in order."""
    folders = import_module(_KINDS_PACKAGE).__path__
    modules = pkgutil.walk_packages(folders, prefix=f"{_KINDS_PACKAGE}.")
    kinds: list[Kind] = [import_module(module.name).KIND for module in modules if not module.ispkg]
    kinds.sort(key=lambda kind: (kind.order, kind.name))
    return {kind.name: kind for kind in kinds}


def kind_named(name: str) -> Kind:
    """Returns the kind of that name.

    An unknown name gives the kind `code`, since a stored run may contain a user's kind whose domain
    this process never loaded.
    """
    built_in = built_in_kinds()
    own = configured_kinds().get(name) or _added_kinds.get(name)
    return built_in.get(name) or own or built_in["code"]


def configured_kinds() -> dict[str, Kind]:
    """Returns the kinds that are in use through `using_kinds`, by name."""
    return {kind.name: kind for kind in _kinds_in_use}


@contextmanager
def using_kinds(kinds: Iterable[Kind]) -> Iterator[None]:
    """Adds a run's kinds for the length of the block, so that they don't affect the next run."""
    kinds = list(kinds)
    _kinds_in_use.extend(kinds)
    try:
        if kinds:
            _announce_change()
        yield
    finally:
        for kind in kinds:
            _kinds_in_use.remove(kind)
        if kinds:
            _announce_change()


def when_kinds_change(*callbacks: Callable[[], None]) -> None:
    """Registers functions that clear caches whose contents depend on the kinds in use."""
    _on_change.extend(callbacks)


def _announce_change() -> None:
    for callback in _on_change:
        callback()


def critical_kinds() -> tuple[str, ...]:
    """Returns the names of all kinds of critical field: the built-in ones, then the added ones."""
    built_in = [kind.name for kind in built_in_kinds().values() if kind.critical]
    return (*built_in, *sorted(_added_kinds | configured_kinds()))


def register_kind(kind: Kind) -> None:
    """Adds a user's kind. It replaces one of the same name, so that a domain can be reloaded."""
    if kind.name not in built_in_kinds():
        _added_kinds[kind.name] = kind
    elif kind is not built_in_kinds()[kind.name]:
        raise InputError(f"'{kind.name}' is a built-in kind of field; give yours another name")


def check_critical_kind(name: str, where: str) -> None:
    """Raises InputError unless `name` is a critical kind. The message starts with `where`."""
    if name not in critical_kinds():
        raise InputError(
            f"{where}: the kind must be one of {', '.join(critical_kinds())}; "
            "to add your own, define it under 'fields' in the config, or mark a tool's argument "
            "with critical(PatternKind(name, pattern))"
        )
