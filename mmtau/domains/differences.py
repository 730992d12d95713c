"""Field-by-field comparison of two forks of one state."""

import math
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from mmtau.domains.state import State, Table
from mmtau.records import Difference


def differences(expected: State, actual: State, *, ordered: bool = True) -> list[Difference]:
    """Where the states differ. Only records that either has touched are looked at."""
    found: list[Difference] = []
    for name, part in expected:
        twin = getattr(actual, name)
        if isinstance(part, Table):
            for key in dict.fromkeys(part.touched() + twin.touched()):
                pair = _plain(part.peek(key)), _plain(twin.peek(key))
                found += _compare(f"{name}.{key}", *pair, ordered)
        else:
            found += _compare(name, _plain(part), _plain(twin), ordered)
    return found


def same(first: Any, second: Any) -> bool:
    """Equality of JSON values, blind to float noise."""
    return not any(_compare("", first, second, ordered=True))


def _plain(record: BaseModel | None) -> Any:
    return record and record.model_dump(mode="json")


def _compare(path: str, expected: Any, actual: Any, ordered: bool) -> Iterator[Difference]:
    if expected == actual:
        return
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            yield from _compare(f"{path}.{key}", expected.get(key), actual.get(key), ordered)
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        if not ordered:
            expected, actual = sorted(expected, key=repr), sorted(actual, key=repr)
        for index, pair in enumerate(zip(expected, actual, strict=True)):
            yield from _compare(f"{path}[{index}]", *pair, ordered)
    elif not (
        isinstance(expected, int | float)
        and isinstance(actual, int | float)
        and math.isclose(expected, actual, rel_tol=0, abs_tol=1e-6)
    ):
        yield Difference(path=path, expected=expected, actual=actual)
