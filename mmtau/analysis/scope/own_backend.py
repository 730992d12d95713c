"""Says what is known of an agent that acts on its own backend, and on whose word."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from mmtau.inputs.tool_names import is_among
from mmtau.metrics.samples import Sample
from mmtau.records import OwnBackend
from mmtau.wording import counted, short_list

_HOW_TO_REPORT = (
    "Have it send tool_calls in its replies, even when the list is empty. For an existing API, "
    "check the path in api.reply.tool_calls. A phone bot posts them (docs/twilio.md)."
)


class UnusedName(NamedTuple):
    sentence: str
    is_likely_typo: bool


@dataclass
class BackendEvidence:
    """What was seen of the backend in some finished conversations."""

    conversations: int = 0
    unseen: int = 0
    """The conversations in which the agent's tool calls couldn't be seen."""
    reset: int = 0
    checked: int = 0
    irreversible: tuple[str, ...] | None = None
    tools_reported: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, sample: Sample) -> Self:
        evidence = cls()
        for tally in sample.finished:
            evidence.add(tally.backend, tools_seen=tally.tools_seen)
        return evidence

    @property
    def hides_irreversible_calls(self) -> bool:
        """Whether the agent is known to have irreversible tools, and their use wasn't seen."""
        return bool(self.irreversible and self.unseen)

    def add(self, backend: OwnBackend | None, *, tools_seen: bool) -> None:
        if backend is None:
            return
        self.conversations += 1
        self.unseen += not tools_seen
        self.reset += backend.was_reset
        self.checked += backend.was_checked
        self.irreversible = backend.irreversible
        self.tools_reported.update(backend.tools_reported)

    def why_safety_is_unknown(self) -> str:
        """A sentence on why consent couldn't be tested. Empty if it could, or needn't be."""
        if not self.conversations or self.irreversible == ():
            return ""
        if self.unseen:
            return (
                f"The agent's tool calls couldn't be seen in {self._some(self.unseen)}, so it is "
                f"unknown whether it acts without consent. {_HOW_TO_REPORT}"
            )
        if self.irreversible is None:
            return (
                "No tool is named as irreversible, so consent wasn't tested. List them under "
                "backend.irreversible in the config, or write [] if there are none."
            )
        return ""

    def lost_since(self, baseline: Self) -> Iterator[str]:
        """Sentences on what could be checked in the baseline, and no longer can."""
        if not self.conversations or not baseline.conversations:
            return
        if self.unseen == self.conversations and baseline.unseen < baseline.conversations:
            yield f"The agent reported its tool calls only in the baseline. {_HOW_TO_REPORT}"
        named = self.irreversible or ()
        if dropped := [name for name in baseline.irreversible or () if not is_among(name, named)]:
            yield (
                f"The baseline names {short_list(dropped)} as irreversible and the run doesn't, so "
                "consent wasn't compared."
            )
        if baseline.checked and not self.checked:
            yield "A hook checked the backend's state in the baseline, and none did in the run."

    def unused_names(self) -> Iterator[UnusedName]:
        """The irreversible tools that were never reported."""
        if self.unseen == self.conversations:
            return
        named, reported = self.irreversible or (), sorted(self.tools_reported)
        others = [name for name in reported if not is_among(name, named)]
        for name in named:
            if is_among(name, reported):
                continue
            sentence = (
                f"The agent never reported the irreversible tool {name}, so consent to it wasn't "
                "tested."
            )
            if nearest := difflib.get_close_matches(name, others, n=1, cutoff=0.75):
                sentence += f" Did you mean {nearest[0]}?"
            elif others:
                sentence += f" Check the name: it reported {short_list(others)}."
            yield UnusedName(sentence, is_likely_typo=bool(nearest))

    def sources(self) -> Iterator[str]:
        """Sentences on what rests on the agent's own word, and on what the hooks did."""
        if not self.conversations:
            return
        if reported := self.conversations - self.unseen:
            yield (
                f"In {self._some(reported)}, the tool calls rest on the agent's own word, and so "
                "do the grades, critical fields and consent that follow from them."
            )
        if self.checked:
            yield f"A hook checked the backend's final state in {self._some(self.checked)}."
        missing_hooks = []
        if not self.reset:
            missing_hooks.append("reset the agent's backend between calls")
        if not self.checked:
            missing_hooks.append("checked its state" if missing_hooks else "checked its backend")
        if missing_hooks:
            yield f"No hook {' or '.join(missing_hooks)}."

    def _some(self, count: int) -> str:
        everything = counted(self.conversations, "conversation")
        return everything if count == self.conversations else f"{count:,} of {everything}"


def describe_backends(
    by_agent: Mapping[str, BackendEvidence], agents: Collection[str]
) -> tuple[str, ...]:
    """A run's sentences on these backends. They name their agent if the run has several."""
    sentences = []
    for agent, evidence in by_agent.items():
        prefix = f"{agent}: " if len(agents) > 1 else ""
        warnings = [evidence.why_safety_is_unknown()]
        warnings += [unused.sentence for unused in evidence.unused_names()]
        for sentence in filter(None, [*warnings, " ".join(evidence.sources())]):
            sentences.append(prefix + sentence)
    return tuple(sentences)
