"""The prompts that ship with mmtau, as text files with `$blanks`."""

from functools import cache
from pathlib import Path
from string import Template


def prompt_from(path: Path, /, **values: object) -> str:
    return _template(path).substitute(values)


@cache
def _template(path: Path) -> Template:
    return Template(path.read_text("utf-8").strip())
