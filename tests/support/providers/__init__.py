"""Loopback servers that speak each provider's wire format and refuse what it refuses.

    with Anthropic([Says("Let me look.", Call("find_account", {"number": 7})), "Done."]) as server:
        model = Model(server.settings(), "agent")

A script is a list of answers, whose last one repeats, or a function from a `Prompt` to an answer.
An answer is text, a `Says` or a raw `Response`. The rules are those that the providers document.
"""

from tests.support.providers.anthropic import Anthropic
from tests.support.providers.base import Call, Says
from tests.support.providers.gemini import Gemini
from tests.support.providers.ollama import Ollama
from tests.support.providers.openai import OpenAIChat, OpenAIResponses
from tests.support.providers.vllm import Gemma, Mistral

PROVIDERS = (OpenAIChat, OpenAIResponses, Anthropic, Gemini, Mistral, Gemma, Ollama)

__all__ = [
    "PROVIDERS",
    "Anthropic",
    "Call",
    "Gemini",
    "Gemma",
    "Mistral",
    "Ollama",
    "OpenAIChat",
    "OpenAIResponses",
    "Says",
]
