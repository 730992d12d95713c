"""The command line, which only parses arguments and prints.

Each command imports what it needs inside its function, so that `--help` starts quickly.
"""

import errno
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any

import typer

from mmtau.cli import (
    agreement,
    build,
    explain,
    import_export,
    init,
    reporting,
    running,
    speech,
    tasks,
)
from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.options.command import command_with, group_with
from mmtau.cli.options.factors import factor_flags
from mmtau.cli.output import prepare_streams
from mmtau.errors import InputError, InputErrors, OutageError

# The disk is full, the quota is used up, or the file is too large.
_NO_SPACE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_SECTIONS = {
    "Test an agent": "run init import",
    "Use the results": "report explain compare gate export",
    "Choose a judge": "judge agreement",
    "Other tools": "tasks speak transcribe build",
}

app = typer.Typer(
    cls=group_with(_SECTIONS),
    epilog="Exit status: 0 done, 1 a gate failed, 2 bad input, 3 incomplete (run it again).",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback(invoke_without_command=True)
def mmtau(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Tells whether a customer-service agent is ready for voice, and what to fix.

    Start with `mmtau run`, a demo that needs no key. Each command has its own --help.
    """
    if version:
        from importlib.metadata import version as version_of

        typer.echo(f"mmtau {version_of('mmtau')}")
        raise typer.Exit
    if not context.invoked_subcommand:
        typer.echo(context.get_help())


app.command(cls=command_with(running.RUN_SECTIONS, factor_flags))(running.run)
app.command(cls=command_with())(init.init)
app.command("import", cls=command_with(import_export.IMPORT_SECTIONS))(import_export.import_)
app.command(cls=command_with(reporting.REPORT_SECTIONS))(reporting.report)
app.command(cls=command_with(explain.SECTIONS))(explain.explain)
app.command(cls=command_with())(reporting.compare)
app.command(cls=command_with(reporting.GATE_SECTIONS))(reporting.gate)
app.command(cls=command_with())(import_export.export)
app.command(cls=command_with(running.JUDGE_SECTIONS))(running.judge)
app.command(cls=command_with(agreement.SECTIONS))(agreement.agreement)
app.command(cls=command_with(speech.SPEAK_SECTIONS))(speech.speak)
app.command(cls=command_with())(speech.transcribe)
app.add_typer(tasks.app, name="tasks")
app.add_typer(build.app, name="build")


@cache
def _command() -> Callable[..., Any]:
    """The app's parser. Calling `app` itself would build it anew each time."""
    return typer.main.get_command(app)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit status. An expected failure prints one line."""
    prepare_streams()
    try:
        status = _command()(arguments, prog_name="mmtau", standalone_mode=False) or ExitStatus.DONE
        sys.stdout.flush()
    except typer.TyperException as error:
        return _fail(error.format_message(), ExitStatus.BAD_INPUT)
    except InputErrors as error:
        return _fail(error.lines[0], ExitStatus.BAD_INPUT, details=error.lines[1:])
    except InputError as error:
        return _fail(str(error), ExitStatus.BAD_INPUT)
    except OutageError as error:
        return _fail(str(error), ExitStatus.INCOMPLETE)
    except OSError as error:
        if error.errno not in _NO_SPACE_ERRORS:
            raise
        what = error.filename or "the output"
        return _fail(f"can't write {what}: {error.strerror}", ExitStatus.BAD_INPUT)
    return status


def _fail(message: str, status: ExitStatus, details: Sequence[str] = ()) -> int:
    from mmtau.runner.progress import tell

    try:
        sys.stdout.flush()
    except OSError:
        # Discard the output. Python would flush it again at exit, and print an error of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    for line in (f"error: {message}", *details):
        tell(line)
    return status
