"""Names a call's values `[phone 1]`, `[phone 2]` and so on. A name says nothing about its value."""

import re
from collections import Counter
from collections.abc import Iterable

from mmtau.ingest.calls.redacting.finders.codes import SPELLING
from mmtau.ingest.calls.redacting.finders.names import NAME
from mmtau.ingest.calls.redacting.labels import NUMBER
from mmtau.ingest.calls.redacting.passages import Mention

_VAGUE_KINDS = (NUMBER, SPELLING)


class Placeholders:
    """The placeholders of one call. They are numbered in the order in which they are asked for."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        self._kinds: dict[str, str] = {}
        for mention in mentions:
            value = _without_country_code(mention.value)
            if self._kinds.get(value, NUMBER) in _VAGUE_KINDS:
                self._kinds[value] = mention.kind
        self._names: dict[str, str] = {}
        self._counts = Counter[str]()
        self._parts: dict[str, list[str]] = {}

    def of(self, mention: Mention, part: str | None = None) -> str:
        """The placeholder of a mention, or of the part of it that one turn has.

        Each part has its own, `[card 1 part 2]`, so that a judge doesn't see a repeat.
        """
        value = _without_country_code(mention.value)
        whole = self._whole(value, self._kinds.get(value, mention.kind))
        kind = self._kinds.get(whole, mention.kind)
        if whole not in self._names:
            self._counts[kind] += 1
            self._names[whole] = f"{kind} {self._counts[kind]}"
        part = part or value
        if part == whole or kind == NAME:
            return f"[{self._names[whole]}]"
        parts = self._parts.setdefault(whole, [])
        if part not in parts:
            parts.append(part)
        return f"[{self._names[whole]} part {parts.index(part) + 1}]"

    def _whole(self, value: str, kind: str) -> str:
        """The longest known value that this is a part of, or else the value itself."""
        wholes = [
            other
            for other, its_kind in self._kinds.items()
            if value in other and (kind == its_kind or kind in _VAGUE_KINDS)
        ]
        return max(wholes, key=len, default=value)


def _without_country_code(value: str) -> str:
    return value[1:] if re.fullmatch(r"1\d{10}", value) else value
