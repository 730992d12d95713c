"""`mmtau build`: the construction track, from kit to score."""

from collections.abc import Callable, Coroutine
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from mmtau.cli.options import ApiBase, AsJson, Concurrency, Judges, Listed, option
from mmtau.cli.output import name_report
from mmtau.cli.status import Status
from mmtau.cli.stopping import finishes
from mmtau.errors import missing_extra

_LIBRARIES = ("fastapi", "jsonschema", "pypdf", "reportlab", "xlsxwriter")

app = typer.Typer(rich_markup_mode=None)

ExamFolder = Annotated[Path, option("DIR", "The examiner's folder.")]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="On 127.0.0.1; 0 for any.")]
Caller = Annotated[
    str | None, option("SPEC", "The model that plays the callers. [default: scripted]")
]


@app.callback()
def build() -> None:
    """Score an agent that was built from a business's records."""
    if not all(map(find_spec, _LIBRARIES)):
        raise missing_extra("mmtau build", "build")


@app.command()
def kit(
    domain: Annotated[str, option("NAME", "telecom, retail or airline.")],
    out: Annotated[Path, option("KIT", "The folder for the developer.")],
    exam: Annotated[
        Path | None, option("DIR", "The examiner's folder. [default: KIT-exam]")
    ] = None,
    seed: Annotated[int | None, option("N", "Decides everything. [default: a secret one]")] = None,
    terms: Annotated[Path | None, option("FILE", "Another menu, budget or limits.")] = None,
    inherited: Annotated[
        bool, typer.Option("--inherited", help="Start from an agent with latent bugs.")
    ] = False,
) -> int:
    """Make a kit for a developer, and the exam that goes with it."""
    import asyncio
    import secrets

    from mmtau.construction.drawing import draw_exam
    from mmtau.construction.kit import check_folders, kit_files, write_kit
    from mmtau.construction.terms import load_terms

    folder = exam or Path(f"{out.resolve() if out.name in ('', '..') else out}-exam")
    check_folders(out, folder)
    chosen = secrets.randbits(63) if seed is None else seed
    drawn = draw_exam(domain.lower(), chosen, load_terms(terms), inherited=inherited)
    files = asyncio.run(_with_speech(lambda speech: kit_files(drawn, speech)))
    drawn.save(folder)
    write_kit(files, out)
    print(f"Kit: {out}\nExaminer's folder, to keep from the developer: {folder}")
    return check(out, folder)


@app.command()
def check(
    kit: Annotated[Path, typer.Argument(metavar="KIT", help="The developer's folder.")],
    exam: ExamFolder,
) -> int:
    """Read a kit back, and exit with 1 if a rule can't be learned or something has leaked."""
    import asyncio

    from mmtau.construction.check import check_kit
    from mmtau.construction.exam import load_exam
    from mmtau.construction.kit import read_kit
    from mmtau.report.terminal.screen import Screen

    held, files = load_exam(exam), read_kit(kit)
    if problems := asyncio.run(_with_speech(lambda speech: check_kit(held, files, speech))):
        Screen().bullets("The kit is not a fair one", problems)
        return Status.GATE_FAILED
    withheld = len(held.withheld)
    print(
        f"Checked: {len(held.rules) - withheld} rules can be read from the records, and {withheld} "
        "learned from the client alone. No held-out task is in the kit."
    )
    return Status.DONE


@app.command()
def serve(
    exam: ExamFolder,
    port: Port = 8100,
    client: Annotated[
        str | None, option("SPEC", "The model that plays the client. [default: retrieval]")
    ] = None,
    caller: Caller = None,
    api_base: ApiBase = None,
    no_defects: Annotated[
        bool, typer.Option("--no-defects", help="Serve the API as it is described.")
    ] = False,
) -> int:
    """Serve the client, the API, the gateway and practice runs, until stopped."""
    from mmtau.construction.desk import Desk
    from mmtau.construction.exam import load_exam
    from mmtau.construction.ledger import open_ledger
    from mmtau.inputs.settings import validate
    from mmtau.llm import Model, ModelSettings

    held = load_exam(exam)
    held = held.model_copy(update={"defects": {}}) if no_defects else held
    named = {"model": client, "api_base": api_base}
    model = Model(validate(ModelSettings, named), "client") if client else None
    with open_ledger(exam) as ledger:
        desk = Desk(held, exam, ledger, _given(caller=caller, api_base=api_base), model)
        finishes(_serve(desk.app(), port, desk.token, model))
    return Status.DONE


