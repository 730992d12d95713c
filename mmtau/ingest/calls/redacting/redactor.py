"""Replaces a call's personal values by placeholders, and has them silenced in its audio."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from mmtau import fields
from mmtau.fields import Kind
from mmtau.fields.text.tokenizer import tokenize_without_fillers, tokens_without_edges
from mmtau.ingest.calls.call import Call
from mmtau.ingest.calls.redacting import tool_calls
from mmtau.ingest.calls.redacting.finders.addresses import ADDRESS, find_addresses
from mmtau.ingest.calls.redacting.finders.answers import find_unclear_answers
from mmtau.ingest.calls.redacting.finders.codes import find_codes
from mmtau.ingest.calls.redacting.finders.dates import BIRTH_DATE, find_dates
from mmtau.ingest.calls.redacting.finders.emails import find_emails
from mmtau.ingest.calls.redacting.finders.names import NAME, find_names, find_passwords
from mmtau.ingest.calls.redacting.finders.repeats import KnownValues
from mmtau.ingest.calls.redacting.labels import NUMBER
from mmtau.ingest.calls.redacting.passages import Mention, Passage, passages_of
from mmtau.ingest.calls.redacting.placeholders import Placeholders
from mmtau.ingest.calls.redacting.silences import MARGIN_MS, TRANSCRIPT_MARGIN_MS, silences
from mmtau.records import ToolCall, Turn

# Of mentions that overlap, the one from the earlier finder gives the kind.
_FINDERS = (find_emails, find_passwords, find_dates, find_addresses, find_codes, find_names)
_KEYS_OF_A_VALUE = re.compile(r"\d.*\d")  # A single key is a choice from a menu.
_NO_TIMES = "its audio wasn't kept, since --redact needs the transcript's times to silence it"

_Place = tuple[Mention, str | None]
"""A mention in one text, and the part of its value that is there, unless all of it is."""
_ToolText = tuple[str, str | None]
"""A text in a tool call, and the kind that its key gives it."""


def redact_call(call: Call, own_kinds: Sequence[Kind] = ()) -> Call:
    """The call without its personal values. Its name is left to the caller of this function."""
    redaction = _Redaction(call.turns, own_kinds, call.caller_names)
    turns = redaction.turns()
    if not call.audio:
        return replace(call, turns=turns)
    if not call.is_timed:
        return replace(call, turns=turns, audio=None, warnings=(*call.warnings, _NO_TIMES))
    changed = {index for index, turn in enumerate(turns) if turn.said != call.turns[index].said}
    margin_ms = MARGIN_MS if call.audio.agent_channel else TRANSCRIPT_MARGIN_MS
    silenced = silences(call.turns, redaction.passages, changed, margin_ms)
    return replace(call, turns=turns, audio=replace(call.audio, silenced=silenced))


def values_in(turns: Sequence[Turn]) -> list[tuple[Mention, str]]:
    """The personal values in these turns, each with its text. They may overlap."""
    redaction = _Redaction(turns, own_kinds=(), names=())
    found = list(redaction.found)
    for passage, finder in product(redaction.passages, _FINDERS):
        found += [(passage, mention) for mention in finder(passage)]
    return [(mention, passage.text[mention.start : mention.end]) for passage, mention in found]


class _Redaction:
    """Finds the values of a whole call first, so that one found anywhere is removed everywhere."""

    def __init__(
        self, turns: Sequence[Turn], own_kinds: Sequence[Kind], names: Sequence[str]
    ) -> None:
        self._turns = turns
        self._own_kinds = {kind.name.replace("_", " "): kind for kind in own_kinds}
        self.passages = passages_of(turns)
        self._spoken = {passage: self._in_speech(passage) for passage in self.passages}
        self._in_tools: dict[_ToolText, list[Mention]] = {}
        for turn in turns:
            self._tool_calls(turn, self._search_tool_text)

        self.found = [(passage, each) for passage, its in self._spoken.items() for each in its]
        for (text, _), mentions in self._in_tools.items():
            self.found += [(Passage(text), mention) for mention in mentions]
        for name in names:
            self.found.append((Passage(name), Mention(NAME, 0, len(name), _characters(name))))
        self._known = KnownValues(self.found)
        self._placeholders = Placeholders(mention for _, mention in self.found)

    def turns(self) -> tuple[Turn, ...]:
        places: dict[int, list[_Place]] = defaultdict(list)
        for passage, found in self._spoken.items():
            for mention in _merged([*found, *self._known.find(passage)]):
                for index, place in _places_by_turn(passage, mention):
                    places[index].append(place)
        turns = []
        for index, turn in enumerate(self._turns):
            calls = self._tool_calls(turn, self._redact_tool_text)
            said = self._with_placeholders(turn.said, places[index])
            turns.append(turn.model_copy(update={"said": said, "heard": said, "tool_calls": calls}))
        return tuple(turns)

    def _with_placeholders(self, text: str, places: Iterable[_Place]) -> str:
        result, done = "", 0
        for mention, part in places:
            result += text[done : mention.start] + self._placeholders.of(mention, part)
            done = mention.end
        return result + text[done:]

    def _in_speech(self, passage: Passage) -> list[Mention]:
        entries = []
        for index, start, end in passage.pieces:
            turn = self._turns[index]
            if turn.kind == "keys" and _KEYS_OF_A_VALUE.search(turn.said):
                entries.append(Mention(NUMBER, start, end, _characters(turn.said)))
        found = [*self._find(passage), *entries]
        return _merged([*find_unclear_answers(passage, found), *found])

    def _find(self, passage: Passage) -> Iterator[Mention]:
        tokens = tokenize_without_fillers(passage.text)
        for name, kind in self._own_kinds.items():
            for value, first, stop in kind.find(tokens):
                yield Mention(name, tokens[first].start, tokens[stop - 1].end, _characters(value))
        for finder in _FINDERS:
            yield from finder(passage)

    def _tool_calls(self, turn: Turn, rewrite: tool_calls.Rewrite) -> tuple[ToolCall, ...]:
        own_kinds = frozenset(self._own_kinds)
        return tuple(tool_calls.rewritten(call, rewrite, own_kinds) for call in turn.tool_calls)

    def _search_tool_text(self, text: str, kind: str | None) -> str:
        if (text, kind) not in self._in_tools:
            if kind == tool_calls.THING:
                found = _merged(each for each in self._find(Passage(text)) if each.kind != NAME)
            elif kind and _characters(text):
                found = [Mention(kind, 0, len(text), _value_of(kind, text))]
            else:
                found = _merged(self._find(Passage(text)))
            self._in_tools[text, kind] = found
        return text

    def _redact_tool_text(self, text: str, kind: str | None) -> str:
        mentions = _merged([*self._in_tools[text, kind], *self._known.find(Passage(text))])
        return self._with_placeholders(text, [(mention, None) for mention in mentions])


def _places_by_turn(passage: Passage, mention: Mention) -> Iterator[tuple[int, _Place]]:
    """Yields each turn that has some of the mention, with the place in that turn's own text."""
    pieces = [
        each for each in passage.pieces if each.start < mention.end and mention.start < each.end
    ]
    for piece in pieces:
        start, end = max(piece.start, mention.start), min(piece.end, mention.end)
        written = passage.text[start:end].rstrip(" .,?")
        start -= piece.start
        part = _characters(written) if len(pieces) > 1 else None
        yield piece.turn, (mention._replace(start=start, end=start + len(written)), part)


