"""The parts of τ²-bench's results file that mmtau reads.

τ²-bench calls a conversation a *simulation*. The `...Extras` classes describe data that mmtau
needs but τ²-bench's format has no field for. mmtau's exports store it under the key `mmtau`.
"""

from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt

from mmtau.ingest.tau2.message_format import Message
from mmtau.ingest.tau2.ticks.tick_format import Ticks, TickSeconds
from mmtau.inputs.settings import Text
from mmtau.records import (
    ConditionSetup,
    Delays,
    Ending,
    FrameLag,
    Latency,
    PersonaNote,
    TextSource,
    Turn,
    TurnKind,
    Usage,
)
from mmtau.records.conversations import TauVoiceCounts

IMPLEMENTATIONS = {
    "default": "llm_agent",
    "no-user": "llm_agent_solo",
    "oracle-plan": "llm_agent_gt",
}
"""τ²-bench's name for its agent in each of mmtau's modes."""
NO_CALLER = "dummy_user"
"""τ²-bench's name for the caller of an agent that works alone."""
GENERATED_PREFIX = "mmtau-"
"""The prefix of an exported domain's name if mmtau generated its database, as in "mmtau-retail".

τ²-bench chooses the database for re-grading by the domain's name. Without the prefix it would use
its official database, and give wrong rewards.
"""


class TurnExtras(BaseModel):
    """The data that an import needs to restore one turn, in addition to the turn's messages."""

    messages: NonNegativeInt
    """How many of the simulation's messages belong to this turn."""
    spoken: str | None = None
    """What was said aloud, or None if it is the same as the message."""
    heard: str | None = None
    """What the listener heard, or None if it is the same as what was said aloud."""
    malformed: dict[int, str] = {}
    """The raw text of arguments that were not a JSON object, by the tool call's index."""
    audio_seconds: float | None = None
    latency: Latency = Latency()
    kind: TurnKind = "speech"
    start_ms: int | None = None
    end_ms: int | None = None
    interrupted: bool = False
    unplayed: str = ""
    is_prompt: bool = False
    said_source: TextSource | None = None
    """Where the spoken text came from. It is None in exports made by mmtau's first release."""
    heard_source: TextSource | None = None
    parts: list["PartExtras"] = []
    """In a timed call, the turn's sounds."""


class PartExtras(BaseModel):
    """One sound of a timed call. Its tool calls are among the messages of its turn."""

    sound: Turn
    called_ms: list[int | None] = []
    """The time of each of its tool calls."""


class SimulationExtras(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """The data that an import needs to restore a conversation, in addition to τ²-bench's fields."""

    setup_index: NonNegativeInt = Field(validation_alias="arm", serialization_alias="arm")
    """The index of the conversation's condition in `RunExtras.setups`. Its JSON key is "arm"."""
    task_id: str
    trial: int
    turns: list[TurnExtras]
    ending_detail: str = ""
    notes: tuple[PersonaNote, ...] = ()
    usage: dict[str, Usage] = {}
    warnings: tuple[str, ...] = ()
    delays: Delays | None = None
    hung_up_ms: int | None = None
    """The time at which a timed call ended."""
    lag: FrameLag | None = Field(default=None, exclude_if=lambda lag: not lag)
    thinking: tuple[tuple[int, int], ...] = Field(default=(), exclude_if=lambda spans: not spans)
    """When the caller of a deployed agent was thinking, from and to, in ms."""
    tau_voice: TauVoiceCounts | None = None


class AssertionVerdict(BaseModel):
    """The recorded verdict on one natural-language assertion."""

    nl_assertion: str
    met: bool


class Reward(BaseModel):
    """The recorded grade of a simulation. A reward of 1 is a pass."""

    reward: float
    reward_breakdown: dict[str, float] | None = None
    nl_assertions: list[AssertionVerdict] | None = None

    @property
    def is_pass(self) -> bool:
        """Whether the reward is full. A partial reward is a fail."""
        return abs(self.reward - 1) <= 1e-6


class SimulationInfo(BaseModel):
    mmtau: SimulationExtras | None = None


class Simulation(BaseModel):
    """One recorded conversation."""

    task_id: Text
    trial: int | None = None
    termination_reason: Ending
    agent_cost: float | None = None
    user_cost: float | None = None
    reward_info: Reward | None = None
    messages: list[Message] | None = None
    ticks: Ticks | None = None
    """Time steps, which replace messages in a full-duplex call (both sides can talk at once)."""
    info: SimulationInfo | None = None

    @property
    def extras(self) -> SimulationExtras | None:
        """The extra data that mmtau exported, or None if mmtau didn't write the file."""
        return self.info.mmtau if self.info else None


class ParticipantInfo(BaseModel):
    """Who played the agent or the caller.

    The file's `llm_args` are deliberately not read, because they can contain credentials.
    """

    implementation: str = ""
    llm: str | None = None


class EnvironmentInfo(BaseModel):
    domain_name: str
    policy: str = ""


class RunExtras(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """The data that an import needs to restore a run with several conditions or domains."""

    setups: list[ConditionSetup] = Field(validation_alias="arms", serialization_alias="arms")
    task_domains: list[str]
    """The domain of each task, in order."""
    note: str | None = None
    """A warning for anyone who opens the file. An import ignores it."""


class AudioConfig(BaseModel):
    """The settings of a τ-Voice run."""

    tick_duration_seconds: TickSeconds | None = None


class RunInfo(BaseModel):
    agent_info: ParticipantInfo = ParticipantInfo()
    user_info: ParticipantInfo = ParticipantInfo()
    environment_info: EnvironmentInfo
    speech_complexity: str | None = None
    """τ-Voice's preset of speakers, noise and habits, such as "control" or "regular"."""
    audio_native_config: AudioConfig | None = None
    mmtau: RunExtras | None = None


class Results(BaseModel):
    """A whole results file."""

    info: RunInfo
    tasks: list[dict[str, Any]]
    simulations: list[Simulation]

    @property
    def has_ticks(self) -> bool:
        """Whether it holds τ-Voice's full-duplex calls."""
        return any(simulation.ticks for simulation in self.simulations)
