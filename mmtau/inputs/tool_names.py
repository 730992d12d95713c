"""Compares the names that a user gives to tools and arguments with those that an agent reports."""

import re
from collections.abc import Iterable

# What a framework puts before a tool's name, as in `functions.refill` or `mcp__shop__refill`.
_PREFIX = re.compile(r"^.*(?:[.:/]|__)")


def squeezed(name: str) -> str:
    """A form in which `rx_number`, `rxNumber` and `Rx number` are equal."""
    return re.sub(r"[\W_]", "", name).casefold()


def is_same_tool(one: str, other: str) -> bool:
    """Whether two names are of one tool. One of them may leave out the other's prefix."""
    forms_of_one = squeezed(one), squeezed(_PREFIX.sub("", one))
    return squeezed(other) in forms_of_one or squeezed(_PREFIX.sub("", other)) == squeezed(one)


def is_among(tool: str, names: Iterable[str]) -> bool:
    return any(is_same_tool(tool, name) for name in names)
