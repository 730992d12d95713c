"""An agent and a caller played by models."""

from functools import partial

from mmtau.call.context import (
    AgentContext,
    Answer,
    CallerContext,
    MakeAgent,
    MakeCaller,
    ParticipantError,
)
from mmtau.call.participants.model_chat import ModelChat, call_opening
from mmtau.call.participants.prompting import (
    agent_briefing,
    agent_instructions,
    agent_note,
    caller_briefing,
    prompt,
)
from mmtau.domains.domain import Domain
from mmtau.domains.tools import ToolSpec
from mmtau.errors import OutageError
from mmtau.llm import Model, Reply
from mmtau.llm.preflight import TrialRequest
from mmtau.records import Profile
from mmtau.redaction import redact

_CALLER_ATTEMPTS = 3
_FILTERED_ATTEMPTS = 3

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


def agent_trial(domain: Domain, policy: str, *, solo: bool) -> TrialRequest:
    """The start of an agent's first request in this domain, with its policy and tools."""
    tools = [tool.spec for tool in domain.agent_tools.values()]
    opening = [{"role": "system", "content": agent_instructions(policy, solo=solo)}]
    if solo:
        callers_tools = [tool.spec for tool in domain.caller_tools.values()]
        return TrialRequest(opening, [*tools, *callers_tools, DONE])
    greeting = {"role": "assistant", "content": "Hello."}
    return TrialRequest([*opening, call_opening(), greeting], tools)


def caller_trial(domain: Domain) -> TrialRequest:
    return TrialRequest(tools=[tool.spec for tool in domain.caller_tools.values()])


class _ModelAgent:
    def __init__(self, model: Model, context: AgentContext) -> None:
        self._context = context
        self._model_name = model.settings.model
        tools = (*context.tools, DONE) if context.solo else context.tools
        self._chat = ModelChat(model, context, "agent", agent_briefing(context), tools)
        self._last_note: Profile | None = None
        context.listens = model.settings.listens

    async def reply(self, heard: str) -> str | Answer:
        if self._context.audio:
            self._chat.hear_audio(self._context.audio)
        else:
            self._chat.hear(heard)
        if self._context.solo:
            return await self._work()
        while (reply := await self._ask()).requests:
            self._chat.use_tools(reply)
        return Answer(reply.text, reply.audio)

    async def _ask(self) -> Reply:
        # A note can arrive with the caller's turn, or with a tool call that identifies them.
        if (note := self._context.note) and note != self._last_note:
            self._chat.add_note(agent_note(note))
            self._last_note = note
        for _ in range(_FILTERED_ATTEMPTS):
            reply = await self._chat.ask()
            if not (reply.is_empty and reply.filtered):
                return reply
            self._chat.forget_reply()
        blocked = f"was blocked by the provider's content filter, in {_FILTERED_ATTEMPTS} attempts"
        raise OutageError(redact(f"agent: {self._model_name} {blocked}"))

    async def _work(self) -> str:
        while True:
            reply = await self._ask()
            if not reply.requests:
                raise ParticipantError("it called no tool, though there is nobody to talk to")
            if done := next((each for each in reply.requests if each.name == DONE.name), None):
                answer = done.arguments.get("answer")
                return reply.text if answer is None else f"{reply.text}\n{answer}"
            self._chat.use_tools(reply)


class _ModelCaller:
    def __init__(self, model: Model, context: CallerContext) -> None:
        self._chat = ModelChat(model, context, "caller", caller_briefing(context), context.tools)

    async def reply(self, heard: str) -> str:
        self._chat.hear(heard)
        while (reply := await self._usable_reply()).requests:
            self._chat.use_tools(reply)
        return reply.text

    async def _usable_reply(self) -> Reply:
        """The caller isn't under test, so an empty or filtered reply is asked for again."""
        for attempt in range(_CALLER_ATTEMPTS):
            if attempt:
                self._chat.forget_reply()
                # At temperature 0, the very same request would get the very same reply.
                self._chat.add_note(prompt("caller_again"))
            reply = await self._chat.ask()
            if (reply.text or reply.requests) and not reply.filtered:
                return reply
        if reply.filtered:
            fault = "was stopped by the provider's content filter"
        elif reply.cut_off:
            fault = "reached the token limit before its first word"
        else:
            fault = "was empty"
        raise ParticipantError(f"the reply {fault}, in each of {_CALLER_ATTEMPTS} attempts")
