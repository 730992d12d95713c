"""Dates of birth, such as `1985-06-15`."""

from collections.abc import Iterator

from mmtau.fields.kind import ParsedKind
from mmtau.fields.parsers.dates import dates
from mmtau.fields.text.tokens import Found, Tokens


class BirthDate(ParsedKind):
    """A date with a year. A year of two digits is taken to be from 1930 to 2029."""

    name = "birth_date"
    title = "Date of birth"
    critical = True
    order = 70

    def find(self, tokens: Tokens) -> Iterator[Found]:
        for found in dates(tokens, of_birth=True):
            if not found.value.startswith("--"):
                yield found


KIND = BirthDate()
