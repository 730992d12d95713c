"""Dates, such as `2024-05-20`."""

import re
from collections.abc import Iterator

from mmtau.fields.kind import ParsedKind
from mmtau.fields.locales.en.spoken.dates import DATE_RULES
from mmtau.fields.parsers.dates import dates
from mmtau.fields.text.tokens import Found, Tokens


class Date(ParsedKind):
    """A date. Without a year it is written `--05-20`, and matches that day of any year."""

    name = "date"
    title = "Date"
    order = 120
    speech_rules = DATE_RULES

    def find(self, tokens: Tokens) -> Iterator[Found]:
        return dates(tokens)

    def parse(self, value: str) -> str | None:
        return value if re.fullmatch(r"--\d\d-\d\d", value) else super().parse(value)

    def locate_well_formed(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        """Yields each date that equals the value. A value without a year matches any year."""
        ending = normal_form.removeprefix("-")
        return (found for found in dates(tokens) if found.value.endswith(ending))


KIND = Date()
