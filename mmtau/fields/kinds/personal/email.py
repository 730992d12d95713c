"""Email addresses, written or spelled out."""

import re
from collections.abc import Iterator

from mmtau.fields.kind import ParsedKind
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, SEPARATORS
from mmtau.fields.parsers.name_spelling import letter_runs, similarity, stop_of_spelled_word
from mmtau.fields.rewriting import Match
from mmtau.fields.spoken.pronunciation import mark_identifier, spell
from mmtau.fields.text.spelling import MOST_TOKENS_IN_A_CODE, is_hyphenated, is_plain_word
from mmtau.fields.text.spelling_hints import fits_hint, spelling_hints
from mmtau.fields.text.tokens import Found, Pause, Tokens, skip_word
from mmtau.fields.text.user_names import user_name_before

# A whole address in lower case, such as al.b2@example.com.
_EMAIL = re.compile(r"\w[\w.+'-]*@(?!www\.)[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}")
# The words for the punctuation in a domain, such as "dot" and "dash".
_DOMAIN_PUNCTUATION = {word: mark for word, mark in SEPARATORS.items() if mark in ".-"} | {
    "point": "."
}
_CLOCK = re.compile(r"[\d.]+[ap]\.m")  # The "8 a.m." of "leaves at 8 a.m." is not a domain.
# How many words before an address are searched for a word such as "send".
_WORDS_OF_CONTEXT = 8
# The most words between an address and a hint, as in "..., that's Sara with an H".
_WORDS_BEFORE_HINT = 2
_MIN_SPELLING_SIMILARITY = 0.5
# A written address within a text, in two groups: the user name and the domain.
WRITTEN_EMAIL = r"(?<![\w.+-])([\w.+-]++(?:'[\w.+-]++){0,3})@([\w-]++(?:\.[\w-]++)++)"


def _say_email(match: Match) -> str:
    """Spells the user name, and says the domain in words."""
    domain = spell(match[2].lower(), keep_words=True).replace(", dot, ", " dot ")
    return mark_identifier(f"{spell(match[1])}, at {domain}")


class Email(ParsedKind):
    """An email address. A website, as in `register at example.com`, doesn't count."""

    name = "email"
    title = "Email address"
    critical = True
    order = 100
    speech_rules = ((WRITTEN_EMAIL, _say_email),)
    is_spoken_first = True
    is_read_out = True

    def find(self, tokens: Tokens) -> Iterator[Found]:
        """Yields each address around an `@` or the word `at`, corrected by any spelling of it."""
        for at, token in enumerate(tokens):
            if token.text != "at":
                continue
            found: Found | None
            if token.raw == "@" and not token.gap and not tokens[at + 1].gap:
                found = _with_spoken_ends(tokens, _written_email(tokens, at))
            else:
                found = _spoken_email(tokens, at)
            if found and _EMAIL.fullmatch(found.value) and not _is_ruled_out_by_hint(tokens, found):
                yield _respelled(tokens, found)


def _written_email(tokens: Tokens, at: int) -> Found:
    """Reads the address around the `@` at `at`."""

    def is_attached(index: int) -> bool:
        inside = "edge" not in (tokens[index - 1].kind, tokens[index].kind)
        gaps = ("", ".", "-", "'", "’") if index < at else ("", ".", "-")
        return inside and tokens[index].gap in gaps and abs(index - at) < MOST_TOKENS_IN_A_CODE

    first, stop = at, at + 1
    while is_attached(first):
        first -= 1
    while is_attached(stop):
        stop += 1
    address = tokens[first].raw + "".join(
        token.gap + token.raw for token in tokens[first + 1 : stop]
    )
    address = address.lower().replace("\\", "").replace("’", "'").removesuffix("'s")
    return Found(address, first, stop)


def _with_spoken_ends(tokens: Tokens, email: Found) -> Found:
    """Extends a written address by what is said around it: `john dot smith@example.com dot au`."""
    address, first, stop = email
    word_before = tokens[first - 1]
    if (
        word_before.text in ("dot", "underscore", "dash", "hyphen")
        and tokens[first].pause <= Pause.COMMA
    ):
        start_of_name, start = user_name_before(tokens, first)
        if start_of_name[:1].isalnum():
            address, first = start_of_name + address, start
    if tokens[stop].text == "dot" and tokens[stop].pause <= Pause.COMMA:
        end_of_domain, end = _domain(tokens, stop)
        if _EMAIL.fullmatch(address + end_of_domain):
            address, stop = address + end_of_domain, end
    return Found(address, first, stop)


def _spoken_email(tokens: Tokens, at: int) -> Found | None:
    """Reads the address around the word `at`, or returns None if there is none."""
    domain, stop = _domain(tokens, _domain_start(tokens, at))
    if "." not in domain or _CLOCK.match(domain):
        return None
    user, first = user_name_before(tokens, at)
    found = Found(f"{user}@{domain}", first, stop)
    if tokens[at].raw.lower() == "at" and _is_website(tokens, found, at):
        return None
    return found


