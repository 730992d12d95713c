"""Reads text and JSON files, however an editor saved them."""

import json
from pathlib import Path
from typing import Any

import charset_normalizer

from mmtau.errors import InputError
from mmtau.inputs.characters import is_invisible, name_character

MEGABYTE = 1 << 20

# With more candidates, short Western text such as "Café" is taken for another alphabet.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path, max_bytes: int = 1024 * MEGABYTE, expected: str = "text") -> str:
    """The file's text, with Unix line ends. `expected` names its format in error messages."""
    try:
        if path.stat().st_size > max_bytes:
            too_large = f"larger than the limit of {max_bytes // MEGABYTE} MB"
            raise InputError(f"{path}: {wrong_format(path, expected) or too_large}")
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    # chunk_size=0 turns off the scoring of how natural the text looks, which reads a UTF-8 "€5"
    # as Windows-1252. The first candidate that can decode the whole file is then the best.
    decoded = charset_normalizer.from_bytes(
        raw, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if decoded is None or _is_binary(text := str(decoded)):
        not_text = "not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
        raise InputError(f"{path}: {wrong_format(path, expected) or not_text}")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_binary(text: str) -> bool:
    # A PDF is the one common format that may have no zero byte.
    return "\0" in text or text.startswith("%PDF-")


def wrong_format(path: Path, expected: str) -> str | None:
    """Says what the file is, if its first bytes are those of a known binary format."""
    import filetype

    kind = filetype.guess(path)
    return f"this file is {kind.extension.upper()}, where {expected} is expected" if kind else None


def read_json(path: Path) -> Any:
    text = read_text(path, expected="JSON")
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {_json_fault(error)}") from error
    except RecursionError as error:
        raise InputError(f"{path}: the JSON is nested too deeply") from error


def _json_fault(error: json.JSONDecodeError) -> str:
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return "the JSON is cut off"
    character = error.doc[error.pos]
    if is_invisible(character) or character in "“”":
        return f"not valid JSON, because of {name_character(character)}"
    if character in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        return f"not valid JSON, because of the comma before '{character}'"
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return f"not valid JSON ({error.msg}: {found!r})"
