"""Finds the personal values of a call and of its draft, by the rules of `import --redact`.

The model's own list is only one source.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mmtau import fields
from mmtau.domains.scenarios.row import NAME_OF_AN_ID, kind_for
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import STREET_WORDS
from mmtau.ingest.calls.redacting.labels import kinds_named
from mmtau.ingest.calls.redacting.redactor import values_in
from mmtau.records import Conversation, FieldKind, ToolCall, Turn
from mmtau.runner.calls.scenarios.draft import Draft, Fact, label_of

CODE = "code"
"""The kind of any id or number that has no kind of its own, such as a card's."""

PLACEHOLDER = re.compile(
    r"\[(?:redacted[ :_]*)?(?P<kind>[a-z][a-z _]*?)[ _]?(?P<number>\d*)(?: part \d+)?\]",
    re.IGNORECASE,
)
"""What `--redact`, or the tool that made the transcript, left in a value's place."""

_FIELD_KINDS = {
    "email": "email",
    "phone": "phone",
    "birth date": "birth_date",
    "zip": "zip",
    "address": "address",
    "name": "name",
    "spelling": "name",
}
"""The kinds of redaction whose stand-ins aren't just other characters in the same shape."""
_IN_ANY_ADDRESS = {*STREET_WORDS, *STREET_WORDS.values(), *context_words.ROOMS}
_SPELLED = re.compile(r"(\b[A-Za-z]\b.*){3}")
_TOLL_FREE = re.compile(r"1?8(00|33|44|55|66|77|88)\d{7}")


@dataclass(frozen=True)
class PersonalValue:
    kind: FieldKind
    value: str

    @property
    def is_placeholder(self) -> bool:
        return bool(PLACEHOLDER.fullmatch(self.value))


def personal_values(conversation: Conversation, draft: Draft) -> list[PersonalValue]:
    """Every personal value that could be in the draft. Those whose kind is surest come first."""
    found: list[PersonalValue] = []
    for fact in draft.knows:
        found += _in_fact(fact)
    for fact in draft.personal:
        found += _in_fact(fact) or [PersonalValue(CODE, fact.value)]
    found += _in_turns(conversation.events.sounds)
    misheard = [sound for sound in conversation.events.sounds if sound.heard != sound.said]
    found += _in_turns([sound.model_copy(update={"said": sound.heard}) for sound in misheard])
    cells = (item for cell in draft.columns.values() for item in cell)
    for text in (draft.failure, draft.topic, *cells):
        found += _placeholders_in(text)
        found += _in_turns([Turn(speaker="caller", said=text, heard=text)])
    return list(dict.fromkeys(filter(_could_identify, found)))


def _could_identify(found: PersonalValue) -> bool:
    characters = re.sub(r"[\W_]", "", found.value)
    return len(characters) > 1 and not _TOLL_FREE.fullmatch(characters)


def _in_fact(fact: Fact) -> list[PersonalValue]:
    """A fact's name is a label, as a tool's argument's is."""
    if placeholders := list(_placeholders_in(fact.value)):
        return placeholders
    key = label_of(fact.name).replace(" ", "_")
    as_argument = ToolCall(name="fact", arguments={key: fact.value})
    found = list(_in_turns([Turn(speaker="agent", said="", heard="", tool_calls=(as_argument,))]))
    is_an_id = NAME_OF_AN_ID.search(key) or kind_for(key) in fields.critical_kinds()
    if not found and is_an_id and re.search(r"\d|^[A-Z]+$", fact.value):
        return [PersonalValue(CODE, fact.value)]
    return found


def _in_turns(turns: Sequence[Turn]) -> Iterator[PersonalValue]:
    """Each value as it is written, and its parts, since a draft may have only one of those."""
    for mention, text in values_in([_without_placeholders(turn) for turn in turns]):
        if PLACEHOLDER.search(text):  # In a tool call.
            continue
        match kind := _FIELD_KINDS.get(mention.kind, CODE):
            case "name":
                yield PersonalValue(kind, mention.value if _SPELLED.search(text) else _name(text))
            case "address":
                yield from _with_parts_of_address(text)
            case "code":
                yield from _with_parts_of_code(mention.value, text)
            case _:
                yield from (PersonalValue(kind, each) for each in (text, *fields.find(kind, text)))


def _name(text: str) -> str:
    """Redaction also takes words after a name, as in "Raman's bill". A stand-in must not."""
    words = [re.sub(r"['’]s$", "", word) for word in text.split()]
    return " ".join([word for word in words if word[0].isupper()] or words)


def _with_parts_of_address(text: str) -> Iterator[PersonalValue]:
    if not text.istitle() or re.search(r"\d", text):  # Otherwise it is only a town.
        yield PersonalValue("address", text)
    for kind in ("address", "zip"):
        yield from (PersonalValue(kind, each) for each in fields.find(kind, text))
    for word in re.findall(r"\b[A-Z][a-z]{2,}", text):
        if word.lower() not in _IN_ANY_ADDRESS:
            yield PersonalValue("name", word)


def _with_parts_of_code(characters: str, text: str) -> Iterator[PersonalValue]:
    for code in (characters.upper(), *fields.find(CODE, text)):
        spellings = [text, *(text[start:end] for start, end in fields.spans(CODE, code, text))]
        # It keeps its own hyphens and spaces, unless it was said in words.
        written = (each for each in spellings if re.sub(r"[\W_]", "", each).upper() == code)
        yield PersonalValue(CODE, next(written, code))
    yield from (PersonalValue("phone", each) for each in fields.find("phone", text))


def _without_placeholders(turn: Turn) -> Turn:
    """Their words and numbers would be taken for labels and values."""
    return turn.model_copy(update={"said": PLACEHOLDER.sub(";", turn.said)})


def _placeholders_in(text: str) -> Iterator[PersonalValue]:
    for placeholder in PLACEHOLDER.finditer(text):
        words = placeholder["kind"].lower().replace("_", " ")
        if kinds := [words] if words in _FIELD_KINDS else kinds_named(words):
            yield PersonalValue(_FIELD_KINDS.get(kinds[0], CODE), placeholder[0])
