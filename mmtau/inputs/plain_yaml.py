"""YAML without its traps: `no` and `02139` stay text, and a repeated key is an error."""

import re
from pathlib import Path
from typing import Any

import yaml

from mmtau.errors import InputError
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
    depth = 0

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
    try:
        return yaml.load(read_text(path, MAX_BYTES), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise InputError(f"{path}{line}: {cause}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from error
