"""What the providers' servers share: a neutral form of request and answer, and refusals."""

import hashlib
import json
from dataclasses import dataclass
from typing import NamedTuple

from tests.support.model_server import ModelServer, Response


class Call(NamedTuple):
    name: str
    arguments: dict


@dataclass(frozen=True)
class Says:
    text: str = ""
    call: Call | None = None
    finish: str | None = None
    """The provider's own finish reason, if not the usual one."""


@dataclass(frozen=True)
class Prompt:
    """A request as the model behind the server reads it."""

    system: str
    messages: list[tuple[str, str]]
    """Pairs of a role (user, assistant or tool) and its text."""
    tools: list[str]


class RefusalError(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def require(condition, message, status=400):
    if not condition:
        raise RefusalError(message, status)


def tokens(value):
    return len(json.dumps(value)) // 4


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def text_of(content):
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content)
    return content or ""


class Provider(ModelServer):
    """A subclass has `read`, which enforces the rules, `write` and `error`."""

    model: str
    route: str

    def __init__(self, script=("OK",), **options):
        super().__init__(script, **options)
        self.prompts = []
        """Each request that was accepted."""
        self.refusals = []

    def settings(self, model=None, **others):
        return super().settings(model or self.model, **others)

    def _parse(self, raw, content_type):
        return json.loads(raw)

    async def _answer(self, path, asked, index):
        try:
            require(path.endswith(self.route), f"no route {path}", 404)
            prompt = self.read(asked)
        except RefusalError as refusal:
            self.refusals.append(str(refusal))
            return Response(self.error(str(refusal), refusal.status), refusal.status)
        self.prompts.append(prompt)
        answer = await super()._answer(path, prompt, len(self.prompts) - 1)
        if isinstance(answer, Response):
            return answer
        return Response(self.write(asked, Says(answer) if isinstance(answer, str) else answer))

    def error(self, message, status):
        return {"error": {"message": message, "type": "invalid_request_error", "code": None}}
