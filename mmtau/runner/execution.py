"""Carries out the commands that write to a run: `run`, `judge` and `import`.

Work that is already stored is skipped, so repeating `run` or `judge` resumes it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mmtau.domains.catalog import check_task_count
from mmtau.errors import InputError
from mmtau.fields.own.definitions import using_definitions
from mmtau.ingest.tau2.importing import import_results
from mmtau.inputs.settings import validate
from mmtau.judges.settings import RULES
from mmtau.llm import ModelSettings
from mmtau.records import Usage
from mmtau.runner.auto_judge import choose_judges
from mmtau.runner.conversations import grade_silent_conversations, pending_trials, run_conversations
from mmtau.runner.criteria import CriteriaRunner, choose_model
from mmtau.runner.dry_run import judge_notices
from mmtau.runner.ingestion import ingest_imported, ingest_planted
from mmtau.runner.judging import JudgeRunner, remove_named_judges, settings_of
from mmtau.runner.planning.config import PLANTED_SETS, Config, resolve_config
from mmtau.runner.planning.config.criteria_setting import criteria_in
from mmtau.runner.planning.file_locations import finding_files, recording_files, with_stored_names
from mmtau.runner.planning.model_checks import check_models
from mmtau.runner.planning.model_settings import with_api_base
from mmtau.runner.planning.plan import Plan, make_plan
from mmtau.runner.planning.stages import stages_of
from mmtau.runner.progress import tell
from mmtau.runner.resume import refuse_if_changed, store_plan
from mmtau.runner.scheduler import Budget
from mmtau.runner.until_decided import Look, run_until_decided
from mmtau.store import WritableStore, read_run, write_run
from mmtau.wording import counted


async def execute(
    config: Config, folder: Path, given: Mapping[str, Any] | None = None, look: Look | None = None
) -> None:
    """Runs the experiment that a config describes in `folder`, or resumes it there.

    `given` contains the settings that the user passed to this command, as opposed to those read
    from the stored run. Paths in `given` are relative to the current folder. If it is None, every
    setting counts as passed by the user. A config with `until_decided` needs `look`.
    """
    given = config.stored() if given is None else given
    config = with_stored_names(config, folder)
    settings = config.stored()
    with finding_files(folder, given):
        if config.tasks in PLANTED_SETS:
            with recording_files(folder, settings):
                await _execute_planted(config, folder)
            return
        plan = make_plan(config)
        voices = [{"voice": persona.voice} for persona in plan.personas.values()]
        with recording_files(folder, [settings, *voices]):
            await execute_plan(plan, folder, look)


async def _execute_planted(config: Config, folder: Path) -> None:
    """Runs `--tasks planted`: stores scripted conversations with known faults, and judges them."""
    check_task_count(config.limit or 0)
    with write_run(folder) as store:
        judges = JudgeRunner(store, config.judge, config.api_base).with_earlier_judges()
        await check_models(judges.models(only_with_work=False), config.max_cost)
        ingest_planted(store, config)
        await _judge(store, judges, config)


async def execute_plan(plan: Plan, folder: Path, look: Look | None = None) -> None:
    """Checks that the models answer, runs the unfinished trials, and has the results judged."""
    config = plan.config
    with write_run(folder) as store, using_definitions(config.fields):
        stages = stages_of(plan, store) if config.until_decided else [plan]
        refuse_if_changed(store, stages[0])
        chosen = choose_judges(plan, [judge.name for judge in store.judges()])
        judges = JudgeRunner(store, chosen.settings, config.api_base).with_earlier_judges()
        criteria = _criteria_runner(store, config, judges)
        trials = pending_trials(store, stages[0])
        may_run_trials = bool(trials) or len(stages) > 1
        if not may_run_trials:
            judges.keep_labels_of_earlier_rules()
        participant_models = plan.participants.models() if may_run_trials else []
        judge_models = judges.models(only_with_work=not may_run_trials)
        judge_models += criteria.models(only_with_work=not may_run_trials)
        if may_run_trials:
            for notice in judge_notices(stages[-1], chosen):
                tell(notice)
        await check_models([*participant_models, *judge_models], config.max_cost)
        if done := len(store.finished_ids()):
            tell(f"Resuming {folder}: {counted(done, 'conversation')} done, {len(trials)} to go")
        run_stage = partial(_run_and_judge, store, judges, criteria)
        if config.until_decided:
            assert look, "until_decided needs a way to look at the verdicts"
            await run_until_decided(store, stages, run_stage, look)
        else:
            await run_stage(plan)


async def _run_and_judge(
    store: WritableStore, judges: JudgeRunner, criteria: CriteriaRunner, plan: Plan
) -> None:
    store_plan(store, plan)
    judges.register()
    criteria.register()
    if trials := pending_trials(store, plan):
        await run_conversations(store, plan, trials, _budget(store, plan.config))
    grade_silent_conversations(store, plan)
    await _judge(store, judges, plan.config)
    await criteria.rule(plan.config.concurrency, _budget(store, plan.config))


def _criteria_runner(
    store: WritableStore, config: Config, judges: JudgeRunner, flags: Mapping[str, Any] = {}
) -> CriteriaRunner:
    """Prepares the config's criteria, or else the run's own. `flags` are those of `mmtau judge`."""
    stored = store.manifest().criteria
    criteria = criteria_in(config.criteria) or stored.definitions
    candidates = [model.settings for model in judges.models(only_with_work=False)]
    if config.grader:
        grader = with_api_base(config.grader, config.api_base)
        candidates.insert(0 if "grader" in flags else len(candidates), grader)
    elif candidate := _stored_grader(store, flags):
        candidates.append(with_api_base(candidate, config.api_base))
    kept = None if "grader" in flags else stored.model
    if kept and "api_base" in flags:
        kept = kept | {"api_base": config.api_base}
    return CriteriaRunner(store, criteria, choose_model(criteria, candidates, kept))


def _stored_grader(store: WritableStore, flags: Mapping[str, Any]) -> ModelSettings | None:
    """The run's grader, if `mmtau judge` brings criteria that may need it."""
    settings = store.manifest().config.get("grader")
    if "criteria" not in flags or not isinstance(settings, dict):
        return None
    return validate(ModelSettings, settings | ({"api_base": None} if "api_base" in flags else {}))


