"""A call as its file has it, before its speakers and times are understood."""

import re
import unicodedata
from dataclasses import dataclass, field

from mmtau.errors import InputError
from mmtau.records import ToolCall

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_PLAIN_SPACES = str.maketrans("\u00a0\u202f", "  ", "\0\u200b\ufeff")

MAX_CALLS = 50_000


class NoTranscriptError(InputError):
    """Nothing in a file looks like a transcript, not even like a broken one."""


def tidy(text: str) -> str:
    """The text without what a terminal, a web page or macOS adds to it."""
    return unicodedata.normalize("NFC", _COLOUR_CODE.sub("", text).translate(_PLAIN_SPACES))


@dataclass(slots=True)
class Message:
    """What one speaker said or wrote."""

    where: str
    """The file and the line or row, to begin an error with."""
    speaker: str
    text: str
    start: str = ""
    """The times as they are written, or empty."""
    end: str = ""
    duration: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)


@dataclass
class Transcript:
    """One call's messages, in order."""

    messages: list[Message]
    id: str = ""
    """The call's id, if the file gives one."""
    lacks_tool_calls: bool = False
    """Whether tool calls may be missing: it is plain text, or has a result without its request."""
    unread: int = 0
    """How many of its messages had no words under a key that is known."""


def check_number_of_calls(count: int, where: object) -> None:
    """Readers call this as soon as they can count, since reading so many calls takes long."""
    if count > MAX_CALLS:
        raise InputError(f"{where}: the limit is {MAX_CALLS:,} calls in a file")
