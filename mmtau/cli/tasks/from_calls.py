"""`mmtau tasks from-calls`: has a model write a scenario sheet from a run's calls."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.interruption import run_until_interrupted
from mmtau.cli.options import ApiBase, Concurrency, RunFolder, given_flags, option
from mmtau.errors import InputError

if TYPE_CHECKING:
    from mmtau.runner.calls.scenarios.drafting import Drafter


def from_calls(
    context: typer.Context,
    run: RunFolder,
    model: Annotated[str, option("SPEC", "A litellm model, or a YAML file of its settings.")],
    out: Annotated[Path, option("FILE.csv", "The sheet. An existing file is never replaced.")],
    skip: Annotated[
        list[Path] | None, option("FILE.csv", "Leave out the calls that this sheet cites.")
    ] = None,
    limit: Annotated[int | None, option("N", "Only N calls, known failures first.")] = None,
    api_base: ApiBase = None,
    concurrency: Concurrency = None,
    max_cost: Annotated[float | None, option("USD", "Stop before it costs more than this.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the estimated cost.")
    ] = False,
) -> int:
    """Have a model write a scenario sheet from a run's calls.

    The calls are sent to the model as they are stored. Personal values are replaced in the sheet.
    """
    from mmtau.analysis.judge_choice import choose_judge
    from mmtau.analysis.run_analysis import labelled
    from mmtau.inputs.settings import validate
    from mmtau.report.exports.scenario_sheet import new_sheet
    from mmtau.runner.calls.scenarios.drafting import Drafter, DraftingSettings
    from mmtau.runner.progress import tell
    from mmtau.store import read_run
    from mmtau.wording import counted

    settings = validate(DraftingSettings, given_flags(context, "run", "out", "dry_run"))
    with read_run(run) as store:
        drafter = Drafter(labelled(store, choose_judge(store)), store.tasks(), settings)
    if drafter.not_in_english:
        why = "personal values can be found and replaced only in English calls"
        if not drafter.calls:
            raise InputError(f"{run} has no English call to use, and {why}")
        tell(f"Leaving out {counted(drafter.not_in_english, 'call')}, since {why}.")
    if not drafter.calls:
        uncited = ", other than those that --skip cites" if skip else ""
        raise InputError(f"{run} has no call in which a caller speaks{uncited}")
    if dry_run:
        print(_estimate_in_words(drafter))
        return ExitStatus.DONE

    with new_sheet(out):
        tell(_estimate_in_words(drafter))
        try:
            run_until_interrupted(drafter.run())
        finally:
            _write(drafter, out)
    return ExitStatus.INCOMPLETE if drafter.left or not drafter.drafted else ExitStatus.DONE


def _estimate_in_words(drafter: "Drafter") -> str:
    from mmtau.wording import counted

    cost = drafter.estimate()
    price = "Its price isn't known" if cost is None else f"That should cost under ${cost:.3g}"
    return (
        f"{counted(len(drafter.calls), 'call')} to send to {drafter.model.settings.model}. {price}."
    )


def _write(drafter: "Drafter", out: Path) -> None:
    """Writes the scenarios that there are, and says what is missing and what it cost."""
    from mmtau.report.exports.scenario_sheet import as_csv
    from mmtau.report.files import write_file
    from mmtau.wording import counted

    usage = drafter.model.usage
    if scenarios := drafter.scenarios():
        write_file(out, [as_csv(scenarios)])
        failed = sum(scenario.failed for scenario in scenarios)
        print(
            f"Wrote {counted(len(scenarios), 'scenario')} from {counted(drafter.drafted, 'call')} "
            f"to {out}, {failed} of them from failures. Review every row before you rely on it."
        )
    elif usage.calls or drafter.is_over_budget:
        print("No scenario was written.")
    else:
        return
    if drafter.without_request:
        print(f"In {counted(drafter.without_request, 'call')} the caller asked for nothing.")
    if drafter.left:
        why = ", to keep within --max-cost" if drafter.is_over_budget else ""
        print(f"Left out{why}: {counted(drafter.left, 'call')}.")
        if scenarios:
            print(f"To go on, repeat the command with --skip {out} and another --out.")
    cost = "an unknown amount" if usage.cost is None else f"${usage.cost:.3g}"
    tokens = usage.prompt_tokens + usage.completion_tokens
    print(f"It cost {cost}, for {counted(usage.calls, 'request')} and {tokens:,} tokens.")
