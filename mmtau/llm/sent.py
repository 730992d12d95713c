"""Finds what litellm left out of a request without saying so."""

import json
import re
from collections.abc import Sequence
from typing import Any

from mmtau.llm.replies import Message

_WAV_IN_BASE64 = "UklGR"


class SentRequest:
    """Given to litellm as `logger_fn`, it keeps the body that went to the provider."""

    def __init__(self) -> None:
        self._body: str | None = None

    def record(self, details: dict[str, Any]) -> None:
        if details.get("log_event_type") != "pre_api_call":
            return
        if body := (details.get("additional_args") or {}).get("complete_input_dict"):
            self._body = body if isinstance(body, str) else json.dumps(body, default=str)

    @property
    def was_seen(self) -> bool:
        return self._body is not None

    @property
    def lacks_seed(self) -> bool:
        """Mistral's name for it is `random_seed`."""
        return self._body is not None and not re.search(r'seed": ?-?\d', self._body)

    @property
    def lacks_audio(self) -> bool:
        return self._body is not None and _WAV_IN_BASE64 not in self._body


def ends_with_wav(messages: Sequence[Message]) -> bool:
    content = messages[-1].get("content")
    parts = content if isinstance(content, list) else []
    sounds = (part["input_audio"] for part in parts if "input_audio" in part)
    return any(str(sound.get("data")).startswith(_WAV_IN_BASE64) for sound in sounds)
