"""Text and JSON files, however an editor saved them."""

import codecs
import json
from pathlib import Path
from typing import Any

from mmtau.errors import InputError

MEGABYTE = 1 << 20

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, max_bytes: int = 1024 * MEGABYTE, fallback: str | None = None) -> str:
    """The file's text with Unix line ends, from UTF-8 or from UTF-16 or UTF-32 with a mark.

    `fallback` is a guess at any other encoding, for files in which a wrong letter does no harm.
    """
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path}: larger than the limit of {max_bytes // MEGABYTE} MB")
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    encoding = next((name for mark, name in _MARKS if raw.startswith(mark)), "utf-8-sig")
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        if not fallback:
            line = raw.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from error
        text = raw.decode(fallback, errors="replace")
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path) -> Any:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cut_off = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the JSON is cut off" if cut_off else f"not valid JSON ({error.msg})"
        raise InputError(f"{path}, line {error.lineno}: {cause}") from error
    except RecursionError as error:
        raise InputError(f"{path}: the JSON is nested too deeply") from error
