"""A policy: short rules with ids, so that one can be cited, removed or given other values."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from mmtau.errors import InputError
from mmtau.inputs.settings import Settings, read_settings, unknown
from mmtau.inputs.text import read_text

Value = int | float | str

_SECTION_START = re.compile(r"^(?=#+ |</?\w+_policy>$)", re.MULTILINE)


@dataclass(frozen=True)
class Rule:
    id: str
    text: str
    """`{name}` stands for one of the policy's values."""
    section: str = ""
    within: tuple[str, ...] = ()
    """The ids of the headings above it in someone's Markdown. It is removed with any of them."""


class _PolicyFile(Settings):
    title: str
    values: dict[str, Value] = {}  # noqa: RUF012
    sections: dict[str, dict[str, str]]


@dataclass(frozen=True)
class Policy:
    rules: tuple[Rule, ...]
    values: dict[str, Value] = field(default_factory=dict)
    title: str | None = None
    """None where the rules are the sections of someone's Markdown, to be shown as written."""

    @classmethod
    def from_yaml(cls, path: Path | str) -> "Policy":
        """Reads `title`, `values` and `sections`, which maps headings to rules by id."""
        given = read_settings(_PolicyFile, Path(path))
        rules = tuple(
            Rule(rule_id, " ".join(text.split()), section)
            for section, texts in given.sections.items()
            for rule_id, text in texts.items()
        )
        if repeated := [name for name, n in Counter(rule.id for rule in rules).items() if n > 1]:
            raise InputError(f"{path}: two rules have the id '{repeated[0]}'")
        return cls(rules, given.values, given.title)

    @classmethod
    def from_markdown(cls, text: str | Path) -> "Policy":
        """Reads Markdown, given as text or as a file's `Path`.

        Each heading with its text becomes a rule, whose id is the heading in kebab case.
        """
        if isinstance(text, Path):
            text = read_text(text, expected="Markdown")
        elif re.fullmatch(r"[^\n#]{1,250}\.(md|markdown)", text):
            # The file's name would otherwise become the whole policy, in silence.
            text = read_text(Path(text), expected="Markdown")
        rules = []
        above: dict[int, str] = {}
        for part in filter(None, _SECTION_START.split(text)):
            # What has no heading, such as a tag around the text, gets no id and always stays.
            level = len(part) - len(part.lstrip("#"))
            rule_id = _slug(part.partition("\n")[0]) if level else ""
            above = {depth: name for depth, name in above.items() if 0 < depth < level}
            rules.append(Rule(rule_id, part, within=tuple(above.values())))
            above[level] = rule_id
        return cls(tuple(rules))

    def number(self, name: str) -> float:
        return float(self.values[name])

    def wording(self, rule: Rule) -> str:
        """The rule's text with the values filled in."""
        return re.sub(r"\{(\w+)\}", lambda name: str(self.values.get(name[1], name[0])), rule.text)

    def without(self, rule_id: str) -> "Policy":
        known = dict.fromkeys(rule.id for rule in self.rules if rule.id)
        if rule_id not in known:
            raise InputError(unknown("policy rule", rule_id, known))
        kept = tuple(rule for rule in self.rules if rule_id not in (rule.id, *rule.within))
        return replace(self, rules=kept)

    def markdown(self) -> str:
        if self.title is None:
            return "".join(rule.text for rule in self.rules)
        lines = [f"# {self.title}"]
        for section, rules in groupby(self.rules, lambda rule: rule.section):
            lines += ["", f"## {section}", ""]
            lines += [f"- [{rule.id}] {self.wording(rule)}" for rule in rules]
        return "\n".join(lines) + "\n"


def _slug(heading: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", heading.lower()))
