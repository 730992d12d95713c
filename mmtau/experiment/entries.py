"""What a run records about itself, beside its conversations and their labels."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import BaseModel, JsonValue

from mmtau.records import Condition
from mmtau.seeds import fingerprint

TRUTH = "truth"
"""The rater whose labels are known by construction."""
PANEL = "panel"
"""The majority of a run's judges."""


class About(BaseModel, frozen=True):
    origin: Literal["run", "import", "planted"] = "run"
    created: str = ""
    config: dict[str, JsonValue] = {}
    """Resolved, without credentials."""
    pins: dict[str, JsonValue] = {}
    """All that shapes a conversation, by name. A resumed run must agree with every one."""
    scoring: dict[str, JsonValue] = {}
    """mm-tap's weights and the verdict's thresholds, as they were when the run was made."""
    versions: dict[str, str] = {}
    """Of mmtau, the speech models, and each domain's set of tasks."""
    remarks: tuple[str, ...] = ()
    """What a reader of the results must know, such as regraded verdicts of an import."""

    @property
    def gives_verdicts(self) -> bool:
        """Only conversations that mmtau itself put through speech can."""
        return self.origin == "run"


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in the plan, for one conversation."""

    condition: Condition
    task_id: str
    trial: int

    @property
    def id(self) -> str:
        # The letter keeps a spreadsheet from reading the id as a number.
        return "c" + fingerprint(arm_id(self.condition), self.task_id, self.trial)[:15]


class Rater(BaseModel, frozen=True):
    """A source of labels."""

    name: str
    kind: Literal["rules", "model", "custom", "truth", "person"]
    version: str = ""
    repeat_of: str | None = None
    settings: dict[str, JsonValue] = {}
    random_sample: tuple[str, ...] = ()
    """Of the conversations that a person labelled, those that were drawn at random."""

    @property
    def is_judge(self) -> bool:
        return self.kind not in ("truth", "person")

    @property
    def is_distinct_judge(self) -> bool:
        """A judge, and not a repeat of one."""
        return self.is_judge and not self.repeat_of


@cache
def arm_id(condition: Condition) -> str:
    # Without defaults, so that a factor added later leaves these ids as they are.
    return fingerprint(condition.model_dump(exclude_defaults=True))[:16]
