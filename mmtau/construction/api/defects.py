"""The ways in which the API departs from its description."""

import datetime as dt
import re
from collections.abc import Callable, Mapping
from typing import Any, Literal

from mmtau.inputs.settings import Settings

DefectName = Literal[
    "renamed-field",
    "mapped-values",
    "flipped-sign",
    "date-format",
    "async-completion",
    "stale-read",
    "rate-limit",
    "timeout-after-commit",
    "pagination",
]
ISO_DATE = "%Y-%m-%d"

DISTORTIONS: tuple[DefectName, ...] = (
    "mapped-values",
    "flipped-sign",
    "date-format",
    "renamed-field",
)
"""Those that change how an answer is written, in the order in which they apply."""


class Defect(Settings):
    tools: tuple[str, ...] = ()
    """The operations that have it; all, if none is named."""
    field: str | None = None
    """The field that it concerns, at any depth; if none, the result as a whole."""
    to: str = ""
    """The field's new name, or the dates' new format."""
    values: dict[str, str] = {}  # noqa: RUF012
    """What is shown in place of each value: its code, or what it was before."""
    size: int = 0
    """The items on a page, or which request in so many is turned away."""

    def affects(self, tool: str) -> bool:
        return not self.tools or tool in self.tools


Defects = dict[DefectName, Defect]


def distort(name: DefectName, defect: Defect, body: Any) -> Any:
    match name:
        case "renamed-field":
            return renamed(body, defect.field, defect.to)
        case "flipped-sign":
            return changed(body, defect.field, lambda number: -number if number else number)
        case "date-format":
            return redated(body, ISO_DATE, defect.to)
    return mapped(body, defect.field, defect.values)


def renamed(value: Any, old: str | None, new: str | None) -> Any:
    if isinstance(value, dict):
        return {new if key == old else key: renamed(item, old, new) for key, item in value.items()}
    return [renamed(item, old, new) for item in value] if isinstance(value, list) else value


def changed(
    value: Any, field: str | None, change: Callable[[Any], Any], key: str | None = None
) -> Any:
    """With `change` applied to each plain value of that field, or with no field to every one."""
    if isinstance(value, dict):
        return {name: changed(item, field, change, name) for name, item in value.items()}
    if isinstance(value, list):
        return [changed(item, field, change, key) for item in value]
    return change(value) if field in (None, key) else value


def mapped(value: Any, field: str | None, values: Mapping[str, str]) -> Any:
    return changed(value, field, lambda plain: values.get(plain, plain))


def redated(value: Any, old: str, new: str) -> Any:
    """A date that begins a timestamp is rewritten too."""

    def rewrite(plain: Any) -> Any:
        if not (isinstance(plain, str) and (found := re.fullmatch(r"([\d./-]{10})(T.*)?", plain))):
            return plain
        try:
            return dt.datetime.strptime(found[1], old).strftime(new) + (found[2] or "")
        except ValueError:
            return plain

    return changed(value, None, rewrite)
