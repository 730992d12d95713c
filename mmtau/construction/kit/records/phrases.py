"""Filler phrases, such as greetings, for the documents in the kit. They come from phrases.yaml."""

from functools import cache
from pathlib import Path

from pydantic import RootModel

from mmtau.construction.exam.definition import Record
from mmtau.inputs.settings import read_settings
from mmtau.seeds import derive_seed


def phrase(key: str, context: str, **blanks: str) -> str:
    """Returns a variant of the phrase `key`, with its blanks filled in.

    The same `context`, such as a record's path, always gets the same variant.
    """
    variants = _phrases()[key]
    chosen = variants[derive_seed(key, context, blanks) % len(variants)]
    return chosen.strip().format(**blanks)


def long_date(record: Record) -> str:
    """The record's date, written like "March 5, 2025"."""
    return f"{record.date:%B} {record.date.day}, {record.date.year}"


@cache
def _phrases() -> dict[str, list[str]]:
    return read_settings(RootModel[dict[str, list[str]]], Path(__file__).with_suffix(".yaml")).root
