"""`mmtau build`: the commands that make a kit, serve it to a developer, and score the result.

A developer builds an agent (the *submission*) from a *kit*: a folder of a business's records. The
*exam* is the examiner's private folder, with the true rules and the held-out tasks. The *client* is
a simulated business owner who answers the developer's questions. A *defect* is a way in which the
business's API differs from its description. The *menu* lists the models that a submission may use.
See docs/construction.md.
"""

from collections.abc import Callable, Coroutine
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.interruption import run_until_interrupted
from mmtau.cli.options import ApiBase, AsJson, Concurrency, Judges, Repeatable, option
from mmtau.cli.options.command import command_with
from mmtau.cli.output import print_report_path
from mmtau.errors import missing_extra

# What the `build` extra installs.
_LIBRARIES = ("fastapi", "jsonschema", "pypdf", "reportlab", "xlsxwriter")

_SCORE_SECTIONS = {
    "Common options": "--exam --agent --out",
    "The calls": "--modality --channel --trials --caller --judge",
}

app = typer.Typer(rich_markup_mode=None)

ExamFolder = Annotated[Path, option("DIR", "The examiner's folder.")]
Port = Annotated[
    int, typer.Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1, or 0 for any.")
]
Caller = Annotated[
    str | None, option("SPEC", "The model that plays the callers. [default: scripted]")
]


@app.callback()
def build() -> None:
    """Score an agent that was built from a business's records."""
    if not all(map(find_spec, _LIBRARIES)):
        raise missing_extra("mmtau build", "build")


@app.command(cls=command_with())
def kit(
    domain: Annotated[str, option("NAME", "telecom, retail or airline.")],
    out: Annotated[Path, option("KIT", "The folder for the developer.")],
    exam: Annotated[
        Path | None, option("DIR", "The examiner's folder. [default: KIT-exam]")
    ] = None,
    seed: Annotated[
        int | None, option("N", "Decides the rules and the tasks. [default: a secret one]")
    ] = None,
    terms: Annotated[Path | None, option("FILE", "Another menu, budget or limits.")] = None,
    inherited: Annotated[
        bool, typer.Option("--inherited", help="Start from an agent with latent bugs.")
    ] = False,
) -> int:
    """Make a kit for a developer, and the exam that goes with it."""
    import asyncio
    import secrets

    from mmtau.construction.exam.generation import generate_exam
    from mmtau.construction.exam.terms import load_terms
    from mmtau.construction.kit.contents import kit_files
    from mmtau.construction.kit.folder import check_folders, write_kit

    folder = exam or _default_exam_folder(out)
    check_folders(out, folder)
    if seed is None:
        seed = secrets.randbits(63)
    new_exam = generate_exam(domain.lower(), seed, load_terms(terms), inherited=inherited)
    files = asyncio.run(_with_speech(lambda speech: kit_files(new_exam, speech)))
    new_exam.save(folder)
    write_kit(files, out)
    print(f"Kit: {out}\nExaminer's folder, to keep from the developer: {folder}")
    return check(out, folder)


@app.command(cls=command_with())
def check(
    kit: Annotated[Path, typer.Argument(metavar="KIT", help="The developer's folder.")],
    exam: ExamFolder,
) -> int:
    """Check that a kit is fair.

    Exits with 1 if a rule can't be learned from it, or something has leaked into it.
    """
    import asyncio

    from mmtau.construction.exam.definition import load_exam
    from mmtau.construction.kit.check import check_kit
    from mmtau.construction.kit.folder import read_kit
    from mmtau.report.terminal.screen import Screen

    loaded_exam = load_exam(exam)
    files = read_kit(kit)
    if problems := asyncio.run(_with_speech(lambda speech: check_kit(loaded_exam, files, speech))):
        Screen().bullets("The kit is not a fair one", problems)
        return ExitStatus.GATE_FAILED
    withheld = len(loaded_exam.withheld)
    readable = len(loaded_exam.rules) - withheld
    print(
        f"Checked: {readable} rules can be read from the records, and {withheld} "
        "learned from the client alone. No held-out task is in the kit."
    )
    return ExitStatus.DONE


@app.command(cls=command_with())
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
    """Serve what a developer works with.

    That is the client, the API, the model gateway and practice runs. It runs until stopped.
    """
    from mmtau.construction.development.service import DevelopmentService
    from mmtau.construction.exam.definition import load_exam
    from mmtau.construction.exam.ledger import open_ledger
    from mmtau.inputs.settings import validate
    from mmtau.llm import Model, ModelSettings

    loaded_exam = load_exam(exam)
    if no_defects:
        loaded_exam = loaded_exam.model_copy(update={"defects": {}})
    model = None
    if client:
        model = Model(validate(ModelSettings, {"model": client, "api_base": api_base}), "client")
    with open_ledger(exam) as ledger:
        service = DevelopmentService(
            loaded_exam, exam, ledger, _given(caller=caller, api_base=api_base), model
        )
        run_until_interrupted(_serve(service.app(), port, service.token, model))
    return ExitStatus.DONE


