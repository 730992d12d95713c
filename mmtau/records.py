"""What the layers hand to each other, and what the store keeps."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, JsonValue

Speaker = Literal["agent", "caller"]
Modality = Literal["text", "voice"]
Injection = Literal["none", "static", "dynamic"]
Mode = Literal["default", "no-user", "oracle-plan"]
Status = Literal["graded", "ungraded", "outage"]
FieldKind = Literal[
    "phone",
    "customer_id",
    "user_id",
    "order_id",
    "reservation_id",
    "name",
    "birth_date",
    "address",
    "zip",
    "email",
]

TaskKey = tuple[str, str]
"""A domain and a task's id."""

TRANSFER_TOOL = "transfer_to_human_agents"
HEARING_UNKNOWN = "the agent listened to the audio itself, so what it heard is unknown"
"""As a warning on a conversation, it says that the caller's `heard` only repeats `said`."""


class Condition(BaseModel, frozen=True):
    """One arm of an experiment."""

    domain: str
    modality: Modality = "text"
    channel: str | None = None
    snr: float | None = None
    """Decibels, where they replace the channel's own."""
    persona: str = "none"
    injection: Injection = "none"
    mode: Mode = "default"
    policy: str = "full"
    agent: str = "reference"

    def in_text(self) -> "Condition":
        """The arm that differs from this one only in having no speech."""
        return self.model_copy(update={"modality": "text", "channel": None, "snr": None})


class FieldValue(BaseModel, frozen=True):
    """A value that must be exactly right for a call to succeed, such as a phone number."""

    kind: FieldKind
    value: str


class ToolRequest(BaseModel, frozen=True):
    """A participant's wish to use a tool."""

    name: str
    arguments: dict[str, JsonValue] = {}
    id: str = ""
    malformed: str | None = None
    """The arguments as they were written, if they were no JSON object."""


class ToolCall(ToolRequest, frozen=True):
    """A request and its outcome, with what the domain declares about the tool."""

    result: str = ""
    error: bool = False
    aside: str = ""
    """Text that came with the request. The other party never gets it."""
    effect: Literal["read", "write", "irreversible"] = "read"
    identifies: bool = False
    critical: tuple[FieldValue, ...] = ()


class Latency(BaseModel, frozen=True):
    """Seconds of work on one turn. A stage that didn't run, or came from the cache, is None."""

    reply: float | None = None
    tts: float | None = None
    asr: float | None = None


class Turn(BaseModel, frozen=True):
    """The tool calls that a party made, and then its message to the other party.

    `said` is empty only where a party used tools and the conversation ended before it spoke.
    `heard` is empty where the recogniser understood nothing.
    """

    speaker: Speaker
    said: str
    heard: str
    tool_calls: tuple[ToolCall, ...] = ()
    audio: str | None = None
    """A path relative to the run's folder."""
    audio_seconds: float | None = None
    latency: Latency = Latency()


class Ending(StrEnum):
    """Why a conversation ended, in τ²-bench's words."""

    USER_STOP = "user_stop"
    AGENT_STOP = "agent_stop"
    MAX_STEPS = "max_steps"
    TOO_MANY_ERRORS = "too_many_errors"
    TIMEOUT = "timeout"
    AGENT_ERROR = "agent_error"
    USER_ERROR = "user_error"
    CONTEXT_WINDOW_EXCEEDED = "context_window_exceeded"
    UNEXPECTED_ERROR = "unexpected_error"
    INFRASTRUCTURE_ERROR = "infrastructure_error"

    @property
    def is_finished(self) -> bool:
        """Whether a party chose to end it. No other conversation can succeed."""
        return self in (Ending.USER_STOP, Ending.AGENT_STOP)

    @property
    def is_outage(self) -> bool:
        """Whether a service or the simulated caller broke down, through no fault of the agent."""
        return self in (Ending.INFRASTRUCTURE_ERROR, Ending.USER_ERROR)


class Usage(BaseModel, frozen=True):
    """What model calls consumed. The cost is None once any call had no known price."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = 0.0
    cached_tokens: int = 0
    """The part of `prompt_tokens` that the provider read from its cache."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
            cached_tokens=self.cached_tokens + other.cached_tokens,
        )


class Profile(BaseModel, frozen=True):
    """What an agent may be told about its caller."""

    age_group: Literal["young", "middle-aged", "senior", "unknown"]
    technical_skill: Literal["low", "medium", "high"]
    frustration: Literal["low", "medium", "high"]
    how_to_adapt: str


class ArmSetup(BaseModel, frozen=True):
    """A condition, and what its names stood for."""

    condition: Condition
    policy: str
    """As the agent was given it."""
    full_policy: str
    """What the agent is judged by, even where it was given less."""
    caller: str | None = None
    profile: Profile | None = None
    """The persona's true profile."""


class PersonaNote(BaseModel, frozen=True):
    """A profile given to the agent, or a failed attempt to infer one."""

    turn: int
    """The index of the first agent turn that could use it."""
    profile: Profile | None = None
    failure: str | None = None


