"""`mmtau run` and `mmtau judge`: the commands that add to a run."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.options import (
    ASR_HINTS,
    TTS,
    ApiBase,
    Concurrency,
    Criteria,
    DataVersion,
    Details,
    Judges,
    Limit,
    MaxCost,
    Repeatable,
    RunFolder,
    Seed,
    Split,
    Tags,
    Tau2Data,
    flag_for,
    given_flags,
    option,
)
from mmtau.cli.run_and_report import run_and_report

RUN_SECTIONS = {
    "Common options": "--agent --tasks --limit --modality --channel --out --max-cost --dry-run",
    "Tasks": "--domain --trials --until-decided --seed --task-id --tag --split --tau2-data "
    "--data-version",
    "The caller": "--caller --persona --language --speakers --caller-voice",
    "The agent": "--injection --profiler --mode --policy --policy-file --agent-text",
    "Speech": "--snr --turn-taking --cascade --asr --asr-hints --tts --no-cache",
    "Judging": "--judge --criteria --grader",
}
JUDGE_SECTIONS = {
    "Common options": "--judge --criteria --grader --max-cost",
    "How a model judges": "--repeats --rubric --per-turn",
}

_SPEECH_FLAGS = ("tts", "caller_voice", "no_cache")


def run(
    context: typer.Context,
    config: Annotated[
        str | None,
        typer.Argument(
            metavar="CONFIG",
            help="A YAML file of settings, or a preset, such as demo, voice-readiness, "
            "persona-ablation, judge-agreement or paper.",
        ),
    ] = None,
    out: Annotated[
        Path | None, option("RUN", "The run's folder. An existing run is resumed.")
    ] = None,
    tasks: Annotated[
        str | None,
        option(
            "SOURCE",
            "What callers want: builtin, hard, tau2, your sheet of scenarios (CSV, xlsx, YAML) "
            "or a JSON file. To test judges: planted or planted-hard. [default: builtin]",
        ),
    ] = None,
    tau2_data: Tau2Data = None,
    split: Split = None,
    limit: Limit = None,
    until_decided: Annotated[
        bool,
        typer.Option(
            "--until-decided",
            help="Add tasks until the verdict is settled, up to --limit (by default 200).",
        ),
    ] = False,
    task_id: Annotated[Repeatable, option("ID", "Only this task. Repeatable.")] = None,
    tag: Tags = None,
    policy_file: Annotated[
        str | None, option("FILE", "For a sheet: the policy that a model agent and judges read.")
    ] = None,
    trials: Annotated[int | None, option("K", "How often to run each task. [default: 1]")] = None,
    seed: Seed = None,
    data_version: DataVersion = None,
    tts: Annotated[str | None, TTS] = None,
    caller_voice: Annotated[
        str | None,
        option("VOICE", "One voice and pace for every persona: a voice's name, or default."),
    ] = None,
    asr_hints: Annotated[str | None, ASR_HINTS] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Don't reuse speech from earlier runs.")
    ] = False,
    agent_text: Annotated[
        str | None, option("SPEC", "For a deployed voice agent: the same agent in text.")
    ] = None,
    caller: Annotated[
        str | None,
        option(
            "SPEC",
            "Who plays the caller: a model, file.py:name or scripted. [default: the agent's model]",
        ),
    ] = None,
    judge: Judges = None,
    criteria: Criteria = None,
    grader: Annotated[
        str | None,
        option("SPEC", "The model that decides what a task or a criterion requires in a sentence."),
    ] = None,
    profiler: Annotated[
        str | None, option("SPEC", "The model that describes the caller, for dynamic injection.")
    ] = None,
    api_base: ApiBase = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    ray: Annotated[str | None, option("ADDRESS", "Spread the run over a Ray cluster.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the plan and its estimated cost.")
    ] = False,
    details: Details = False,
) -> int:
    """Test an agent in text and by voice, and write a report.

    \b
      mmtau run                                        the demo; it needs no key
      mmtau run --agent openai/gpt-5.4 --max-cost 30   any litellm model
      mmtau run config.yaml --channel clean,phone      flags override a config

    Separate several values with commas. Every combination is run.
    """
    from mmtau.api import prepare
    from mmtau.report.terminal import demo
    from mmtau.report.terminal.looks import look_at_verdicts
    from mmtau.runner.execution import execute
    from mmtau.runner.planning.config import OPERATIONAL, DryRunConfig, has_the_demos_agents

    # These include the flags of the factors, which `factor_flags` adds.
    flags = given_flags(context, "config", "out", "dry_run", "details", *_SPEECH_FLAGS)
    if speech := _speech_settings(tts, caller_voice, no_cache):
        flags["speech"] = speech
    resolved, folder = prepare(config, out, flags)
    # The settings that this command gave, as opposed to those that came from a stored run.
    given = resolved.stored()
    if config is None:
        given = {name: value for name, value in given.items() if name in flags}
    if dry_run:
        from mmtau.report.terminal.dry_run import print_estimates
        from mmtau.runner.dry_run import dry_run as estimate
        from mmtau.runner.planning.file_locations import finding_files

        planned = DryRunConfig.model_construct(resolved.model_fields_set, **dict(resolved))
        with finding_files(folder, given):
            print_estimates(estimate(planned, folder))
        return ExitStatus.DONE
    operational = resolved.model_dump(include=OPERATIONAL, exclude_defaults=True)
    work = execute(resolved, folder, given, look_at_verdicts)
    status = run_and_report(work, folder, "run", operational, details=details)
    if status == ExitStatus.DONE and has_the_demos_agents(resolved):
        demo.print_ending(folder)
    return status


def judge(
    context: typer.Context,
    run: RunFolder,
    judge: Judges = None,
    criteria: Criteria = None,
    grader: Annotated[str | None, option("SPEC", "The model that judges the criteria.")] = None,
    repeats: Annotated[int | None, option("N", "How many times each judge labels the run.")] = None,
    rubric: Annotated[
        str | None, option("NAME", "The judge's instructions: a preset or a file.")
    ] = None,
    per_turn: Annotated[
        bool, typer.Option("--per-turn", help="Judge turn by turn, with no hindsight.")
    ] = False,
    remove: Annotated[
        Repeatable, option("NAME", "Take this judge off the run. Repeatable.")
    ] = None,
    api_base: ApiBase = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
) -> int:
    """Add judges or criteria to a run.

    With no options, the run's own judges label what they haven't yet.
    """
    from mmtau.runner.execution import add_judges, remove_judges

    flags = given_flags(context, "run", "remove")
    if remove:
        if flags:
            raise typer.BadParameter("--remove goes with no other flag")
        return run_and_report(remove_judges(run, remove), run, "judge", flags)
    judge_settings = {}
    for name in ("repeats", "rubric", "per_turn"):
        if name in flags:
            if not judge:
                raise typer.BadParameter(f"{flag_for(name)} goes with --judge")
            judge_settings[name] = flags.pop(name)
    if judge:
        specs = ",".join(judge).split(",")
        flags["judge"] = [{"model": spec, **judge_settings} for spec in specs]
    return run_and_report(add_judges(run, flags), run, "judge", flags)


def _speech_settings(tts: str | None, caller_voice: str | None, no_cache: bool) -> dict[str, Any]:
    """The keys of the config's `speech` section that these flags set."""
    speech: dict[str, Any] = {}
    if tts is not None:
        speech["tts"] = tts
    if caller_voice is not None:
        speech["caller_voice"] = caller_voice
    if no_cache:
        speech["cache"] = False
    return speech
