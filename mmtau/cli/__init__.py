"""The command line: it parses arguments and prints. Commands import what they need when run."""

import errno
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from mmtau.cli import agreement, build, exchange, reporting, running, speech, tasks
from mmtau.cli.output import prepare_streams
from mmtau.cli.status import Status
from mmtau.errors import InputError, OutageError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def mmtau(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Tells whether a customer-service agent is ready for voice. Start with `mmtau run`.

    Exit status: 0 done, 1 a gate failed, 2 bad input, 3 incomplete (run the command again).
    """
    if version:
        from importlib.metadata import version as version_of

        typer.echo(f"mmtau {version_of('mmtau')}")
        raise typer.Exit
    if not context.invoked_subcommand:
        typer.echo(context.get_help())


app.command()(running.run)
app.command()(running.judge)
app.command()(reporting.report)
app.command()(agreement.agreement)
app.command()(reporting.compare)
app.command()(reporting.gate)
app.command("import")(exchange.import_)
app.command()(exchange.export)
app.add_typer(tasks.app, name="tasks")
app.command()(speech.speak)
app.command()(speech.transcribe)
app.add_typer(build.app, name="build")


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        status = app(arguments, prog_name="mmtau", standalone_mode=False) or Status.DONE
        sys.stdout.flush()
    except typer.TyperException as error:
        return _fail(error.format_message(), Status.BAD_INPUT)
    except InputError as error:
        return _fail(str(error), Status.BAD_INPUT)
    except OutageError as error:
        return _fail(str(error), Status.INCOMPLETE)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        what = error.filename or "the output"
        return _fail(f"can't write {what}: {error.strerror}", Status.BAD_INPUT)
    return status


def _fail(message: str, status: Status) -> int:
    from mmtau.runner.progress import tell

    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again at exit, and end with its own message and status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    tell(f"error: {message}")
    return status
