"""A policy: the rules that an agent must follow, each with an id by which it can be removed."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from mmtau.errors import InputError
from mmtau.inputs.settings import Settings, describe_unknown_name, read_settings
from mmtau.inputs.text import read_text

Value = int | float | str

# The start of a Markdown heading, or of one of τ²-bench's tags, such as <main_policy>.
_SECTION_START = re.compile(r"^(?=#+ |</?\w+_policy>$)", re.MULTILINE)


@dataclass(frozen=True)
class Rule:
    """One rule of a policy, or one section of a policy that is written in Markdown."""

    id: str
    text: str
    """The rule's wording. A placeholder `{name}` is replaced by the policy's value of that name."""
    section: str = ""
    within: tuple[str, ...] = ()
    """The ids of its parent headings in a Markdown policy. Removing a parent removes this rule."""


class _PolicyFile(Settings):
    title: str
    values: dict[str, Value] = {}  # noqa: RUF012
    sections: dict[str, dict[str, str]]


@dataclass(frozen=True)
class Policy:
    """The rules that an agent must follow, and the values, such as limits, that they cite."""

    rules: tuple[Rule, ...]
    values: dict[str, Value] = field(default_factory=dict)
    title: str | None = None
    """The policy's heading. It is None for a Markdown policy, which is shown exactly as written."""

    @classmethod
    def from_yaml(cls, path: Path | str) -> "Policy":
        """Reads a YAML file with a `title`, `values`, and `sections` of rules by their ids."""
        given = read_settings(_PolicyFile, Path(path))
        rules = []
        for section, texts in given.sections.items():
            for rule_id, text in texts.items():
                rules.append(Rule(rule_id, " ".join(text.split()), section))
        for rule_id, times in Counter(rule.id for rule in rules).items():
            if times > 1:
                raise InputError(f"{path}: two rules have the id '{rule_id}'")
        return cls(tuple(rules), given.values, given.title)

    @classmethod
    def from_markdown(cls, text: str | Path) -> "Policy":
        """Reads Markdown, given as text or as a file's `Path`.

        Each heading with its text becomes a rule, whose id is the heading in kebab case.
        """
        if isinstance(text, Path):
            text = read_text(text, expected="Markdown")
        elif re.fullmatch(r"[^\n#]{1,250}\.(md|markdown)", text):
            # The string is a file name, such as "policy.md". Read the file, so that the name isn't
            # mistaken for the policy's text.
            text = read_text(Path(text), expected="Markdown")
        rules = []
        above: dict[int, str] = {}  # The ids of the enclosing headings, by their levels.
        for part in filter(None, _SECTION_START.split(text)):
            # A part with no heading, such as a <main_policy> tag, gets no id and is never removed.
            level = len(part) - len(part.lstrip("#"))
            rule_id = _slug(part.partition("\n")[0]) if level else ""
            above = {depth: name for depth, name in above.items() if 0 < depth < level}
            rules.append(Rule(rule_id, part, within=tuple(above.values())))
            above[level] = rule_id
        return cls(tuple(rules))

    def number(self, name: str) -> float:
        """One of the policy's values, as a number."""
        return float(self.values[name])

    def wording(self, rule: Rule) -> str:
        """The rule's text with the values filled in."""
        return re.sub(r"\{(\w+)\}", lambda name: str(self.values.get(name[1], name[0])), rule.text)

    def without(self, rule_id: str) -> "Policy":
        """The policy without one rule, and without any rules under its heading."""
        # `dict.fromkeys` drops duplicates and keeps the order.
        known = dict.fromkeys(rule.id for rule in self.rules if rule.id)
        if rule_id not in known:
            raise InputError(describe_unknown_name("policy rule", rule_id, known))
        kept = tuple(rule for rule in self.rules if rule_id not in (rule.id, *rule.within))
        return replace(self, rules=kept)

    def markdown(self) -> str:
        """The policy as the agent reads it."""
        if self.title is None:
            return "".join(rule.text for rule in self.rules)
        lines = [f"# {self.title}"]
        for section, rules in groupby(self.rules, lambda rule: rule.section):
            lines += ["", f"## {section}", ""]
            lines += [f"- [{rule.id}] {self.wording(rule)}" for rule in rules]
        return "\n".join(lines) + "\n"


def _slug(heading: str) -> str:
    """Turns a heading such as "## Cancel an order" into the id "cancel-an-order"."""
    return "-".join(re.findall(r"[a-z0-9]+", heading.lower()))
