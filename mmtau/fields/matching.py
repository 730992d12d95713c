"""Whether a text carries a value, and which values it carries."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import lru_cache, partial
from typing import Literal

from mmtau.fields import identifiers, names, quantities
from mmtau.fields.spelling import letter, occurrences, stands_alone
from mmtau.fields.tokens import Found, Pause, Tokens, content, tokenize
from mmtau.fields.vocabulary import SEPARATORS
from mmtau.fields.alignment import comparable_words
from mmtau.records import FieldKind

Kind = FieldKind | Literal["money", "quantity", "date", "time", "code"]
Span = tuple[int, int]


def _money(tokens: Tokens) -> Iterator[Found]:
    for amount in quantities.amounts(tokens):
        if amount.currency:
            yield Found(_as_money(amount.value), amount.first, amount.stop)


def _as_money(value: Decimal) -> str:
    return f"{value:.2f}" if value == Decimal(f"{value:.2f}") else f"{value.normalize():f}"


def _quantities(tokens: Tokens) -> Iterator[Found]:
    for amount in quantities.amounts(tokens):
        yield Found(f"{amount.value.normalize():f}", amount.first, amount.stop)


def _birth_dates(tokens: Tokens) -> Iterator[Found]:
    return (found for found in quantities.dates(tokens) if not found.value.startswith("--"))


_FINDERS: dict[str, Callable[[Tokens], Iterable[Found]]] = {
    **{kind: partial(identifiers.shaped, kind) for kind in identifiers.SHAPES},
    "user_id": identifiers.user_ids,
    "email": identifiers.emails,
    "code": identifiers.codes,
    "name": names.names,
    "address": names.addresses,
    "birth_date": _birth_dates,
    "date": quantities.dates,
    "time": quantities.times,
    "money": _money,
    "quantity": _quantities,
}
_BY_MEANING = ("email", "birth_date", "date", "time", "money", "quantity")


def find(kind: Kind, text: str) -> list[str]:
    """The distinct values of a kind in written or recognised text, in the form that tools take."""
    return list(dict.fromkeys(found.value for found in _FINDERS[kind](_tokens(kind, text))))


@lru_cache(maxsize=1024)
def normalize(kind: Kind, value: str) -> str:
    """A string that is equal for equal values. A malformed value equals no well-formed one."""
    tokens = _tokens(kind, value)
    if kind in _BY_MEANING:
        found = list(_FINDERS["quantity" if kind == "money" else kind](tokens))
        if len(found) != 1:
            return " ".join(value.casefold().split())
        return _as_money(Decimal(found[0].value)) if kind == "money" else found[0].value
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
    return any(_matches(kind, value, _tokens(kind, text)))


def spans(kind: Kind, value: str, text: str) -> list[Span]:
    """The ranges of characters at which the text carries that value."""
    tokens = _tokens(kind, text)
    matches = _matches(kind, value, tokens)
    return sorted({(tokens[found.first].start, tokens[found.stop - 1].end) for found in matches})


def tells(required: str, text: str) -> bool:
    """Whether an amount, a count, an id or some words are told whole, in whatever form."""
    required = required.strip()
    if re.fullmatch(r"[-+]?[$€£]?(0|[1-9][\d,]*)(\.\d+)?", required):
        return mentions("quantity", required, text) or _told_by_digits(required, text)
    tokens = tokenize(required)
    for kind in ("email", "date", "time", "money"):
        whole = any(f.first == 0 and tokens[f.stop].kind == "edge" for f in _FINDERS[kind](tokens))
        if whole:
            return mentions(kind, required, text)
    if not content(required):
        return required in text
    return _told_in_words(required, text)


def _tokens(kind: Kind, text: str) -> Tokens:
    tokens = tokenize(text)
    return identifiers.without_country_code(tokens) if kind == "phone" else tokens


def _characters(tokens: Tokens, *, alphabet: bool) -> str:
    return "".join(
        (alphabet and letter(token)) or token.text
        for at, token in enumerate(tokens)
        if token.text not in SEPARATORS and not (token.text == "1" and tokens[at - 1].text == "plus")
    )


def _matches(kind: Kind, value: str, tokens: Tokens) -> Iterable[Found]:
    wanted = normalize(kind, value)
    if not wanted:
        return ()
    if kind == "money":
        # Where the amount is known, "a hundred and fifty" is enough without "dollars".
        return (f for f in _quantities(tokens) if _as_money(Decimal(f.value)) == wanted)
    if kind == "date" and wanted.startswith("--"):
        return (found for found in quantities.dates(tokens) if found.value.endswith(wanted[1:]))
    if kind in _BY_MEANING:
        return (found for found in _FINDERS[kind](tokens) if found.value == wanted)
    if kind == "name":
        return names.name_occurrences(wanted, tokens)
    targets = names.address_forms(value) if kind == "address" else [re.sub(r"\W", "", wanted)]
    return (
        found
        for target in targets
        for found in occurrences(target.lower(), tokens)
        if _is_whole(kind, tokens, found)
    )


def _is_whole(kind: Kind, tokens: Tokens, found: Found) -> bool:
    if kind != "address":
        return stands_alone(tokens, found.first, found.stop)
    # The commas inside an address say nothing of how its numbers are grouped.
    return not any(
        tokens[at - 1].kind == tokens[at].kind == "number" and tokens[at].pause <= Pause.SPACE
        for at in (found.first, found.stop)
    )


def _told_by_digits(required: str, text: str) -> bool:
    """A whole number that is read out like an id: `one two eight six`, `twelve eighty-six`."""
    if not required.isdigit() or len(required) < 3:
        return False
    tokens = tokenize(text)
    for found in occurrences(required, tokens):
        inside = tokens[found.first + 1 : found.stop]
        is_list = len(required) < 5 and any(t.pause > Pause.SPACE and t.text[1:] for t in inside)
        regrouped = any(token.gap != "," for token in inside) and not is_list
        plain = all(t.kind == "number" and t.gap not in (".", ":", "/") for t in inside)
        labelled = not inside and tokens[found.first - 1].text == "underscore"
        if labelled or (regrouped and plain and stands_alone(tokens, found.first, found.stop)):
            return True
    return False


def _told_in_words(required: str, text: str) -> bool:
    tokens = content(required)
    is_measure = tokens[0].kind == "number" and tokens[-1].kind == "word" and len(tokens[-1].text) > 1
    if is_measure and (measure := next(quantities.amounts(tokenize(required)), None)):
        return _told_measure(measure, required, text)
    if any(token.kind == "number" for token in tokens) and " " not in required:
        return mentions("code", required, text)
    return mentions("address", required, text)


def _told_measure(measure: quantities.Amount, required: str, text: str) -> bool:
    """`64GB` or `20 hours`: the same amount, and then the same words."""
    unit = comparable_words(required[tokenize(required)[measure.stop].start :])
    wanted = "".join(word.text.removesuffix("s") for word in unit)
    tokens = tokenize(text)
    for amount in quantities.amounts(tokens):
        if amount.value == measure.value and tokens[amount.stop].kind != "edge":
            start = tokens[amount.stop].start
            after = comparable_words(text[start : start + 20 * len(unit) + 20])[: len(unit)]
            if "".join(word.text.removesuffix("s") for word in after) == wanted:
                return True
    return " " in required and mentions("address", required, text) and len(unit) > 1
