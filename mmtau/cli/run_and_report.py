"""Runs a command that adds to a run, then prints the summary and writes the report."""

import shlex
from collections.abc import Coroutine, Mapping
from pathlib import Path
from typing import Any, Literal

from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.interruption import run_until_interrupted
from mmtau.cli.options import flag_for
from mmtau.cli.output import print_report_path

ResumingCommand = Literal["run", "judge", "import"]


def run_and_report(
    work: Coroutine[Any, Any, None],
    folder: Path,
    resume_with: ResumingCommand,
    flags: Mapping[str, Any],
    *,
    details: bool = False,
) -> int:
    """Runs `work`, then reports on the run in `folder`. Returns the exit status.

    If the work is interrupted, the user is told to resume with the command `resume_with`.
    """
    from mmtau.analysis.agreement.run_agreement import assess_agreement
    from mmtau.analysis.run_analysis import analyse
    from mmtau.report.page.document import write_report
    from mmtau.report.terminal.summary import print_summary
    from mmtau.runner.progress import tell
    from mmtau.store import read_run
    from mmtau.store.database import holds_run

    finished = run_until_interrupted(work)
    if not finished:
        if not holds_run(folder):
            raise KeyboardInterrupt
        command = _resume_command(resume_with, folder, flags)
        tell(f"Stopped. All that was finished is stored. To resume: {command}")
        return ExitStatus.INCOMPLETE

    with read_run(folder) as store:
        analysis = analyse(store)
        agreement = assess_agreement(store)
        print_summary(analysis, folder, agreement, details=details)
        print_report_path(write_report(store, analysis, agreement))
    if analysis.complete:
        return ExitStatus.DONE

    if analysis.manifest.call_import and analysis.manifest.call_import.files_left:
        tell(f"The run is incomplete. To resume: {_resume_command('import', folder, flags)}")
    elif analysis.outages and analysis.manifest.origin == "import":
        tell("The run is incomplete: the imported files have conversations lost to outages.")
    else:
        lacks_conversations = any(each.missing or each.errored for each in analysis.conditions)
        command = _resume_command("run" if lacks_conversations else "judge", folder, flags)
        tell(f"The run is incomplete. To resume: {command}")
    return ExitStatus.INCOMPLETE


def _resume_command(command: ResumingCommand, folder: Path, flags: Mapping[str, Any]) -> str:
    """The command line that resumes the run. It repeats the flags that a run doesn't store."""
    if command == "import":
        return "repeat the same `mmtau import`"
    repeated = ["max_cost", "concurrency"]
    if command == "run":
        words = ["mmtau", "run", "--out", str(folder)]
        repeated.append("ray")
    else:
        words = ["mmtau", "judge", str(folder)]
    for name in repeated:
        if name in flags:
            words += [flag_for(name), str(flags[name])]
    return shlex.join(words)
