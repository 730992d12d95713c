"""`mmtau explain`: replays a run's failed calls to find what decided them."""

from typing import Annotated

import typer

from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.interruption import run_until_interrupted
from mmtau.cli.options import (
    ApiBase,
    AsJson,
    Concurrency,
    Repeatable,
    RunFolder,
    given_flags,
    option,
)
from mmtau.cli.output import print_report_path

SECTIONS = {"Common options": "--limit --conversation --max-cost --dry-run"}


def explain(
    context: typer.Context,
    run: RunFolder,
    conversation: Annotated[Repeatable, option("ID", "Only this call. Repeatable.")] = None,
    limit: Annotated[int | None, option("N", "Only the first N failed calls.")] = None,
    from_history: Annotated[
        bool,
        typer.Option(
            "--from-history",
            help="Start your own agent in mid-call. It and the caller must read the history.",
        ),
    ] = False,
    api_base: ApiBase = None,
    concurrency: Concurrency = None,
    max_cost: Annotated[
        float | None, option("USD", "Stop before the replays cost more than this.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the estimated cost.")
    ] = False,
    as_json: AsJson = False,
) -> int:
    """Replay failed calls, to find the misheard turn that lost each.

    The run's own figures don't change. Repeat the command to resume.
    """
    from mmtau.analysis.agreement.run_agreement import assess_agreement
    from mmtau.analysis.explanation import explanation_of
    from mmtau.analysis.run_analysis import analyse
    from mmtau.inputs.settings import validate
    from mmtau.report.page.document import write_report
    from mmtau.report.terminal.explanation import cost_in_words, print_explanation
    from mmtau.runner.explain.execution import explain_run
    from mmtau.runner.explain.selection import ExplainSettings, estimate_cost, failed_calls
    from mmtau.runner.progress import tell
    from mmtau.store import read_run

    settings = validate(ExplainSettings, given_flags(context, "run", "dry_run", "as_json"))
    if dry_run:
        with read_run(run) as store:
            print(cost_in_words(estimate_cost(store, failed_calls(store, settings))))
        return ExitStatus.DONE

    work = explain_run(run, settings, announce=lambda estimate: tell(cost_in_words(estimate)))
    if not run_until_interrupted(work):
        tell("Stopped. Every finished replay is stored. To resume, repeat the command.")
        return ExitStatus.INCOMPLETE

    with read_run(run) as store:
        analysis = analyse(store)
        chosen = [call.conversation.id for call in failed_calls(store, settings)]
        explanation = explanation_of(store, analysis, chosen)
        if as_json:
            print(explanation.model_dump_json(indent=2, ensure_ascii=True))
        else:
            print_explanation(explanation)
        print_report_path(write_report(store, analysis, assess_agreement(store)), as_json=as_json)
    if explanation.complete:
        return ExitStatus.DONE
    tell("Some calls aren't explained yet. To resume, repeat the command.")
    return ExitStatus.INCOMPLETE
