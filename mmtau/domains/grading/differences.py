"""Field-by-field comparison of two forks of one state."""

import json
import math
from collections.abc import Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from mmtau.domains.state import State, Table
from mmtau.records import Difference


def differences(expected: State, actual: State, *, ordered: bool = True) -> list[Difference]:
    """Where the states differ. Only records that either has touched are looked at."""
    found: list[Difference] = []
    for name, part in expected:
        twin = getattr(actual, name)
        if isinstance(part, Table):
            for key in dict.fromkeys(part.touched() + twin.touched()):
                found += _between(f"{name}.{key}", part.peek(key), twin.peek(key), ordered)
        else:
            found += _between(name, part, twin, ordered)
    return found


def same(first: Any, second: Any, *, ordered: bool = True) -> bool:
    """Equality of JSON values, blind to float noise."""
    return not any(_compare("", first, second, ordered))


def _between(path: str, expected: object, actual: object, ordered: bool) -> Iterator[Difference]:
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
    elif not (
        isinstance(expected, int | float)
        and isinstance(actual, int | float)
        and math.isclose(expected, actual, rel_tol=0, abs_tol=1e-6)
    ):
        yield Difference(path=path, expected=expected, actual=actual)


def _sort_key(value: Any) -> str:
    return json.dumps(value, sort_keys=True)
