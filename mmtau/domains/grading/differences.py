"""Compares two copies of a domain's database, field by field."""

import json
import math
from collections.abc import Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from mmtau.domains.state import State, Table
from mmtau.records import Difference


def differences(expected: State, actual: State, *, ordered: bool = True) -> list[Difference]:
    """Lists the fields in which two states differ.

    If `ordered` is False, the order of the items in a list is ignored. Both states must be forks
    of the same state, because only the records that either one has touched are compared.
    """
    found: list[Difference] = []
    for name, expected_part in expected:
        actual_part = getattr(actual, name)
        if isinstance(expected_part, Table):
            # `dict.fromkeys` drops duplicates and keeps the order.
            for key in dict.fromkeys(expected_part.touched() + actual_part.touched()):
                found += _compare_records(
                    f"{name}.{key}", expected_part.peek(key), actual_part.peek(key), ordered
                )
        else:
            found += _compare_records(name, expected_part, actual_part, ordered)
    return found


def same(first: Any, second: Any, *, ordered: bool = True) -> bool:
    """Whether two JSON values are equal, apart from floats' rounding errors."""
    return not any(_compare("", first, second, ordered))


def _compare_records(
    path: str, expected: object, actual: object, ordered: bool
) -> Iterator[Difference]:
    return _compare(path, to_jsonable_python(expected), to_jsonable_python(actual), ordered)


def _compare(path: str, expected: Any, actual: Any, ordered: bool) -> Iterator[Difference]:
    if expected == actual:
        return
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            yield from _compare(f"{path}.{key}", expected.get(key), actual.get(key), ordered)
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        if not ordered:
            expected, actual = sorted(expected, key=_sort_key), sorted(actual, key=_sort_key)
        for index, pair in enumerate(zip(expected, actual, strict=True)):
            yield from _compare(f"{path}[{index}]", *pair, ordered)
    elif not _are_close_numbers(expected, actual):
        yield Difference(path=path, expected=expected, actual=actual)


def _are_close_numbers(first: object, second: object) -> bool:
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=0, abs_tol=1e-6)
    return False


def _sort_key(value: Any) -> str:
    return json.dumps(value, sort_keys=True)
