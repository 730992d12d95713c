"""The result of a gate, and of each check in it."""

from typing import Self

from pydantic import BaseModel

from mmtau.analysis.scope.tested import Scope


class GateCheck(BaseModel, frozen=True):
    """Whether one requirement is met in one condition, and why."""

    requirement: str
    condition: str
    """The condition's name. Empty for a check of the whole run."""
    passed: bool
    reason: str
    lacks_evidence: bool = False
    """Whether the check failed because data is missing, and not because the agent did badly."""

    @classmethod
    def unproven(cls, requirement: str, condition: str, reason: str) -> Self:
        """A check that failed because data is missing."""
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
    """Warnings for the user that don't fail any check."""
    scope: Scope | None = None
    """What the checked conditions were tested on. None if no condition was checked."""
