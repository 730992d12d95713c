"""vLLM's OpenAI-style server, with the rules of Mistral's and Gemma's chat templates."""

import re
from itertools import pairwise

from tests.support.providers.base import Provider, require, tokens
from tests.support.providers.openai import chat_completion, chat_prompt

MUST_ALTERNATE = "Conversation roles must alternate user/assistant/user/assistant/..."


def _require_alternation(roles):
    for index, role in enumerate(roles):
        require(role == ("assistant" if index % 2 else "user"), MUST_ALTERNATE)


class _Vllm(Provider):
    route = "/v1/chat/completions"

    def __init__(self, *arguments, context=32_768, **options):
        super().__init__(*arguments, **options)
        self.context = context

    def read(self, body):
        messages = body["messages"]
        self.apply_template(messages[1:] if messages[0]["role"] == "system" else messages)
        size, limit = tokens([messages, body.get("tools")]), body.get("max_tokens", 0)
        stated = f"This model's maximum context length is {self.context} tokens"
        require(size < self.context, f"{stated}. However, your request has {size} input tokens.")
        require(
            size + limit <= self.context,
            f"'max_tokens' or 'max_completion_tokens' is too large: {limit}. {stated} and your "
            f"request has {size} input tokens ({limit} > {self.context} - {size}).",
        )
        return chat_prompt(body)

    def write(self, body, says):
        return chat_completion(body, says, f"{len(self.prompts):09}")

    def error(self, message, status):
        return {"error": {"message": message, "type": "BadRequestError", "code": status}}


class Mistral(_Vllm):
    model = "hosted_vllm/mistralai/Mistral-Small-3.2-24B-Instruct-2506"

    def apply_template(self, messages):
        """Tool calls and their results stand outside the alternation."""
        spoken = [m for m in messages if m["role"] != "tool" and not m.get("tool_calls")]
        _require_alternation([message["role"] for message in spoken])
        for before, after in pairwise(message["role"] for message in messages):
            require((before, after) != ("tool", "user"), "Unexpected role 'user' after 'tool'")
        for message in messages:
            calls = message.get("tool_calls", ())
            is_empty = message["role"] == "assistant" and not (message.get("content") or calls)
            require(not is_empty, "Assistant message must have either content or tool_calls.")
            for call in calls:
                is_valid = re.fullmatch(r"[A-Za-z0-9]{9}", call["id"])
                require(is_valid, "Tool call IDs should be alphanumeric strings with length 9!")


class Gemma(_Vllm):
    model = "hosted_vllm/google/gemma-3-27b-it"

    def apply_template(self, messages):
        """A tool's result takes the user's turn."""
        _require_alternation(["user" if m["role"] == "tool" else m["role"] for m in messages])
