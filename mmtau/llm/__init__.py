"""Requests to language and speech models. No other package calls litellm.

Start with `Model`. litellm takes seconds to import, so it is loaded when a model is first used.
"""

from mmtau.llm.errors import ContextTooLongError, ModelError, RefusedError, UnusableReplyError
from mmtau.llm.model import Model
from mmtau.llm.replies import Message, Reply
from mmtau.llm.settings import ModelSettings
from mmtau.llm.structured import Structured

__all__ = [
    "ContextTooLongError",
    "Message",
    "Model",
    "ModelError",
    "ModelSettings",
    "RefusedError",
    "Reply",
    "Structured",
    "UnusableReplyError",
]
