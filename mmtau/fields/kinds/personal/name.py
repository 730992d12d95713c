"""People's names, said or spelled.

A *spelling* gives a name letter by letter (`S-H-A-Y-N-E`). A *hint* gives one letter (`Shayne with
a Y`). A *labelled* name says which part is which (`first name Mei, last name Li`).
"""

from collections.abc import Iterable, Iterator
from itertools import combinations

from mmtau.fields.kind import Kind
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, MONTH_NUMBERS, word_set
from mmtau.fields.parsers.labelled_names import labelled_name
from mmtau.fields.parsers.name_spelling import (
    CorrectedName,
    corrected_names,
    divide_spelling,
    hinted_words,
    letter_runs,
)
from mmtau.fields.parsers.name_words import (
    MOST_WORDS_IN_A_NAME,
    can_be_name,
    name_stop,
    plain_words,
    written_name,
)
from mmtau.fields.text.boundaries import stands_alone
from mmtau.fields.text.spelling import is_hyphenated, letter, spelled_occurrences
from mmtau.fields.text.tokenizer import tokens_without_edges
from mmtau.fields.text.tokens import Found, Pause, Tokens, overlap
from mmtau.fields.text.writing_systems import plain_letters

# Words that introduce a name of any length: "my name is Mei".
_NAME_FOLLOWS = {("name", "is"), ("name", "was"), ("name", "of"), ("name",), ("names",)}
# Words that introduce a name only if it has two words or more: "I'm Mei Li".
_FULL_NAME_MAY_FOLLOW = word_set("is am im its under as for")
# Words that introduce a spelling: "spelled M-E-I".
_SPELLING_FOLLOWS = word_set("name spell spelled spelt")


class Name(Kind):
    """A person's name. A known value may also be only a first or a last name."""

    name = "name"
    title = "Name"
    critical = True
    order = 60

    def find(self, tokens: Tokens) -> list[Found]:
        """Returns the names that the text introduces as names, as in `my name is Mei Li`.

        A spelling of the first or last name corrects that word. If the whole name is spelled
        differently from how it was said, both versions are returned, because a long spelling is
        often misheard too.
        """
        said = list(_said_names(tokens))
        candidates = [*said, *_spelled_names(tokens, said)]
        labelled = labelled_name(tokens)
        certain = [labelled.name] if labelled else []
        for corrected in corrected_names(tokens):
            is_new = _overlaps_any(corrected.name, candidates) and not _overlaps_any(
                corrected.name, certain
            )
            if is_new and _replaces_said_name(tokens, corrected, said):
                certain.append(corrected.name)
        others = [name for name in candidates if not _overlaps_any(name, certain)]
        in_order = sorted([*certain, *others], key=lambda name: name.first)
        return list(_apply_hints(in_order, hinted_words(tokens)))

    def normalize(self, value: str) -> str:
        words = [token.text for token in tokens_without_edges(value)]
        is_spelled_out = all(len(word) <= 1 for word in words)
        return "".join(words) if is_spelled_out else " ".join(words)

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        """Yields each place where a known name occurs, unless a hint or spelling contradicts it."""
        letters = normal_form.replace(" ", "")
        hinted = hinted_words(tokens)
        labelled = labelled_name(tokens)
        if any(word in hinted for word in normal_form.split()):
            return
        for found in _places_of_name(normal_form, tokens):
            if not labelled or not overlap(found, labelled.name) or labelled.has_part(letters):
                yield found
        # A name that only a hint gives: "Shane Cole, Shayne with a Y".
        if hinted and not any(spelled_occurrences(letters, tokens)):
            yield from (found for found in self.find(tokens) if _is_part(letters, found.value))


def _overlaps_any(name: Found, others: Iterable[Found]) -> bool:
    return any(overlap(name, other) for other in others)


def _replaces_said_name(tokens: Tokens, corrected: CorrectedName, said: list[Found]) -> bool:
    """Whether a corrected name should replace the name as it was said.

    It should if the spelling covers just one word of the name, or comes between its words.
    """
    heard, name = corrected
    letters_spelled = sum(len(run.value) for run in letter_runs(tokens) if overlap(run, name))
    words = plain_words(name.value)
    spells_one_word = len(words) > 1 and letters_spelled <= max(map(len, words))
    was_said_in_one_piece = any(other.value.split() == heard for other in said)
    return spells_one_word or (len(heard) > 1 and not was_said_in_one_piece)


def _apply_hints(names: list[Found], hinted: dict[str, str | None]) -> Iterator[Found]:
    """Corrects names by hints such as `with a Y`.

    A name is dropped if a hint contradicts it without giving the right word.
    """
    for name in names:
        words = [hinted.get(plain_letters(word), word) for word in name.value.split()]
        if None not in words:
            yield name._replace(value=" ".join(filter(None, words)))


