"""Ends the demo: says what its two agents were, and what to type next."""

import shlex
from pathlib import Path

from mmtau.report.terminal.screen import Screen


def print_ending(folder: Path) -> None:
    """Prints what follows the report of the demo's run in `folder`."""
    screen = Screen()
    screen.line("")
    screen.line(
        "That was the demo. Both agents are rule-based: reference-gives-up has the weakness, and "
        "reference has the fix, which is to ask again."
    )
    explain = shlex.join(["mmtau", "explain", str(folder), "--limit", "1"])
    screen.command("Next, find the turn that lost one call:", explain)
    screen.command("Then test your own agent:", "mmtau run --agent openai/gpt-5.4 --max-cost 30")
