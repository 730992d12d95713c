"""A realtime model in text mode, which is the text side of its comparison with voice."""

import asyncio
import time

from mmtau.call.context import AgentContext, Remembered
from mmtau.call.endpoints.realtime import events, messages
from mmtau.call.endpoints.realtime.connection import Connection
from mmtau.call.endpoints.realtime.failures import reported_error, service_error
from mmtau.call.endpoints.realtime.model import RealtimeModel
from mmtau.call.endpoints.realtime.responses import Response, ResponseTracker
from mmtau.call.participants.model import ChatAgent, agent_tools
from mmtau.call.participants.prompting import (
    agent_system_prompt,
    as_heard,
)
from mmtau.llm import Reply


def text_agent(model: RealtimeModel, context: AgentContext) -> ChatAgent:
    """The agent of one conversation in text. It takes its turns as any model agent does."""
    return ChatAgent(TextChat(model, context), context, model.settings.model)


class TextChat:
    """The conversation with the model, as a `Chat`.

    It keeps every item, so that after a failure it can go on in a new session.
    """

    def __init__(self, model: RealtimeModel, context: AgentContext) -> None:
        self._model, self._context = model, context
        instructions = agent_system_prompt(context, model.own_prompt)
        self._session = model.session_settings.for_text(instructions, agent_tools(context))
        self._connection: Connection | None = None
        self._items: list[messages.Item] = []
        self._items_on_server = 0
        self._reply_starts_at = 0
        """The index of the latest reply's first item."""
        self._text_with_tool_calls: list[str] = []
        self._attempt_seconds = 0.0
        for turn in context.history:
            self._add_earlier_turn(turn)
        context.cleanup.push_async_callback(self._disconnect)

    def hear(self, words: str) -> None:
        self._text_with_tool_calls = []
        self._items.append(messages.caller_message(as_heard(words)))

    def add_note(self, note: str) -> None:
        self._items.append(messages.note(note))

    async def ask(self) -> Reply:
        started = time.perf_counter()
        response = await self._model.with_retries(self._attempt, checking=False)
        self._context.waited += time.perf_counter() - started - self._attempt_seconds

        text, requests = response.text, tuple(response.requests)
        self._reply_starts_at = len(self._items)
        if text:
            self._items.append(messages.agent_message(text))
        self._items += [messages.tool_call(request.id, request) for request in requests]
        self._items_on_server = len(self._items)

        if response.status == "completed" and not (text or requests):
            text = "\n".join(self._text_with_tool_calls)
        return Reply(text, requests, message={}, filtered=response.is_filtered)

    def forget_reply(self) -> None:
        del self._items[self._reply_starts_at :]

    def use_tools(self, reply: Reply) -> None:
        calls = self._context.call_all(reply.requests, reply.text)
        for request, call in zip(reply.requests, calls, strict=True):
            self._items.append(messages.tool_result(request.id, call.result))
        if reply.text:
            self._text_with_tool_calls.append(reply.text)

    async def _attempt(self) -> Response:
        prices = await asyncio.to_thread(lambda: self._model.prices)
        tracker = ResponseTracker(self._context, prices, has_audio=False)
        if self._connection is None:
            self._connection = await self._model.connect(self._session)
            self._items_on_server = 0
        started, seconds = time.perf_counter(), self._model.settings.timeout
        try:
            async with asyncio.timeout(seconds):
                response = await self._respond(self._connection, tracker)
        except BaseException as error:
            tracker.abandon()
            await self._disconnect()
            if isinstance(error, TimeoutError):
                raise service_error(f"no answer within {seconds:g} s") from None
            raise
        self._attempt_seconds = time.perf_counter() - started
        return response

    async def _respond(self, connection: Connection, tracker: ResponseTracker) -> Response:
        for item in self._items[self._items_on_server :]:
            connection.send(messages.add(item))
        connection.send({"type": "response.create"})
        while True:
            event = await connection.next_event()
            if isinstance(event, events.Error):
                raise reported_error(event.error)
            if response := tracker.follow(event):
                if response.status == "cancelled":
                    raise service_error("the server cancelled the response")
                return response

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    def _add_earlier_turn(self, turn: Remembered) -> None:
        if turn.speaker == "caller":
            self.hear(turn.text)
            return
        for call in turn.tool_calls:
            call_id = f"past_{len(self._items)}"
            self._items.append(messages.tool_call(call_id, call))
            self._items.append(messages.tool_result(call_id, call.result))
        if turn.text:
            self._items.append(messages.agent_message(turn.text))
