"""An HTTP request that a config describes, with placeholders such as `${text}`.

A value is put into the parsed structure, and is never read again, so it can't change the request's
shape or name another placeholder.
"""

import json
import os
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, Literal
from urllib.parse import quote

import httpx
from pydantic import AfterValidator, BeforeValidator, Field, JsonValue

from mmtau.call.participants.remote.http_client import Request
from mmtau.errors import InputError
from mmtau.inputs.settings import Settings, Text, Words, describe_unknown_name
from mmtau.inputs.spreadsheet import plain_name
from mmtau.llm.settings import Address
from mmtau.redaction import register_secret

Values = Mapping[str, JsonValue]

_PLACEHOLDER = re.compile(r"\$\{\s*([^{}]*?)\s*\}")
_ORIGIN = re.compile(r"https?://[^/?#]*", re.IGNORECASE)
_HEADER_NAME = re.compile(r"[A-Za-z0-9_.-]+")
# A header's value: one placeholder, after at most one word, as in `Bearer ${TOKEN}`.
_HEADER_VALUE = re.compile(r"(?:[A-Za-z_-]{1,20}[ =])?\$\{[A-Za-z_]\w*\}")
_HEADERS_ON_FORMAT = ("accept", "accept-language", "content-type", "user-agent")
_CONVERSATION = "conversation"


class TemplateError(Exception):
    """The values don't fit into the template."""


def check_url(url: str) -> str:
    """Returns the URL. Raises `ValueError` if it is invalid, or its host could vary."""
    origin = _ORIGIN.match(url)
    if origin and "${" in origin[0]:
        raise ValueError("a placeholder can't be in the address's host")
    try:
        parsed = httpx.URL(_PLACEHOLDER.sub("x", url))
    except httpx.InvalidURL as error:
        raise ValueError("is not a valid URL") from error
    if not parsed.host or (parsed.port or 0) > 65535:
        raise ValueError("is not a valid URL")
    return url


def _check_headers(headers: dict[str, str]) -> dict[str, str]:
    # No message shows a value, because the usual mistake is to paste the key itself.
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError("a header's name may have only letters, digits and hyphens")
        is_plain = value.isascii() and value.isprintable() and "${" not in value
        is_harmless = is_plain and name.lower() in _HEADERS_ON_FORMAT
        if not (is_harmless or _HEADER_VALUE.fullmatch(value)):
            raise ValueError(
                f"{name} should be like ${{SHOP_KEY}} or Bearer ${{SHOP_KEY}}, which names an "
                "environment variable; a run stores its config, but never a header's value"
            )
    return headers


def _without_showing_a_wrong_value(given: Any) -> Any:
    if given is None:
        return {}
    if not isinstance(given, dict):
        raise ValueError("should be names and values, one header on each line")
    return given


_Headers = Annotated[
    dict[Words, Text],
    BeforeValidator(_without_showing_a_wrong_value),
    AfterValidator(_check_headers),
]


def _in_upper_case(given: Any) -> Any:
    return given.strip().upper() if isinstance(given, str) else given


