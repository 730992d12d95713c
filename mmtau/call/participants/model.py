"""An agent and a caller that are played by a language model.

In the no-user mode (`solo`) there is no caller, and the agent works on a written ticket. A *note*
is what persona injection tells the agent about the caller.
"""

from functools import partial
from typing import Protocol

from mmtau.call.callers_language import is_in_english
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
    agent_instructions,
    agent_note,
    agent_system_prompt,
    caller_system_prompt,
    prompt,
)
from mmtau.domains.domain import Domain
from mmtau.domains.tools import ToolSpec
from mmtau.errors import OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.llm import Model, Reply
from mmtau.llm.preflight import CheckRequest
from mmtau.records import Profile
from mmtau.redaction import redact
from mmtau.wording import language_name

_CALLER_ATTEMPTS = 3
"""How many times the caller's model is asked for a reply that can be used."""
_FILTERED_ATTEMPTS = 3
"""How many times the agent's model is asked if a content filter blocks its reply."""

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
"""The extra tool with which an agent that has no caller ends its work."""


def model_agent(model: Model, own_prompt: str | None = None) -> MakeAgent:
    """Returns a factory that creates an agent with this model for each conversation."""
    return partial(_ModelAgent, model, own_prompt=own_prompt)


def model_caller(model: Model) -> MakeCaller:
    """Returns a factory that creates a caller with this model for each conversation."""
    return partial(_ModelCaller, model)


def agent_check_request(domain: Domain, policy: str, *, solo: bool) -> CheckRequest:
    """The request that checks an agent's model before a run, with the real policy and tools."""
    tools = [tool.spec for tool in domain.agent_tools.values()]
    opening = [{"role": "system", "content": agent_instructions(policy, solo=solo)}]
    if solo:
        callers_tools = [tool.spec for tool in domain.caller_tools.values()]
        return CheckRequest(opening, [*tools, *callers_tools, DONE])
    greeting = {"role": "assistant", "content": "Hello."}
    return CheckRequest([*opening, call_opening(), greeting], tools)


def caller_check_request(domain: Domain) -> CheckRequest:
    """The request that checks a caller's model before a run, with the caller's tools."""
    return CheckRequest(tools=[tool.spec for tool in domain.caller_tools.values()])


def agent_tools(context: AgentContext) -> tuple[ToolSpec, ...]:
    """The tools that an agent's model is offered."""
    return (*context.tools, DONE) if context.solo else context.tools


class Chat(Protocol):
    """A model's side of one conversation. `ModelChat` describes the methods."""

    def hear(self, words: str) -> None: ...
    def add_note(self, note: str) -> None: ...
    async def ask(self) -> Reply: ...
    def forget_reply(self) -> None: ...
    def use_tools(self, reply: Reply) -> None: ...


class ChatAgent:
    """The agent in one conversation.

    In each turn it calls tools until the model replies in words.
    """

    def __init__(self, chat: Chat, context: AgentContext, model_name: str) -> None:
        self._chat, self._context, self._model_name = chat, context, model_name
        self._last_note: Profile | None = None

    async def reply(self, heard: str) -> str | Answer:
        self._chat.hear(heard)
        return await self._answer()

    async def _answer(self) -> str | Answer:
        if self._context.solo:
            return await self._work_alone()
        while (reply := await self._ask()).requests:
            self._chat.use_tools(reply)
        return Answer(reply.text, reply.audio)

    async def _ask(self) -> Reply:
        """Gets the model's next reply, and asks again if a content filter blocked it.

        If every attempt is blocked, that is an outage and not the agent's failure.
        """
        # A note can arrive with the caller's turn, or with a tool call that identifies them.
        note = self._context.note
        if note and note != self._last_note:
            self._chat.add_note(agent_note(note))
            self._last_note = note
        for _ in range(_FILTERED_ATTEMPTS):
            reply = await self._chat.ask()
            if not (reply.is_empty and reply.filtered):
                return reply
            self._chat.forget_reply()
        blocked = f"was blocked by the provider's content filter, in {_FILTERED_ATTEMPTS} attempts"
        raise OutageError(redact(f"agent: {self._model_name} {blocked}"))

    async def _work_alone(self) -> str:
        """Works on a ticket with no caller, until the model calls the tool `done`."""
        while True:
            reply = await self._ask()
            if not reply.requests:
                raise ParticipantError("it called no tool, though there is nobody to talk to")
            for request in reply.requests:
                if request.name == DONE.name:
                    answer = request.arguments.get("answer")
                    return reply.text if answer is None else f"{reply.text}\n{answer}"
            self._chat.use_tools(reply)


class _ModelAgent(ChatAgent):
    """An agent whose model is reached through litellm, and may listen to the caller's audio."""

    _chat: ModelChat

    def __init__(self, model: Model, context: AgentContext, own_prompt: str | None) -> None:
        system_prompt = agent_system_prompt(context, own_prompt)
        chat = ModelChat(model, context, "agent", system_prompt, agent_tools(context))
        super().__init__(chat, context, model.settings.model)
        context.listens = model.settings.listens

    async def reply(self, heard: str) -> str | Answer:
        if not self._context.audio:
            return await super().reply(heard)
        self._chat.hear_audio(self._context.audio)
        return await self._answer()


class _ModelCaller:
    """The caller in one conversation."""

    def __init__(self, model: Model, context: CallerContext) -> None:
        self._context = context
        self._chat = ModelChat(
            model, context, "caller", caller_system_prompt(context), context.tools
        )

    async def reply(self, heard: str) -> str:
        self._chat.hear(heard)
        if cut := self._context.interruption:
            self._chat.add_note(prompt("caller_talked_over", unplayed=cut.unplayed))
        if self._context.heard_only_part:
            self._chat.add_note(prompt("caller_heard_part"))
        while (reply := await self._usable_reply()).requests:
            self._chat.use_tools(reply)
        return reply.text

    async def _usable_reply(self) -> Reply:
        """Gets the next reply, and asks again if it is empty, filtered or in the wrong language."""
        language, reminder = self._context.language, ""
        for _ in range(_CALLER_ATTEMPTS):
            if reminder:
                self._chat.forget_reply()
                # Change the request, since at temperature 0 it would get the same reply again.
                self._chat.add_note(reminder)
            reply = await self._chat.ask()
            slipped = language != ENGLISH and not reply.requests and is_in_english(reply.text)
            if slipped:
                reminder = prompt("caller_wrong_language", language=language_name(language))
            elif (reply.text or reply.requests) and not reply.filtered:
                return reply
            else:
                reminder = prompt("caller_again")
        if slipped:
            fault = f"was in English, not {language_name(language)}"
        elif reply.filtered:
            fault = "was stopped by the provider's content filter"
        elif reply.cut_off:
            fault = "reached the token limit before its first word"
        else:
            fault = "was empty"
        raise ParticipantError(f"the reply {fault}, in each of {_CALLER_ATTEMPTS} attempts")
