"""A conversation's grade: whether its task was done."""

from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from mmtau.records.tool_calls import ToolRequest

RewardPart = Literal["DB", "ENV_ASSERTION", "ACTION", "COMMUNICATE", "NL_ASSERTION"]
"""The kinds of criterion, as τ²-bench names them.

In order: the final database, an assertion on the final state, an expected tool call, information
that the agent must give, and a natural-language assertion that a model decides.
"""

CheckColumn = Literal["must say", "must not say", "must call", "must not call", "must", "must not"]
"""The columns of a sheet that say what a scenario requires."""

NOT_GRADED = "not graded"
"""How a conversation's warning begins if it gives the reason for a missing grade."""


class Criterion(BaseModel, frozen=True):
    """One thing that a task requires. `met` is None if nothing could decide it."""

    part: RewardPart
    description: str
    met: bool | None
    counts: bool
    """Whether the task's reward depends on it."""
    reason: str = ""
    """Why it is met or not, if that needs saying. A grader model always gives a reason."""
    column: CheckColumn | None = Field(default=None, exclude_if=lambda column: column is None)
    """For a scenario from a sheet, the column whose cell has the description."""

    @property
    def forbids(self) -> bool:
        """Whether it is met by not doing what the description says."""
        return (self.column or "").startswith("must not")

    @property
    def cell(self) -> str:
        """A scenario's criterion as the sheet has it, such as "must say: ready"."""
        return f"{self.column}: {self.description}"


class Difference(BaseModel, frozen=True):
    """One field in which the final state differs from the expected state."""

    path: str
    expected: JsonValue
    actual: JsonValue


class Grade(BaseModel, frozen=True):
    """Whether the task was done, and if not, why."""

    success: bool
    criteria: tuple[Criterion, ...] = ()
    differences: tuple[Difference, ...] = ()
    missing_calls: tuple[ToolRequest, ...] = ()
    wrong_calls: tuple[ToolRequest, ...] = ()
    flags: tuple[str, ...] = ()
    """Caveats about the grade, such as a loose match that τ²-bench accepts."""

    @property
    def unmet(self) -> tuple[Criterion, ...]:
        """The criteria that count, and that the conversation failed."""
        return tuple(each for each in self.criteria if each.counts and each.met is False)

    @property
    def untold(self) -> list[str]:
        """The values that the agent had to tell the caller, and left out."""
        words = [each for each in self.unmet if each.part == "COMMUNICATE"]
        return [each.description for each in words if not each.forbids]

    @property
    def undecided(self) -> tuple[Criterion, ...]:
        """The criteria that count, but that no grader decided."""
        return tuple(each for each in self.criteria if each.counts and each.met is None)
