"""Reads text and JSON files, however an editor saved them."""

import json
import logging
import re
from functools import cache
from pathlib import Path
from typing import Any

import charset_normalizer

from mmtau.errors import InputError
from mmtau.inputs.characters import is_invisible, name_character

MEGABYTE = 1 << 20

# Windows-1252 is the only legacy code page that is tried. With more candidates, encoding detectors
# misread many short Windows-1252 files, such as one with "It’s" or "£20".
_WINDOWS_1252 = "cp1252"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", _WINDOWS_1252]

# Matches a non-ASCII character and up to five more of its word, such as "ürich" in "Zürich".
_NON_ASCII = re.compile(r"[^\x00-\x7f]\S{0,5}")

_log = logging.getLogger(__name__)


def read_text(path: Path, max_bytes: int = 1024 * MEGABYTE, expected: str = "text") -> str:
    """Reads a file as text with Unix line ends, and warns if the file isn't Unicode.

    `expected` names the file's format in error messages.
    """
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
    if decoded is None or _is_binary(str(decoded)):
        not_text = "not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
        raise InputError(f"{path}: {wrong_format(path, expected) or not_text}")
    text = str(decoded).replace("\r\n", "\n").replace("\r", "\n")
    if decoded.encoding == _WINDOWS_1252:
        _warn_of_code_page(path, text)
    return text


def _warn_of_code_page(path: Path, text: str) -> None:
    """Shows a sample of the text, from which the user can tell whether it was read right."""
    sample = _NON_ASCII.search(text)
    if not sample:
        return
    line_number = text.count("\n", 0, sample.start()) + 1
    _warn_once(
        f"warning: {path} isn't valid UTF-8, so it was read as Windows-1252, which gives "
        f"{sample[0]!r} in line {line_number}; if that is garbled, save the file as UTF-8"
    )


@cache
def _warn_once(message: str) -> None:
    """Logs a message only the first time, since one command may read a file several times."""
    _log.warning(message)


def _is_binary(text: str) -> bool:
    # Binary formats contain zero bytes. PDF is the only common one that may not.
    return "\0" in text or text.startswith("%PDF-")


def wrong_format(path: Path, expected: str) -> str | None:
    """Says what the file is, if its first bytes are those of a known binary format."""
    import filetype

    kind = filetype.guess(path)
    return f"this file is {kind.extension.upper()}, where {expected} is expected" if kind else None


def read_json(path: Path) -> Any:
    """Reads a JSON file. An error names the line and the cause."""
    return parse_json(read_text(path, expected="JSON"), path)


def parse_json(text: str, path: Path | str, first_line: int = 1) -> Any:
    """Parses JSON that begins on this line of a file."""
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{path}, line {line}: {_explain_json_error(error)}") from error
    except RecursionError as error:
        raise InputError(f"{path}: the JSON is nested too deeply") from error


def _explain_json_error(error: json.JSONDecodeError) -> str:
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return "the JSON is cut off"
    character = error.doc[error.pos]
    if is_invisible(character) or character in "“”":
        return f"not valid JSON, because of {name_character(character)}"
    if character in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        return f"not valid JSON, because of the comma before '{character}'"
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return f"not valid JSON ({error.msg}: {found!r})"
