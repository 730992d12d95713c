"""Whether a text carries a value, and which values it carries."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import lru_cache, partial
from typing import Literal

from mmtau.fields import identifiers, moments, names, quantities
from mmtau.fields.spelling import is_whole_address, letter, occurrences, stands_alone
from mmtau.fields.tokens import Found, Pause, Tokens, content, may_have_digits, tokenize
from mmtau.fields.vocabulary import SEPARATORS, UNITS
from mmtau.records import FieldKind

Kind = FieldKind | Literal["money", "quantity", "date", "time", "code"]
Span = tuple[int, int]

_LAST_DAY = 31
_NOT_MONEY = {unit.removesuffix("s") for unit in (*UNITS, *UNITS.values(), "percent", "day")}


def _money(tokens: Tokens) -> Iterator[Found]:
    for amount in quantities.amounts(tokens):
        if amount.currency:
            yield Found(_as_money(amount.value), amount.first, amount.stop)


def _as_money(value: Decimal) -> str:
    return f"{value:.2f}" if value == Decimal(f"{value:.2f}") else f"{value.normalize():f}"


def _quantities(tokens: Tokens) -> Iterator[Found]:
    for amount in _measures(tokens):
        yield Found(f"{amount.value.normalize():f}", amount.first, amount.stop)


def _measures(tokens: Tokens) -> Iterator[quantities.Amount]:
    """Amounts other than the day of `June 10` and the hour of `10 AM`."""
    timed = [*moments.dates(tokens), *moments.times(tokens)]
    for amount in quantities.amounts(tokens):
        in_moment = any(found.first <= amount.first < found.stop for found in timed)
        if amount.currency or amount.value > _LAST_DAY or not in_moment:
            yield amount


def _prices(value: str, wanted: str, tokens: Tokens) -> Iterator[Found]:
    """Where the amount is known, `a hundred and fifty` is enough, but not with another unit."""
    [price] = _measures(tokenize(value))
    for amount in _measures(tokens):
        if amount.currency:
            fits = price.currency in (None, amount.currency)
        else:
            unit = tokens[amount.stop]
            fits = unit.pause > Pause.SPACE or unit.text.removesuffix("s") not in _NOT_MONEY
        if fits and _as_money(amount.value) == wanted:
            yield Found(wanted, amount.first, amount.stop)


def _birth_dates(tokens: Tokens) -> Iterator[Found]:
    return (found for found in moments.dates(tokens) if not found.value.startswith("--"))


_FINDERS: dict[str, Callable[[Tokens], Iterable[Found]]] = {
    **{kind: partial(identifiers.shaped, kind) for kind in identifiers.SHAPES},
    "user_id": identifiers.user_ids,
    "email": identifiers.emails,
    "code": identifiers.codes,
    "name": names.names,
    "address": names.addresses,
    "birth_date": _birth_dates,
    "date": moments.dates,
    "time": moments.times,
    "money": _money,
    "quantity": _quantities,
}
_BY_MEANING = ("email", "birth_date", "date", "time", "money", "quantity")


def find(kind: Kind, text: str) -> list[str]:
    """The distinct values of a kind in written or recognised text, in the form that tools take."""
    return list(dict.fromkeys(found.value for found in _FINDERS[kind](_tokens(kind, text))))


@lru_cache(maxsize=1024)
def normalize(kind: Kind, value: str) -> str:
    """A string that is equal for equal values. Nothing is repaired or cut off."""
    tokens = _tokens(kind, value)
    if kind in _BY_MEANING:
        return _meaning(kind, value) or " ".join(value.casefold().split())
    if kind == "address":
        return names.address_forms(value)[0]
    if kind == "name":
        spelled = all(len(token.text) <= 1 for token in tokens)
        return ("" if spelled else " ").join(token.text for token in content(value))
    characters = _characters(tokens, alphabet=kind != "user_id" and "_" not in value)
    shape = identifiers.SHAPES.get(kind)
    return (shape and shape.write(characters)) or characters


def mentions(kind: Kind, value: str, text: str) -> bool:
    """Whether the text carries exactly that value, however it is spelled or spoken."""
    digits = "" if kind in _BY_MEANING else re.sub(r"\D", "", normalize(kind, value))
    return may_have_digits(digits, text) and any(_matches(kind, value, _tokens(kind, text)))


def spans(kind: Kind, value: str, text: str) -> list[Span]:
    """The ranges of characters at which the text carries that value."""
    tokens = _tokens(kind, text)
    matches = _matches(kind, value, tokens)
    return sorted({(tokens[found.first].start, tokens[found.stop - 1].end) for found in matches})


def is_exactly(kind: Kind, text: str) -> bool:
    """Whether the text is one value of that kind and nothing else."""
    tokens = _tokens(kind, text)
    return any(f.first == 0 and tokens[f.stop].kind == "edge" for f in _FINDERS[kind](tokens))


def _tokens(kind: Kind, text: str) -> Tokens:
    tokens = tokenize(text)
    return identifiers.without_country_code(tokens) if kind == "phone" else tokens


@lru_cache(maxsize=1024)
def _meaning(kind: Kind, value: str) -> str | None:
    """The one date, time, amount or email address that the value is, if it is well-formed."""
    if kind == "date" and re.fullmatch(r"--\d\d-\d\d", value):
        return value
    found = list(_FINDERS["quantity" if kind == "money" else kind](tokenize(value)))
    if len(found) != 1:
        return None
    return _as_money(Decimal(found[0].value)) if kind == "money" else found[0].value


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
    if kind == "money":
        return _prices(value, wanted, tokens)
    if kind == "date" and wanted.startswith("--"):
        return (found for found in moments.dates(tokens) if found.value.endswith(wanted[1:]))
    if kind in _BY_MEANING:
        return (found for found in _FINDERS[kind](tokens) if found.value == wanted)
    if kind == "name":
        return names.name_occurrences(wanted, tokens)
    is_whole = is_whole_address if kind == "address" else stands_alone
    targets = names.address_forms(value) if kind == "address" else [re.sub(r"\W", "", wanted)]
    return (
        found
        for target in targets
        for found in occurrences(target.lower(), tokens)
        if is_whole(tokens, found.first, found.stop)
    )


def _as_written(value: str, tokens: Tokens) -> Iterator[Found]:
    """A malformed value, such as `June 31st`, is still carried by its own words."""
    wanted = [token.text for token in content(value)]
    for first in range(len(tokens) if wanted else 0):
        stop = first + len(wanted)
        same = [token.text for token in tokens[first:stop]] == wanted
        if same and stands_alone(tokens, first, stop):
            yield Found(value, first, stop)
