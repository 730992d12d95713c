"""The agent that a kit begins with: plain, or inherited from someone who has left."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pydantic import RootModel

from mmtau.inputs.settings import Settings, read_settings

_FOLDER = Path(__file__).parent


class Bug(Settings):
    sound: str
    flawed: str


@cache
def inherited_bugs() -> dict[str, Bug]:
    return read_settings(RootModel[dict[str, Bug]], _FOLDER / "bugs.yaml").root


def program(bugs: Sequence[str]) -> str:
    source = (_FOLDER / "agent.py").read_text("utf-8")
    for name in bugs:
        source = source.replace(inherited_bugs()[name].sound, inherited_bugs()[name].flawed)
    return source


def prompt(business: str, rules: Sequence[str]) -> str:
    opening = (_FOLDER / "prompt.md").read_text("utf-8").format(business=business)
    return opening + "".join(f"\n- {rule}" for rule in rules) + "\n" * bool(rules)
