"""Email addresses, written or spelled out."""

import re
from collections.abc import Iterator

from mmtau.fields import cues
from mmtau.fields.name_spelling import letter_runs, likeness, name_stop_before
from mmtau.fields.spelling import LONGEST, is_hyphenated, is_plain_word, spelled_before
from mmtau.fields.spelling_hints import spelling_hints
from mmtau.fields.tokens import Found, Pause, Tokens
from mmtau.fields.vocabulary import FUNCTION_WORDS, SEPARATORS

_EMAIL = re.compile(r"\w[\w.+'-]*@(?!www\.)[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}")
_DOMAIN_MARKS = {word: mark for word, mark in SEPARATORS.items() if mark in ".-"} | {"point": "."}
_CLOCK = re.compile(r"[\d.]+[ap]\.m")  # "leaves at 8 a.m."
_WORDS_OF_CONTEXT = 8
_WORDS_BEFORE_HINT = 2  # "..., that's Sara with an H"
_LIKENESS_OF_A_SPELLING = 0.5


def emails(tokens: Tokens) -> Iterator[Found]:
    for at, token in enumerate(tokens):
        if token.text != "at":
            continue
        if token.raw == "@" and not token.gap and not tokens[at + 1].gap:
            found = _with_spoken_ends(tokens, _written_email(tokens, at))
        else:
            domain, stop = _domain(tokens, _domain_start(tokens, at))
            if "." not in domain or _CLOCK.match(domain):
                continue
            user, first = spelled_before(tokens, at)
            found = Found(f"{user}@{domain}", first, stop)
            if token.raw.lower() == "at" and _is_website(tokens, found, at):
                continue
        if _EMAIL.fullmatch(found.value) and not _is_ruled_out_by_hint(tokens, found):
            yield _respelled(tokens, found)


def _with_spoken_ends(tokens: Tokens, email: Found) -> Found:
    """Extends a written address by what is said around it: `john dot smith@example.com dot au`."""
    address, first, stop = email
    mark_before = tokens[first - 1]
    if (
        mark_before.text in ("dot", "underscore", "dash", "hyphen")
        and tokens[first].pause <= Pause.COMMA
    ):
        start_of_name, start = spelled_before(tokens, first)
        if start_of_name[:1].isalnum():
            address, first = start_of_name + address, start
    if tokens[stop].text == "dot" and tokens[stop].pause <= Pause.COMMA:
        end_of_domain, end = _domain(tokens, stop)
        if _EMAIL.fullmatch(address + end_of_domain):
            address, stop = address + end_of_domain, end
    return Found(address, first, stop)


def _is_ruled_out_by_hint(tokens: Tokens, email: Found) -> bool:
    """Whether a hint after the address contradicts it: `sara at example.com, Sara with an H`."""
    for hint in spelling_hints(tokens):
        if email.stop <= hint.first <= email.stop + _WORDS_BEFORE_HINT:
            return hint.value not in email.value.rpartition(".")[0]
    return False


def _respelled(tokens: Tokens, email: Found) -> Found:
    """Corrects an address by a spelling that follows it: `anna at example.com, that's A-N-A`."""
    for run in letter_runs(tokens):
        if run.first >= email.stop and name_stop_before(tokens, run) <= email.stop:
            return email._replace(value=_with_spelling(email.value, run.value))
    return email


def _with_spelling(address: str, letters: str) -> str:
    """Puts spelled letters in place of the word of an address that they are most like."""
    if letters in re.sub("[^a-z]", "", address) and not _is_one_letter_short(address, letters):
        return address
    words = list(re.finditer("[a-z]+", address))
    nearest = max(words, key=lambda word: likeness(word[0], letters))
    if likeness(nearest[0], letters) < _LIKENESS_OF_A_SPELLING:
        return address
    return address[: nearest.start()] + letters + address[nearest.end() :]


