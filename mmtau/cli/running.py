"""`mmtau run` and `mmtau judge`: the commands that add to a run."""

import shlex
from collections.abc import Coroutine, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from mmtau.cli.options import (
    ASR,
    TTS,
    ApiBase,
    Concurrency,
    Domains,
    Judges,
    Limit,
    Listed,
    MaxCost,
    RunFolder,
    Seed,
    Split,
    Tau2Data,
    option,
)
from mmtau.cli.output import name_report
from mmtau.cli.status import Status
from mmtau.cli.stopping import finishes

Stage = Literal["run", "judge"]


def run(
    context: typer.Context,
    config: Annotated[
        str | None,
        typer.Argument(metavar="CONFIG", help="A YAML file, or the name of a shipped one."),
    ] = None,
    out: Annotated[
        Path | None, option("RUN", "The run's folder. An existing run is resumed.")
    ] = None,
    domain: Domains = None,
    tasks: Annotated[
        str | None, option("SOURCE", "builtin, tau2, planted or a JSON file. [default: builtin]")
    ] = None,
    tau2_data: Tau2Data = None,
    split: Split = None,
    limit: Limit = None,
    task_id: Annotated[Listed, option("ID", "Only this task. Repeatable.")] = None,
    trials: Annotated[int | None, option("K", "Conversations for each task and condition.")] = None,
    seed: Seed = None,
    modality: Annotated[Listed, option("NAMES", "text, voice.")] = None,
    channel: Annotated[
        Listed, option("NAMES", "Presets, such as clean or phone, or files.")
    ] = None,
    snr: Annotated[Listed, option("DB,...", "Noise levels that replace the channels' own.")] = None,
    tts: Annotated[str | None, TTS] = None,
    asr: Annotated[str | None, ASR] = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Don't reuse speech.")] = False,
    persona: Annotated[
        Listed,
        option("NAMES", "Presets such as easy or hard; files; or task, for each task's own."),
    ] = None,
    injection: Annotated[Listed, option("NAMES", "none, static, dynamic.")] = None,
    mode: Annotated[Listed, option("NAMES", "default, no-user, oracle-plan.")] = None,
    policy: Annotated[Listed, option("NAMES", "full, none, without:RULE.")] = None,
    agent: Annotated[
        Listed, option("SPEC", "A litellm model, file.py:name or a URL. [default: reference]")
    ] = None,
    caller: Annotated[
        str | None, option("SPEC", "A litellm model, file.py:name or scripted.")
    ] = None,
    judge: Judges = None,
    grader: Annotated[
        str | None, option("SPEC", "A litellm model for natural-language assertions.")
    ] = None,
    profiler: Annotated[
        str | None, option("SPEC", "A litellm model for dynamic injection.")
    ] = None,
    api_base: ApiBase = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    ray: Annotated[str | None, option("ADDRESS", "Spread the run over a Ray cluster.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the plan.")] = False,
) -> int:
    """Run an experiment and write its report. With no arguments, the demo.

    Lists are separated by commas, and crossed with each other. Flags override the config.
    """
    from mmtau.api import prepare
    from mmtau.runner.execution import execute
    from mmtau.runner.planning.config import OPERATIONAL, DryRunConfig

    flags = given_flags(context, "config", "out", "dry_run", "tts", "asr", "no_cache")
    speech = {"tts": tts, "asr": asr, "cache": False if no_cache else None}
    if speech := {name: value for name, value in speech.items() if value is not None}:
        flags["speech"] = speech
    resolved, folder = prepare(config, out, flags)
    given = resolved.stored()
    if config is None:
        given = {name: value for name, value in given.items() if name in flags}
    if dry_run:
        from mmtau.report.terminal.dry_run import print_dry_run
        from mmtau.runner.planning.locations import finding_files

        with finding_files(folder, given):
            print_dry_run(DryRunConfig.model_construct(**dict(resolved)))
        return Status.DONE
    limits = resolved.model_dump(include=OPERATIONAL, exclude_defaults=True)
    return carry_out(execute(resolved, folder, given), folder, "run", limits)


def judge(
    context: typer.Context,
    run: RunFolder,
    judge: Judges = None,
    repeats: Annotated[int | None, option("N", "How often each judge sits.")] = None,
    rubric: Annotated[
        str | None, option("NAME", "A preset or a file, in place of the default rubric.")
    ] = None,
    per_turn: Annotated[
        bool, typer.Option("--per-turn", help="Judge turn by turn, with no hindsight.")
    ] = False,
    remove: Annotated[Listed, option("NAME", "Take this judge off the run. Repeatable.")] = None,
    api_base: ApiBase = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
) -> int:
    """Add judges to a run. With none named, let the run's own judges finish."""
    from mmtau.runner.execution import add_judges, remove_judges

    flags = given_flags(context, "run", "remove")
    if remove:
        if flags:
            raise typer.BadParameter("--remove goes with no other flag")
        return carry_out(remove_judges(run, remove), run, "judge", flags)
    ways = {name: flags.pop(name) for name in ("repeats", "rubric", "per_turn") if name in flags}
    if ways and not judge:
        raise typer.BadParameter(f"--{next(iter(ways)).replace('_', '-')} goes with --judge")
    if judge:
        flags["judge"] = [{"model": spec, **ways} for specs in judge for spec in specs.split(",")]
    return carry_out(add_judges(run, flags), run, "judge", flags)


def given_flags(context: typer.Context, *but: str) -> dict[str, Any]:
    return {
        name: value
        for name, value in context.params.items()
        if name not in but and value is not False and value not in (None, (), [])
    }


def carry_out(
    work: Coroutine[Any, Any, None], folder: Path, stage: Stage, flags: Mapping[str, Any]
) -> int:
    """Does the work, then writes the report and prints the summary."""
    from mmtau.analysis.agreement.run_agreement import assess_agreement
    from mmtau.analysis.run_analysis import analyse
    from mmtau.report.page.document import write_report
    from mmtau.report.terminal.summary import print_summary
    from mmtau.runner.progress import tell
    from mmtau.store import read_run
    from mmtau.store.database import holds_run

    if not finishes(work):
        if not holds_run(folder):
            raise KeyboardInterrupt
        tell(
            f"Stopped. All that was finished is stored. To resume: {_command(stage, folder, flags)}"
        )
        return Status.INCOMPLETE
    with read_run(folder) as store:
        analysis = analyse(store)
        print_summary(analysis)
        agreement = assess_agreement(store)
        if analysis.manifest.origin == "planted" and agreement:
            from mmtau.report.terminal.agreement import print_agreement

            print_agreement(agreement)
        name_report(write_report(store, analysis, agreement))
    if analysis.complete:
        return Status.DONE
    if analysis.outages and analysis.manifest.origin == "import":
        tell("The run is incomplete: the imported files have conversations lost to outages.")
    else:
        unheld = any(result.missing or result.errored for result in analysis.conditions)
        command = _command("run" if unheld else "judge", folder, flags)
        tell(f"The run is incomplete. To resume: {command}")
    return Status.INCOMPLETE


def _command(stage: Stage, folder: Path, flags: Mapping[str, Any]) -> str:
    """It repeats the limits, since the run doesn't store them and would go on without."""
    words = ["mmtau", *(["run", "--out"] if stage == "run" else ["judge"]), str(folder)]
    for name in ("max_cost", "concurrency", *(["ray"] if stage == "run" else [])):
        if name in flags:
            words += [f"--{name.replace('_', '-')}", str(flags[name])]
    return shlex.join(words)
