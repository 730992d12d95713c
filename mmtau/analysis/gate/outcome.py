"""The result of a gate, and of each check in it."""

from typing import Self

from pydantic import BaseModel


class GateCheck(BaseModel, frozen=True):
    """Whether one demand is met in one condition, and why."""

    requirement: str
    condition: str
    """The condition's name. Empty for a check of the whole run."""
    passed: bool
    reason: str
    lacks_evidence: bool = False
    """Whether it failed for want of evidence, and so says nothing against the agent."""

    @classmethod
    def unproven(cls, requirement: str, condition: str, reason: str) -> Self:
        """A check that failed for want of evidence."""
        return cls(
            requirement=requirement,
            condition=condition,
            passed=False,
            reason=reason,
            lacks_evidence=True,
        )


class GateResult(BaseModel, frozen=True):
    """All checks of a gate. It passes if they all do."""

    passed: bool
    complete: bool
    """False if the run, or its baseline, lacks a conversation or a judgement."""
    checks: tuple[GateCheck, ...]
    cautions: tuple[str, ...] = ()
    """What a reader must know, though it fails no check."""
