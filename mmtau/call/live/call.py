"""What the two ends of a live call share."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mmtau.call.context import ParticipantError
from mmtau.call.duplex.call import Call
from mmtau.call.live.agent_voice import AgentVoice
from mmtau.call.live.agent_words import AgentWords
from mmtau.call.live.clock import WallClock
from mmtau.call.spec import ConversationSpec
from mmtau.records import Party, ToolCall, ToolRequest

if TYPE_CHECKING:
    from mmtau.call.live.socket import OnClose, OnMessage, Socket

# A normal close, one without a code, and "going away".
_HANG_UP_CODES = (1000, 0, 1005, 1001)


class LiveCall(Call):
    """A call on the wall clock, with what an endpoint needs to reach a deployed agent."""

    clock: WallClock
    agent: AgentVoice

    def __init__(self, spec: ConversationSpec) -> None:
        super().__init__(spec, WallClock(spec.limits.max_lag_ms))
        self.words = AgentWords(self.clock, self.recorder, self.speech)
        self.agent = AgentVoice(self.clock, self.recorder, self.words, self.caller)
        self.is_check = False
        """Whether this is the short call that is made before a run."""
        self.answered_by = ""
        """What the check says has answered, such as "a Twilio stream at wss://example.com"."""
        self._sockets: list[Socket] = []

    async def open_socket(
        self,
        url: str,
        on_message: "OnMessage",
        headers: Mapping[str, str] | None = None,
        on_close: "OnClose | None" = None,
        seconds: float = 10,
    ) -> "Socket":
        """Opens a websocket for the rest of the call. Raises `OutageError` if that fails.

        Without `on_close`, a normal close is the agent's hang-up, and any other end fails it.
        """
        # Imported here because aiohttp is slow to load.
        from mmtau.call.live.socket import Socket, shown

        socket = await Socket.open(url, headers or {}, seconds)
        self._sockets.append(socket)
        self.answered_by = self.answered_by or f"a websocket at {shown(url)}"
        socket.listen(self.clock, on_message, on_close or self.on_close)
        return socket

    async def close_sockets(self) -> None:
        while self._sockets:
            await self._sockets.pop().close()

    async def run_tools(self, requests: Sequence[ToolRequest], aside: str = "") -> list[ToolCall]:
        """Runs the agent's tool calls in mmtau's domain, and returns them with their results."""

        async def run() -> list[ToolCall]:
            return self.session.agent_context.call_all(requests, aside)

        return await self.clock.offload(run())

    async def update_note(self, messages: Sequence[tuple[Party, str]] | None = None) -> None:
        """Lets persona injection revise `agent_context.note`, by default from the dialogue."""

        async def update() -> None:
            dialogue = [(turn.speaker, turn.voiced) for turn in self.recorder.log().turns]
            await self.session.update_note(dialogue if messages is None else messages)

        await self.clock.offload(update())

    def on_close(self, code: int | None, reason: str) -> None:
        """Ends the call as the agent's socket ended. `code` is None if the connection dropped."""
        if code is None:
            raise ParticipantError("the connection dropped in mid-call")
        if code not in _HANG_UP_CODES:
            raise ParticipantError(f"it closed the socket with the error {code} {reason}".strip())
        self.hang_up("agent")
