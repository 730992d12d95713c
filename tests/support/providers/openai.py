"""OpenAI's Chat Completions and Responses APIs."""

import json

from tests.support.providers.base import Prompt, Provider, digest, require, text_of, tokens

LONGEST_REPLY = 128_000
SHORTEST_CACHED = 1024


def chat_prompt(body):
    """Reads a request in the form of Chat Completions, which vLLM and Ollama share."""
    turns = [(message["role"], text_of(message.get("content"))) for message in body["messages"]]
    return Prompt(
        "\n".join(text for role, text in turns if role == "system"),
        [(role, text) for role, text in turns if role != "system"],
        [tool["function"]["name"] for tool in body.get("tools", ())],
    )


def chat_completion(body, says, call_id, cached=0):
    message = {"role": "assistant", "content": says.text or None}
    if says.call:
        function = {"name": says.call.name, "arguments": json.dumps(says.call.arguments)}
        message["tool_calls"] = [{"id": call_id, "type": "function", "function": function}]
    finish = says.finish or ("tool_calls" if says.call else "stop")
    usage = {
        "prompt_tokens": tokens(body),
        "completion_tokens": 10,
        "total_tokens": tokens(body) + 10,
        "prompt_tokens_details": {"cached_tokens": cached},
    }
    choices = [{"index": 0, "message": message, "finish_reason": finish}]
    return {"id": "chat", "object": "chat.completion", "choices": choices, "usage": usage}


def require_strict(schema):
    """A strict schema closes every object, and requires all of its properties."""
    if isinstance(schema, dict) and schema.get("type") == "object":
        closed = schema.get("additionalProperties") is False
        require(closed, "Invalid schema: 'additionalProperties' is required to be false.")
        complete = set(schema.get("required", ())) == set(schema.get("properties", ()))
        require(complete, "Invalid schema: 'required' must include every key in properties.")
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            require_strict(part)


class _OpenAI(Provider):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._cache = set()

    def cached_tokens(self, prefix):
        """A long enough prefix is cached without being asked for."""
        was_cached = digest(prefix) in self._cache
        self._cache.add(digest(prefix))
        return tokens(prefix) if was_cached and tokens(prefix) >= SHORTEST_CACHED else 0


class OpenAIChat(_OpenAI):
    model, route = "openai/gpt-5.4", "/v1/chat/completions"

    def read(self, body):
        require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'.")
        limit = body.get("max_completion_tokens", 0)
        require(limit <= LONGEST_REPLY, f"max_tokens is too large: {limit}.")
        require(body.get("tools") != [], "Invalid 'tools': empty array.")
        require_strict(body.get("response_format"))
        unanswered = set()
        for message in body["messages"]:
            if message["role"] == "tool":
                answers = message["tool_call_id"] in unanswered
                require(answers, "A 'tool' message must answer a preceding 'tool_calls'.")
                unanswered.remove(message["tool_call_id"])
                continue
            require(not unanswered, "'tool_calls' must be followed by tool messages.")
            unanswered = {call["id"] for call in message.get("tool_calls", ())}
            has_content = message.get("content") is not None
            require(has_content or unanswered, "Invalid 'content': expected a string, got null.")
        require(not unanswered, "'tool_calls' must be followed by tool messages.")
        return chat_prompt(body)

    def write(self, body, says):
        cached = self.cached_tokens([body.get("tools"), body["messages"][0]])
        return chat_completion(body, says, f"call_{len(self.prompts)}", cached)


class OpenAIResponses(_OpenAI):
    """litellm sends a model here by itself if it has both tools and a reasoning effort."""

    model, route = "openai/responses/gpt-5.4", "/v1/responses"

    def read(self, body):
        for name in ("seed", "messages", "max_tokens", "response_format"):
            require(name not in body, f"Unknown parameter: '{name}'.")
        limit = body.get("max_output_tokens", 16)
        require(limit >= 16, "Invalid 'max_output_tokens': integer below minimum value.")
        require_strict(body.get("text"))
        items = body["input"]
        for kind, other in (
            ("function_call", "function_call_output"),
            ("function_call_output", "function_call"),
        ):
            paired = {item["call_id"] for item in items if item.get("type") == other}
            for item in items:
                if item.get("type") == kind:
                    require(item["call_id"] in paired, f"No {other} found for {item['call_id']}.")
        turns = []
        for item, following in zip(items, [*items[1:], {"role": "user"}], strict=True):
            if item.get("type") == "reasoning":
                is_alone = following.get("role") == "user"
                require(not is_alone, "Item of type 'reasoning' lacks its required following item.")
            elif item.get("type") == "function_call_output":
                turns.append(("tool", text_of(item["output"])))
            elif "role" in item:
                turns.append((item["role"], text_of(item["content"])))
        tools = [tool["name"] for tool in body.get("tools", ())]
        system = [body.get("instructions") or ""]
        system += [text for role, text in turns if role == "system"]
        return Prompt("".join(system), [turn for turn in turns if turn[0] != "system"], tools)

    def write(self, body, says):
        number = len(self.prompts)
        output = [
            {"type": "reasoning", "id": f"rs_{number}", "summary": [], "encrypted_content": "gAAA"}
        ]
        if says.text:
            content = [{"type": "output_text", "text": says.text, "annotations": []}]
            message = {"role": "assistant", "status": "completed", "content": content}
            output.append({"type": "message", "id": f"msg_{number}", **message})
        if says.call:
            call = {"name": says.call.name, "arguments": json.dumps(says.call.arguments)}
            ids = {"id": f"fc_{number}", "call_id": f"call_{number}"}
            output.append({"type": "function_call", "status": "completed", **ids, **call})
        cached = self.cached_tokens([body.get("tools"), body.get("instructions"), body["input"][0]])
        return {
            "id": f"resp_{number}",
            "object": "response",
            "created_at": 0,
            "model": body["model"],
            "status": "incomplete" if says.finish else "completed",
            "incomplete_details": {"reason": says.finish} if says.finish else None,
            "output": output,
            "usage": {
                "input_tokens": tokens(body),
                "input_tokens_details": {"cached_tokens": cached},
                "output_tokens": 10,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": tokens(body) + 10,
            },
        }
