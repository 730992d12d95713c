"""Google's generateContent API, for a Gemini 3 model."""

import base64
import json

from tests.support.model_server import Response
from tests.support.providers.base import Prompt, Provider, digest, require, text_of, tokens

LONGEST_REPLY = 65_536
SKIP_VALIDATION = base64.b64encode(b"skip_thought_signature_validator").decode()
"""Google's stand-in signature, for a call that the model didn't write."""


def exhausted(message, *details):
    """A 429. Gemini sends no Retry-After header, and puts the wait in `details`."""
    error = {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}
    return Response({"error": error}, 429)


def retry_info(delay):
    return {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}


def quota_failure(quota_id):
    violations = [{"quotaId": quota_id}]
    return {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": violations}


def _signature(name, arguments):
    return base64.b64encode(digest([name, arguments]).encode()).decode()


def _parts_with(key, content):
    return [part for part in content["parts"] if key in part]


class Gemini(Provider):
    model, base_path, route = "gemini/gemini-3.5-flash", "/v1beta", ":generateContent"

    def read(self, body):
        config, contents = body.get("generationConfig", {}), body["contents"]
        limit = config.get("max_output_tokens", 1)
        require(limit <= LONGEST_REPLY, f"maxOutputTokens of {limit} is out of range.")
        require(contents[-1]["role"] == "user", "Requests must end with a user turn.")
        turns, waiting = [], 0
        for index, content in enumerate(contents):
            require(content["parts"], f"contents[{index}].parts must not be empty.")
            responses = _parts_with("function_response", content)
            require(len(responses) == waiting, "Each function call needs one function response.")
            calls = _parts_with("function_call", content)
            waiting = len(calls)
            if calls:
                follows_user = index and contents[index - 1]["role"] == "user"
                require(follows_user, "A function call turn must come right after a user turn.")
                call, signature = calls[0]["function_call"], calls[0].get("thoughtSignature")
                require(signature, "Function call is missing a thought_signature.")
                valid = (SKIP_VALIDATION, _signature(call["name"], call["args"]))
                require(signature in valid, "Corrupted thought signature.")
            turns += [("tool", json.dumps(part["function_response"])) for part in responses]
            if not responses:
                role = "user" if content["role"] == "user" else "assistant"
                turns.append((role, text_of(content["parts"])))
        tools = [f["name"] for tool in body.get("tools", ()) for f in tool["function_declarations"]]
        return Prompt(text_of(body.get("system_instruction", {}).get("parts")), turns, tools)

    def write(self, body, says):
        parts = [{"text": says.text}] if says.text else []
        if says.call:
            call = {"name": says.call.name, "args": says.call.arguments}
            parts.append({"functionCall": call, "thoughtSignature": _signature(*says.call)})
        content = {"role": "model", "parts": parts} if parts else {"role": "model"}
        usage = {
            "promptTokenCount": tokens(body),
            "candidatesTokenCount": 10,
            "totalTokenCount": tokens(body) + 10,
        }
        candidate = {"index": 0, "content": content, "finishReason": says.finish or "STOP"}
        return {"candidates": [candidate], "usageMetadata": usage}

    def error(self, message, status):
        return {"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}
