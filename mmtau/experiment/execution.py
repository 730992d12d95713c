"""Carries out a config in a run's folder, from wherever an earlier command left off."""

from itertools import count
from pathlib import Path

from mmtau.experiment.cast import check_models
from mmtau.experiment.config import Config
from mmtau.experiment.conversing import hold_conversations, pending_slots
from mmtau.experiment.database import holds_run
from mmtau.experiment.judging import Bench
from mmtau.experiment.plan import Plan
from mmtau.experiment.progress import tell
from mmtau.experiment.resume import adopt, refuse_if_changed
from mmtau.experiment.scheduler import Budget
from mmtau.experiment.store import read_run, write_run


async def execute(plan: Plan, folder: Path) -> None:
    config = plan.config
    with write_run(folder) as store:
        refuse_if_changed(store, plan)
        bench = Bench(store, config.judge, config.api_base)
        slots = pending_slots(store, plan)
        models = bench.models(only_with_work=not slots)
        await check_models((plan.cast.models() if slots else []) + models, config.max_cost)
        adopt(store, plan)
        bench.enrol()
        if done := len(store.scored_ids()):
            tell(f"Resuming {folder}: {done} conversations are done, {len(slots)} to go")
        budget = Budget.after(store.spending().values(), config.max_cost)
        if slots:
            await hold_conversations(store, plan, slots, budget)
        await bench.judge(config.concurrency, budget)


async def add_judges(config: Config, folder: Path) -> None:
    with write_run(folder) as store:
        bench = Bench(store, config.judge, config.api_base)
        await check_models(bench.models(only_with_work=True), config.max_cost)
        bench.enrol()
        budget = Budget.after(store.spending().values(), config.max_cost)
        await bench.judge(config.concurrency, budget)


def default_folder(name: str, config: Config) -> Path:
    """An unfinished run of this very config, or else the first free `runs/NAME-N`."""
    folders = (Path("runs", f"{name}-{number}") for number in count(1))
    return next(f for f in folders if not f.exists() or _awaits(f, config))


def _awaits(folder: Path, config: Config) -> bool:
    if not holds_run(folder):
        return False
    with read_run(folder) as store:
        return store.about().config == config.stored() and not store.is_complete()