def _value_of(kind: str, text: str) -> str:
    """The value of a whole text, as a finder would give it for the same thing in speech."""
    field = {BIRTH_DATE: "birth_date", ADDRESS: "address", "email": "email"}.get(kind)
    found = fields.find(field, text) if field else []
    return re.sub(r"[\W_]", "", found[0].lower()) if found else _characters(text)


def _characters(text: str) -> str:
    words = [token.text for token in tokens_without_edges(text) if token.raw[0].isalnum()]
    return "".join(words)


def _merged(mentions: Iterable[Mention]) -> list[Mention]:
    """Joins the mentions that overlap, or that repeat one value with only a space between.

    The one that was given first has the say on the kind and the value.
    """
    merged: list[tuple[int, Mention]] = []
    for rank, mention in sorted(enumerate(mentions), key=lambda each: each[1].start):
        if merged and _belong_together(merged[-1][1], mention):
            last_rank, last = merged.pop()
            leader = last if last_rank < rank else mention
            whole = leader._replace(start=last.start, end=max(last.end, mention.end))
            merged.append((min(last_rank, rank), whole))
        else:
            merged.append((rank, mention))
    return [mention for _, mention in merged]


def _belong_together(first: Mention, second: Mention) -> bool:
    return second.start < first.end or (
        second.start == first.end + 1 and first.value == second.value
    )
