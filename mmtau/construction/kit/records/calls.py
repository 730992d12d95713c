"""Writes a support call's transcript, from which the developer can learn a policy rule."""

from itertools import cycle

from mmtau.construction.exam.definition import Record
from mmtau.construction.kit.records.phrases import long_date, phrase


def write(record: Record, business: str) -> bytes:
    """Returns the transcript as text. If the record is only a hint, it ends before the rule."""
    [statement] = record.statements
    is_hint = statement.status == "hint"
    said = [phrase("call_greeting", record.path, business=business), *statement.passages]
    if is_hint:
        said.append(phrase("call_hold", record.path))
    else:
        said += [phrase("call_thanks", record.path), phrase("call_farewell", record.path)]

    turns = [f"{who}: {words}" for who, words in zip(cycle(("Agent", "Customer")), said)]
    turns.insert(2, phrase("call_checks", record.path))
    if is_hint:
        turns.append(phrase("call_cut", record.path))
    header = f"{business} support, call recorded on {long_date(record)}"
    return ("\n\n".join([header, *turns]) + "\n").encode()
