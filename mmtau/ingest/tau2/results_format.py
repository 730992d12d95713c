"""The parts of τ²-bench's results file that mmtau reads. Its own additions are under `mmtau`."""

from typing import Any

from pydantic import BaseModel, JsonValue, NonNegativeInt

from mmtau.inputs.settings import Text
from mmtau.records import ConditionSetup, Ending, Latency, PersonaNote, TextSource, TurnKind, Usage

IMPLEMENTATIONS = {
    "default": "llm_agent",
    "no-user": "llm_agent_solo",
    "oracle-plan": "llm_agent_gt",
}
NO_CALLER = "dummy_user"
GENERATED_PREFIX = "mmtau-"
"""Starts the exported name of a domain whose database mmtau generated.

τ²-bench picks the database for re-grading by that name, and must not pick an official one.
"""


class TurnExtras(BaseModel):
    messages: NonNegativeInt
    """How many of the simulation's messages the turn takes up."""
    heard: str | None = None
    """Only where it differs from what was said."""
    malformed: dict[int, str] = {}
    """By the call's index."""
    audio_seconds: float | None = None
    latency: Latency = Latency()
    kind: TurnKind = "speech"
    start_ms: int | None = None
    end_ms: int | None = None
    interrupted: bool = False
    said_source: TextSource | None = None
    """None in an export of the first release, which recorded no sources."""
    heard_source: TextSource | None = None


class SimulationExtras(BaseModel):
    arm: NonNegativeInt
    task_id: str
    trial: int
    turns: list[TurnExtras]
    ending_detail: str = ""
    notes: tuple[PersonaNote, ...] = ()
    usage: dict[str, Usage] = {}
    warnings: tuple[str, ...] = ()


class Call(BaseModel):
    id: str | None = None
    name: str
    arguments: dict[str, JsonValue] | str = {}
    """Text only in a τ-bench trajectory whose model wrote no JSON object."""


class Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Message(BaseModel):
    role: str
    content: str | None = None
    tool_calls: list[Call] | None = None
    id: str | None = None
    error: bool = False
    cost: float | None = None
    usage: Tokens | None = None


class Verdict(BaseModel):
    nl_assertion: str
    met: bool


class Reward(BaseModel):
    reward: float
    reward_breakdown: dict[str, float] | None = None
    nl_assertions: list[Verdict] | None = None


class SimulationInfo(BaseModel):
    mmtau: SimulationExtras | None = None


class Simulation(BaseModel):
    task_id: Text
    trial: int | None = None
    termination_reason: Ending
    agent_cost: float | None = None
    user_cost: float | None = None
    reward_info: Reward | None = None
    messages: list[Message] | None = None
    ticks: list[Any] | None = None
    info: SimulationInfo | None = None


class Participant(BaseModel):
    """Its `llm_args` are left unread, since they can hold credentials."""

    implementation: str = ""
    llm: str | None = None


class Environment(BaseModel):
    domain_name: str
    policy: str = ""


class RunExtras(BaseModel):
    arms: list[ConditionSetup]
    task_domains: list[str]
    """The domain of each task, in order."""
    note: str | None = None
    """For a person who opens the file."""


class RunInfo(BaseModel):
    agent_info: Participant = Participant()
    user_info: Participant = Participant()
    environment_info: Environment
    mmtau: RunExtras | None = None


class Results(BaseModel):
    info: RunInfo
    tasks: list[dict[str, Any]]
    simulations: list[Simulation]
