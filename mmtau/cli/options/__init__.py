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
    Repeatable,
    option(
        "SPEC", "Who labels the conversations: rules, a model, file.py:name or auto. Repeatable."
    ),
]
Criteria = Annotated[
    str | None, option("FILE", "Your own rules for every conversation, as named sentences in YAML.")
]
ApiBase = Annotated[
    str | None, option("URL", "The server for models, if it isn't the provider's own.")
]
Concurrency = Annotated[
    int | None, option("N", "Conversations at once. [default: 16; 4 with a deployed agent]")
]
MaxCost = Annotated[float | None, option("USD", "Stop before the run costs more than this.")]
Tau2Data = Annotated[Path | None, option("DIR", "τ²-bench's data folder, in place of a download.")]
Domains = Annotated[
    Repeatable,
    option("NAMES", "The business: telecom, retail, airline or file.py:name. [default: telecom]"),
]
Split = Annotated[str | None, option("NAME", "A part of τ²-bench's tasks, such as test or base.")]
Tags = Annotated[Repeatable, option("NAMES", "Only the scenarios with any of these tags.")]
Limit = Annotated[int | None, option("N", "How many tasks to take from each domain.")]
DataVersion = Annotated[
    int | None, option("N", "The version of the built-in data: 1 or 2. [default: 2]")
]
Seed = Annotated[int | None, option("N", "Decides the generated tasks and all noise. [default: 0]")]

TTS = option(
    "ENGINE",
    "The synthesiser: piper, kokoro[:VOICE], pyttsx3, a model or file.py:name. [default: piper]",
)
ASR = option(
    "ENGINE", "The recogniser: whisper[:MODEL], openai-whisper[:MODEL], a model or file.py:name."
)
ASR_HINTS = option("FILE", "Words and phrases for the recogniser to expect, one on each line.")
