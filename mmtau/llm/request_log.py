"""Records the raw request and response of a litellm call, to detect what litellm changed."""

import json
import re
from collections.abc import Sequence
from typing import Any

from mmtau.llm.replies import Message

_WAV_IN_BASE64 = "UklGR"
"""How every WAV file begins in base64: the letters RIFF."""
_SEED = re.compile(r'seed": ?-?\d')
"""A seed in a JSON body. It also matches Mistral's `random_seed`."""
_FINISH_REASON_KEYS = (
    "finish_reason",  # OpenAI's Chat Completions, and the servers that copy it
    "finishReason",  # Gemini
    "stop_reason",  # Anthropic
    "stopReason",  # Bedrock
    "done_reason",  # Ollama
)


class RequestLog:
    """Keeps what litellm sent and received. Give `record` to litellm as its `logger_fn`.

    litellm silently drops a seed or audio that it can't pass on, and reports a missing or unknown
    finish reason as "stop". The bodies are parsed only when needed, so recording is cheap.
    """

    def __init__(self) -> None:
        self._request: object = None
        self._response: object = None

    def record(self, details: dict[str, Any]) -> None:
        """Stores the request or response body from one of litellm's log events."""
        event = details.get("log_event_type")
        if event == "pre_api_call":
            arguments = details.get("additional_args") or {}
            self._request = arguments.get("complete_input_dict") or self._request
            self._response = None
        elif event == "post_api_call":
            self._response = details.get("original_response")

    @property
    def has_request(self) -> bool:
        """Whether litellm got as far as sending a request."""
        return self._request is not None

    @property
    def lacks_seed(self) -> bool:
        """Whether a request was sent without a seed."""
        return self.has_request and not _SEED.search(_as_text(self._request))

    @property
    def lacks_audio(self) -> bool:
        """Whether a request was sent without any WAV audio."""
        return self.has_request and _WAV_IN_BASE64 not in _as_text(self._request)

    @property
    def finish_reason(self) -> str | None:
        """The provider's own code for why the reply ended, such as "end_turn".

        Returns the string "none" if the response has no finish reason. Returns None if litellm
        logged no response, as happens with OpenAI's Responses API.
        """
        body = _as_text(self._response)
        if not body.lstrip().startswith("{"):
            return None
        for key in _FINISH_REASON_KEYS:
            if stated := re.search(rf'"{key}":\s*"([^"]+)"', body):
                return stated[1]
        return "none"


def ends_with_wav(messages: Sequence[Message]) -> bool:
    """Whether the newest message contains WAV audio."""
    content = messages[-1].get("content")
    if not isinstance(content, list):
        return False
    sounds = [part["input_audio"] for part in content if "input_audio" in part]
    return any(str(sound.get("data")).startswith(_WAV_IN_BASE64) for sound in sounds)


def _as_text(body: object) -> str:
    return body if isinstance(body, str) else json.dumps(body, default=str)
