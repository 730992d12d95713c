"""The names of the causes of failure, and the result of a diagnosis."""

from typing import Literal

from pydantic import BaseModel

from mmtau.records import Cause, FieldValue

HearingCause = Literal[
    "unchecked_value",
    "spelling",
    "gave_up",
    "value_not_understood",
    "misheard_field",
    "misheard_speech",
    "missed_speech",
    "misheard_request",
    "caller_misheard",
]
"""The causes that begin with something said aloud. analysis/causes.yaml describes each."""

TimingCause = Literal["cut_off", "talked_over", "false_stop", "hung_up_on_silence", "never_stopped"]
"""The causes that lie in who spoke when."""

CellCause = Literal[
    "forbidden_words",
    "forbidden_call",
    "forbidden_conduct",
    "missing_call",
    "missing_words",
    "missing_conduct",
]
"""The causes that are a missed cell of a scenario."""

TimingFaultName = Literal["cut_off", "talked_over", "false_stop", "slow_answers", "dead_air"]
"""The faults of timing that are reported even if the calls passed."""

CauseName = (
    HearingCause
    | TimingCause
    | CellCause
    | Cause
    | Literal["no_consent", "fails_in_text", "agent_error", "never_ended", "unknown"]
)


class Mishearing(BaseModel, frozen=True):
    """A turn that didn't reach its listener as it was said."""

    turn: int
    said: str
    heard: str
    field: FieldValue | None
    """The critical field that changed, or None if none did."""
    heard_as: str | None
    """The value that the agent heard for that field, if any."""


class Diagnosis(BaseModel, frozen=True):
    """Why one conversation failed."""

    cause: CauseName
    mishearing: Mishearing | None = None
    """The turn at which the call was lost, if the cause is one of hearing."""
    proven: bool = False
    """Whether replays showed that repairing this turn rescues the call. If not, it is likely."""
    tool: str | None = None
    """The first tool that the agent used wrongly or should have used, if any."""
    cells: tuple[str, ...] = ()
    """The scenario's cells that were missed, such as "must say: ready"."""
    error: str = ""
    """How the agent broke down, if that is the cause."""
