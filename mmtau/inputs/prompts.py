"""Fills in the prompts that ship with mmtau, which are text files with `$placeholders`."""

from functools import cache
from pathlib import Path
from string import Template


def prompt_from(path: Path, /, **values: object) -> str:
    """The file's text, with each `$name` replaced by its value."""
    return _template(path).substitute(values)


@cache
def _template(path: Path) -> Template:
    return Template(path.read_text("utf-8").strip())