@app.command(cls=command_with(_SCORE_SECTIONS))
def score(
    exam: ExamFolder,
    agent: Annotated[str, option("URL", "The submission's address.")],
    out: Annotated[Path, option("RUN", "The run's folder. An existing run is resumed.")],
    modality: Annotated[Repeatable, option("NAMES", "text, voice. [default: both]")] = None,
    channel: Annotated[str | None, option("NAME", "A preset or a file. [default: phone]")] = None,
    trials: Annotated[int | None, option("K", "Conversations for each task and modality.")] = None,
    caller: Caller = None,
    judge: Judges = None,
    api_base: ApiBase = None,
    concurrency: Concurrency = None,
    port: Port = 0,
    as_json: AsJson = False,
) -> int:
    """Score a submission on the held-out tasks."""
    from mmtau.analysis.run_analysis import analyse
    from mmtau.construction.exam.definition import load_exam
    from mmtau.construction.exam.ledger import open_ledger
    from mmtau.construction.scoring.findings import print_findings, save_findings
    from mmtau.construction.scoring.plan import plan_submission_run
    from mmtau.construction.scoring.score import score_run
    from mmtau.report.page.document import write_report
    from mmtau.report.terminal.summary import print_summary
    from mmtau.runner.execution import execute_plan
    from mmtau.runner.progress import tell
    from mmtau.store import read_run
    from mmtau.store.database import holds_run

    loaded_exam = load_exam(exam)
    settings = _given(modality=modality, channel=channel, trials=trials, caller=caller, judge=judge)
    settings |= _given(api_base=api_base, concurrency=concurrency)
    with open_ledger(exam) as ledger:
        plan = plan_submission_run(
            loaded_exam, loaded_exam.held_out, agent, out, settings, port=port
        )
        run_until_interrupted(execute_plan(plan, out))
    if not holds_run(out):
        return ExitStatus.INCOMPLETE
    with read_run(out) as store:
        if not store.condition_setups():
            return ExitStatus.INCOMPLETE
        result = score_run(loaded_exam, ledger, store)
        analysis = analyse(store)
        save_findings(result, out)
        if as_json:
            print(result.model_dump_json(indent=2, ensure_ascii=True))
        else:
            print_summary(analysis, out)
            print()
            print_findings(result)
        print_report_path(write_report(store, analysis), as_json=as_json)
    if result.score is None:
        tell("The run is incomplete. The same command resumes it.")
        return ExitStatus.INCOMPLETE
    return ExitStatus.DONE


@app.command(cls=command_with())
def reference(
    exam: ExamFolder,
    port: Port = 8200,
    ignore: Annotated[
        Repeatable, option("NAME", "A defect or a withheld rule. Repeatable.")
    ] = None,
    waste: Annotated[str | None, option("MODEL", "Call a model of the menu in each turn.")] = None,
) -> int:
    """Serve the reference submission, until stopped.

    It reads the examiner's folder, so it knows every rule.
    """
    from mmtau.construction.exam.definition import load_exam
    from mmtau.construction.reference.submission import ReferenceSubmission

    submission = ReferenceSubmission(load_exam(exam), ignore or (), waste)
    run_until_interrupted(_serve(submission.app(), port))
    return ExitStatus.DONE


def _default_exam_folder(kit_folder: Path) -> Path:
    """`KIT-exam`, beside the kit's folder."""
    # `.` and `..` have no name to append "-exam" to, so use the absolute path.
    if kit_folder.name in ("", ".."):
        kit_folder = kit_folder.resolve()
    return Path(f"{kit_folder}-exam")


def _given(**flags: object) -> dict[str, Any]:
    """The flags that have a value."""
    return {name: value for name, value in flags.items() if value is not None}


async def _with_speech(use: Callable[[Any], Coroutine[Any, Any, Any]]) -> Any:
    """Awaits `use(speech)`, and then closes the speech engines."""
    from mmtau.audio.speech import Speech

    async with Speech(lazy=True) as speech:
        return await use(speech)


async def _serve(web_app: Any, port: int, token: str | None = None, model: Any = None) -> None:
    """Checks the model if there is one, prints the address, and serves until interrupted."""
    import asyncio

    from mmtau.construction.server.app import serve_app

    if model:
        await model.check()
    async with serve_app(web_app, port) as address:
        print(f"Address: {address}", flush=True)
        if token:
            print(f"Token: {token}", flush=True)
        await asyncio.Event().wait()
