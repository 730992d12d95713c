"""The transcript of a support call."""

from itertools import cycle

from mmtau.construction.exam import Record
from mmtau.construction.records.phrases import long_date, phrase


def write(record: Record, business: str) -> bytes:
    [statement] = record.statements
    if statement.standing == "hint":
        rest, footer = [phrase("call_hold", record.path)], [phrase("call_cut", record.path)]
    else:
        rest, footer = (
            [phrase("call_thanks", record.path), phrase("call_farewell", record.path)],
            [],
        )
    said = [phrase("call_greeting", record.path, business=business), *statement.passages, *rest]
    turns = [f"{who}: {words}" for who, words in zip(cycle(("Agent", "Customer")), said)]
    turns.insert(2, phrase("call_checks", record.path))
    header = f"{business} support, call recorded on {long_date(record)}"
    return ("\n\n".join([header, *turns, *footer]) + "\n").encode()
