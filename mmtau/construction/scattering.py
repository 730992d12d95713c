"""Decides which record tells which rule, which records are out of date, and when each was made."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from mmtau.construction.business import Business
from mmtau.construction.exam import Medium, Record, Statement
from mmtau.domains.policy import Policy, Rule

CELL_GAP = " | "

_SHARES: dict[Medium, int] = {"meeting": 2, "spreadsheet": 3, "flowchart": 4, "call": 3, "email": 3}
"""The most rules that each medium takes. The handbook has the rest."""
_PATHS: dict[Medium, str] = {
    "brief": "README.md",
    "handbook": "records/handbook-{date}.pdf",
    "email": "records/emails/{date}.eml",
    "call": "records/calls/{date}.txt",
    "spreadsheet": "records/limits-and-fees-{date}.xlsx",
    "flowchart": "records/flowchart-{date}.png",
    "meeting": "records/team-meeting-{date}.wav",
}
_RECENT, _HANDBOOK, _OLD = range(7, 180), range(200, 300), range(330, 700)
"""Ages in days."""


def scatter(
    business: Business, policy: Policy, withheld: Sequence[str], rng: Random
) -> tuple[Record, ...]:
    written = [rule for rule in policy.rules if rule.id not in withheld]
    homes = _homes(business, written, rng)
    earlier = _earlier(business, policy, rng)
    changed = [rule for rule in written if figures(rule) or _formerly(business, rule)]
    shelf = _Shelf(business, rng)

    handbook = []
    for rule in written:
        home = homes.get(rule.id, "handbook")
        current = statement(business, policy, rule, home)
        if home == "handbook":
            handbook.append(current)
        else:
            shelf.add(home, current, _RECENT)
        if rule not in changed:
            continue
        # The handbook is older than any other current record, so it is often the one to be wrong.
        if home != "handbook" and rng.random() < 0.7:
            handbook.append(_outdated(business, earlier, rule, "handbook"))
        else:
            by_call = figures(rule) and business.rules[rule.id].call and rng.random() < 0.5
            medium: Medium = "call" if by_call else "email"
            shelf.add(medium, _outdated(business, earlier, rule, medium), _OLD)
    for each in handbook:
        shelf.add("handbook", each, _HANDBOOK)
    for rule_id in withheld:
        opening = business.rules[rule_id].call[:1]
        shelf.add(
            "call", Statement(rule=rule_id, heading="", passages=opening, standing="hint"), _RECENT
        )
    return tuple(sorted(shelf.records, key=lambda record: record.path))


def figures(rule: Rule) -> list[str]:
    """The names of the policy's values in it."""
    return re.findall(r"\{(\w+)\}", rule.text)


def statement(business: Business, policy: Policy, rule: Rule, medium: Medium) -> Statement:
    """The rule as this medium puts it; without passages if it has no way to."""
    heading, texts = rule.section, [rule.text]
    if medium not in ("brief", "handbook"):
        lore = business.rules[rule.id]
        heading = lore.topic
        texts = {
            "email": texts,
            "call": list(lore.call),
            "spreadsheet": [CELL_GAP.join(row) for row in lore.spreadsheet],
            "flowchart": list(lore.flowchart or ()),
            "meeting": [lore.meeting.strip()] if lore.meeting else [],
        }[medium]
    passages = tuple(policy.wording(Rule(rule.id, text)) for text in texts)
    return Statement(rule=rule.id, heading=heading, passages=passages)


def _homes(business: Business, rules: Sequence[Rule], rng: Random) -> dict[str, Medium]:
    """The media pick in turn, so that each has something to tell."""
    homes: dict[str, Medium] = dict.fromkeys(business.brief, "brief")
    for medium in _turns():
        free = [
            rule.id
            for rule in rules
            if rule.id in business.rules
            and rule.id not in homes
            and (medium == "email" or getattr(business.rules[rule.id], medium))
        ]
        if free:
            homes[rng.choice(free)] = medium
    return homes


def _turns() -> Iterator[Medium]:
    for taken in range(max(_SHARES.values())):
        yield from (medium for medium, share in _SHARES.items() if taken < share)


def _earlier(business: Business, policy: Policy, rng: Random) -> Policy:
    others = {
        name: rng.choice([value for value in choices if value != policy.values[name]])
        for name, choices in business.values.items()
    }
    return replace(policy, values=policy.values | others)


def _formerly(business: Business, rule: Rule) -> str | None:
    return business.rules[rule.id].formerly if rule.id in business.rules else None


def _outdated(business: Business, earlier: Policy, rule: Rule, medium: Medium) -> Statement:
    old = replace(rule, text=_formerly(business, rule) or rule.text)
    return statement(business, earlier, old, medium).model_copy(update={"standing": "outdated"})


class _Shelf:
    """Each email and each call is a record of its own. Other media have one record each."""

    def __init__(self, business: Business, rng: Random) -> None:
        self.records: list[Record] = []
        self._today, self._rng = business.today, rng

    def add(self, medium: Medium, said: Statement, ages: range) -> None:
        for at, record in enumerate(self.records):
            if record.medium == medium and medium not in ("email", "call"):
                more = {"statements": (*record.statements, said)}
                self.records[at] = record.model_copy(update=more)
                return
        taken = {record.date for record in self.records}
        days = (self._today - dt.timedelta(age) for age in ages)
        workdays = [day for day in days if day.weekday() < 5 and day not in taken]
        date = self._today if medium == "brief" else self._rng.choice(workdays)
        path = _PATHS[medium].format(date=date)
        self.records.append(Record(medium=medium, path=path, date=date, statements=(said,)))
