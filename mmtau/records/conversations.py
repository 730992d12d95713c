"""A conversation: its events, how it ended, and its grade."""

from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, Field

from mmtau.records.conditions import Condition
from mmtau.records.event_log import EventLog
from mmtau.records.grades import Grade
from mmtau.records.profiles import PersonaNote
from mmtau.records.tool_calls import FieldValue
from mmtau.records.turns import Party, Turn
from mmtau.records.usage import Usage

TaskKey = tuple[str, str]
"""A domain and a task's id."""

Status = Literal["graded", "ungraded", "outage"]
"""`ungraded`: there was nothing to check. `outage`: it broke off, and is rerun on resume."""

Delays = Literal["set", "measured"]
"""`set`: the config gave them, on a virtual clock. `measured`: the agent's own time is real."""

Side = Literal["left", "right"]
"""A channel of a stereo recording."""

CHANNELS_SEEM_SWAPPED = "the caller opens with an agent's greeting, so --agent-channel may be wrong"
"""A warning of a real call, which a gate looks for."""


class Ending(StrEnum):
    """Why a conversation ended. The values are the same as τ²-bench's."""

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
        """Whether the agent or the caller ended it on purpose. Only then can it succeed."""
        return self in (Ending.USER_STOP, Ending.AGENT_STOP)

    @property
    def is_outage(self) -> bool:
        """Whether a service or the simulated caller broke down, through no fault of the agent."""
        return self in (Ending.INFRASTRUCTURE_ERROR, Ending.USER_ERROR)

    @property
    def hung_up_by(self) -> Party | None:
        """The party that ended the conversation, or None if it was cut off."""
        if self is Ending.USER_STOP:
            return "caller"
        if self is Ending.AGENT_STOP:
            return "agent"
        return None


class DealtSpeaker(BaseModel, frozen=True):
    """Which member of the condition's speaker set was the caller."""

    name: str
    group: str
    """The label by which results are broken down, such as "US women"."""


class TauVoiceCounts(BaseModel, frozen=True):
    """Turn-taking as τ-Voice counts it in its tick files, in one call or in several together."""

    turns: int = 0
    answered: int = 0
    response_ms: int = 0
    """The sum of the waits for an answer."""
    interruptions: int = 0
    yields: int = 0
    yield_ms: int = 0
    """The sum of the times that the agent took to yield."""
    cut_ins: int = 0
    backchannels: int = 0
    backchannel_errors: int = 0
    vocal_tics: int = 0
    vocal_tic_errors: int = 0
    asides: int = 0
    aside_errors: int = 0

    def __add__(self, other: "TauVoiceCounts") -> "TauVoiceCounts":
        return TauVoiceCounts(**{name: count + getattr(other, name) for name, count in self})


class CallerSound(BaseModel, frozen=True):
    """How the caller's side of a recording sounds. Levels are in decibels below full scale."""

    speech_db: float
    noise_db: float
    """The usual level between the caller's words."""
    pauses_ms: tuple[int, ...] = ()
    """The silences of 0.3 to 3 s after which the caller went on, with no word from the agent."""

    @property
    def snr(self) -> float:
        """How many decibels the caller's speech is above the noise."""
        return self.speech_db - self.noise_db


class RealCall(BaseModel, frozen=True):
    """Where a call comes from that was imported from a recording or a transcript."""

    file: str
    """The file's name, with its folders below the one that was imported."""
    file_digest: str
    digest: str
    """A hash of the call's words and times, by which it is known in any other file."""
    agent_channel: Side | None = None
    """The agent's channel in the original, if the parties were told apart by their channels."""
    recognized_as: str | None = Field(default=None, exclude_if=lambda language: not language)
    """The language that the recogniser was told, if the call's words come from one."""
    caller_sound: CallerSound | None = None
    holds_ms: tuple[tuple[int, int], ...] = Field(default=(), exclude_if=lambda holds: not holds)
    """The start and end of each time that the agent put the caller on hold, with music."""


class FrameLag(BaseModel, frozen=True):
    """How late mmtau was with the frames of a call to a deployed agent."""

    p50_ms: int
    p99_ms: int
    max_ms: int


class GradeIfSilent(BaseModel, frozen=True):
    """The result that a conversation has if the agent reported nothing because it did nothing."""

    grade: Grade | None
    warnings: tuple[str, ...]


class OwnBackend(BaseModel, frozen=True):
    """How one conversation on the agent's own backend was observed."""

    irreversible: tuple[str, ...] | None = None
    """The tools that the config names as irreversible. None if nothing says which they are."""
    tools_reported: tuple[str, ...] = ()
    was_reset: bool = False
    was_checked: bool = False
    """Whether a hook decided if the final state is right."""
    if_silent: GradeIfSilent | None = None
    """Set while the agent isn't known to report its tool calls. It applies once the agent is."""


class Conversation(BaseModel, frozen=True, extra="forbid"):
    """One trial of one task under one condition."""

    id: str
    task_id: str
    trial: int
    condition: Condition
    events: EventLog
    ending: Ending
    ending_detail: str = ""
    grade: Grade | None = None
    """The grade, or None after an outage or if the task has nothing to check."""
    needed_fields: tuple[FieldValue, ...] = ()
    """The critical values among the arguments of the task's expected actions."""
    tools_seen: bool = Field(default=True, exclude_if=lambda seen: seen)
    """False if the agent acts on its own backend and doesn't report its tool calls."""
    backend: OwnBackend | None = Field(default=None, exclude_if=lambda backend: not backend)
    """None unless the agent acted on its own backend."""
    dealt_speaker: DealtSpeaker | None = None
    """None in text, with the `studio` speaker set, and in imported conversations."""
    recording: str | None = None
    """The path of a full-duplex call in stereo: the caller on the left, the agent on the right."""
    delays: Delays | None = None
    """Where the agent's delays come from. None if the events have no times."""
    lag: FrameLag | None = Field(default=None, exclude_if=lambda lag: not lag)
    """None unless the call was held on the wall clock."""
    tau_voice: TauVoiceCounts | None = Field(default=None, exclude_if=lambda counts: not counts)
    """For a call that was imported from τ-Voice, the counts behind τ-Voice's own figures."""
    real_call: RealCall | None = Field(default=None, exclude_if=lambda real_call: not real_call)
    """Set if it was imported from a recording or a transcript. Such a call is never graded."""
    language_detected: bool = Field(default=False, exclude_if=lambda detected: not detected)
    """Whether transcripts of the agent's speech keep its language. Others may be translations."""
    notes: tuple[PersonaNote, ...] = ()
    usage: dict[str, Usage] = {}
    """The usage of each role: agent, caller, profiler, grader and speech."""
    warnings: tuple[str, ...] = ()

    @property
    def turns(self) -> tuple[Turn, ...]:
        """The dialogue. In a timed call, the sounds behind each turn are its `parts`."""
        return self.events.turns

    @property
    def hearing_known(self) -> bool:
        """Whether the record shows what was heard. An agent that listens to audio may not say."""
        return self.events.hearing_known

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

    def taken_as_silent(self) -> Self:
        """The conversation as it stands if the agent reported nothing because it did nothing."""
        assert self.backend is not None
        assert self.backend.if_silent is not None
        backend = self.backend.model_copy(update={"if_silent": None})
        update = dict(self.backend.if_silent) | {"tools_seen": True, "backend": backend}
        return self.model_copy(update=update)

    @property
    def needs_labels(self) -> bool:
        """Whether judges must label it.

        An outage needs labels only if it has an irreversible action, whose consent must be judged.
        """
        return self.status != "outage" or self.has_irreversible_call
