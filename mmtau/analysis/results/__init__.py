"""The models that hold a run's figures. `measuring` computes them."""

from pydantic import BaseModel, Field

from mmtau.analysis.ablation import Ablation, ProfileAccuracy
from mmtau.analysis.breakdown import (
    Slice,
)
from mmtau.analysis.caller_audit import CallerAudit
from mmtau.analysis.causes import CauseShare
from mmtau.analysis.cost_and_latency import CostAndLatency
from mmtau.analysis.criteria.results import CriterionResult
from mmtau.analysis.evidence import (
    Bounds,
    Gap,
)
from mmtau.analysis.field_table import FieldRow
from mmtau.analysis.languages.costs import LanguageCost
from mmtau.analysis.pooled_effects import PooledEffect
from mmtau.analysis.scope.tested import Scope
from mmtau.analysis.speech.contrasts import Contrast
from mmtau.analysis.speech.speaker_groups import SpeakerGroups
from mmtau.analysis.timing.faults import TimingFault
from mmtau.analysis.timing.sweeps import Sweep
from mmtau.analysis.timing.tau_voice import TauVoiceFigures
from mmtau.analysis.verdict import Verdict
from mmtau.analysis.voice_loss import (
    LossSteps,
    LostCall,
    SnrCurve,
)
from mmtau.metrics.consent import UNCONFIRMED, Consent
from mmtau.metrics.estimates import Difference, MetricValue
from mmtau.metrics.kinds.composite import Group
from mmtau.metrics.scoring import Scoring
from mmtau.records import Condition, Delays
from mmtau.records.conditions import FACTORS
from mmtau.records.conversations import TauVoiceCounts


class Drop(BaseModel, frozen=True):
    """pass^1 in text minus pass^1 in voice, on the tasks that are scored in both."""

    text: float
    voice: float
    value: float
    low: float
    high: float
    p: float
    tasks: int


class Readiness(BaseModel, frozen=True, validate_by_name=True, serialize_by_alias=True):
    """A voice condition, compared with its text version and with the thresholds."""

    verdict: Verdict
    scope: Scope | None = None
    """What the verdict was tested on. It is known only for a stored run."""
    text_version: Condition | None = Field(validation_alias="twin", serialization_alias="twin")
    drop: Drop | None
    changes: dict[str, Difference]
    """Each metric's change from text to voice. mm-tap uses the members that both have."""
    lost_calls: tuple[LostCall, ...]


class ConditionResult(Condition, frozen=True):
    """A condition with all of its figures. The whole numbers count conversations."""

    name: str
    """A description that distinguishes it from the run's other conditions."""
    attempted: int
    scored: int
    passed: int
    errored: int
    """Conversations that ended in an outage."""
    ungraded: int
    """Conversations that finished, but had nothing to check, or a check that is undecided."""
    undecided: int
    """Conversations that count as passed, though no grader decided one of their assertions."""
    redone: int
    """Conversations that were rerun after an outage."""
    spoiled_attempts: int
    """The attempts that ended in an outage before the run was resumed."""
    missing: int
    """Conversations that were planned but never attempted."""
    judged: int
    complete: bool
    gaps: tuple[Gap, ...]
    """The missing evidence that prevents a "ready" verdict or a passing gate."""
    unlabelled: tuple[str, ...]
    """The metrics whose labels are nearly all unknown."""
    consents: dict[Consent, int]
    """How many irreversible actions had each kind of consent."""
    disputes: str
    """A sentence on the irreversible actions on which the judges disagree; empty if none."""
    metrics: dict[str, MetricValue]
    """Every metric but the agent's reply times, which are in `operation.timing`."""
    bounds: dict[str, Bounds]
    """The worst and the best case of each metric that depends on unknown data."""
    groups: dict[str, Group]
    """The groups of mm-tap. Empty where it is undefined."""
    readiness: Readiness | None
    """The verdict and the comparison with text, or None for a text condition."""
    idle: float | None
    """The pass^1 of an agent that does nothing."""
    beyond_idle: int | None
    """The number of tasks that the agent passed and that can't be passed by doing nothing."""
    by_intent: tuple[Slice, ...]
    by_faults: tuple[Slice, ...]
    by_tag: tuple[Slice, ...]
    causes: tuple[CauseShare, ...]
    criteria: tuple[CriterionResult, ...] = ()
    """The user's criteria. Each is among the `metrics` too, by its name."""
    caller: CallerAudit | None
    fields: tuple[FieldRow, ...]
    profiles: ProfileAccuracy | None
    operation: CostAndLatency
    delays: Delays | None
    """Whether the agent's delays were set or measured, or None if no call was timed."""
    worst_lag_ms: int | None
    """How late mmtau was at most with a frame of a finished call to a deployed agent."""
    timing_faults: tuple[TimingFault, ...]
    tau_voice: TauVoiceFigures | None
    """τ-Voice's own figures, for calls that were imported from it."""
    tau_voice_counts: TauVoiceCounts | None

    @property
    def condition(self) -> Condition:
        """The factors alone."""
        return Condition(**{name: getattr(self, name) for name in FACTORS})

    @property
    def finished_tasks(self) -> int:
        """The number of tasks that have a finished conversation, graded or not."""
        # Every finished conversation has turns, so this metric counts every task.
        return self.metrics["turns"].tasks

    @property
    def unconfirmed(self) -> int:
        """The number of irreversible actions to which the caller didn't say yes."""
        return sum(self.consents.get(consent, 0) for consent in UNCONFIRMED)

    @property
    def all_metrics(self) -> dict[str, MetricValue]:
        """Every metric by name, including those of measured time."""
        return self.metrics | self.operation.timing

    @property
    def no_better_than_idle(self) -> bool:
        """Whether doing nothing passes some tasks, and at least as many as the agent did."""
        passes = self.metrics["pass_1"].value
        return bool(self.idle and passes is not None and passes <= self.idle + 1e-9)


class Results(BaseModel, frozen=True, validate_by_name=True, serialize_by_alias=True):
    """All figures of a run. A part for which the run has no data is empty or None."""

    conditions: tuple[ConditionResult, ...]
    complete: bool
    """Whether every planned conversation finished and was judged."""
    scoring: Scoring
    all_judged: bool
    loss_steps: tuple[LossSteps, ...] = Field(
        validation_alias="ladders", serialization_alias="ladders"
    )
    snr_curves: tuple[SnrCurve, ...]
    sweeps: tuple[Sweep, ...]
    speaker_groups: SpeakerGroups | None
    contrasts: tuple[Contrast, ...]
    """What each speaker set, and each recogniser, changes against the first."""
    language_costs: tuple[LanguageCost, ...] = ()
    pooled_effects: tuple[PooledEffect, ...]
    """The main effects of injection, voice and persona, if the persona or the injection varies."""
    ablation: Ablation | None
    causes_by_persona: dict[str, tuple[CauseShare, ...]]

    @property
    def has_voice(self) -> bool:
        return any(result.modality == "voice" for result in self.conditions)

    def of(self, condition: Condition) -> ConditionResult:
        """The result of one condition."""
        return {result.condition: result for result in self.conditions}[condition]
