"""How often the field matcher agrees with people on whether a value came through a recogniser.

The labels are those of ServiceNow's EVA (MIT). The matcher gets the value as its labeller wrote
it and the whole transcript of the turn, never the labeller's excerpt of that transcript.
"""

import argparse
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mmtau import fields

# By a word in the label's type; the first that fits. Cities, airlines and the like are left out.
KINDS: dict[str, fields.Kind] = {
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
    kind: fields.Kind
    value: str
    heard: str
    came_through: bool


def entities(data: Path) -> Iterator[Entity]:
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
    accepted = fields.mentions(entity.kind, entity.value, entity.heard)
    if accepted == entity.came_through:
        return "agree"
    return "false accept" if accepted else "false reject"


def wrong_digits(data: Path) -> Iterator[bool]:
    """For each true value with one digit changed, dropped or added: is it accepted?"""
    for line in (data / "speech" / "heard.jsonl").read_text("utf-8").splitlines():
        pair = json.loads(line)
        kind = "money" if pair["field_kind"] == "amount" else pair["field_kind"]
        value, heard = pair["value"], pair["heard"]
        if kind == "none" or not fields.mentions(kind, value, heard):
            continue
        for at in (digit.start() for digit in re.finditer(r"\d", value)):
            changes = {"", *"0123456789", *(digit + value[at] for digit in "0123456789")}
            for wrong in {value[:at] + change + value[at + 1 :] for change in changes}:
                if fields.normalize(kind, wrong) != fields.normalize(kind, value):
                    yield fields.mentions(kind, wrong, heard)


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
