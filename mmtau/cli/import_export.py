"""`mmtau import` and `mmtau export`: move calls and results into a run, and out of one."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from mmtau.cli.options import ASR, ASR_HINTS, ApiBase, Repeatable, RunFolder, Tau2Data, option
from mmtau.cli.run_and_report import run_and_report

IMPORT_SECTIONS = {
    "Common options": "--out --redact",
    "Recordings and transcripts": "--agent-channel --agent-speaker --language --asr "
    "--asr-hints --redact-fields",
    "Results of benchmarks": "--tau2-data --domain",
}


class Format(StrEnum):
    """The formats of `mmtau export`."""

    JSONL = "jsonl"
    CSV = "csv"
    TAU2 = "tau2"


def import_(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE|DIR",
            help="Recordings or transcripts of calls, or results of τ²-bench, τ-Voice or τ-bench.",
        ),
    ],
    out: Annotated[Path, option("RUN", "The run's folder. Real calls can be added to it later.")],
    tau2_data: Tau2Data = None,
    domain: Annotated[
        Repeatable,
        option("SPEC", "Your own domain, as file.py:name, if the results use it. Repeatable."),
    ] = None,
    agent_channel: Annotated[
        Literal["left", "right"],
        typer.Option(
            metavar="SIDE",
            case_sensitive=False,
            help="The agent's side of a stereo recording: left or right.",
        ),
    ] = "right",
    agent_speaker: Annotated[
        Repeatable, option("NAME", "What a transcript calls the agent. Repeatable.")
    ] = None,
    language: Annotated[
        str | None, option("CODE", "The language of real callers, such as es. [default: en]")
    ] = None,
    asr: Annotated[str, ASR] = "whisper",
    asr_hints: Annotated[str | None, ASR_HINTS] = None,
    api_base: ApiBase = None,
    redact: Annotated[
        bool, typer.Option("--redact", help="Take personal values out of the words and the audio.")
    ] = False,
    redact_fields: Annotated[
        Path | None,
        option(
            "CONFIG",
            "Like --redact, and also take out the kinds of field that this config defines.",
        ),
    ] = None,
) -> int:
    """Make a run from real calls, or from a benchmark's results."""
    from mmtau.errors import InputError
    from mmtau.ingest.calls.sources import are_calls
    from mmtau.ingest.tau2.results_files import holds_results
    from mmtau.runner.calls.importing import ImportOptions, import_calls
    from mmtau.runner.execution import import_run
    from mmtau.runner.planning.config.language_setting import language_code

    redact = redact or redact_fields is not None
    if redact and (results := next(filter(holds_results, files), None)):
        raise InputError(f"{results} holds a benchmark's results, and --redact is for real calls")
    if not (redact or are_calls(files)):
        if language:
            raise InputError("--language is for real calls, and these are a benchmark's results")
        return run_and_report(import_run(files, out, tau2_data, domain or []), out, "judge", {})
    options = ImportOptions(
        agent_channel=agent_channel,
        agent_speakers=tuple(agent_speaker or ()),
        language=language_code(language) if language else ImportOptions.language,
        asr=asr,
        asr_hints=asr_hints,
        api_base=api_base,
        redact=redact,
        redact_fields=redact_fields,
    )
    return run_and_report(import_calls(files, out, options), out, "import", {})


def export(
    run: RunFolder,
    file_format: Annotated[
        Format,
        typer.Option(
            "--format",
            metavar="FORMAT",
            case_sensitive=False,
            help="jsonl, csv, or tau2 for τ²-bench's results file.",
        ),
    ] = Format.JSONL,
    audio: Annotated[
        Path | None, option("DIR", "Also write each duplex call in stereo, as ID.flac.")
    ] = None,
) -> None:
    """Write a run's conversations to standard output."""
    from mmtau.call.spec import Limits
    from mmtau.ingest.tau2.exporting import export_results
    from mmtau.report.exports.conversations import write_csv, write_jsonl
    from mmtau.report.exports.recordings import write_recordings
    from mmtau.runner.progress import tell
    from mmtau.store import read_run
    from mmtau.wording import counted

    with read_run(run) as store:
        if audio:
            tell(f"Wrote {counted(write_recordings(store, audio), 'recording')} to {audio}")
        if file_format == Format.JSONL:
            write_jsonl(store, sys.stdout)
            return
        if file_format == Format.CSV:
            write_csv(store, sys.stdout)
            return
        manifest = store.manifest()
        warning = export_results(
            sys.stdout,
            store.condition_setups(),
            store.tasks(),
            store.conversations(),
            timestamp=manifest.created,
            limits=Limits.model_validate(manifest.config.get("limits", {})),
        )
    if warning:
        tell(warning)
