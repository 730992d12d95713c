"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    INCOMPLETE = 3
    """Something is missing through no fault of the agent, and the same command goes on."""
