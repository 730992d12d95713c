"""The interface of the agent's end of a full-duplex call."""

from typing import Protocol

from mmtau.audio.sound import Samples
from mmtau.records import Delays


class Endpoint(Protocol):
    """The agent's end of one call. It is made from the `Call`, which it may use to:

    - speak through `call.agent`, which records what was played;
    - start slow work with `call.clock`, since `speak` and `hear` must return at once;
    - run tools through `call.session`, and add events to `call.recorder`;
    - end the call with `call.hang_up("agent")`.

    For a deployed agent, `mmtau.call.live.endpoint.LiveEndpoint` does most of this.

    A `ParticipantError` from any method or job fails the agent. An `OutageError` doesn't: that
    call is run again on resume.
    """

    @property
    def delays(self) -> Delays:
        """Whether the agent's delays are real, or were set by the config."""

    async def connect(self) -> None:
        """Called once, before the first frame."""

    def speak(self) -> Samples:
        """Returns the agent's next 20 ms frame, which may be silence."""

    def hear(self, frame: Samples) -> None:
        """Takes the caller's latest frame, after the channel's effects. Silence is sent too."""

    async def close(self) -> None:
        """Called once at the end, however the call ended, even if `connect` failed."""
