"""For each kind of critical field: how often it is heard and used right, and how it is misheard.

A critical field is a value that must be exactly right, such as a phone number. A `Sample` is the
conversations of one condition, and a *tally* is the summary of one conversation.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel
from rapidfuzz.distance import Levenshtein

from mmtau.fields import critical_kinds
from mmtau.fields.own.words import is_made_of_words
from mmtau.metrics.estimates import Estimate
from mmtau.metrics.samples import Sample

_CONFUSIONS_LISTED = 5
_KINDS_MADE_OF_WORDS = ("name", "address")
_WORD = re.compile(r"\w+")
# A run of letters, or a single digit: "ab12" has the parts "ab", "1" and "2".
_LETTERS_OR_DIGIT = re.compile(r"[^\W\d_]+|\d")


class Confusion(BaseModel, frozen=True):
    """A part of a value that was misheard. Whole values seldom repeat, but their parts do."""

    said: str
    """The part as the caller said it. Empty if the recogniser added something."""
    heard: str | None
    """The part as it was heard. Empty if it was dropped, and None if the whole value was lost."""
    count: int
    example: tuple[str, str | None]
    """A whole value, as said and as heard."""
    conversations: tuple[str, ...]


class FieldRow(BaseModel, frozen=True):
    """How often one kind of critical field was heard and used correctly in one condition."""

    kind: str
    heard_right: Estimate
    used_right: Estimate
    confusions: tuple[Confusion, ...]
    """The most common confusions, the most frequent first."""


def field_table(sample: Sample) -> tuple[FieldRow, ...]:
    """A row for each kind of field that was said or used, built-in kinds first. Empty in text."""
    if sample.condition.modality != "voice":
        return ()
    heard, used = defaultdict(list), defaultdict(list)
    for tally in sample.finished:
        for kind, right in tally.fields_heard:
            heard[kind].append((tally.task, right, 1))
        for kind, right in tally.fields_used:
            used[kind].append((tally.task, right, 1))
    present = {*heard, *used}
    built_in = [kind for kind in critical_kinds() if kind in present]
    return tuple(
        FieldRow(
            kind=kind,
            heard_right=Estimate.of_share(heard[kind], sample.alpha),
            used_right=Estimate.of_share(used[kind], sample.alpha),
            confusions=_commonest_confusions(sample, kind),
        )
        for kind in [*built_in, *sorted(present.difference(built_in))]
    )


def _commonest_confusions(sample: Sample, kind: str) -> tuple[Confusion, ...]:
    conversations = defaultdict(list)
    examples: dict[tuple[str, str | None], tuple[str, str | None]] = {}
    for tally in sample.finished:
        for its_kind, said, heard in tally.confusions:
            if its_kind != kind:
                continue
            for change in changed_parts(kind, said, heard):
                conversations[change].append(tally.id)
                examples.setdefault(change, (said, heard))
    ranked = sorted(conversations.items(), key=lambda item: -len(item[1]))
    return tuple(
        Confusion(
            said=said,
            heard=heard,
            count=len(ids),
            example=examples[said, heard],
            conversations=tuple(dict.fromkeys(ids)),
        )
        for (said, heard), ids in ranked[:_CONFUSIONS_LISTED]
    )


def changed_parts(kind: str, said: str, heard: str | None) -> Iterator[tuple[str, str | None]]:
    """The parts of a value that differ, as said and as heard: whole words, or single digits."""
    if heard is None:
        yield "", None
        return
    if is_made_of_words(kind, said):
        yield said.casefold(), heard.casefold()
        return
    part, separator = (_WORD, " ") if kind in _KINDS_MADE_OF_WORDS else (_LETTERS_OR_DIGIT, "")
    before, after = part.findall(said.casefold()), part.findall(heard.casefold())
    if before == after:
        yield said, heard
    for edit in Levenshtein.opcodes(before, after):
        if edit.tag != "equal":
            old, new = before[edit.src_start : edit.src_end], after[edit.dest_start : edit.dest_end]
            yield separator.join(old), separator.join(new)