async def add_judges(folder: Path, flags: Mapping[str, Any]) -> None:
    """Has the judges in `flags` label a run, and has its calls judged on the criteria.

    If `flags` names no judge, the run's existing judges label whatever they haven't labelled yet.
    """
    with read_run(folder) as stored:
        stored_judges = [settings_of(judge) for judge in stored.judges()]
        base: dict[str, Any] = {
            "api_base": stored.manifest().config.get("api_base"),
            "judge": stored_judges or [RULES],
        }
    if "api_base" in flags:
        # A new address replaces the ones that the judges were stored with.
        base["judge"] = [{**settings, "api_base": None} for settings in stored_judges] or [RULES]
    config = resolve_config(None, flags, base)
    with (
        finding_files(folder, flags),
        write_run(folder) as store,
        recording_files(folder, config.stored()),
    ):
        judges = JudgeRunner(store, config.judge, config.api_base)
        criteria = _criteria_runner(store, config, judges, flags)
        if "grader" in flags and not criteria.models(only_with_work=False):
            raise InputError("--grader judges criteria here, and none needs a model")
        models = judges.models(only_with_work=True) + criteria.models(only_with_work=True)
        await check_models(models, config.max_cost)
        criteria.register()
        await _judge(store, judges, config)
        await criteria.rule(config.concurrency, _budget(store, config))


async def remove_judges(folder: Path, names: Sequence[str]) -> None:
    with write_run(folder, create=False) as store:
        remove_named_judges(store, names)


async def judge_imported(store: WritableStore) -> None:
    """Has a run's judges and criteria deal with its new calls. A new run gets the rules judge."""
    config = Config()
    judges = JudgeRunner(store, [] if store.judges() else config.judge, None).with_earlier_judges()
    criteria = _criteria_runner(store, config, judges)
    await check_models(
        judges.models(only_with_work=True) + criteria.models(only_with_work=True), config.max_cost
    )
    await _judge(store, judges, config)
    await criteria.rule(config.concurrency, _budget(store, config))


async def import_run(
    files: Sequence[Path], folder: Path, data_dir: Path | None, domains: Sequence[str]
) -> None:
    """Makes a new run from τ-bench or τ²-bench results, and labels it with the rules judge."""
    imported = import_results(files, data_dir, domains)
    with write_run(folder) as store:
        if store.condition_setups():
            raise InputError(f"{folder} holds a run already; use another --out")
        ingest_imported(store, imported)
        await judge_imported(store)


async def _judge(store: WritableStore, judges: JudgeRunner, config: Config) -> None:
    judges.register()
    await judges.judge(config.concurrency, _budget(store, config))


def _budget(store: WritableStore, config: Config) -> Budget:
    """The run's budget, which counts what earlier commands spent on it too."""
    return Budget(config.max_cost, sum(store.spending().values(), Usage()).cost)


def default_folder(name: str, config_for: Callable[[Mapping[str, Any]], Config]) -> Path:
    """Chooses the folder for a run that has no `--out`.

    It tries `runs/NAME-1`, `runs/NAME-2` and so on, and returns the first that either doesn't exist
    or contains an unfinished run of the same config. `config_for` gives the command's config, for
    the settings that a run has stored.
    """
    number = 1
    while True:
        folder = Path("runs", f"{name}-{number}")
        if not folder.exists() or _is_unfinished_run_of(folder, config_for):
            return folder
        number += 1


def _is_unfinished_run_of(folder: Path, config_for: Callable[[Mapping[str, Any]], Config]) -> bool:
    try:
        with read_run(folder) as store:
            config = config_for(store.manifest().config)
            stored = Config.with_newer_keys(store.manifest().config)
            if "data_version" not in store.manifest().config:
                # It goes on with its own data, whichever version is the default now.
                stored["data_version"] = config.data_version
            if all(judge.is_auto for judge in config.judge):
                # `auto` leaves a run with the judges that it has.
                stored["judge"] = config.stored()["judge"]
            not_imported = store.manifest().origin != "import"
            return not_imported and stored == config.stored() and not store.is_complete()
    except InputError:
        return False
