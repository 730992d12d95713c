"""Ollama's chat API, which cuts a prompt to `num_ctx` without a word."""

from tests.support.model_server import Response
from tests.support.providers.base import Provider, require, tokens
from tests.support.providers.openai import chat_prompt

DEFAULT_CONTEXT = 4096


def _context(body):
    return body.get("options", {}).get("num_ctx", DEFAULT_CONTEXT)


def _size(body):
    return tokens([body["messages"], body.get("tools")])


class Ollama(Provider):
    model, base_path, route = "ollama_chat/qwen3", "", "/api/chat"

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.prompts_cut = 0

    async def _answer(self, path, asked, index):
        if path == "/api/show":
            return Response({"capabilities": ["completion", "tools"], "model_info": {}})
        if path == "/api/generate":
            # One string and no tools: the route that litellm's `ollama/` takes.
            return Response({"response": "OK", "done": True, "prompt_eval_count": tokens(asked)})
        return await super()._answer(path, asked, index)

    def read(self, body):
        for message in body["messages"]:
            is_text = isinstance(message.get("content", ""), str)
            require(is_text, "json: cannot unmarshal array into messages.content of type string")
            for call in message.get("tool_calls", ()):
                is_object = isinstance(call["function"]["arguments"], dict)
                require(is_object, "json: cannot unmarshal string into tool_calls.arguments")
        self.prompts_cut += _size(body) > _context(body)
        return chat_prompt(body)

    def write(self, body, says):
        message = {"role": "assistant", "content": says.text}
        if says.call:
            message["tool_calls"] = [{"function": says.call._asdict()}]
        return {
            "model": body["model"],
            "message": message,
            "done": True,
            "done_reason": says.finish or "stop",
            "prompt_eval_count": min(_size(body), _context(body)),
            "eval_count": 10,
        }

    def error(self, message, status):
        return {"error": message}
