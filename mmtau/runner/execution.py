"""Carries out a config in a run's folder, from wherever an earlier command left off."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from mmtau.domains.catalog import check_task_count
from mmtau.errors import InputError
from mmtau.ingest.tau2.importing import import_results
from mmtau.judges.settings import RULES
from mmtau.records import Usage
from mmtau.runner.conversations import hold_conversations, pending_trials
from mmtau.runner.ingestion import PLANTED, plant, take_in
from mmtau.runner.judging import JudgeRunner, dismiss, settings_of
from mmtau.runner.planning.config import Config, resolve_config
from mmtau.runner.planning.locations import finding_files, recording_files, with_stored_names
from mmtau.runner.planning.participants import check_models
from mmtau.runner.planning.plan import Plan, make_plan
from mmtau.runner.progress import tell
from mmtau.runner.resume import adopt, refuse_if_changed
from mmtau.runner.scheduler import Budget
from mmtau.store import WritableStore, read_run, write_run
from mmtau.wording import counted


async def execute(config: Config, folder: Path, given: Mapping[str, Any] | None = None) -> None:
    """`given` are the settings that came from this command and not from the run; by default all."""
    given = config.stored() if given is None else given
    config = with_stored_names(config, folder)
    settings = config.stored()
    with finding_files(folder, given):
        if config.tasks == PLANTED:
            with recording_files(folder, settings):
                await _execute_planted(config, folder)
            return
        plan = make_plan(config)
        voices = [{"voice": persona.voice} for persona in plan.personas.values()]
        with recording_files(folder, [settings, *voices]):
            await execute_plan(plan, folder)


async def _execute_planted(config: Config, folder: Path) -> None:
    check_task_count(config.limit or 0)
    with write_run(folder) as store:
        bench = JudgeRunner(store, config.judge, config.api_base).with_earlier_judges()
        await check_models(bench.models(only_with_work=False), config.max_cost)
        plant(store, config)
        await _judge(store, bench, config)


async def execute_plan(plan: Plan, folder: Path) -> None:
    config = plan.config
    with write_run(folder) as store:
        refuse_if_changed(store, plan)
        bench = JudgeRunner(store, config.judge, config.api_base).with_earlier_judges()
        trials = pending_trials(store, plan)
        models = bench.models(only_with_work=not trials)
        await check_models((plan.participants.models() if trials else []) + models, config.max_cost)
        adopt(store, plan)
        bench.enrol()
        if done := len(store.finished_ids()):
            tell(f"Resuming {folder}: {counted(done, 'conversation')} done, {len(trials)} to go")
        if trials:
            await hold_conversations(store, plan, trials, _budget(store, config))
        await _judge(store, bench, config)


async def add_judges(folder: Path, flags: Mapping[str, Any]) -> None:
    """With no judge among the flags, the run's own judges do what they still have to."""
    with read_run(folder) as stored:
        own = [settings_of(judge) for judge in stored.judges()]
        base: dict[str, Any] = {
            "api_base": stored.manifest().config.get("api_base"),
            "judge": own or [RULES],
        }
    if "api_base" in flags:
        base["judge"] = [{**settings, "api_base": None} for settings in own] or [RULES]
    config = resolve_config(None, flags, base)
    with (
        finding_files(folder, flags),
        write_run(folder) as store,
        recording_files(folder, config.stored()),
    ):
        bench = JudgeRunner(store, config.judge, config.api_base)
        await check_models(bench.models(only_with_work=True), config.max_cost)
        await _judge(store, bench, config)


async def remove_judges(folder: Path, names: Sequence[str]) -> None:
    with write_run(folder, create=False) as store:
        dismiss(store, names)


async def import_run(
    files: Sequence[Path], folder: Path, data_dir: Path | None, domains: Sequence[str]
) -> None:
    imported = import_results(files, data_dir, domains)
    config = Config()
    with write_run(folder) as store:
        if store.condition_setups():
            raise InputError(f"{folder} holds a run already; use another --out")
        take_in(store, imported)
        await _judge(store, JudgeRunner(store, config.judge, None), config)


async def _judge(store: WritableStore, bench: JudgeRunner, config: Config) -> None:
    bench.enrol()
    await bench.judge(config.concurrency, _budget(store, config))


def _budget(store: WritableStore, config: Config) -> Budget:
    """The limit is on all that the run has cost, in earlier commands too."""
    return Budget(config.max_cost, sum(store.spending().values(), Usage()).cost)


def default_folder(name: str, config: Config) -> Path:
    """An unfinished run of this very config, or else the first free `runs/NAME-N`."""
    folders = (Path("runs", f"{name}-{number}") for number in count(1))
    return next(f for f in folders if not f.exists() or _awaits(f, config))


def _awaits(folder: Path, config: Config) -> bool:
    try:
        with read_run(folder) as store:
            return store.manifest().config == config.stored() and not store.is_complete()
    except InputError:
        return False
