"""Finds the JSON object in a reply, or says what is wrong so that the model can try again."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from mmtau.inputs.prompts import prompt_from
from mmtau.inputs.settings import explain
from mmtau.llm.replies import Message, Reply
from mmtau.records import Usage

FormT = TypeVar("FormT", bound=BaseModel)

_PROMPTS = Path(__file__).with_name("prompts")
_OBJECT_START = re.compile(r'\{\s*["}]')
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*"|[{}]', re.DOTALL)


class Structured(NamedTuple, Generic[FormT]):
    value: FormT
    usage: Usage


def with_form(messages: Sequence[Message], form: type[BaseModel]) -> list[Message]:
    """The schema goes into the prompt as well, because many servers ignore or refuse it."""
    demand = prompt_from(
        _PROMPTS / "answer_in_json.txt", schema=json.dumps(form.model_json_schema())
    )
    first, *others = messages
    if first["role"] == "system":
        return [first | {"content": f"{first['content']}\n\n{demand}"}, *others]
    return [{"role": "system", "content": demand}, *messages]


def correction(reply: Reply, reason: str) -> list[Message]:
    return [
        {"role": "assistant", "content": "\n".join(_written(reply)) or "(nothing)"},
        {"role": "user", "content": prompt_from(_PROMPTS / "answer_again.txt", reason=reason)},
    ]


def parse(reply: Reply, form: type[FormT], validate: Callable[[FormT], object] | None) -> FormT:
    """The last object that has any field of the form is the answer, and earlier ones drafts."""
    if reply.cut_off:
        raise ValueError("it was cut off at the token limit, so be briefer")
    found = [written for text in _written(reply) for written in _objects(text)]
    if not found:
        raise ValueError("it holds no JSON object")
    fields = [field.alias or name for name, field in form.model_fields.items()]
    answers = [written for written in found if any(f'"{name}"' in written for name in fields)]
    try:
        given = json.loads((answers or found)[-1], strict=False)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"its JSON is not valid: {error}") from error
    if not given.keys() & fields:
        raise ValueError(f"its object has none of the fields {', '.join(fields)}")
    try:
        value = form.model_validate_json(json.dumps(given))
    except ValidationError as error:
        raise ValueError(explain(error)) from error
    if validate and isinstance(reason := validate(value), str) and reason:
        raise ValueError(reason)
    return value


def _written(reply: Reply) -> list[str]:
    content = (reply.message.get("content") or "").strip()
    # A bare object has no reasoning around it, though it may quote a tag.
    text = content if content.startswith("{") and content.endswith("}") else reply.text
    calls = (call.malformed or json.dumps(call.arguments) for call in reply.requests)
    return [written for written in (text, *calls) if written]


def _objects(text: str) -> Iterator[str]:
    """Outermost objects only, so that a part of a broken answer never passes for the whole."""
    end = 0
    while start := _OBJECT_START.search(text, end):
        depth, end = 0, len(text)
        for token in _STRING_OR_BRACE.finditer(text, start.start()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if depth == 0:
                end = token.end()
                break
        yield text[start.start() : end]