def _said_names(tokens: Tokens) -> Iterator[Found]:
    """Yields the capitalised words introduced as a name: `I'm Mei Li`, `my name is Mei`."""
    stop = 0
    has_found_one = False
    for first, token in enumerate(tokens):
        if first < stop or not can_be_name(token) or token.text in context_words.TITLES:
            continue
        stop = name_stop(tokens, first)
        start = first - 1 if tokens[first - 1].text in context_words.TITLES else first
        before = (tokens[start - 2].text, tokens[start - 1].text)
        is_announced = before in _NAME_FOLLOWS or before[1:] in _NAME_FOLLOWS
        opens_clause = start == 0 or tokens[start].pause >= Pause.COMMA
        closes_clause = tokens[stop].pause >= Pause.COMMA or tokens[stop].text in FUNCTION_WORDS
        is_whole_clause = opens_clause and closes_clause
        is_introduced = before[1] in _FULL_NAME_MAY_FOLLOW or (
            is_whole_clause and not has_found_one
        )
        is_date = tokens[stop - 1].text in MONTH_NUMBERS and tokens[stop].text.isdecimal()
        if is_announced or (is_introduced and stop - first > 1 and not is_date):
            has_found_one = True
            yield Found(written_name(tokens, first, stop), first, stop)


def _spelled_names(tokens: Tokens, said: list[Found]) -> Iterator[Found]:
    """Yields the spellings that are announced as a name, or agree with a name that was said."""
    for run in letter_runs(tokens):
        heard = _name_just_before(tokens, run, said)
        before = {token.text for token in tokens[max(0, run.first - 2) : run.first]}
        is_announced = run.first == 0 or before & _SPELLING_FOLLOWS or (heard and "thats" in before)
        after = tokens[run.stop]
        is_complete = after.pause >= Pause.STOP or after.text in FUNCTION_WORDS or letter(after)
        agrees = heard and (run.value.startswith(heard[0]) or run.value.endswith(heard[-1]))
        if is_complete and (is_announced or agrees):
            yield run._replace(value=" ".join(divide_spelling(tokens, run, heard)).title())


def _name_just_before(tokens: Tokens, run: Found, said: list[Found]) -> list[str]:
    """Returns the words of the name that ends at most three words before a spelling, if any."""
    for name in said:
        if run.first - 3 <= name.stop <= run.first:
            return [token.text for token in tokens[name.first : name.stop]]
    return []


def _places_of_name(name: str, tokens: Tokens) -> Iterator[Found]:
    """Yields the places where a name is said or spelled, unless a spelling overrules it."""
    letters = name.replace(" ", "")
    literal_matches = list(spelled_occurrences(letters, tokens))
    overruled_words: set[str] = set()
    for heard, corrected in _labelled_or_corrected_names(tokens):
        overruled_words |= set(plain_words(" ".join(heard))) - set(plain_words(corrected.value))
        if _is_part(letters, corrected.value) and not literal_matches:
            yield corrected
    is_overruled = not overruled_words.isdisjoint([letters, *name.split()])
    for found in literal_matches:
        if _is_whole_name(tokens, found) and not (is_overruled and _is_in_words(tokens, found)):
            yield found
    # The name may be one part of a full name that was spelled.
    spelled_letters = [token for token in tokens if letter(token)]
    if len(spelled_letters) >= len(letters):
        for found in _spelled_names(tokens, list(_said_names(tokens))):
            if " " in found.value and _is_part(letters, found.value):
                yield found


def _labelled_or_corrected_names(tokens: Tokens) -> list[CorrectedName]:
    """Returns the names that were given in labelled parts or followed by a spelling."""
    corrected = corrected_names(tokens)
    labelled = labelled_name(tokens)
    if not labelled:
        return corrected
    others = [other for other in corrected if not overlap(other.name, labelled.name)]
    return [CorrectedName(labelled.heard, labelled.name), *others]


def _is_part(letters: str, name: str) -> bool:
    """Whether the letters are one or more neighbouring words of the name."""
    words = plain_words(name)
    ranges = combinations(range(len(words) + 1), 2)
    return any("".join(words[start:stop]) == letters for start, stop in ranges)


def _is_in_words(tokens: Tokens, found: Found) -> bool:
    """Whether a name was said in words, and not spelled."""
    words = tokens[found.first : found.stop]
    # "Lima, India" spells Li, but "Mike Lima" is a name.
    is_in_alphabet = all(map(letter, words)) and (len(words) > 2 or len(words) == len(found.value))
    if is_in_alphabet or len(words) > MOST_WORDS_IN_A_NAME:
        return False
    return len(words[0].text) > 1 and len(words[-1].text) > 1


def _is_whole_name(tokens: Tokens, found: Found) -> bool:
    """Whether a name is complete, and not part of `Mary-Jane`, an id or a longer spelling."""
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


KIND = Name()