def _is_one_letter_short(address: str, letters: str) -> bool:
    """Whether the letters are a word less its last letter, as `A-N-N` is for `anne`."""
    words = re.findall("[a-z]+", address)
    return letters not in words and any(word[:-1] == letters for word in words)


def _domain_start(tokens: Tokens, at: int) -> int:
    """In Indian English, the at sign is `at the rate` or `at the rate of`."""
    if (tokens[at + 1].text, tokens[at + 2].text) == ("the", "rate"):
        return at + 3 + (tokens[at + 3].text == "of")
    return at + 1


def _is_website(tokens: Tokens, found: Found, at: int) -> bool:
    """Tells `You can register at example.com` from `My email is mia at example.com`."""
    if tokens[found.stop].gap == "/" or tokens[found.stop].text in ("slash", "are", "were"):
        return True
    user = tokens[found.first : at]
    words = [token.text for token in user if is_plain_word(token) and not token.is_spelled]
    if not words or not found.value.partition("@")[0].isalnum():
        return False

    context = {t.text for t in tokens[max(0, found.first - _WORDS_OF_CONTEXT) : found.first]}
    before = tokens[found.first - 1].text
    opens_clause = found.first == 0 or user[0].pause >= Pause.COMMA
    if before in cues.EMAIL or (before == "is" and tokens[found.first - 2].text in cues.EMAIL):
        return False
    is_sent_to = before == "to" and bool(context & cues.SENDING)
    is_reached_on = before == "on" and tokens[found.first - 2].text in ("me", "us", "him", "her")
    if not (opens_clause or is_sent_to or is_reached_on or before in cues.BEFORE_EMAIL):
        return True
    starts_as_prose = user[0].raw in ("I", "a", "A") and user[1].raw.islower()
    return starts_as_prose or not cues.BEFORE_WEBSITE.isdisjoint(words)


def _written_email(tokens: Tokens, at: int) -> Found:
    def attached(index: int) -> bool:
        inside = "edge" not in (tokens[index - 1].kind, tokens[index].kind)
        gaps = ("", ".", "-", "'", "’") if index < at else ("", ".", "-")
        return inside and tokens[index].gap in gaps and abs(index - at) < LONGEST

    first, stop = at, at + 1
    while attached(first):
        first -= 1
    while attached(stop):
        stop += 1
    written = tokens[first].raw + "".join(t.gap + t.raw for t in tokens[first + 1 : stop])
    written = written.lower().replace("\\", "").replace("’", "'").removesuffix("'s")
    return Found(written, first, stop)


def _domain(tokens: Tokens, first: int) -> tuple[str, int]:
    domain, stop = "", first
    while stop - first < LONGEST and tokens[stop].pause < Pause.BREAK:
        token, before = tokens[stop], tokens[stop - 1]
        at_mark = token.text in _DOMAIN_MARKS or before.text in _DOMAIN_MARKS
        if token.gap == "/" or (token.text in SEPARATORS and token.text not in _DOMAIN_MARKS):
            break
        if stop > first and not at_mark and token.pause > Pause.NONE:
            ends_in_word = "." in domain and len(before.text) > 1
            spelled = 1 in (len(token.text), len(before.text)) or token.kind == "number"
            if not spelled or ends_in_word or token.text in FUNCTION_WORDS:
                break
        # After a whole domain, "period" ends the sentence.
        if token.text in ("period", "point") and "." in domain and not _is_label(tokens, stop + 1):
            break
        if stop > first and (token.gap == "." or is_hyphenated(tokens, stop)):
            domain += token.gap
        domain, stop = domain + _DOMAIN_MARKS.get(token.text, token.text), stop + 1
    return re.sub(r"\.+", ".", domain), stop


def _is_label(tokens: Tokens, at: int) -> bool:
    """Whether the token can be the last part of a domain, such as `uk`."""
    token = tokens[at]
    is_short_word = token.kind == "word" and len(token.text) <= 3 and token.raw != "I"
    return is_short_word and token.pause < Pause.STOP and token.text not in FUNCTION_WORDS
