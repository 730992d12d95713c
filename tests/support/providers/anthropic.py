"""Anthropic's Messages API, for a model that always thinks."""

from tests.support.providers.base import Prompt, Provider, digest, require, text_of, tokens

LONGEST_REPLY = 128_000
SHORTEST_CACHED = 512
MOST_CACHE_MARKS = 4


def _blocks(body, messages):
    """The prompt in the order in which it is cached and signed: tools, system, messages."""
    said = [block | {"role": m["role"]} for m in messages for block in m["content"]]
    return [*body.get("tools", ()), *body.get("system", ()), *said]


def _unmarked(blocks):
    return [{k: v for k, v in block.items() if k != "cache_control"} for block in blocks]


def _signature(body, earlier_messages):
    return digest(_unmarked(_blocks(body, earlier_messages)))


def _ids(message, kind, key):
    return {block[key] for block in message["content"] if block["type"] == kind}


class Anthropic(Provider):
    model, base_path, route = "anthropic/claude-sonnet-5-5", "", "/v1/messages"

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._cache = set()

    def read(self, body):
        limit, messages = body["max_tokens"], body["messages"]
        require(limit <= LONGEST_REPLY, f"max_tokens: {limit} > {LONGEST_REPLY}, the maximum")
        require("seed" not in body, "seed: Extra inputs are not permitted")
        require(messages[-1]["role"] == "user", "The conversation must end with a user message.")
        marks = sum("cache_control" in block for block in _blocks(body, messages))
        require(marks <= MOST_CACHE_MARKS, "A maximum of 4 blocks with cache_control is allowed.")
        turns, asked = [], set()
        for index, message in enumerate(messages):
            require(message["content"], f"messages.{index}: all messages must have content")
            answered = _ids(message, "tool_result", "tool_use_id")
            require(answered == asked, f"messages.{index}: each `tool_use` needs a `tool_result`")
            asked = _ids(message, "tool_use", "id")
            for block in message["content"]:
                if block["type"] == "thinking":
                    require(
                        block["signature"] == _signature(body, messages[:index]),
                        f"messages.{index}.content.0: Invalid `signature` in `thinking` block. "
                        "The block is bound to a different conversation.",
                    )
                elif block["type"] == "text":
                    require(block["text"].strip(), "text content blocks must be non-empty")
                    turns.append((message["role"], block["text"]))
                elif block["type"] == "tool_result":
                    turns.append(("tool", text_of(block["content"])))
        tools = [tool["name"] for tool in body.get("tools", ())]
        return Prompt(text_of(body.get("system")), turns, tools)

    def write(self, body, says):
        content = []
        if says.text or says.call:
            signature = _signature(body, body["messages"])
            content.append({"type": "thinking", "thinking": "Hm.", "signature": signature})
        if says.text:
            content.append({"type": "text", "text": says.text})
        if says.call:
            call = {"name": says.call.name, "input": says.call.arguments}
            content.append({"type": "tool_use", "id": f"toolu_{len(self.prompts)}", **call})
        return {
            "id": "msg",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": says.finish or ("tool_use" if says.call else "end_turn"),
            "usage": self._usage(_blocks(body, body["messages"])),
        }

    def error(self, message, status):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def _usage(self, blocks):
        """Only a prefix that ends at a mark is written, and it is read only up to a mark."""
        plain = _unmarked(blocks)
        marked = [end for end, block in enumerate(blocks, 1) if "cache_control" in block]
        marked = [end for end in marked if tokens(plain[:end]) >= SHORTEST_CACHED]
        last_mark = max(marked, default=0)
        hits = [end for end in range(1, last_mark + 1) if digest(plain[:end]) in self._cache]
        self._cache.update(digest(plain[:end]) for end in marked)
        read, covered = tokens(plain[: max(hits, default=0)]), tokens(plain[:last_mark])
        return {
            "input_tokens": tokens(plain) - covered,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": covered - read,
            "output_tokens": 10,
        }
