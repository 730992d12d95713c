"""The records that describe a run: its manifest, its planned trials and its raters."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from mmtau.judges.criteria.definitions import CallCriterion
from mmtau.records import Condition
from mmtau.seeds import fingerprint

TRUTH = "truth"
"""The name of the rater that has the known, correct labels of planted (scripted) conversations."""
PANEL = "panel"
"""The name under which the majority vote of a run's judges is reported."""


class RunCriteria(BaseModel, frozen=True):
    """The user's criteria that a run's calls are judged on."""

    definitions: tuple[CallCriterion, ...] = ()
    versions: dict[str, str] = {}
    """The key under which each criterion's rulings are stored, by its name."""
    model: dict[str, JsonValue] | None = None
    """The settings of the model that judges them, if any needs one."""

    @property
    def model_name(self) -> str | None:
        return str(self.model["model"]) if self.model else None


class Redaction(BaseModel, frozen=True):
    """How `--redact` treated a run's calls. A later import into the run must do the same."""

    key_digest: str
    """It identifies the secret key with which the calls' digests were made."""
    fields_digest: str
    """It identifies the user's own kinds, whose lists of values are not stored."""


class CallImport(BaseModel, frozen=True):
    """How far the import of a run's real calls has come."""

    files_left: int = 0
    """How many files the latest import hasn't reached. It is 0 unless that was stopped."""
    last_file: str = ""
    """The name of that import's last file, by which a repeat of it is told from another import."""
    skipped: dict[str, str] = {}
    """Why each file that couldn't be imported was left out, by its name."""
    locations: dict[str, str] = Field(default={}, exclude_if=lambda locations: not locations)
    """A hash of where each skipped file and the last file lie, by their names."""
    other_files: tuple[str, ...] = Field(default=(), exclude_if=lambda names: not names)
    """The names of the files that were left out because they are plainly no calls."""
    redaction: Redaction | None = None


class RunManifest(BaseModel, frozen=True, validate_by_name=True, serialize_by_alias=True):
    """How a run was made."""

    origin: Literal["run", "import", "planted"] = "run"
    created: str = ""
    config: dict[str, JsonValue] = {}
    """The resolved config, without credentials."""
    resume_keys: dict[str, JsonValue] = Field(default={}, alias="pins")
    """The settings that affect conversations. A run is resumed only if none has changed."""
    scoring: dict[str, JsonValue] = {}
    """The weights of mm-tap (the composite score) and the verdict's thresholds that the run used.
    """
    versions: dict[str, str] = {}
    """The versions of mmtau, the speech models, and each domain's set of tasks."""
    remarks: tuple[str, ...] = ()
    """Notes to show with the results, for example that imported conversations were regraded."""
    looks: tuple[int, ...] = ()
    """The tasks for each domain at each look, if tasks were added until the verdict was settled.

    The run's intervals allow for these looks, however it is extended afterwards.
    """
    criteria: RunCriteria = RunCriteria()
    call_import: CallImport | None = Field(default=None, exclude_if=lambda state: not state)
    """Set if the run holds real calls, from recordings or transcripts."""

    @property
    def gives_verdicts(self) -> bool:
        """Whether the run can get a verdict. Imported and planted runs can't."""
        return self.origin == "run"


@dataclass(frozen=True, slots=True)
class Trial:
    """One planned conversation: a task under a condition."""

    condition: Condition
    task_id: str
    number: int
    """Which repetition of the task this is, from 0."""

    @property
    def id(self) -> str:
        # The letter keeps a spreadsheet from reading the id as a number.
        return "c" + fingerprint(condition_id(self.condition), self.task_id, self.number)[:15]


class Rater(BaseModel, frozen=True):
    """A source of labels: a judge, a person, or the known labels of planted conversations."""

    name: str
    kind: Literal["rules", "model", "custom", "truth", "person"]
    version: str = ""
    repeat_of: str | None = None
    """The judge's name, if this is a second or later pass by that judge."""
    settings: dict[str, JsonValue] = {}
    random_sample: tuple[str, ...] = ()
    """For a person: the ids of the labelled conversations that were chosen at random."""

    @property
    def judge_name(self) -> str:
        """The name that a judge and its repeats share."""
        return self.repeat_of or self.name

    @property
    def is_judge(self) -> bool:
        return self.kind not in ("truth", "person")

    @property
    def is_distinct_judge(self) -> bool:
        """Whether this is a judge, and not a repeat of one."""
        return self.is_judge and not self.repeat_of


@cache
def condition_id(condition: Condition) -> str:
    """A short, stable id for a condition."""
    # Default values are left out, so that adding a factor to `Condition` won't change stored ids.
    return fingerprint(condition.model_dump(exclude_defaults=True))[:16]