@app.command()
def score(
    exam: ExamFolder,
    agent: Annotated[str, option("URL", "The submission's address.")],
    out: Annotated[Path, option("RUN", "The run's folder. An existing run is resumed.")],
    modality: Annotated[Listed, option("NAMES", "text, voice. [default: both]")] = None,
    channel: Annotated[str | None, option("NAME", "A preset or a file. [default: phone]")] = None,
    trials: Annotated[int | None, option("K", "Conversations for each task and modality.")] = None,
    caller: Caller = None,
    judge: Judges = None,
    api_base: ApiBase = None,
    concurrency: Concurrency = None,
    port: Port = 0,
    as_json: AsJson = False,
) -> int:
    """Examine a submission on the held-out tasks, and write its report."""
    from mmtau.analysis.run_analysis import analyse
    from mmtau.construction.exam import load_exam
    from mmtau.construction.findings import print_findings, save_findings
    from mmtau.construction.ledger import open_ledger
    from mmtau.construction.score import assess
    from mmtau.construction.sitting import plan_sitting
    from mmtau.report.page.document import write_report
    from mmtau.report.terminal.summary import print_summary
    from mmtau.runner.execution import execute_plan
    from mmtau.runner.progress import tell
    from mmtau.store import read_run
    from mmtau.store.database import holds_run

    held = load_exam(exam)
    settings = _given(modality=modality, channel=channel, trials=trials, caller=caller, judge=judge)
    settings |= _given(api_base=api_base, concurrency=concurrency)
    with open_ledger(exam) as ledger:
        plan = plan_sitting(held, held.held_out, agent, out, settings, port=port)
        finishes(execute_plan(plan, out))
    if not holds_run(out):
        return Status.INCOMPLETE
    with read_run(out) as store:
        if not store.condition_setups():
            return Status.INCOMPLETE
        result, analysis = assess(held, ledger, store), analyse(store)
        save_findings(result, out)
        if as_json:
            print(result.model_dump_json(indent=2, ensure_ascii=True))
        else:
            print_summary(analysis)
            print()
            print_findings(result)
        name_report(write_report(store, analysis), as_json=as_json)
    if result.score is None:
        tell("The run is incomplete. The same command resumes it.")
    return Status.INCOMPLETE if result.score is None else Status.DONE


@app.command()
def reference(
    exam: ExamFolder,
    port: Port = 8200,
    ignore: Annotated[Listed, option("NAME", "A defect or a withheld rule. Repeatable.")] = None,
    waste: Annotated[str | None, option("MODEL", "Call a model of the menu in each turn.")] = None,
) -> int:
    """Serve the reference submission, which knows the examiner's folder, until stopped."""
    from mmtau.construction.exam import load_exam
    from mmtau.construction.reference.submission import ReferenceSubmission

    finishes(_serve(ReferenceSubmission(load_exam(exam), ignore or (), waste).app(), port))
    return Status.DONE


def _given(**flags: object) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


async def _with_speech(use: Callable[[Any], Coroutine[Any, Any, Any]]) -> Any:
    from mmtau.audio.speech import Speech

    async with Speech(lazy=True) as speech:
        return await use(speech)


async def _serve(served: Any, port: int, token: str | None = None, model: Any = None) -> None:
    import asyncio

    from mmtau.construction.server import listening

    if model:
        await model.check()
    async with listening(served, port) as address:
        print(f"Address: {address}" + (f"\nToken: {token}" if token else ""), flush=True)
        await asyncio.Event().wait()
