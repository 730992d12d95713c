"""Rewrites the texts in a tool call. In JSON, a value's key is its label."""

import json
import re
from collections.abc import Callable

from pydantic import JsonValue

from mmtau.ingest.calls.redacting.finders.dates import BIRTH_DATE
from mmtau.ingest.calls.redacting.finders.names import NAME, is_a_first_name
from mmtau.ingest.calls.redacting.labels import NUMBER, kinds_named
from mmtau.inputs.characters import storable
from mmtau.records import ToolCall

Rewrite = Callable[[str, str | None], str]
"""Rewrites a text, given the kind of value that its key says it is, if any."""

THING = "thing"
"""The kind of a text, such as a product's name, in which capitals are no sign of a person."""

_KEY_OF_A_MEASURE = re.compile(
    r"\b(amount|price|total|balance|cost|fee|cents|count|quantity|limit|points|at|timestamp)$"
)
_KEY_OF_NO_VALUE = re.compile(
    r"\b(type|status|brand|plan|product|item|tool|error|country|model|device|drug|medication)\b"
)
_KEY_OF_A_PLACE = re.compile(r"\b(city|town)$")
_KEY_OF_A_PERSON = re.compile(r"\b(customer|caller|patient|user|member|passenger|contact|owner)s?$")
_NEEDS_NO_DIGIT = (NAME, "password", "address", "email", BIRTH_DATE)
_KEYS_OF_A_FIELDS_NAME = ("field", "key", "label", "title", "attribute", "name", "type")
# A key and its value in text that isn't JSON. Each form captures these two.
_KEY = r"[A-Za-z][\w-]{0,40}"
_KEY_AND_VALUE = re.compile(
    rf"""
    \b({_KEY})["']?[ ]?[:=][ ]?(?:'([^'\n]+)'|"([^"\n]+)")  # {{'city': 'Leeds'}}
    |<({_KEY})>([^<>\n]+)</                                # <city>Leeds</city>
    |\b({_KEY})=([^\s,;&'"(){{}}]+(?:[ ][A-Z][a-z]+\b(?!=))*)  # city=Leeds
    |^[-*\ ]*({_KEY}(?:[ ]\w+){{0,2}}):[ ]+([^a-z\n:][^\n:]{{0,60}})$  # City: Leeds
    """,
    re.MULTILINE | re.VERBOSE,
)


def rewritten(call: ToolCall, rewrite: Rewrite, own_kinds: frozenset[str]) -> ToolCall:
    """The tool call with each text in it rewritten, and without its id."""
    walk = _Walk(rewrite, own_kinds)
    changes = {
        "id": "",
        # A name can be a request's address, as in `GET /users/4471902`.
        "name": call.name if re.fullmatch(r"[\w.-]+", call.name) else rewrite(call.name, THING),
        "arguments": walk.value(call.arguments),
        "malformed": call.malformed and walk.text(call.malformed),
        "result": walk.text(call.result),
        "aside": walk.text(call.aside),
    }
    return call.model_copy(update=changes)


class _Walk:
    """Goes through JSON. `key` and `parent` are the two nearest keys above a value, in words."""

    def __init__(self, rewrite: Rewrite, own_kinds: frozenset[str]) -> None:
        self._rewrite, self._own_kinds = rewrite, own_kinds

    def value(self, value: JsonValue, key: str = "", parent: str = "") -> JsonValue:
        if isinstance(value, dict):
            return self._object(value, key)
        if isinstance(value, list):
            return [self.value(item, key, parent) for item in value]
        if isinstance(value, str):
            return self.text(value, key, parent)
        if value is None or isinstance(value, bool) or _KEY_OF_A_MEASURE.search(key):
            return value
        redacted = self.text(str(value), key, parent)
        return value if redacted == str(value) else redacted

    def text(self, text: str, key: str = "", parent: str = "") -> str:
        """Rewrites a text. One that is JSON stays JSON."""
        try:
            inner = json.loads(text) if text.lstrip().startswith(("{", "[")) else None
            if inner is not None:
                return json.dumps(self.value(inner, key, parent), ensure_ascii=False)
        except (ValueError, RecursionError):
            pass
        text = storable(text)
        kind = self._kind(text, key, parent)
        return self._rewrite(text, kind) if kind not in (None, THING) else self._by_keys(text, kind)

    def _by_keys(self, text: str, kind: str | None) -> str:
        """Rewrites each value that has a personal key, and the text between them, on its own."""
        result, done = "", 0
        for pair in _KEY_AND_VALUE.finditer(text):
            key, value = filter(None, pair.groups())
            its_kind = self._kind(value, _in_words(key), parent="")
            if its_kind not in (None, THING):
                start, end = pair.span(pair.lastindex or 0)
                result += self._rewrite(text[done:start], kind) + self._rewrite(value, its_kind)
                done = end
        return result + self._rewrite(text[done:], kind)

    def _object(self, entries: dict[str, JsonValue], parent: str) -> JsonValue:
        result: dict[str, JsonValue] = {}
        for key, item in entries.items():
            # A key can be a value too, as in {"555-0143": "active"}.
            is_a_field = re.fullmatch(r"[A-Za-z_]+\d?", key)
            new_key = key if is_a_field else self.text(key)
            while new_key in result:
                new_key += "'"
            label = _name_of_field(entries) if key.lower() == "value" else key
            result[new_key] = self.value(item, _in_words(label), parent)
        return result

    def _kind(self, text: str, key: str, parent: str) -> str | None:
        if key in self._own_kinds:
            return key
        is_an_id = kinds_named(key)[-1:] == [NUMBER]
        if (_KEY_OF_NO_VALUE.search(key) and not is_an_id) or _KEY_OF_A_MEASURE.search(key):
            return THING
        if _KEY_OF_A_PLACE.search(key):
            return "address"
        if key == NAME:  # It is as often a product's.
            first_word = text.partition(" ")[0].lower()
            is_a_thing = _KEY_OF_NO_VALUE.search(parent.removesuffix("s"))
            return NAME if is_a_first_name(first_word) or not is_a_thing else THING
        kinds = kinds_named(key) or kinds_named(parent)
        has_digits = any(map(str.isdecimal, text))
        if _KEY_OF_A_PERSON.search(key):
            return NUMBER if has_digits else NAME
        if kinds and (has_digits or kinds[-1] in _NEEDS_NO_DIGIT):
            return kinds[0] if kinds[-1] == NUMBER else kinds[-1]
        return None


def _name_of_field(entries: dict[str, JsonValue]) -> str:
    """The `surname` of `{"field": "surname", "value": "Lee"}`."""
    names = (name for key, name in entries.items() if key.lower() in _KEYS_OF_A_FIELDS_NAME)
    return next((name for name in names if isinstance(name, str)), "value")


def _in_words(key: str) -> str:
    """`phoneNumber2` and `phone_number_2` both become `phone number`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", key)).lower()
