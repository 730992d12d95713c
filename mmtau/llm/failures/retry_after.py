"""Reads how long a server asks us to wait before the next attempt."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

_WAIT_IN_TEXT = re.compile(
    r"(?:retryDelay\W+|(?:retry|try again) (?:in|after) )((?:\d+(?:\.\d+)? ?[a-z]+ ?)+)",
    re.IGNORECASE,
)
"""The duration in Gemini's `"retryDelay": "37s"`, or in "Please try again in 1m30s"."""
_AMOUNT_AND_UNIT = re.compile(r"(\d+(?:\.\d+)?) ?(ms|milli|h|m|s)")
"""One part of a duration, such as "30s". Only a unit's start is matched: "minutes" gives "m"."""
_SECONDS_IN = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}


def requested_wait(headers: Mapping[str, str], error_text: str) -> float | None:
    """The seconds to wait, from the headers or else from the text of the error."""
    by_name = {name.lower(): value for name, value in headers.items()}
    if milliseconds := read_retry_after(by_name.get("retry-after-ms")):
        return milliseconds / 1000
    if seconds := read_retry_after(by_name.get("retry-after")):
        return seconds
    durations = _WAIT_IN_TEXT.findall(error_text)
    return max(map(_duration_in_seconds, durations), default=None)


def read_retry_after(header: str | None) -> float | None:
    """The seconds to wait according to a `Retry-After` header, which is a number or a date."""
    if not header:
        return None
    if re.fullmatch(r"\d+(\.\d+)?", header.strip()):
        return float(header)
    try:
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    except ValueError:
        return None


def _duration_in_seconds(duration: str) -> float:
    """Reads a duration such as `37s`, `1m30.5s` or `2 minutes`."""
    parts = _AMOUNT_AND_UNIT.findall(duration.lower())
    return sum(float(amount) * _SECONDS_IN[unit] for amount, unit in parts)
