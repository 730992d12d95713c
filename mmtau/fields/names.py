"""People's names and street addresses."""

import re
from collections.abc import Iterator

from mmtau.fields.spelling import letter, occurrences, stands_alone
from mmtau.fields.tokens import Found, Pause, Token, Tokens, content
from mmtau.fields.vocabulary import (
    FUNCTION_WORDS,
    MONTH_NUMBERS,
    SEPARATORS,
    STATES,
    STREET_WORDS,
    word_set,
)

_NAME_FOLLOWS = {("name", "is"), ("name", "was"), ("name", "of"), ("name",), ("names",)}
_FULL_NAME_MAY_FOLLOW = word_set("is am im its under as for")
_SPELLING_FOLLOWS = word_set("name spell spelled spelt")
_TITLES = word_set("mr mrs ms miss dr")
_NOT_NAMES = FUNCTION_WORDS | word_set(
    "good morning afternoon evening mode data network service settings calling saver card"
)
_STREETS = {*STREET_WORDS.values(), "way", "circle", "terrace"} - {"suite", "apartment"}


def names(tokens: Tokens) -> list[Found]:
    """Names that are given as such. One that is said and then spelled otherwise counts twice."""
    said = list(_said_names(tokens))
    return sorted([*said, *_spelled_names(tokens, said)], key=lambda name: name.first)


def _said_names(tokens: Tokens) -> Iterator[Found]:
    stop, named = 0, False
    for first, token in enumerate(tokens):
        if first < stop or not _is_name(token) or token.text in _TITLES:
            continue
        stop = first + 1
        while _is_name(tokens[stop]) and tokens[stop].gap in (" ", "-") and stop - first < 5:
            stop += 1
        lead = first - (tokens[first - 1].text in _TITLES)
        before = (tokens[lead - 2].text, tokens[lead - 1].text)
        announced = before in _NAME_FOLLOWS or before[1:] in _NAME_FOLLOWS
        opens = lead == 0 or tokens[lead].pause >= Pause.COMMA
        closes = tokens[stop].pause >= Pause.COMMA or tokens[stop].text in FUNCTION_WORDS
        offered = before[1] in _FULL_NAME_MAY_FOLLOW or (opens and closes and not named)
        is_date = tokens[stop - 1].text in MONTH_NUMBERS and tokens[stop].text.isdecimal()
        if announced or (offered and stop - first > 1 and not is_date):
            named = True
            rest = "".join(part.gap + part.raw for part in tokens[first + 1 : stop])
            yield Found(re.sub("['’]s$", "", token.raw + rest), first, stop)


def _is_name(token: Token) -> bool:
    capitalised = token.raw[:1].isupper() and not token.raw.isupper()
    return capitalised and token.kind == "word" and token.text not in _NOT_NAMES


def _spelled_names(tokens: Tokens, said: list[Found]) -> Iterator[Found]:
    """Letters that are announced as a name or agree with one; others are fragments or noise."""
    ending_at = {name.stop: name for name in said}
    for run in _letter_runs(tokens):
        name = next(
            (ending_at[at] for at in range(run.first - 3, run.first + 1) if at in ending_at), None
        )
        heard = [token.text for token in tokens[name.first : name.stop]] if name else []
        before = {token.text for token in tokens[max(0, run.first - 2) : run.first]}
        announced = run.first == 0 or before & _SPELLING_FOLLOWS or (name and "thats" in before)
        after = tokens[run.stop]
        complete = after.pause >= Pause.STOP or after.text in FUNCTION_WORDS or letter(after)
        agrees = heard and (run.value.startswith(heard[0]) or run.value.endswith(heard[-1]))
        if complete and (announced or agrees):
            yield run._replace(value=" ".join(_parts(tokens, run, heard)).title())


