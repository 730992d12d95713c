"""The messages that a model agent or caller is sent, in a form that every provider accepts.

The messages follow two rules:

- A message never changes once it has been sent. Claude refuses a thinking block if anything before
  it has changed, and prompt caches need an unchanged prefix too.
- A user message comes first, user and assistant then alternate, and no message is empty. Mistral's
  and Gemma's chat templates and Amazon Bedrock refuse anything else.
"""

import json
from collections.abc import Sequence
from dataclasses import replace

from mmtau.call.context import ParticipantContext, ParticipantError, Remembered
from mmtau.call.participants.prompting import as_heard, prompt, without_note_tags
from mmtau.domains.tools import ToolSpec
from mmtau.errors import InputError
from mmtau.llm import ContextTooLongError, Message, Model, Reply
from mmtau.llm.errors import TokenLimitError
from mmtau.llm.replies import audio_part
from mmtau.records import Ending, Party, ToolCall
from mmtau.seeds import derive_seed

Content = str | list[Message]
"""A message's content: text, or a list of text and audio parts."""


def call_opening() -> Message:
    """A placeholder user message, for when the model speaks first.

    A user message must come first.
    """
    return {"role": "user", "content": prompt("call_connected")}


class ModelChat:
    """The message history of one model, which is the agent or the caller.

    The model's own turns have the role `assistant`, and the other party's have the role `user`.
    """

    def __init__(
        self,
        model: Model,
        context: ParticipantContext,
        speaker: Party,
        system_prompt: str,
        tools: Sequence[ToolSpec],
    ) -> None:
        self._model, self._context, self._tools = model, context, tools
        self._seed = derive_seed(context.seed, speaker)
        self._messages: list[Message] = [{"role": "system", "content": system_prompt}]
        self._text_with_tool_calls: list[str] = []
        """What the model has written along with its tool calls in this turn."""
        for turn in context.history:
            if turn.speaker == speaker:
                self._add_own_earlier_turn(turn)
            else:
                self._add_user_content(as_heard(turn.text))

    def hear(self, words: str) -> None:
        """Adds the other party's turn as text. If that cut a reply off, the reply is shortened."""
        interruption = self._context.interruption
        wrote_more = bool(self._text_with_tool_calls)
        if interruption and self._messages[-1]["role"] == "assistant":
            # The reply hasn't been sent back yet. Its thinking blocks go too, as they led to more.
            self._messages[-1] = _assistant(interruption.played or prompt("no_words"))
        self._add_user_content(as_heard(words))
        if interruption and wrote_more:
            # Text that came with tool calls has been sent back, so it can only be corrected.
            self.add_note(prompt("reply_cut_off", played=without_note_tags(interruption.played)))

    def hear_audio(self, wav: bytes) -> None:
        """Adds the other party's turn as audio."""
        self._add_user_content([audio_part(wav)])

    def add_note(self, note: str) -> None:
        """Appends a note from mmtau to the newest message: the other party's turn or a tool result.

        Sending the note as a separate message would break the alternation of user and assistant.
        """
        newest = self._messages[-1]
        newest["content"] = _joined(newest["content"], note)

    async def ask(self) -> Reply:
        """Gets the model's next reply, and adds it to the messages."""
        reply = await self._request()
        ended_normally = not (reply.filtered or reply.cut_off)
        if reply.is_empty and ended_normally and self._text_with_tool_calls:
            # Claude and Gemini often write their answer along with a tool call and add nothing
            # afterwards, so use that earlier text as the reply.
            text = "\n".join(self._text_with_tool_calls)
            reply = replace(reply, text=text, message=_assistant(text))
        elif not (reply.text or reply.requests):
            # Use a placeholder, because audio isn't sent back and a message can't be empty.
            reply = replace(reply, message=_assistant(prompt("no_words")))
        self._messages.append(reply.message)
        return reply

    def forget_reply(self) -> None:
        """Removes the reply that `ask` just added.

        This is safe, as it hasn't been sent back yet.
        """
        self._messages.pop()

    def use_tools(self, reply: Reply) -> None:
        """Runs the reply's tool calls, and adds their results to the messages."""
        calls = self._context.call_all(reply.requests, reply.text)
        for request, call in zip(reply.requests, calls, strict=True):
            self._messages.append(_tool_result(request.id, call))
        if reply.text:
            self._text_with_tool_calls.append(reply.text)

    async def _request(self) -> Reply:
        """Sends the messages, and records the usage and the warnings in the context."""
        model, context = self._model, self._context
        try:
            reply = await model.complete(self._messages, tools=self._tools, seed=self._seed)
        except TokenLimitError as error:
            raise InputError(str(error)) from error
        except ContextTooLongError as error:
            detail = str(error).removeprefix(f"{model.role}: ")
            raise ParticipantError(detail, Ending.CONTEXT_WINDOW_EXCEEDED) from error
        context.usage += reply.usage
        context.waited += reply.waited
        context.warnings += [new for new in reply.warnings if new not in context.warnings]
        if reply.cut_off or reply.filtered:
            why = "at the token limit" if reply.cut_off else "by the provider's content filter"
            context.warnings.append(f"{model.role}: a reply was cut off {why}")
        return reply

    def _add_user_content(self, content: Content) -> None:
        """Adds what the other party said, and keeps user and assistant alternating."""
        self._text_with_tool_calls = []
        newest = self._messages[-1]
        if newest["role"] == "user":
            newest["content"] = _joined(newest["content"], content)
            return
        if newest["role"] == "tool":
            self._messages.append(_assistant(prompt("no_words")))
        self._messages.append({"role": "user", "content": content})

    def _add_own_earlier_turn(self, turn: Remembered) -> None:
        """Adds one of this party's turns from before its first reply, such as the greeting."""
        for call in turn.tool_calls:
            # Nine letters and digits is the only id format that every provider accepts.
            call_id = f"past{len(self._messages):05}"
            function = {"name": call.name, "arguments": json.dumps(call.arguments)}
            request = {"id": call_id, "type": "function", "function": function}
            self._assistant_message()["tool_calls"] = [request]
            self._messages.append(_tool_result(call_id, call))
        if turn.text:
            message = self._assistant_message()
            message["content"] = _joined(message["content"], turn.text)

    def _assistant_message(self) -> Message:
        """The newest message if it is the assistant's, or else a new one."""
        if self._messages[-1]["role"] == "system":
            self._messages.append(call_opening())
        if self._messages[-1]["role"] != "assistant":
            self._messages.append(_assistant(None))
        return self._messages[-1]


def _assistant(text: str | None) -> Message:
    return {"role": "assistant", "content": text}


def _tool_result(call_id: str, call: ToolCall) -> Message:
    return {"role": "tool", "tool_call_id": call_id, "content": without_note_tags(call.result)}


def _joined(first: Content | None, second: Content) -> Content:
    """Joins the contents of two messages into one."""
    if not first:
        return second
    if isinstance(first, str) and isinstance(second, str):
        return f"{first}\n\n{second}"
    return _parts(first) + _parts(second)


def _parts(content: Content) -> list[Message]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content
