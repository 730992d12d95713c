"""YAML without its traps: `no` and `02139` stay text, and a repeated key is an error."""

import logging
import re
from pathlib import Path
from typing import Any

import yaml

from mmtau.errors import InputError
from mmtau.inputs.characters import first_invisible, name_character
from mmtau.inputs.text import MEGABYTE, read_text

MAX_BYTES = MEGABYTE
MAX_DEPTH = 20

# Only what JSON would read as other than text, and `.7`. Typed settings convert the rest.
_SCALARS = {
    "null": r"null|~|",
    "bool": r"true|false|True|False|TRUE|FALSE",
    "int": r"-?(0|[1-9][0-9]*)",
    "float": r"-?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?",
}

_TIGHT_COMMENT = re.compile(r" +(#[^\s#\0]+)")
# The start of a line as far as one character past its key's colon, or its list's dash.
_LINE_START = re.compile(r"-?[\w -]*:.|-.|.")

_log = logging.getLogger(__name__)


class WrittenNumber(float):
    """A decimal that remembers its spelling, since as an id `1.10` is not `1.1`."""

    written: str


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers = {  # noqa: RUF012
        None: [
            (f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{form})$"))
            for tag, form in _SCALARS.items()
        ]
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._text = text
        self.depth = 0
        self.warnings: list[str] = []

    def compose_node(self, parent: Any, index: Any) -> Any:
        # A few lines of aliases can expand to gigabytes.
        if self.check_event(yaml.AliasEvent):
            raise _problem("aliases (*name) aren't supported; repeat the value", self.get_mark())
        if self.depth == MAX_DEPTH:
            raise _problem(f"nested more than {MAX_DEPTH} deep", self.get_mark())
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def scan_plain(self) -> Any:
        """Reads unquoted text, and checks it for two mistakes that YAML itself lets through."""
        token = super().scan_plain()
        self._check_spaces(token)
        self._check_comment(token)
        return token

    def _check_spaces(self, token: yaml.ScalarToken) -> None:
        """YAML takes a no-break space for a letter, so it neither indents nor ends a key."""
        mark = token.start_mark
        before = self._text[mark.index - mark.column : mark.index]
        start = _LINE_START.match(token.value)
        if start and not before.strip() and (character := first_invisible(start[0])):
            raise _problem(f"YAML can't read {character} here; type a plain space", mark)

    def _check_comment(self, token: yaml.ScalarToken) -> None:
        """YAML ends `You call about order #W123` at the `#`."""
        comment = _TIGHT_COMMENT.match(self._text, token.end_mark.index)
        if not comment or any(re.fullmatch(form, token.value) for form in _SCALARS.values()):
            return
        is_sentence = " " in token.value
        has_digits = any(character.isdigit() for character in comment[1])
        message = (
            f"YAML drops the line from '{comment[1]}' on; put the text in quotes, or a space "
            "after the # if it is a comment"
        )
        if is_sentence and has_digits:
            raise _problem(message, token.end_mark)
        if is_sentence or has_digits:
            self.warnings.append(f"line {token.end_mark.line + 1}: {message}")

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise _problem(f"the key '{key.value}' appears twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _written_number(loader: _Loader, node: yaml.ScalarNode) -> WrittenNumber:
    number = WrittenNumber(loader.construct_yaml_float(node))
    number.written = node.value
    return number


_Loader.add_constructor("tag:yaml.org,2002:float", _written_number)


def _problem(text: str, mark: yaml.Mark) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=text, problem_mark=mark)


def read_yaml(path: Path) -> Any:
    text = read_text(path, MAX_BYTES, expected="YAML")
    try:
        loader = _Loader(text)
        content = loader.get_single_data()
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{path}{_explain(error, text)}") from error
    except yaml.reader.ReaderError as error:
        number = text.count("\n", 0, error.position) + 1
        character = name_character(text[error.position])
        raise InputError(f"{path}, line {number}: YAML doesn't allow {character}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from error
    for warning in loader.warnings:
        _log.warning("warning: %s, %s", path, warning)
    return content


def _explain(error: yaml.MarkedYAMLError, text: str) -> str:
    """The line and the cause. An invisible character is named, since the user can't see it."""
    cause = ", ".join(filter(None, (error.context, error.problem)))
    mark = error.problem_mark
    if not mark:
        return f": {cause}"
    if isinstance(error, yaml.scanner.ScannerError | yaml.parser.ParserError):
        line = text[mark.index - mark.column :].partition("\n")[0]
        if character := first_invisible(line):
            cause += f"; the line has {character}, so type a plain space there"
    return f", line {mark.line + 1}: {cause}"
