"""Decides which record states which policy rule, which records are out of date, and their dates.

A record is one of the business documents that the developer gets. Its "medium" is its kind, such as
an email, a call transcript or the handbook. The medium "brief" is the kit's README. A withheld rule
is stated in no record, so the developer has to ask about it.
"""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from mmtau.construction.exam.business import Business
from mmtau.construction.exam.definition import Medium, Record, Statement
from mmtau.domains.policy import Policy, Rule

CELL_GAP = " | "
"""Separates the cells when a spreadsheet row is stored as one string."""

_MAX_RULES: dict[Medium, int] = {
    "meeting": 2,
    "spreadsheet": 3,
    "flowchart": 4,
    "call": 3,
    "email": 3,
}
"""The maximum number of rules for each medium. The remaining rules go in the handbook."""
_PATHS: dict[Medium, str] = {
    "brief": "README.md",
    "handbook": "records/handbook-{date}.pdf",
    "email": "records/emails/{date}.eml",
    "call": "records/calls/{date}.txt",
    "spreadsheet": "records/limits-and-fees-{date}.xlsx",
    "flowchart": "records/flowchart-{date}.png",
    "meeting": "records/team-meeting-{date}.wav",
}
# The possible ages of a record, in days.
_RECENT_AGES = range(7, 180)
_HANDBOOK_AGES = range(200, 300)
_OUTDATED_AGES = range(330, 700)


def place_rules(
    business: Business, policy: Policy, withheld: Sequence[str], rng: Random
) -> tuple[Record, ...]:
    """Spreads the policy's rules over dated records.

    Each rule is stated once in its current form. A rule that has changed also appears in its old
    form, in an older record. A withheld rule gets only a hint: a call transcript that breaks off
    before the agent states the rule.
    """
    written = [rule for rule in policy.rules if rule.id not in withheld]
    media = _assign_media(business, written, rng)
    old_policy = _with_other_values(business, policy, rng)
    builder = _RecordBuilder(business, rng)

    handbook = []
    for rule in written:
        medium = media.get(rule.id, "handbook")
        current = state_rule(business, policy, rule, medium)
        if medium == "handbook":
            handbook.append(current)
        else:
            builder.add(medium, current, _RECENT_AGES)

        has_changed = value_names(rule) or _former_text(business, rule)
        if not has_changed:
            continue
        old_medium = _choose_outdated_medium(business, rule, medium, rng)
        outdated = _state_outdated_rule(business, old_policy, rule, old_medium)
        if old_medium == "handbook":
            handbook.append(outdated)
        else:
            builder.add(old_medium, outdated, _OUTDATED_AGES)

    for statement in handbook:
        builder.add("handbook", statement, _HANDBOOK_AGES)
    for rule_id in withheld:
        opening = business.rules[rule_id].call[:1]
        hint = Statement(rule=rule_id, heading="", passages=opening, status="hint")
        builder.add("call", hint, _RECENT_AGES)
    return tuple(sorted(builder.records, key=lambda record: record.path))


def value_names(rule: Rule) -> list[str]:
    """The names of the policy's values that the rule uses. Its text has them as `{name}`."""
    return re.findall(r"\{(\w+)\}", rule.text)


def state_rule(business: Business, policy: Policy, rule: Rule, medium: Medium) -> Statement:
    """Words the rule for a medium. The result has no passages if the medium has no wording."""
    heading, texts = rule.section, [rule.text]
    if medium not in ("brief", "handbook"):
        description = business.rules[rule.id]
        heading = description.topic
        texts = {
            "email": texts,
            "call": list(description.call),
            "spreadsheet": [CELL_GAP.join(row) for row in description.spreadsheet],
            "flowchart": list(description.flowchart or ()),
            "meeting": [description.meeting.strip()] if description.meeting else [],
        }[medium]
    passages = tuple(policy.wording(Rule(rule.id, text)) for text in texts)
    return Statement(rule=rule.id, heading=heading, passages=passages)


def _assign_media(business: Business, rules: Sequence[Rule], rng: Random) -> dict[str, Medium]:
    """Chooses a medium for each rule, by id. The media pick in turn, so that each gets a rule."""
    media: dict[str, Medium] = dict.fromkeys(business.brief, "brief")
    for medium in _picking_order():
        unassigned = [rule.id for rule in rules if rule.id not in media]
        candidates = [rule for rule in unassigned if _has_wording(business, rule, medium)]
        if candidates:
            media[rng.choice(candidates)] = medium
    return media


def _has_wording(business: Business, rule: str, medium: Medium) -> bool:
    if rule not in business.rules:
        return False
    # An email quotes the rule's own text.
    return medium == "email" or bool(getattr(business.rules[rule], medium))


def _picking_order() -> Iterator[Medium]:
    """Yields the media round-robin, each as many times as `_MAX_RULES` allows."""
    for rules_taken in range(max(_MAX_RULES.values())):
        for medium, limit in _MAX_RULES.items():
            if rules_taken < limit:
                yield medium


def _choose_outdated_medium(business: Business, rule: Rule, current: Medium, rng: Random) -> Medium:
    """Chooses where the old version of a rule appears, given where the current one is."""
    # The handbook is older than any other current record, so it usually gets the old version.
    if current != "handbook" and rng.random() < 0.7:
        return "handbook"
    if value_names(rule) and business.rules[rule.id].call and rng.random() < 0.5:
        return "call"
    return "email"


def _with_other_values(business: Business, policy: Policy, rng: Random) -> Policy:
    """The policy as it used to be, with a different choice for each value."""
    old_values = {}
    for name, choices in business.values.items():
        others = [value for value in choices if value != policy.values[name]]
        old_values[name] = rng.choice(others)
    return replace(policy, values=policy.values | old_values)


def _former_text(business: Business, rule: Rule) -> str | None:
    return business.rules[rule.id].former_text if rule.id in business.rules else None


def _state_outdated_rule(
    business: Business, old_policy: Policy, rule: Rule, medium: Medium
) -> Statement:
    old_rule = replace(rule, text=_former_text(business, rule) or rule.text)
    statement = state_rule(business, old_policy, old_rule, medium)
    return statement.model_copy(update={"status": "outdated"})


class _RecordBuilder:
    """Collects statements into records.

    Each email and each call is a separate record. Every other medium has a single record.
    """

    def __init__(self, business: Business, rng: Random) -> None:
        self.records: list[Record] = []
        self._today, self._rng = business.today, rng

    def add(self, medium: Medium, statement: Statement, ages: range) -> None:
        """Adds a statement. A new record is dated on an unused workday, `ages` days ago."""
        for index, record in enumerate(self.records):
            if record.medium == medium and medium not in ("email", "call"):
                more = {"statements": (*record.statements, statement)}
                self.records[index] = record.model_copy(update=more)
                return
        taken = {record.date for record in self.records}
        days = (self._today - dt.timedelta(age) for age in ages)
        workdays = [day for day in days if day.weekday() < 5 and day not in taken]
        date = self._today if medium == "brief" else self._rng.choice(workdays)
        path = _PATHS[medium].format(date=date)
        self.records.append(Record(medium=medium, path=path, date=date, statements=(statement,)))
