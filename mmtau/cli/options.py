"""Arguments that mean the same in several commands."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


Listed = list[str] | None
RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Judges = Annotated[Listed, option("SPEC", "rules, a litellm model or file.py:name. Repeatable.")]
ApiBase = Annotated[str | None, option("URL", "The server of every model that names none.")]
Concurrency = Annotated[int | None, option("N", "Conversations at once. [default: 16]")]
MaxCost = Annotated[float | None, option("USD", "Stop before the run has cost more than this.")]
Tau2Data = Annotated[Path | None, option("DIR", "τ²-bench's checkout or data folder.")]
Domains = Annotated[
    Listed, option("NAMES", "telecom, retail, airline or file.py:name. [default: telecom]")
]
Split = Annotated[str | None, option("NAME", "A split of the official tasks.")]
Limit = Annotated[int | None, option("N", "Tasks for each domain.")]
Seed = Annotated[int | None, option("N", "Decides the built-in database, its tasks and all noise.")]

TTS = option("ENGINE", "piper, pyttsx3, a litellm model or file.py:name.")
ASR = option("ENGINE", "whisper[:MODEL], openai-whisper[:MODEL], a litellm model or file.py:name.")
