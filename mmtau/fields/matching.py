"""Whether a text carries a value, and which values it carries."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import lru_cache, partial
from typing import Literal, get_args

from mmtau.fields import (
    addresses,
    dates,
    emails,
    identifiers,
    money,
    names,
    phones,
    quantities,
    times,
)
from mmtau.fields.spelling import letter, occurrences, stands_alone
from mmtau.fields.tokens import (
    Found,
    Tokens,
    content,
    may_have_digits,
    tokenize,
    tokenize_without_fillers,
)
from mmtau.fields.vocabulary import SEPARATORS
from mmtau.records import FieldKind

Kind = FieldKind | Literal["money", "quantity", "date", "time", "code"]
Span = tuple[int, int]

_FINDERS: dict[str, Callable[[Tokens], Iterable[Found]]] = {
    **{kind: partial(identifiers.shaped, kind) for kind in identifiers.SHAPES},
    "phone": phones.phones,
    "user_id": identifiers.user_ids,
    "email": emails.emails,
    "code": identifiers.codes,
    "name": names.names,
    "address": addresses.addresses,
    "birth_date": dates.birth_dates,
    "date": dates.dates,
    "time": times.times,
    "money": money.prices,
    "quantity": quantities.quantities,
}
_LOCAL_PHONE_DIGITS = 6
"""So many digits end every form of a phone number."""
_BY_MEANING = ("email", "birth_date", "date", "time", "money", "quantity")


def find(kind: Kind, text: str) -> list[str]:
    """The distinct values of a kind in written or recognised text, in the form that tools take."""
    return list(
        dict.fromkeys(found.value for found in _FINDERS[kind](tokenize_without_fillers(text)))
    )


@lru_cache(maxsize=1024)
def normalize(kind: Kind, value: str) -> str:
    """A string that is equal for equal values. Nothing is repaired or cut off."""
    tokens = tokenize(value)
    if kind in _BY_MEANING:
        return _meaning(kind, value) or " ".join(value.casefold().split())
    if kind == "address":
        return addresses.address_forms(value)[0]
    if kind == "name":
        spelled = all(len(token.text) <= 1 for token in tokens)
        return ("" if spelled else " ").join(token.text for token in content(value))
    characters = _characters(tokens, alphabet=kind != "user_id" and "_" not in value)
    if kind == "phone":
        return phones.normal_phone(characters, has_plus=tokens[0].text == "plus")
    shape = identifiers.SHAPES.get(kind)
    return (shape and shape.write(characters)) or characters


def mentions(kind: Kind, value: str, text: str) -> bool:
    """Whether the text carries exactly that value, however it is spelled or spoken."""
    digits = "" if kind in _BY_MEANING else re.sub(r"\D", "", normalize(kind, value))
    if kind == "phone":
        digits = digits[-_LOCAL_PHONE_DIGITS:]
    return may_have_digits(digits, text) and any(
        _matches(kind, value, tokenize_without_fillers(text))
    )


def spans(kind: Kind, value: str, text: str) -> list[Span]:
    """The ranges of characters at which the text carries that value."""
    tokens = tokenize_without_fillers(text)
    matches = _matches(kind, value, tokens)
    return sorted({(tokens[found.first].start, tokens[found.stop - 1].end) for found in matches})


def is_exactly(kind: Kind, text: str) -> bool:
    """Whether the text is one value of that kind and nothing else."""
    tokens = tokenize_without_fillers(text)
    return any(f.first == 0 and tokens[f.stop].kind == "edge" for f in _FINDERS[kind](tokens))


@lru_cache(maxsize=1024)
def _meaning(kind: Kind, value: str) -> str | None:
    """The one date, time, amount or email address that the value is, if it is well-formed."""
    if kind == "date" and re.fullmatch(r"--\d\d-\d\d", value):
        return value
    found = list(_FINDERS["quantity" if kind == "money" else kind](tokenize(value)))
    if len(found) != 1:
        return None
    return money.as_money(Decimal(found[0].value)) if kind == "money" else found[0].value


def _characters(tokens: Tokens, *, alphabet: bool) -> str:
    return "".join(
        (alphabet and letter(token)) or token.text
        for token in tokens
        if token.text not in SEPARATORS
    )


def _matches(kind: Kind, value: str, tokens: Tokens) -> Iterable[Found]:
    wanted = normalize(kind, value)
    if not wanted:
        return ()
    if kind in _BY_MEANING and not _meaning(kind, value):
        return _as_written(value, tokens)
    if kind in _BY_MEANING:
        return _matches_by_meaning(kind, value, wanted, tokens)
    if kind == "name":
        return names.name_occurrences(wanted, tokens)
    if kind == "address":
        return addresses.address_occurrences(value, tokens)
    if kind == "phone":
        return phones.phone_occurrences(wanted, tokens)
    spelled = occurrences(re.sub(r"\W", "", wanted).lower(), tokens)
    matches = [found for found in spelled if stands_alone(tokens, found.first, found.stop)]
    if kind == "zip":
        # A zip code is also carried by its longer form, 19122-4307.
        matches += [found for found in _FINDERS[kind](tokens) if found.value == wanted]
    return matches


def _matches_by_meaning(kind: Kind, value: str, wanted: str, tokens: Tokens) -> Iterable[Found]:
    if kind == "money":
        return money.price_occurrences(value, tokens)
    if kind == "time":
        return times.time_occurrences(wanted, tokens)
    if kind == "date" and wanted.startswith("--"):
        return (found for found in dates.dates(tokens) if found.value.endswith(wanted[1:]))
    return (found for found in _FINDERS[kind](tokens) if found.value == wanted)


def _as_written(value: str, tokens: Tokens) -> Iterator[Found]:
    """A malformed value, such as `June 31st`, is still carried by its own words."""
    wanted = [token.text for token in content(value)]
    for first in range(len(tokens) if wanted else 0):
        stop = first + len(wanted)
        same = [token.text for token in tokens[first:stop]] == wanted
        if same and stands_alone(tokens, first, stop):
            yield Found(value, first, stop)


def critical_kinds() -> tuple[FieldKind, ...]:
    """Returns the names of the built-in kinds of critical field, in the order of reports."""
    return get_args(FieldKind)
