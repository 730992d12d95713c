"""Reads YAML files, and catches mistakes that standard YAML silently accepts.

`no` and `02139` stay text, a repeated key is an error, and text that a `#` cuts short is reported.
"""

import logging
import re
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from mmtau.errors import InputError
from mmtau.inputs.characters import first_invisible, name_character
from mmtau.inputs.text import MEGABYTE, read_text

MAX_BYTES = MEGABYTE
MAX_DEPTH = 20

# The unquoted values that aren't read as text: those of JSON, and decimals such as `.7`.
# A typed setting converts any other value, such as `yes`, by itself.
_NON_TEXT_PATTERNS = {
    "null": r"null|~|",
    "bool": r"true|false|True|False|TRUE|FALSE",
    "int": r"-?(0|[1-9][0-9]*)",
    "float": r"-?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?",
}

# A comment with no space after its `#`, as in "order #W123".
_UNSPACED_COMMENT = re.compile(r" +(#[^\s#\0]+)")
# A comment after a single space, as in "press # and wait". Two spaces mark a real comment.
_INLINE_COMMENT = re.compile(r" (#[^\n]{0,20})")
# Values with commas between them, as in "text, voice".
_LIST_OF_NAMES = re.compile(r"[^\sA-Z,]+(, *[^\s,]+)+")
# Matches the start of a line, up to one character after a key's colon or a list's dash: "limit: "
# in "limit: 4", or "- " in "- easy". On any other line, it matches the first character.
_LINE_START = re.compile(r"-?[\w -]*:.|-.|.")

_log = logging.getLogger(__name__)


def read_yaml(path: Path) -> Any:
    """Reads a YAML file. An error names the line and the cause."""
    text = read_text(path, MAX_BYTES, expected="YAML")
    try:
        content, warnings = _parse(text)
    except yaml.MarkedYAMLError as error:
        raise InputError(_explain(error, path, text)) from error
    except yaml.reader.ReaderError as error:
        line_number = text.count("\n", 0, error.position) + 1
        character = name_character(text[error.position])
        raise InputError(f"{path}, line {line_number}: YAML doesn't allow {character}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from error
    for warning in warnings:
        _log.warning("warning: %s, %s", path, warning)
    return deepcopy(content)


@lru_cache(maxsize=64)
def _parse(text: str) -> tuple[Any, list[str]]:
    """The content and the warnings. It is cached, since presets are read again and again."""
    loader = _Loader(text)
    return loader.get_single_data(), loader.warnings


class WrittenNumber(float):
    """A decimal that remembers its spelling, since as an id `1.10` is not `1.1`."""

    written: str


class _Loader(yaml.SafeLoader):
    """PyYAML's safe loader, with fewer conversions and more checks."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        None: [
            (f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{pattern})$"))
            for tag, pattern in _NON_TEXT_PATTERNS.items()
        ]
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._text = text
        self.depth = 0
        self.warnings: list[str] = []

    def compose_node(self, parent: Any, index: Any) -> Any:
        """Reads one value, and refuses aliases and deep nesting."""
        # Aliases are refused because a few lines of them can expand to gigabytes.
        if self.check_event(yaml.AliasEvent):
            raise _error("aliases (*name) aren't supported; repeat the value", self.get_mark())
        if self.depth == MAX_DEPTH:
            raise _error(f"nested more than {MAX_DEPTH} deep", self.get_mark())
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Builds a dictionary, and refuses a repeated key."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise _error(f"the key '{key.value}' appears twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def scan_plain(self) -> Any:
        """Reads unquoted text, and checks it for two mistakes that YAML itself lets through."""
        token = super().scan_plain()
        self._check_spaces(token)
        self._check_comment(token)
        return token

    def _check_spaces(self, token: yaml.ScalarToken) -> None:
        """Refuses an invisible character in the indentation or around a key.

        YAML treats a no-break space as a letter, so it can't indent a line or follow a colon.
        """
        mark = token.start_mark
        earlier_in_line = self._text[mark.index - mark.column : mark.index]
        start = _LINE_START.match(token.value)
        if earlier_in_line.strip() or not start:
            return
        if character := first_invisible(start[0]):
            raise _error(f"YAML can't read {character} here; type a plain space", mark)

    def _check_comment(self, token: yaml.ScalarToken) -> None:
        """Reports a comment that may be the rest of the text, as in `About order #W123`.

        That example is an error: several words, and then a `#` joined to something with a digit.
        A less certain case, such as `You press # and wait`, gets a warning.
        """
        if _is_non_text(token.value):
            return
        end = token.end_mark
        if "#" in token.value and self._text.startswith(" ##", end.index):
            # It is a pattern such as `AB## ####`.
            raise _error(_cut_message("##"), end)
        if comment := _UNSPACED_COMMENT.match(self._text, end.index):
            has_several_words = " " in token.value
            has_digits = any(character.isdigit() for character in comment[1])
            if has_several_words and has_digits:
                raise _error(_cut_message(comment[1]), end)
            is_doubtful = has_several_words or has_digits
        else:
            comment = _INLINE_COMMENT.match(self._text, end.index)
            is_doubtful = _is_free_text(token.value)
        if comment and is_doubtful:
            self.warnings.append(f"line {end.line + 1}: {_cut_message(comment[1])}")


def _is_non_text(value: str) -> bool:
    return any(re.fullmatch(pattern, value) for pattern in _NON_TEXT_PATTERNS.values())


def _is_free_text(value: str) -> bool:
    """Whether a value is a sentence or the first word of one, and not a name or a list of names."""
    if " " in value:
        return not _LIST_OF_NAMES.fullmatch(value)
    return value.isalpha() and value.istitle()


def _cut_message(dropped: str) -> str:
    return (
        f"YAML drops the line from '{dropped}' on; put the text in quotes, or if it is a comment, "
        "two spaces before the # and one after"
    )


def _construct_written_number(loader: _Loader, node: yaml.ScalarNode) -> WrittenNumber:
    number = WrittenNumber(loader.construct_yaml_float(node))
    number.written = node.value
    return number


_Loader.add_constructor("tag:yaml.org,2002:float", _construct_written_number)


def _error(text: str, mark: yaml.Mark) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=text, problem_mark=mark)


def _explain(error: yaml.MarkedYAMLError, path: Path, text: str) -> str:
    """Says in one line where the error is and what caused it."""
    cause = ", ".join(filter(None, (error.context, error.problem)))
    mark = error.problem_mark
    if not mark:
        return f"{path}: {cause}"
    if isinstance(error, yaml.scanner.ScannerError | yaml.parser.ParserError):
        line = text[mark.index - mark.column :].partition("\n")[0]
        # The user can't see such a character, so PyYAML's own message wouldn't help.
        if character := first_invisible(line):
            cause += f"; the line has {character}, so type a plain space there"
    return f"{path}, line {mark.line + 1}: {cause}"
