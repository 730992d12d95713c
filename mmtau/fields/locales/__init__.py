"""The languages that callers can speak. Each is a folder here, named by its code, such as `es/`.

A folder's files are data. Each part of mmtau reads its own file with `Locale.settings`.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import yaml
from pydantic import BaseModel

from mmtau.errors import InputError

ENGLISH = "en"
_FOLDER = Path(__file__).parent
_Model = TypeVar("_Model", bound=BaseModel)


class _Title(BaseModel):
    name: str


@dataclass(frozen=True)
class Locale:
    """One language's folder."""

    code: str

    @property
    def name(self) -> str:
        """The language's name in English, such as "Spanish"."""
        return self.settings("locale.yaml", _Title).name

    def settings(self, file_name: str, model: type[_Model]) -> _Model:
        """Returns one of the folder's YAML files, validated by `model`. It is read only once."""
        return cast(_Model, _read(_FOLDER / self.code / file_name, model))


@cache
def languages() -> tuple[str, ...]:
    """Returns the codes of the languages that have a locale, with English first."""
    codes = {path.parent.name for path in _FOLDER.glob("*/locale.yaml")}
    return (ENGLISH, *sorted(codes - {ENGLISH}))


def locale_named(code: str) -> Locale:
    """Returns the locale of a language. Raises InputError if there is none."""
    if code not in languages():
        raise InputError(f"unknown language '{code}'; the languages are {', '.join(languages())}")
    return Locale(code)


@cache
def _read(path: Path, model: type[BaseModel]) -> BaseModel:
    return model.model_validate(yaml.safe_load(path.read_text("utf-8")))
