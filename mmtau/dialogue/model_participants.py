"""An agent and a caller played by models."""

import json
from collections.abc import Iterable
from functools import partial

from mmtau.dialogue.briefing import agent_briefing, caller_briefing, prompt
from mmtau.dialogue.seats import (
    AgentSeat,
    Answer,
    CallerSeat,
    MakeAgent,
    MakeCaller,
    ParticipantError,
    Seat,
)
from mmtau.domains.tools import ToolSpec
from mmtau.llm import ContextTooLongError, Message, Model, Reply
from mmtau.llm.replies import audio_part
from mmtau.records import Ending, Speaker, ToolCall
from mmtau.seeds import derive_seed

DONE = ToolSpec(
    "done",
    "Close the ticket, once nothing is left to do.",
    {
        "type": "object",
        "properties": {
            "answer": {"type": "string", "description": "All that the customer must be told."}
        },
    },
)


def model_agent(model: Model) -> MakeAgent:
    return partial(_ModelAgent, model)


def model_caller(model: Model) -> MakeCaller:
    return partial(_ModelCaller, model)


class _Chat:
    """One party's view of a conversation, in which that party is always the assistant."""

    def __init__(self, model: Model, seat: Seat, speaker: Speaker) -> None:
        self._model, self._seat = model, seat
        self._seed = derive_seed(seat.seed, speaker)
        self._messages: list[Message] = []
        for turn in seat.history:
            if turn.speaker != speaker:
                self.hear(turn.text)
                continue
            for call in turn.tool_calls:
                self._messages += [_asking_for(call), _result(call.id, call)]
            if turn.text:
                self._messages.append({"role": "assistant", "content": turn.text})

    def hear(self, content: str | list[Message]) -> None:
        self._messages.append({"role": "user", "content": content or prompt("nothing_understood")})

    async def next(self, briefing: str, tools: Iterable[ToolSpec]) -> Reply:
        messages = [{"role": "system", "content": briefing}, *self._messages]
        try:
            reply = await self._model.complete(messages, tools=tuple(tools), seed=self._seed)
        except ContextTooLongError as error:
            detail = str(error).removeprefix(f"{self._model.role}: ")
            raise ParticipantError(detail, Ending.CONTEXT_WINDOW_EXCEEDED) from error
        self._seat.usage += reply.usage
        self._seat.waited += reply.waited
        self._seat.warnings += [new for new in reply.warnings if new not in self._seat.warnings]
        if reply.cut_off or reply.filtered:
            why = "at the token limit" if reply.cut_off else "by the provider's content filter"
            self._seat.warnings.append(f"{self._model.role}: a reply was cut off {why}")
        self._messages.append(reply.message)
        return reply

    def use_tools(self, reply: Reply) -> None:
        calls = self._seat.call_all(reply.requests, reply.text)
        self._messages += map(_result, (request.id for request in reply.requests), calls)


class _ModelAgent:
    def __init__(self, model: Model, seat: AgentSeat) -> None:
        self._seat = seat
        self._chat = _Chat(model, seat, "agent")
        seat.listens = model.settings.listens

    async def reply(self, heard: str) -> str | Answer:
        self._chat.hear([audio_part(self._seat.audio)] if self._seat.audio else heard)
        if self._seat.solo:
            return await self._work()
        # The briefing is made afresh for each step, since a tool call can change the note.
        while (
            reply := await self._chat.next(agent_briefing(self._seat), self._seat.tools)
        ).requests:
            self._chat.use_tools(reply)
        return Answer(reply.text, reply.audio)

    async def _work(self) -> str:
        while True:
            reply = await self._chat.next(agent_briefing(self._seat), (*self._seat.tools, DONE))
            if not reply.requests:
                raise ParticipantError("it called no tool, though there is nobody to talk to")
            if done := next((each for each in reply.requests if each.name == DONE.name), None):
                answer = done.arguments.get("answer")
                return reply.text if answer is None else f"{reply.text}\n{answer}"
            self._chat.use_tools(reply)


class _ModelCaller:
    def __init__(self, model: Model, seat: CallerSeat) -> None:
        self._tools, self._briefing = seat.tools, caller_briefing(seat)
        self._chat = _Chat(model, seat, "caller")

    async def reply(self, heard: str) -> str:
        self._chat.hear(heard)
        while (reply := await self._chat.next(self._briefing, self._tools)).requests:
            self._chat.use_tools(reply)
        return reply.text


def _asking_for(call: ToolCall) -> Message:
    function = {"name": call.name, "arguments": json.dumps(call.arguments)}
    request = {"id": call.id, "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [request]}


def _result(call_id: str, call: ToolCall) -> Message:
    return {"role": "tool", "tool_call_id": call_id, "content": call.result}
