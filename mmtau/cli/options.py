"""The arguments and flags that several commands share, and helpers for reading them."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(metavar: str, meaning: str) -> Any:
    """Declares a flag. `--help` shows `metavar` in place of its value, and then `meaning`."""
    return typer.Option(metavar=metavar, help=meaning)


def flag_for(key: str) -> str:
    """The flag that sets a config key: `--max-cost` for `max_cost`."""
    return "--" + key.replace("_", "-")


def given_flags(context: typer.Context, *excluded: str) -> dict[str, Any]:
    """The values that the user gave on the command line, by config key."""
    given = {}
    for name, value in context.params.items():
        # `is False`, since a seed of 0 equals False and was still given.
        is_unset = value is False or value in (None, (), [])
        if not is_unset and name not in excluded:
            given[name] = value
    return given


Repeatable = list[str] | None
"""The type of a flag that may be given several times."""

RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")]
Details = Annotated[bool, typer.Option("--details", help="Also print the tables of metrics.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Judges = Annotated[
    Repeatable, option("SPEC", "rules, a litellm model, file.py:name or auto. Repeatable.")
]
Criteria = Annotated[
    str | None, option("FILE", "Named sentences that every call is judged on, in YAML.")
]
ApiBase = Annotated[str | None, option("URL", "The server of every model that names none.")]
Concurrency = Annotated[int | None, option("N", "Conversations at once. [default: 16]")]
MaxCost = Annotated[float | None, option("USD", "Stop before the run has cost more than this.")]
Tau2Data = Annotated[Path | None, option("DIR", "τ²-bench's checkout or data folder.")]
Domains = Annotated[
    Repeatable, option("NAMES", "telecom, retail, airline or file.py:name. [default: telecom]")
]
Split = Annotated[str | None, option("NAME", "A split of the official tasks.")]
Tags = Annotated[Repeatable, option("NAMES", "Only the scenarios with any of these tags.")]
Limit = Annotated[int | None, option("N", "Tasks for each domain.")]
DataVersion = Annotated[int | None, option("N", "Of the built-in data: 1 or 2. [default: 2]")]
Seed = Annotated[int | None, option("N", "Decides the built-in database, its tasks and all noise.")]

TTS = option(
    "ENGINE", "piper, kokoro[:VOICE], pyttsx3, a litellm model or file.py:name. [default: piper]"
)
ASR = option("ENGINE", "whisper[:MODEL], openai-whisper[:MODEL], a litellm model or file.py:name.")
ASR_HINTS = option("FILE", "Words and phrases for the recogniser to expect, one on each line.")