def _letter_runs(tokens: Tokens) -> Iterator[Found]:
    stop = 0
    for first in range(len(tokens)):
        if first >= stop and _is_letter(tokens, first):
            letters, stop = [], first
            while _is_letter(tokens, stop) and (
                stop == first or tokens[stop].pause < Pause.BREAK or tokens[stop].gap == "; "
            ):
                letters.append(letter(tokens[stop]) or tokens[stop].text)
                stop += 1
            in_code = tokens[stop].kind == "number" or tokens[stop].text in SEPARATORS
            if len(letters) > 1 and not in_code:
                yield Found("".join(letters), first, stop)


def _is_letter(tokens: Tokens, at: int) -> bool:
    token = tokens[at]
    if not letter(token):
        return token.kind == "word" and token.raw.lower().startswith("double ")
    after = tokens[at + 1]
    starts_clause = after.kind == "word" and after.gap == " " and not letter(after)
    is_word = token.text in ("i", "a") and starts_clause and token.pause > tokens[at - 1].pause
    return not is_word


def _parts(tokens: Tokens, run: Found, heard: list[str]) -> list[str]:
    """Where a spelled name divides: by the name as it was said, or else at its longest pause."""
    letters = run.value
    if len(heard) > 1:
        given, family = heard[0], heard[-1]
        if letters in heard:
            return heard
        if len(letters) <= max(len(given), len(family)) + 1:
            return [letters]
        if letters.startswith(given) and len(letters) > len(given) + 1:
            return [given, letters.removeprefix(given)]
        if letters.endswith(family) and len(letters) > len(family) + 1:
            return [letters.removesuffix(family), family]
    pauses = [token.pause for token in tokens[run.first + 1 : run.stop]]
    if len(pauses) == len(letters) - 1 and pauses.count(max(pauses)) == 1:
        cut = pauses.index(max(pauses)) + 1
        if 1 < cut < len(letters) - 1:
            return [letters[:cut], letters[cut:]]
    return [letters]


def name_occurrences(name: str, tokens: Tokens) -> Iterator[Found]:
    """`name` is in lower case, with a space between its parts."""
    for found in occurrences(name.replace(" ", ""), tokens):
        first, last = tokens[found.first], tokens[found.stop - 1]
        in_words = len(first.text) > 1 and len(last.text) > 1 and found.stop - found.first <= 4
        in_identifier = any(
            tokens[at].gap in ("", ".") and "edge" not in (tokens[at - 1].kind, tokens[at].kind)
            for at in (found.first, found.stop)
        )
        if (in_words and not in_identifier) or stands_alone(tokens, found.first, found.stop):
            yield found
    # A full name that was spelled, of which this may be one part.
    if sum(map(bool, map(letter, tokens))) >= len(name.replace(" ", "")):
        for found in _spelled_names(tokens, list(_said_names(tokens))):
            if " " in found.value and f" {name} " in f" {found.value.lower()} ":
                yield found


def addresses(tokens: Tokens) -> Iterator[Found]:
    """Street lines, such as `943 Maple Drive`."""
    for last, token in enumerate(tokens):
        street = STREET_WORDS.get(token.text, token.text)
        if street not in _STREETS:
            continue
        named = last
        while last - named < 3 and (
            _is_name(tokens[named - 1]) or tokens[named - 1].kind == "ordinal"
        ):
            named -= 1
        first = named
        while tokens[first - 1].kind == "number" and tokens[first].pause <= Pause.SPACE:
            first -= 1
        if first < named < last:
            number = "".join(digit.text for digit in tokens[first:named])
            words = [number, *(word.raw for word in tokens[named:last]), street.title()]
            yield Found(" ".join(words), first, last + 1)


def address_forms(address: str) -> list[str]:
    """The address with street words in full; first with a state's name, then with its code."""
    tokens = content(address)
    with_name, with_code = [], []
    for at, token in enumerate(tokens):
        is_state = token.text in STATES and (token.raw.isupper() or at == len(tokens) - 1)
        is_state = is_state and not (token.text in STREET_WORDS and token.gap == " ")
        word = token.text if is_state else STREET_WORDS.get(token.text, token.text)
        with_name.append(STATES[word].replace(" ", "") if is_state else word)
        with_code.append(word)
    return list(dict.fromkeys(["".join(with_name), "".join(with_code)]))
