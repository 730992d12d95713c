"""The Python API: `run` an experiment, `load` a stored one, and `compare` two."""

import asyncio
import os
import warnings
from collections.abc import Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mmtau.analysis.comparison.run_comparison import compare_runs
from mmtau.analysis.judge_choice import choose_judge
from mmtau.analysis.run_analysis import Analysis, analyse
from mmtau.errors import InputError
from mmtau.inputs.plugins import name_objects
from mmtau.report.exports import frames
from mmtau.report.page.document import write_report
from mmtau.report.terminal.looks import look_at_verdicts
from mmtau.runner.execution import default_folder, execute
from mmtau.runner.planning.config import Config, resolve_config
from mmtau.store import read_run
from mmtau.store.database import holds_run

if TYPE_CHECKING:
    from pandas import DataFrame

PathLike = str | os.PathLike[str]


class Run:
    """A stored run, with its results as pandas data frames. Each frame is loaded on first use."""

    def __init__(self, folder: PathLike, judge: str | None = None) -> None:
        self.folder = Path(folder)
        self._requested_judge = judge
        with read_run(self.folder) as store:
            self._judge = choose_judge(store, judge)

    @property
    def complete(self) -> bool:
        """Whether every planned conversation has finished and has been judged."""
        return self._analysis.complete

    @cached_property
    def results(self) -> dict[str, Any]:
        """What `mmtau report --json` prints."""
        return self._analysis.model_dump(mode="json")

    @cached_property
    def metrics(self) -> "DataFrame":
        """A row for each condition and metric."""
        return frames.metrics(self._analysis)

    @cached_property
    def conversations(self) -> "DataFrame":
        """A row for each conversation, with its outcome and the judge's labels."""
        with read_run(self.folder) as store:
            return frames.conversations(store, self._judge)

    @cached_property
    def turns(self) -> "DataFrame":
        """A row for each turn, with what was said and heard and the judge's labels."""
        with read_run(self.folder) as store:
            return frames.turns(store, self._judge)

    @cached_property
    def tool_calls(self) -> "DataFrame":
        """A row for each tool call, with its arguments and its result."""
        with read_run(self.folder) as store:
            return frames.tool_calls(store)

    def write_report(self) -> Path:
        """Writes report.html into the run's folder, and returns its path."""
        with read_run(self.folder) as store:
            return write_report(store, self._analysis)

    @cached_property
    def _analysis(self) -> Analysis:
        with read_run(self.folder) as store:
            return analyse(store, self._judge)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"


def run(config: PathLike | None = None, *, out: PathLike | None = None, **settings: Any) -> Run:
    """Runs, grades and judges an experiment's conversations, and writes its report.

    `config` is a preset's name or a YAML file, and `settings` override its keys. An agent, caller,
    domain or judge may be given as a Python object instead of a name. If the folder `out` already
    contains a run, that run is resumed.
    """
    resolved, folder = prepare(config, out, name_objects(settings))
    _wait_for(execute(resolved, folder, look=look_at_verdicts))
    finished = Run(folder)
    finished.write_report()
    return finished


def load(folder: PathLike, *, judge: str | None = None) -> Run:
    """Opens a stored run. `judge` names the judge whose labels are used for judged metrics."""
    return Run(folder, judge)


def compare(before: Run | PathLike, after: Run | PathLike) -> "DataFrame":
    """Compares two runs on the tasks that they share.

    Returns a data frame with one row per metric for each pair of matching conditions. It issues a
    Python warning if data needed for the comparison is missing, or if the later run has a new
    irreversible action that the caller didn't confirm.

    If just one of the runs has real calls, the rows set the two runs' callers side by side.
    """
    # Imported here because its audio filters are slow to load.
    from mmtau.analysis.realism.comparison import compare_callers, is_simulated_and_real

    first = before if isinstance(before, Run) else Run(before)
    second = after if isinstance(after, Run) else Run(after)
    judge = first._requested_judge or second._requested_judge
    if second._requested_judge not in (None, judge):
        raise InputError(f"{first} and {second} were loaded with different judges")
    with read_run(first.folder) as old, read_run(second.folder) as new:
        if is_simulated_and_real(old, new):
            return frames.caller_gaps(compare_callers(old, new))
        comparison = compare_runs(old, new, judge)
    messages = [gap.in_words() for gap in comparison.gaps]
    messages += comparison.new_unconfirmed_calls()
    messages += comparison.cautions("the earlier run", "the later run")
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return frames.differences(comparison)


def prepare(
    source: PathLike | None, out: PathLike | None, flags: Mapping[str, Any]
) -> tuple[Config, Path]:
    """Returns a command's resolved config and the folder to write its run to.

    `source` is a preset or a YAML file, and `flags` override it. If `out` already contains a run,
    that run's stored config is taken into account.
    """
    stored = None
    if out and holds_run(Path(out)):
        with read_run(Path(out)) as store:
            stored = store.manifest().config
    config = resolve_config(os.fspath(source) if source else None, flags, stored)
    if out:
        return config, Path(out)

    def config_for(stored: Mapping[str, Any]) -> Config:
        # A preset had other settings in the first release, whose runs name no data version.
        if source and "data_version" not in stored:
            return resolve_config(os.fspath(source), flags, stored)
        return config

    name_without_config = "run" if flags else "demo"
    folder = default_folder(Path(source).stem if source else name_without_config, config_for)
    if holds_run(folder):
        return prepare(source, folder, flags)
    return config, folder


def _wait_for(work: Coroutine[Any, Any, None]) -> None:
    """Like `asyncio.run`, but also where a loop is already running, as in a notebook."""
    if _loop_is_running():
        _wait_in_thread(work)
    else:
        asyncio.run(work)


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _wait_in_thread(work: Coroutine[Any, Any, None]) -> None:
    """Runs the work on a new event loop in another thread. Ctrl-C cancels it."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def run_loop() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(asyncio.wait_for(task, None))

    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(run_loop).result()
        except KeyboardInterrupt:
            loop.call_soon_threadsafe(task.cancel)
            raise
