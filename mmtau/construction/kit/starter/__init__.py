"""The starter agent in a kit. agent.py and prompt.md are copied into it, and may be given bugs."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pydantic import RootModel

from mmtau.inputs.settings import Settings, read_settings

_FOLDER = Path(__file__).parent


class Bug(Settings):
    """A bug to plant in agent.py: a piece of its source, and the replacement."""

    correct: str
    buggy: str


@cache
def inherited_bugs() -> dict[str, Bug]:
    """The bugs in bugs.yaml, by name."""
    return read_settings(RootModel[dict[str, Bug]], _FOLDER / "bugs.yaml").root


def program(bugs: Sequence[str]) -> str:
    """The source of agent.py, with the named bugs planted."""
    source = (_FOLDER / "agent.py").read_text("utf-8")
    for name in bugs:
        source = source.replace(inherited_bugs()[name].correct, inherited_bugs()[name].buggy)
    return source


def prompt(business: str, rules: Sequence[str]) -> str:
    """The starter's system prompt, followed by a list of the rules, if there are any."""
    opening = (_FOLDER / "prompt.md").read_text("utf-8").format(business=business)
    if not rules:
        return opening
    return opening + "\n" + "".join(f"- {rule}\n" for rule in rules)
