"""People's names."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from mmtau.fields import cues
from mmtau.fields.name_spelling import (
    corrections,
    divide_spelling,
    hinted_words,
    is_name,
    letter_runs,
    name_stop_before,
    respell,
    written,
)
from mmtau.fields.scripts import plain_letters
from mmtau.fields.spelling import is_hyphenated, letter, occurrences, stands_alone
from mmtau.fields.tokens import Found, Pause, Tokens
from mmtau.fields.vocabulary import (
    FUNCTION_WORDS,
    MONTH_NUMBERS,
    word_set,
)

_NAME_FOLLOWS = {("name", "is"), ("name", "was"), ("name", "of"), ("name",), ("names",)}
_FULL_NAME_MAY_FOLLOW = word_set("is am im its under as for")
_SPELLING_FOLLOWS = word_set("name spell spelled spelt")
_TITLES = word_set("mr mrs ms miss dr")
_MOST_WORDS = 6


class LabelledName(NamedTuple):
    """A name given in two labelled parts, as in `first name Mei, last name Li`."""

    heard: list[str]
    """Its words before any spelling corrected them."""
    name: Found
    words_in_first_name: int

    def has_part(self, letters: str) -> bool:
        """Whether the letters are the whole first name, the whole last name, or both."""
        words = _words(self.name.value)
        first_name = "".join(words[: self.words_in_first_name])
        last_name = "".join(words[self.words_in_first_name :])
        return letters in (first_name, last_name, first_name + last_name)


def names(tokens: Tokens) -> list[Found]:
    """Names that are given as such.

    A spelling of the first or last name corrects it. Where the whole name is spelled otherwise
    than it was said, both are found, since a long spelling is often misheard too.
    """
    said = list(_said_names(tokens))
    found = [*said, *_spelled_names(tokens, said)]
    labelled = _labelled_name(tokens)
    settled = [labelled[1]] if labelled else []
    for heard, name in corrections(tokens):
        spelled = sum(len(r.value) for r in letter_runs(tokens) if _overlap(r, name))
        words = _words(name.value)
        is_partial = len(words) > 1 and spelled <= max(map(len, words))
        is_interrupted = len(heard) > 1 and not any(s.value.split() == heard for s in said)
        is_offered = any(_overlap(name, other) for other in found)
        is_new = not any(_overlap(name, other) for other in settled)
        if (is_partial or is_interrupted) and is_offered and is_new:
            settled.append(name)
    rest = [name for name in found if not any(_overlap(name, other) for other in settled)]
    in_order = sorted([*settled, *rest], key=lambda name: name.first)
    return list(_apply_hints(in_order, hinted_words(tokens)))


def _apply_hints(names: list[Found], hinted: dict[str, str | None]) -> Iterator[Found]:
    """Corrects names by hints such as `with a Y`. A name that they only rule out is dropped."""
    for name in names:
        words = [hinted.get(plain_letters(word), word) for word in name.value.split()]
        if None not in words:
            yield name._replace(value=" ".join(filter(None, words)))


def _said_names(tokens: Tokens) -> Iterator[Found]:
    stop, named = 0, False
    for first, token in enumerate(tokens):
        if first < stop or not is_name(token) or token.text in _TITLES:
            continue
        stop = _name_stop(tokens, first)
        lead = first - (tokens[first - 1].text in _TITLES)
        before = (tokens[lead - 2].text, tokens[lead - 1].text)
        announced = before in _NAME_FOLLOWS or before[1:] in _NAME_FOLLOWS
        opens = lead == 0 or tokens[lead].pause >= Pause.COMMA
        closes = tokens[stop].pause >= Pause.COMMA or tokens[stop].text in FUNCTION_WORDS
        offered = before[1] in _FULL_NAME_MAY_FOLLOW or (opens and closes and not named)
        is_date = tokens[stop - 1].text in MONTH_NUMBERS and tokens[stop].text.isdecimal()
        if announced or (offered and stop - first > 1 and not is_date):
            named = True
            yield Found(written(tokens, first, stop), first, stop)


def _spelled_names(tokens: Tokens, said: list[Found]) -> Iterator[Found]:
    """Letters that are announced as a name or agree with one; others are fragments or noise."""
    ending_at = {name.stop: name for name in said}
    for run in letter_runs(tokens):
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
            yield run._replace(value=" ".join(divide_spelling(tokens, run, heard)).title())


def _labelled_name(tokens: Tokens) -> LabelledName | None:
    """`First name Mei, last name Li`, in either order: its words as heard, and the name."""
    parts: dict[str, Found] = {}
    for at, token in enumerate(tokens):
        if token.text not in ("name", "names", "surname"):
            continue
        label = "last" if token.text == "surname" else tokens[at - 1].raw.lower()
        is_first = label in cues.FIRST_NAME_LABELS
        if (is_first or label in cues.LAST_NAME_LABELS) and (part := _labelled_part(tokens, at)):
            parts.setdefault("first" if is_first else "last", part)
    if len(parts) < 2:
        return None
    words = heard = [*parts["first"].value.split(), *parts["last"].value.split()]
    first = min(part.first for part in parts.values())
    stop = max(part.stop for part in parts.values())
    for run in letter_runs(tokens):
        is_inside = first <= run.first and name_stop_before(tokens, run) <= stop
        if is_inside and (corrected := respell(tokens, run, words)):
            words, stop = corrected, max(stop, run.stop)
    name = Found(" ".join(words), first, stop)
    return LabelledName(heard, name, len(parts["first"].value.split()))


def _labelled_part(tokens: Tokens, label: int) -> Found | None:
    """The name in `Mei is my first name` or `first name Mei`."""
    name = label - 4
    is_before = name >= 0 and (tokens[name + 1].text, tokens[name + 2].text) == ("is", "my")
    if is_before and is_name(tokens[name]):
        first = name - is_hyphenated(tokens, name)
        return Found(written(tokens, first, name + 1), first, name + 1)
    return _part_after(tokens, label)


def _part_after(tokens: Tokens, label: int) -> Found | None:
    """The name, said or spelled, that follows the words `first name` or `last name`."""
    first = label + 1
    while tokens[first].text in ("is", "was", "spelled", "spelt"):
        first += 1
    if (letter(tokens[first]) and letter(tokens[first + 1])) or tokens[first + 1].is_spelled:
        for run in letter_runs(tokens):
            if run.first == first:
                return run._replace(value=run.value.title())
    token = tokens[first]
    if is_name(token) or token.raw in cues.NAME_PARTICLES:
        stop = _name_stop(tokens, first)
        return Found(written(tokens, first, stop), first, stop)
    after = tokens[first + 1]
    ends_there = after.pause > Pause.SPACE or after.text in ("and", "last")
    is_word = token.kind == "word" and token.raw.islower() and token.text not in FUNCTION_WORDS
    # In lower case, only what has no capitals anywhere is trusted: "last name is missing" isn't.
    if is_word and (ends_there or after.raw == "first") and not _has_capitals(tokens):
        return Found(token.raw.title(), first, first + 1)
    return None


def _has_capitals(tokens: Tokens) -> bool:
    return any(token.raw[:1].isupper() for token in tokens)


def _name_stop(tokens: Tokens, first: int) -> int:
    """Where a name stops, past hyphens and the `de la` of `Maria de la Cruz`."""
    stop = at = first + 1
    while at - first < _MOST_WORDS and tokens[at].gap in (" ", "-"):
        is_label = tokens[at + 1].text == "name" or tokens[at].text == "surname"
        continues_hyphen = is_hyphenated(tokens, at) and tokens[at].text not in FUNCTION_WORDS
        if (is_name(tokens[at]) or continues_hyphen) and not is_label:
            stop = at + 1
        elif tokens[at].raw not in cues.NAME_PARTICLES:
            break
        at += 1
    return stop


def _settled_names(tokens: Tokens) -> list[tuple[list[str], Found]]:
    """Names that labels or a spelling put together, each with its words as they were heard."""
    corrected = corrections(tokens)
    labelled = _labelled_name(tokens)
    if not labelled:
        return corrected
    return [
        (labelled.heard, labelled.name),
        *(pair for pair in corrected if not _overlap(pair[1], labelled[1])),
    ]


def _overlap(one: Found, other: Found) -> bool:
    return one.first < other.stop and other.first < one.stop


def _words(name: str) -> list[str]:
    return [plain_letters(word) for word in name.split()]


def name_occurrences(name: str, tokens: Tokens) -> Iterator[Found]:
    """Where a name, or a first or last name, is said. It is given in lower case, with spaces."""
    letters = name.replace(" ", "")
    hinted = hinted_words(tokens)
    labelled = _labelled_name(tokens)
    is_ruled_out = not hinted.keys().isdisjoint(name.split())
    for found in _places_of_name(name, tokens):
        cuts_a_part = labelled and _overlap(found, labelled.name) and not labelled.has_part(letters)
        if not cuts_a_part and not is_ruled_out:
            yield found
    if hinted and not any(occurrences(letters, tokens)):
        yield from (found for found in names(tokens) if _is_part(letters, found.value))


def _places_of_name(name: str, tokens: Tokens) -> Iterator[Found]:
    """Yields the places where a name is said or spelled, unless a spelling overrules it."""
    letters = name.replace(" ", "")
    overruled: set[str] = set()
    for heard, settled in _settled_names(tokens):
        overruled |= set(_words(" ".join(heard))) - set(_words(settled.value))
        if _is_part(letters, settled.value) and not any(occurrences(letters, tokens)):
            yield settled
    is_overruled = letters in overruled or not overruled.isdisjoint(name.split())
    for found in occurrences(letters, tokens):
        if _is_whole_name(tokens, found) and not (is_overruled and _is_in_words(tokens, found)):
            yield found
    # A full name that was spelled, of which this may be one part.
    if sum(map(bool, map(letter, tokens))) >= len(letters):
        for found in _spelled_names(tokens, list(_said_names(tokens))):
            if " " in found.value and _is_part(letters, found.value):
                yield found


def _is_part(letters: str, name: str) -> bool:
    """Whether the letters are one or more neighbouring words of the name."""
    words = _words(name)
    ranges = combinations(range(len(words) + 1), 2)
    return any("".join(words[start:stop]) == letters for start, stop in ranges)


def _is_in_words(tokens: Tokens, found: Found) -> bool:
    first, last = tokens[found.first], tokens[found.stop - 1]
    return len(first.text) > 1 and len(last.text) > 1 and found.stop - found.first <= _MOST_WORDS


def _is_whole_name(tokens: Tokens, found: Found) -> bool:
    """False for a piece of `Mary-Jane`, of an identifier, or of a longer spelling."""
    ends = (found.first, found.stop)
    if any(is_hyphenated(tokens, at) for at in ends):
        return False
    in_identifier = any(
        tokens[at].gap in ("", ".") and "edge" not in (tokens[at - 1].kind, tokens[at].kind)
        for at in ends
    )
    if _is_in_words(tokens, found) and not in_identifier:
        return True
    return stands_alone(tokens, found.first, found.stop)
