"""Shows progress on standard error: a live bar on a terminal, or occasional lines in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from mmtau.redaction import redact
from mmtau.wording import printable

# In a log, the wait between lines doubles, so that progress doesn't bury the results.
_FIRST_WAIT_SECONDS = 20
_LONGEST_WAIT_SECONDS = 120
_ENOUGH_TO_ESTIMATE = 0.2


def tell(message: str) -> None:
    """Prints a line to standard error, without credentials, markup or escape codes."""
    text = printable(redact(message))
    Console(stderr=True).print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Tracker:
    """Shows how many jobs are done, what they cost, and how long the rest will take."""

    def __init__(self, title: str, total: int, bar: Progress) -> None:
        self._title, self._total, self._bar = title, total, bar
        self._row = bar.add_task(title, total=total, status="")
        self._done = self._failed = 0
        self._started = self._last_line = time.monotonic()
        self._wait = _FIRST_WAIT_SECONDS

    def advance(self, spent: float | None, failed: bool) -> None:
        """Counts one more job. `spent` is the run's total in dollars, or None if unknown."""
        self._done += 1
        self._failed += failed
        self._show(self._done, spent)

    def partway(self, share: float) -> None:
        """Shows that a share of the next job is done, where one job can take minutes."""
        if 0 < share < 1:
            self._show(self._done + share, spent=0)

    def _show(self, done: float, spent: float | None) -> None:
        now = time.monotonic()
        status = self._status(done, spent, now - self._started)
        self._bar.update(self._row, completed=done, status=status)
        line_is_due = self._done == self._total or now - self._last_line > self._wait
        if self._bar.disable and line_is_due:
            self._last_line = now
            self._wait = min(2 * self._wait, _LONGEST_WAIT_SECONDS)
            tell(f"{self._title} {self._done}/{self._total} {status}")

    def _status(self, done: float, spent: float | None, elapsed: float) -> str:
        parts = [f"and {done % 1:.0%} of the next"] if done % 1 else []
        if self._done >= self._total:
            parts.append(f"in {_clock(elapsed)}")
        elif done >= _ENOUGH_TO_ESTIMATE:
            parts.append(f"{_clock(elapsed / done * (self._total - done))} left")
        if spent is None:
            parts.append("cost unknown")
        elif spent:
            parts.append(f"${spent:.2f} spent")
        if self._failed:
            parts.append(f"{self._failed} to redo")
        return ", ".join(parts)


@contextmanager
def tracking(title: str, total: int) -> Iterator[Tracker]:
    """Shows the progress of `total` jobs while the block runs."""
    console = Console(stderr=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[status]}"),
        console=console,
        disable=not (console.is_terminal or console.is_jupyter),
        refresh_per_second=4,
        redirect_stdout=False,
    )
    if bar.disable:
        yield Tracker(title, total, bar)
    else:
        with bar:
            yield Tracker(title, total, bar)


def _clock(seconds: float) -> str:
    """Formats a duration, such as "01:15" for 75 seconds or "2:00:00" for two hours."""
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")
