"""Finds the JSON object in a reply, or says what is wrong so that the model can try again.

A *form* is the pydantic class that the answer must match.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from mmtau.inputs.prompts import prompt_from
from mmtau.inputs.settings import explain
from mmtau.llm.replies import Message, Reply
from mmtau.records import Usage

FormT = TypeVar("FormT", bound=BaseModel)
"""The pydantic class that an answer must match."""

_PROMPTS = Path(__file__).with_name("prompts")
_OBJECT_START = re.compile(r'\{\s*["}]')
"""A brace that opens a JSON object: a key or the closing brace follows it."""
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*"|[{}]', re.DOTALL)
"""A brace, or a whole JSON string, so that braces inside strings are skipped."""


class Structured(NamedTuple, Generic[FormT]):
    """A model's parsed answer, and the tokens and cost of all the attempts to get it."""

    value: FormT
    usage: Usage


def with_schema(
    messages: Sequence[Message], form: type[BaseModel], *, in_outline: bool = False
) -> list[Message]:
    """The messages, with the form's JSON schema, or its `outline`, added to the system prompt.

    It is needed there because many servers ignore or refuse `response_format`.
    """
    if in_outline:
        instruction = prompt_from(_PROMPTS / "answer_in_outline.txt", outline=outline(form))
    else:
        schema = json.dumps(form.model_json_schema())
        instruction = prompt_from(_PROMPTS / "answer_in_json.txt", schema=schema)
    first, *others = messages
    if first["role"] == "system":
        return [first | {"content": f"{first['content']}\n\n{instruction}"}, *others]
    return [{"role": "system", "content": instruction}, *messages]


def outline(form: type[BaseModel]) -> str:
    """The form's keys and types, in a third of the tokens of its schema. It omits descriptions."""
    schema = form.model_json_schema()
    parts = [f"{name} = {_type_of(part)}" for name, part in schema.get("$defs", {}).items()]
    return "\n".join([_type_of(schema), *parts])


def _type_of(schema: dict[str, Any]) -> str:
    """A part of a JSON schema in short, such as `{"turn": integer|null}`."""
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "enum" in schema:
        return "|".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return "|".join(map(_type_of, schema["anyOf"]))
    if "items" in schema:
        return f"[{_type_of(schema['items'])}]"
    if "properties" in schema:
        members = [f'"{name}": {_type_of(part)}' for name, part in schema["properties"].items()]
        return f"{{{', '.join(members)}}}"
    return str(schema["type"])


def correction(reply: Reply, reason: str) -> list[Message]:
    """Two messages to append: the unusable reply, and a request to answer again."""
    return [
        {"role": "assistant", "content": "\n".join(_texts_in(reply)) or "(nothing)"},
        {"role": "user", "content": prompt_from(_PROMPTS / "answer_again.txt", reason=reason)},
    ]


def parse(reply: Reply, form: type[FormT], validate: Callable[[FormT], object] | None) -> FormT:
    """Reads the reply as `form`, or raises a `ValueError` that tells the model what is wrong."""
    if reply.cut_off:
        raise ValueError("it was cut off at the token limit, so be briefer")
    field_names = [field.alias or name for name, field in form.model_fields.items()]
    answer = _answer_in(reply, field_names)
    try:
        given = json.loads(answer, strict=False)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"its JSON is not valid: {error}") from error
    if not given.keys() & field_names:
        raise ValueError(f"its object has none of the fields {', '.join(field_names)}")
    try:
        value = form.model_validate_json(json.dumps(given))
    except ValidationError as error:
        raise ValueError(explain(error)) from error
    objection = validate(value) if validate else None
    if objection and isinstance(objection, str):
        raise ValueError(objection)
    return value


def _answer_in(reply: Reply, field_names: Sequence[str]) -> str:
    """The last JSON object that has any of these fields. Earlier objects are treated as drafts."""
    objects: list[str] = []
    for text in _texts_in(reply):
        objects += _json_objects(text)
    if not objects:
        raise ValueError("it holds no JSON object")
    for candidate in reversed(objects):
        if any(f'"{name}"' in candidate for name in field_names):
            return candidate
    return objects[-1]


def _texts_in(reply: Reply) -> list[str]:
    """The places where a model may put its answer: its text, and any tool call's arguments."""
    content = (reply.message.get("content") or "").strip()
    # `reply.text` has `<think>` blocks removed. If the whole reply is a JSON object, such a tag is
    # part of a string in it, so use the raw content instead.
    is_bare_object = content.startswith("{") and content.endswith("}")
    texts = [content if is_bare_object else reply.text]
    texts += [request.malformed or json.dumps(request.arguments) for request in reply.requests]
    return [text for text in texts if text]


def _json_objects(text: str) -> Iterator[str]:
    """Yields the outermost JSON objects in the text, and not the objects nested inside them."""
    end = 0
    while opening := _OBJECT_START.search(text, end):
        end = _end_of_object(text, opening.start())
        yield text[opening.start() : end]


def _end_of_object(text: str, start: int) -> int:
    """The index after the object's closing brace, or the text's length if it never closes."""
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text, start):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
        if depth == 0:
            return token.end()
    return len(text)