def _domain_start(tokens: Tokens, at: int) -> int:
    """Returns the index after the at sign, which in Indian English is `at the rate (of)`."""
    if (tokens[at + 1].text, tokens[at + 2].text) == ("the", "rate"):
        return skip_word(tokens, at + 3, "of")
    return at + 1


def _domain(tokens: Tokens, first: int) -> tuple[str, int]:
    """Reads a spoken domain, such as `g mail dot com`. Returns it and the index after it."""
    domain, stop = "", first
    while stop - first < MOST_TOKENS_IN_A_CODE and tokens[stop].pause < Pause.BREAK:
        token, before = tokens[stop], tokens[stop - 1]
        beside_punctuation = token.text in _DOMAIN_PUNCTUATION or before.text in _DOMAIN_PUNCTUATION
        if token.gap == "/" or (token.text in SEPARATORS and token.text not in _DOMAIN_PUNCTUATION):
            break
        if stop > first and not beside_punctuation and token.pause > Pause.NONE:
            # Without a "dot" or "dash", a domain continues past a space only while it is being
            # spelled, as in "g mail".
            ends_in_word = "." in domain and len(before.text) > 1
            spelled = 1 in (len(token.text), len(before.text)) or token.kind == "number"
            if not spelled or ends_in_word or token.text in FUNCTION_WORDS:
                break
        # After a whole domain, "period" ends the sentence.
        if (
            token.text in ("period", "point")
            and "." in domain
            and not _can_end_domain(tokens, stop + 1)
        ):
            break
        if stop > first and (token.gap == "." or is_hyphenated(tokens, stop)):
            domain += token.gap
        domain += _DOMAIN_PUNCTUATION.get(token.text, token.text)
        stop += 1
    return re.sub(r"\.+", ".", domain), stop


def _can_end_domain(tokens: Tokens, at: int) -> bool:
    """Whether the token can be the last part of a domain, such as `uk`."""
    token = tokens[at]
    is_short_word = token.kind == "word" and len(token.text) <= 3 and token.raw != "I"
    return is_short_word and token.pause < Pause.STOP and token.text not in FUNCTION_WORDS


def _is_website(tokens: Tokens, found: Found, at: int) -> bool:
    """Whether `X at example.com` refers to a website, as in `You can register at example.com`."""
    if tokens[found.stop].gap == "/" or tokens[found.stop].text in ("slash", "are", "were"):
        return True
    user = tokens[found.first : at]
    words = [token.text for token in user if is_plain_word(token) and not token.is_spelled]
    if not words or not found.value.partition("@")[0].isalnum():
        return False

    context = {
        token.text for token in tokens[max(0, found.first - _WORDS_OF_CONTEXT) : found.first]
    }
    before = tokens[found.first - 1].text
    opens_clause = found.first == 0 or user[0].pause >= Pause.COMMA
    if before in context_words.EMAIL or (
        before == "is" and tokens[found.first - 2].text in context_words.EMAIL
    ):
        return False
    is_sent_to = before == "to" and bool(context & context_words.SENDING)
    is_reached_on = before == "on" and tokens[found.first - 2].text in ("me", "us", "him", "her")
    if not (opens_clause or is_sent_to or is_reached_on or before in context_words.BEFORE_EMAIL):
        return True
    starts_as_prose = user[0].raw in ("I", "a", "A") and user[1].raw.islower()
    return starts_as_prose or not context_words.BEFORE_WEBSITE.isdisjoint(words)


def _is_ruled_out_by_hint(tokens: Tokens, email: Found) -> bool:
    """Whether a hint after the address contradicts it: `sara at example.com, Sara with an H`."""
    for hint in spelling_hints(tokens):
        if email.stop <= hint.first <= email.stop + _WORDS_BEFORE_HINT:
            name_and_host = email.value.rpartition(".")[0].split("@")
            return not any(fits_hint(part, hint) for part in name_and_host)
    return False


def _respelled(tokens: Tokens, email: Found) -> Found:
    """Corrects an address by a spelling that follows it: `anna at example.com, that's A-N-A`."""
    for run in letter_runs(tokens):
        if run.first >= email.stop and stop_of_spelled_word(tokens, run) <= email.stop:
            return email._replace(value=_with_spelling(email.value, run.value))
    return email


def _with_spelling(address: str, letters: str) -> str:
    """Puts spelled letters in place of the word of an address that they are most like."""
    if letters in re.sub("[^a-z]", "", address) and not _is_one_letter_short(address, letters):
        return address
    words = list(re.finditer("[a-z]+", address))
    nearest = max(words, key=lambda word: similarity(word[0], letters))
    if similarity(nearest[0], letters) < _MIN_SPELLING_SIMILARITY:
        return address
    return address[: nearest.start()] + letters + address[nearest.end() :]


def _is_one_letter_short(address: str, letters: str) -> bool:
    """Whether the letters spell a word without its last letter, as `A-N-N` does `anne`."""
    words = re.findall("[a-z]+", address)
    return letters not in words and any(word[:-1] == letters for word in words)


KIND = Email()
