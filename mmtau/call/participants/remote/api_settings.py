"""An agent's `api` in a config: how to talk to an existing text API."""

from typing import Annotated, Self

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import AfterValidator, model_validator

from mmtau.call.participants.remote.request_template import RequestTemplate
from mmtau.inputs.settings import Settings, Words

TURN_PLACEHOLDERS = ("text", "conversation", "turn", "history", "messages", "policy", "language")
OPEN_PLACEHOLDERS = ("conversation", "policy", "language")


def _check_path(path: str) -> str:
    try:
        jmespath.compile(path)
    except (JMESPathError, RecursionError) as error:
        raise ValueError(
            f"'{path:.100}' isn't a JMESPath such as reply.text or choices[0].message.content; "
            'a key with a hyphen or a space needs double quotes, as in data."reply-text"'
        ) from error
    return path


_Path = Annotated[Words, AfterValidator(_check_path)]


class ReplyPaths(Settings):
    """Where the parts of a turn's reply are."""

    text: _Path = "text"
    tool_calls: _Path = "tool_calls"
    conversation: _Path | None = None
    """The id that the server gives the conversation, if it doesn't take mmtau's."""


class OpenReplyPaths(Settings):
    conversation: _Path | None = None


class OpenRequest(RequestTemplate):
    """The request that begins a conversation. It gets the headers of the turns too."""

    reply: OpenReplyPaths = OpenReplyPaths()

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.url:
            raise ValueError("'url' is missing")
        self.check_placeholders(OPEN_PLACEHOLDERS)
        return self


class ApiSettings(RequestTemplate):
    """The request for each turn, and how to read its reply. The URL is the agent's `model`."""

    reply: ReplyPaths = ReplyPaths()
    open: OpenRequest | None = None

    @model_validator(mode="after")
    def _has_no_url(self) -> Self:
        if self.url:
            raise ValueError("the address goes in the agent's `model`, beside `api`")
        return self
