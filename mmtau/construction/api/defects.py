"""The API's deliberate defects: the ways in which it differs from its OpenAPI description.

For example, with the `renamed-field` defect, a response uses a different name for a field than the
description does. This module defines the defects' settings and the four defects that rewrite a
response. backend.py implements the other five.
"""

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
# Ten characters such as 2025-02-25 or 25/02/2025, and perhaps a time such as T09:00:00.
_DATE_AND_TIME = re.compile(r"([\d./-]{10})(T.*)?")

DISTORTIONS: tuple[DefectName, ...] = (
    "mapped-values",
    "flipped-sign",
    "date-format",
    "renamed-field",
)
"""The defects that change how a response is written, in the order in which they apply."""


class Defect(Settings):
    """The settings of one defect. Each kind of defect uses only some of them."""

    tools: tuple[str, ...] = ()
    """The names of the operations that have the defect. Empty means all operations."""
    field: str | None = None
    """The field that the defect affects, at any depth. None means the whole result."""
    to: str = ""
    """The field's new name, or the dates' new format."""
    values: dict[str, str] = {}  # noqa: RUF012
    """Maps a true value to the value shown: a code (mapped-values) or an old one (stale-read)."""
    size: int = 0
    """For pagination, the items per page. For rate-limit, N: every Nth request is refused."""

    def affects(self, tool: str) -> bool:
        """Returns True if the operation named `tool` has this defect."""
        return not self.tools or tool in self.tools


Defects = dict[DefectName, Defect]


def distort(name: DefectName, defect: Defect, body: Any) -> Any:
    """Applies one of the `DISTORTIONS` to a response's body."""
    match name:
        case "renamed-field":
            return rename_field(body, defect.field, defect.to)
        case "flipped-sign":
            return change_values(body, defect.field, lambda number: -number if number else number)
        case "date-format":
            return reformat_dates(body, ISO_DATE, defect.to)
    return map_values(body, defect.field, defect.values)


def rename_field(value: Any, old: str | None, new: str | None) -> Any:
    """Returns a copy of a JSON value with the key `old` renamed, at any depth."""
    if isinstance(value, list):
        return [rename_field(item, old, new) for item in value]
    if not isinstance(value, dict):
        return value
    renamed = {}
    for key, item in value.items():
        renamed[new if key == old else key] = rename_field(item, old, new)
    return renamed


def change_values(
    value: Any, field: str | None, change: Callable[[Any], Any], key: str | None = None
) -> Any:
    """Returns a copy of a JSON value with `change` applied to each value of `field`, at any depth.

    With no field, it changes every value. `key` is the name under which `value` itself was found.
    """
    if isinstance(value, dict):
        return {name: change_values(item, field, change, name) for name, item in value.items()}
    if isinstance(value, list):
        return [change_values(item, field, change, key) for item in value]
    return change(value) if field in (None, key) else value


def map_values(value: Any, field: str | None, values: Mapping[str, str]) -> Any:
    """Replaces each value of `field` that is a key of `values`."""
    return change_values(value, field, lambda leaf: values.get(leaf, leaf))


def reformat_dates(value: Any, old: str, new: str) -> Any:
    """Rewrites every date in a JSON value from the format `old` to `new`, in timestamps too."""

    def rewrite(leaf: Any) -> Any:
        found = _DATE_AND_TIME.fullmatch(leaf) if isinstance(leaf, str) else None
        if not found:
            return leaf
        date, time = found.groups(default="")
        try:
            return dt.datetime.strptime(date, old).strftime(new) + time
        except ValueError:
            return leaf

    return change_values(value, None, rewrite)
