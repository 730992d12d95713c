"""Names personas and channels for use in conditions.

A *spec* is what the user wrote: a preset such as `hard`, or a path such as `my/Angry.yaml`, whose
name is `angry`.
"""

from collections.abc import Iterable
from pathlib import Path

from mmtau.errors import InputError


def name_of(spec: str) -> str:
    """A preset's own name, or the name of a user's file without its folder and suffix."""
    return Path(spec).stem.lower()


def specs_by_name(what: str, specs: Iterable[str]) -> dict[str, str]:
    """Maps each name to its preset or file. Two files with the same name are refused."""
    by_name: dict[str, str] = {}
    for spec in specs:
        first = by_name.setdefault(name_of(spec), spec)
        if first.lower() != spec.lower():
            raise InputError(f"the {what}s {first} and {spec} have the same name; rename the file")
    return by_name
