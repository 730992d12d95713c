"""The parts of τ²-bench's results file that mmtau reads.

τ²-bench calls a conversation a *simulation*. The `...Extras` classes hold what its format has no
place for. mmtau's exports keep them under the key `mmtau`.
"""

from typing import Any

from pydantic import BaseModel, Field, JsonValue, NonNegativeInt

from mmtau.inputs.settings import Text
from mmtau.records import ConditionSetup, Ending, Latency, PersonaNote, TextSource, TurnKind, Usage

IMPLEMENTATIONS = {
    "default": "llm_agent",
    "no-user": "llm_agent_solo",
    "oracle-plan": "llm_agent_gt",
}
"""τ²-bench's name for its agent in each of mmtau's modes."""
NO_CALLER = "dummy_user"
"""τ²-bench's name for the caller of an agent that works alone."""
GENERATED_PREFIX = "mmtau-"
"""Starts the exported name of a domain whose database mmtau generated.

τ²-bench picks the database for re-grading by that name, and must not pick an official one.
"""


class TurnExtras(BaseModel):
    """What is needed, beside its messages, to restore one turn."""

    messages: NonNegativeInt
    """How many of the simulation's messages the turn takes up."""
    heard: str | None = None
    """Only where it differs from what was said."""
    malformed: dict[int, str] = {}
    """The raw text of arguments that were not a JSON object, by the tool call's index."""
    audio_seconds: float | None = None
    latency: Latency = Latency()
    kind: TurnKind = "speech"
    start_ms: int | None = None
    end_ms: int | None = None
    interrupted: bool = False
    said_source: TextSource | None = None
    """None in an export of the first release, which recorded no sources."""
    heard_source: TextSource | None = None


class SimulationExtras(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """What is needed, beside τ²-bench's own fields, to restore one conversation."""

    setup_index: NonNegativeInt = Field(validation_alias="arm", serialization_alias="arm")
    """The position of its condition in `RunExtras.setups`."""
    task_id: str
    trial: int
    turns: list[TurnExtras]
    ending_detail: str = ""
    notes: tuple[PersonaNote, ...] = ()
    usage: dict[str, Usage] = {}
    warnings: tuple[str, ...] = ()


class RecordedToolCall(BaseModel):
    id: str | None = None
    name: str
    arguments: dict[str, JsonValue] | str = {}
    """Text only in a τ-bench trajectory whose model wrote no JSON object."""


class Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Message(BaseModel):
    """A message of the agent ("assistant") or the caller ("user"), or a tool's result."""

    role: str
    content: str | None = None
    tool_calls: list[RecordedToolCall] | None = None
    id: str | None = None
    error: bool = False
    cost: float | None = None
    usage: Tokens | None = None


class AssertionVerdict(BaseModel):
    """The recorded verdict on one natural-language assertion."""

    nl_assertion: str
    met: bool


class Reward(BaseModel):
    """The recorded grade of a simulation. A reward of 1 is a pass."""

    reward: float
    reward_breakdown: dict[str, float] | None = None
    nl_assertions: list[AssertionVerdict] | None = None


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
    ticks: list[Any] | None = None
    """The time steps that a full-duplex conversation has in place of messages."""
    info: SimulationInfo | None = None

    @property
    def extras(self) -> SimulationExtras | None:
        """What mmtau added, or None if the file is not one of its exports."""
        return self.info.mmtau if self.info else None


class ParticipantInfo(BaseModel):
    """Who played the agent or the caller.

    Its `llm_args` are left unread, since they can hold credentials.
    """

    implementation: str = ""
    llm: str | None = None


class EnvironmentInfo(BaseModel):
    domain_name: str
    policy: str = ""


class RunExtras(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """What is needed to restore a run that has several conditions or domains."""

    setups: list[ConditionSetup] = Field(validation_alias="arms", serialization_alias="arms")
    task_domains: list[str]
    """The domain of each task, in order."""
    note: str | None = None
    """For a person who opens the file."""


class RunInfo(BaseModel):
    agent_info: ParticipantInfo = ParticipantInfo()
    user_info: ParticipantInfo = ParticipantInfo()
    environment_info: EnvironmentInfo
    mmtau: RunExtras | None = None


class Results(BaseModel):
    """A whole results file."""

    info: RunInfo
    tasks: list[dict[str, Any]]
    simulations: list[Simulation]
