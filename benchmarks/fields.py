"""Measures how often `mentions` agrees with people on whether a recogniser got a value right.

The labels are those of ServiceNow's EVA (MIT). The matcher gets the value as its labeller wrote
it and the whole transcript of the turn, never the labeller's excerpt of that transcript.
"""

import argparse
import json
import os
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mmtau import fields

# Maps a word in a label's type to a kind of field; the first word that fits decides. Labels of
# other types, such as cities and airlines, are left out.
KINDS: dict[str, str] = {
    "airport_code": "code",
    "_code": "code",
    "confirmation": "code",
    "flight_number": "code",
    "gate": "code",
    "seat": "code",
    "phone": "phone",
    "email": "email",
    "name": "name",
    "date": "date",
    "time": "time",
    "amount": "money",
}


class Entity(NamedTuple):
    """A value that was spoken, its transcript, and whether a person found it there."""

    kind: str
    value: str
    heard: str
    came_through: bool


def entities(data: Path) -> Iterator[Entity]:
    """Yields EVA's labelled values that are of a kind that mmtau knows."""
    for line in (data / "labels" / "eva-key-entities.jsonl").read_text("utf-8").splitlines():
        call = json.loads(line)
        for turn in call["labels"]:
            for entity in turn["entities"]:
                kind = next((KINDS[word] for word in KINDS if word in entity["type"]), None)
                if kind:
                    # A gloss in brackets, as in "C twelve (C12)", is no part of the value.
                    value = re.sub(r"\(.*?\)", "", entity["value"]).strip()
                    heard = call["transcription"][turn["turn_id"]]
                    yield Entity(kind, value, heard, entity["correct"])


def outcome(entity: Entity) -> str:
    """Compares the matcher's answer with the label."""
    accepted = fields.mentions(entity.kind, entity.value, entity.heard)
    if accepted == entity.came_through:
        return "agree"
    return "false accept" if accepted else "false reject"


def wrong_digits(data: Path) -> Iterator[bool]:
    """Yields whether each value with one wrong digit is accepted in a real transcript."""
    for line in (data / "speech" / "heard.jsonl").read_text("utf-8").splitlines():
        pair = json.loads(line)
        kind = "money" if pair["field_kind"] == "amount" else pair["field_kind"]
        value, heard = pair["value"], pair["heard"]
        if kind == "none" or not fields.mentions(kind, value, heard):
            continue
        for wrong in with_one_wrong_digit(value):
            if fields.normalize(kind, wrong) != fields.normalize(kind, value):
                yield fields.mentions(kind, wrong, heard)


def with_one_wrong_digit(value: str) -> Iterator[str]:
    """Yields the value with each digit dropped, changed, or preceded by another."""
    for digit in re.finditer(r"\d", value):
        with_added = [added + digit[0] for added in string.digits]
        for replacement in ["", *string.digits, *with_added]:
            yield value[: digit.start()] + replacement + value[digit.end() :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = os.environ.get("MMTAU_TEST_DATA")
    parser.add_argument("--data", type=Path, default=default, required=not default)
    parser.add_argument("--show", action="store_true", help="list the disagreements")
    options = parser.parse_args()

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for entity in entities(options.data):
        result = outcome(entity)
        counts[entity.kind][result] += 1
        if options.show and result != "agree":
            print(f"{result}: {entity.kind} {entity.value!r} in {entity.heard.strip()!r}")
    counts["all"] = sum(counts.values(), Counter())

    print("| Kind | Labels | Agreement | False accepts | False rejects |\n|---|---|---|---|---|")
    for kind, count in counts.items():
        share = count["agree"] / count.total()
        print(
            f"| {kind} | {count.total()} | {share:.1%} "
            f"| {count['false accept']} | {count['false reject']} |"
        )
    accepted = list(wrong_digits(options.data))
    print(f"\nValues with one wrong digit accepted: {sum(accepted)} of {len(accepted)}")


if __name__ == "__main__":
    main()