class RequestTemplate(Settings):
    """A request with placeholders in its URL, headers and JSON body."""

    url: Annotated[Address, AfterValidator(check_url)] | None = None
    method: Annotated[
        Literal["POST", "GET", "PUT", "PATCH", "DELETE"], BeforeValidator(_in_upper_case)
    ] = "POST"
    headers: _Headers = Field(default_factory=dict)
    """In a header, any placeholder but `${conversation}` names an environment variable."""
    body: dict[Text, JsonValue] | list[JsonValue] | None = None

    @property
    def identity(self) -> dict[str, JsonValue]:
        """What the request does, compared on resume. Its host is left out."""
        return {
            "request": f"{self.method} {_ORIGIN.sub('', self.url or '', count=1)}",
            "headers": [f"{name}: {value}" for name, value in self.headers.items()],
            "body": self.body,
        }

    @property
    def placeholders(self) -> set[str]:
        """The names of the placeholders, without environment variables."""
        names = set(_names_in([self.url, self.body]))
        return names | (set(_names_in(list(self.headers.values()))) & {_CONVERSATION})

    def check_placeholders(self, known: Collection[str]) -> None:
        """Raises `ValueError` for an unknown placeholder. Only `facts` has parts."""
        for name in sorted(self.placeholders):
            if name in known or (name.startswith("facts.") and "facts" in known):
                continue
            if name.isupper():
                raise ValueError(f"${{{name}}}: only a header can read the environment")
            raise ValueError(describe_unknown_name("placeholder", name, known))

    def check_environment(self, where: str) -> None:
        """Raises `InputError` unless every variable that a header names is usable."""
        self._environment(where)

    def filled_in(self, values: Values, where: str, default_body: JsonValue = None) -> Request:
        """The request with these values. A GET has no `default_body`."""
        assert self.url is not None
        environment = self._environment(where)
        header_values = {_CONVERSATION: values[_CONVERSATION], **environment}
        headers = {}
        for name, template in self.headers.items():
            if _CONVERSATION in _names_in(template) and values[_CONVERSATION] is None:
                continue
            headers[name] = _in_text(template, header_values)
        if self.body is not None:
            body = _in_json(self.body, values)
        else:
            body = None if self.method == "GET" else default_body
        url = _in_url(self.url, values)
        return Request(self.method, url, headers, body, secrets=tuple(environment.values()))

    def _environment(self, where: str) -> dict[str, str]:
        """The values of the variables that the headers name."""
        values = {}
        for variable in _names_in(list(self.headers.values())):
            if variable == _CONVERSATION:
                continue
            value = os.environ.get(variable, "").strip()
            if not value:
                raise InputError(
                    f"{where}: a header needs the variable {variable}, which isn't set"
                )
            register_secret(value)
            if not (value.isascii() and value.isprintable()):
                raise InputError(f"{where}: {variable} has a character that no header can have")
            values[variable] = value
        return values


def _names_in(template: JsonValue) -> Iterator[str]:
    if isinstance(template, str):
        yield from _PLACEHOLDER.findall(template)
    elif isinstance(template, dict | list):
        for item in template.values() if isinstance(template, dict) else template:
            yield from _names_in(item)


def _value_of(name: str, values: Values) -> JsonValue:
    """A placeholder's value. `facts.zip` is None if the scenario has no such fact."""
    whole, _, part = name.partition(".")
    value = values[whole]
    return value.get(plain_name(part)) if part and isinstance(value, dict) else value


def _as_text(value: JsonValue) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _in_text(template: str, values: Values) -> str:
    return _PLACEHOLDER.sub(lambda found: _as_text(_value_of(found[1], values)), template)


def _in_json(template: JsonValue, values: Values) -> JsonValue:
    """A placeholder that stands alone keeps its value's type. In a list, a list is spread out."""
    if isinstance(template, dict):
        return {key: _in_json(item, values) for key, item in template.items()}
    if isinstance(template, list):
        items: list[JsonValue] = []
        for item in template:
            filled = _in_json(item, values)
            items += filled if isinstance(item, str) and isinstance(filled, list) else [filled]
        return items
    if not isinstance(template, str):
        return template
    alone = _PLACEHOLDER.fullmatch(template)
    return _value_of(alone[1], values) if alone else _in_text(template, values)


def _in_url(template: str, values: Values) -> httpx.URL:
    def escaped(found: re.Match[str]) -> str:
        value = _value_of(found[1], values)
        is_in_path = "?" not in template[: found.start()]
        if value is None and is_in_path:
            # Without that part, the path could name another resource, such as all patients.
            raise TemplateError(f"{found[0]} has no value to put in the address")
        text = quote(_as_text(value), safe="")
        return text.replace(".", "%2E") if text in (".", "..") else text

    try:
        return httpx.URL(_PLACEHOLDER.sub(escaped, template))
    except httpx.InvalidURL as error:
        raise TemplateError(f"the address can't hold its values: {error}") from error
