"""A call as its file has it, before its speakers and times are understood."""

from dataclasses import dataclass, field

from mmtau.records import ToolCall


@dataclass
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
