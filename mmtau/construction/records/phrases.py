"""The everyday words around the rules."""

from functools import cache
from pathlib import Path

from pydantic import RootModel

from mmtau.construction.exam import Record
from mmtau.inputs.settings import read_settings
from mmtau.seeds import derive_seed


def phrase(key: str, occasion: str, **blanks: str) -> str:
    """The occasion, such as a record's path, decides which variant it is."""
    variants = _phrases()[key]
    chosen = variants[derive_seed(key, occasion, blanks) % len(variants)]
    return chosen.strip().format(**blanks)


def long_date(record: Record) -> str:
    return f"{record.date:%B} {record.date.day}, {record.date.year}"


@cache
def _phrases() -> dict[str, list[str]]:
    return read_settings(RootModel[dict[str, list[str]]], Path(__file__).with_suffix(".yaml")).root
