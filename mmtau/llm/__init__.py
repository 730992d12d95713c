"""The one place that calls litellm, which is imported only when a model is first used."""

from mmtau.llm.failures import ContextTooLongError, ModelError, UnusableReplyError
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
    "Reply",
    "Structured",
    "UnusableReplyError",
]