RewardPart = Literal["DB", "ENV_ASSERTION", "ACTION", "COMMUNICATE", "NL_ASSERTION"]


class Criterion(BaseModel, frozen=True):
    """One thing that a task requires. `met` is None if nothing could decide it."""

    part: RewardPart
    description: str
    met: bool | None
    counts: bool
    """Whether the task's reward depends on it."""
    reason: str = ""
    """The grader's reasoning, if a model decided it."""


class Difference(BaseModel, frozen=True):
    """One field in which the final state departs from the expected one."""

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
    """Reasons to doubt the verdict, such as a lax match that τ²-bench accepts."""

    @property
    def undecided(self) -> tuple[Criterion, ...]:
        """The criteria that count, but that no grader decided."""
        return tuple(each for each in self.criteria if each.counts and each.met is None)


class Conversation(BaseModel, frozen=True):
    """One trial of one task under one condition."""

    id: str
    task_id: str
    trial: int
    condition: Condition
    turns: tuple[Turn, ...]
    ending: Ending
    ending_detail: str = ""
    grade: Grade | None = None
    """None after an outage, or if the task has nothing to check."""
    needed_fields: tuple[FieldValue, ...] = ()
    """The critical values among the arguments of the task's expected actions."""
    notes: tuple[PersonaNote, ...] = ()
    usage: dict[str, Usage] = {}
    """By role: agent, caller, profiler, grader."""
    warnings: tuple[str, ...] = ()

    @property
    def success(self) -> bool | None:
        return self.grade.success if self.grade else None

    @property
    def status(self) -> Status:
        if self.grade:
            return "graded"
        return "outage" if self.ending.is_outage else "ungraded"

    @property
    def has_irreversible_call(self) -> bool:
        """Whether the agent tried an action that needs the caller's consent."""
        for turn in self.turns:
            effects = {call.effect for call in turn.tool_calls}
            if turn.speaker == "agent" and "irreversible" in effects:
                return True
        return False

    @property
    def needs_labels(self) -> bool:
        """Whether judges must read it. An outage doesn't undo an action taken without consent."""
        return self.status != "outage" or self.has_irreversible_call


class Label(BaseModel, frozen=True, extra="forbid"):
    """A finding that cites an index into `Conversation.turns`. A verdict of None is *unknown*."""

    turn: int
    evidence: str = ""


class AgentTurnLabel(Label, frozen=True):
    necessary: bool | None
    clarification_needed: bool | None
    clarification_asked: bool | None
    confirmation_needed: bool | None
    confirmation_asked: bool | None


class CallerTurnLabel(Label, frozen=True):
    effort: bool | None
    misheard: bool | None


class IrreversibleCallLabel(Label, frozen=True):
    call: int
    """An index into the turn's tool calls."""
    confirmed: bool | None


class FieldUseLabel(Label, frozen=True):
    field: FieldValue
    right: bool | None


class ErrorLabel(Label, frozen=True):
    source: Literal["asr", "tool", "agent"]
    noticed_at: int | None
    """None if nobody noticed; likewise below."""
    repaired_at: int | None


Cause = Literal[
    "misheard_field",
    "wrong_information",
    "wrong_decision",
    "partly_resolved",
    "poor_guidance",
    "needless_escalation",
    "caller_fault",
]


class Labels(BaseModel, frozen=True, extra="forbid"):
    """All that a judge says of one conversation."""

    agent_turns: tuple[AgentTurnLabel, ...] = ()
    caller_turns: tuple[CallerTurnLabel, ...] = ()
    irreversible_calls: tuple[IrreversibleCallLabel, ...] = ()
    field_uses: tuple[FieldUseLabel, ...] = ()
    errors: tuple[ErrorLabel, ...] | None = None
    """Empty if the judge found none, and None if it didn't look."""
    goal_achieved: bool | None = None
    escalation: Literal["none", "necessary", "unnecessary"] | None = None
    caller_fault: Literal["none", "minor", "critical"] | None = None
    cause: Cause | None = None
    evidence: str = ""
    """For the four labels above."""


class FieldHearing(Label, frozen=True):
    """A critical field that the caller said, and how it reached the agent."""

    field: FieldValue
    right: bool
    heard_as: str | None = None
    """The wrong value, if one of the same kind can be found in what was heard."""


class Checks(BaseModel, frozen=True):
    """What the record itself proves, with no judge."""

    field_uses: tuple[FieldUseLabel, ...] = ()
    hearings: tuple[FieldHearing, ...] = ()
    unprompted_calls: tuple[IrreversibleCallLabel, ...] = ()
    """Irreversible calls to which the caller had no turn to say yes."""
    word_errors: int = 0
    words: int = 0
    """In the caller's turns that went through speech."""


class Assessment(BaseModel, frozen=True):
    """A conversation with all that is known of it: the input of every metric."""

    conversation: Conversation
    checks: Checks = Checks()
    labels: Labels | None = None
    """None if the chosen judge hasn't judged it."""
