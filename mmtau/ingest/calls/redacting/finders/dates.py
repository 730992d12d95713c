"""Finds birth dates and cards' expiry dates. Other dates stay, since judges need them."""

from collections.abc import Iterator
from datetime import date

from mmtau.fields.locales.en.vocabulary import MONTH_NUMBERS, word_set
from mmtau.fields.parsers.dates import dates
from mmtau.fields.text.tokens import EDGE_TOKENS, Token
from mmtau.ingest.calls.redacting.labels import kinds_before
from mmtau.ingest.calls.redacting.passages import Mention, Passage

BIRTH_DATE = "birth date"

_KINDS = (BIRTH_DATE, "expiry")
_YEARS_AGO = 10
"""A date that is this old is taken for a birth date, even with no label."""
_INSIDE_A_DATE = word_set("of the slash dash in um uh and oh o")
_MOST_DIGITS = 8


def find_dates(passage: Passage) -> Iterator[Mention]:
    """Yields the old dates, and whatever looks like a date after a label."""
    tokens = passage.tokens
    for found in dates(tokens):
        year = found.value.partition("-")[0]
        if year and int(year) <= date.today().year - _YEARS_AGO:
            yield passage.mention_of(BIRTH_DATE, found)
    for first, stop in _like_dates(passage):
        has_month = any(token.text in MONTH_NUMBERS for token in tokens[first:stop])
        # The agent needn't ask in so many words: "I need two things. Date of birth and zip code."
        expected = passage.topics if has_month and passage.speaker == "caller" else ()
        labels = kinds_before(passage.text, tokens[first].start)[:1]
        labels = labels or [*passage.requested, *expected]
        if kind := next((label for label in labels if label in _KINDS), None):
            parsed = next(dates((*tokens[first:stop], *tokens[-EDGE_TOKENS:]), of_birth=True), None)
            yield passage.mention(kind, first, stop, parsed.value if parsed else None)


def _like_dates(passage: Passage) -> Iterator[tuple[int, int]]:
    """Yields each row of months and numbers, which needn't be a valid date."""
    tokens = passage.tokens
    rows: list[list[int]] = []
    for at, token in enumerate(tokens):
        if not _is_part_of_a_date(token):
            continue
        if rows and all(each.text in _INSIDE_A_DATE for each in tokens[rows[-1][-1] + 1 : at]):
            rows[-1].append(at)
        else:
            rows.append([at])
    for row in rows:
        numbers = [tokens[at].text for at in row if tokens[at].kind != "word"]
        has_month = len(numbers) < len(row)
        digits = len("".join(numbers))
        is_date = digits > 0 if has_month else 1 < digits <= _MOST_DIGITS
        if is_date:
            yield row[0], row[-1] + 1


def _is_part_of_a_date(token: Token) -> bool:
    return token.kind in ("number", "ordinal") or token.text in MONTH_NUMBERS
