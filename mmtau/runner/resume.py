"""Stores a plan in a new or resumed run.

A resume is refused if the new conversations wouldn't be comparable with the stored ones, for
example because the seed or the agent has changed.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version

from mmtau.call.participants.prompting import PROMPTS_VERSION
from mmtau.domains.grading.verification import has_failing_action, passes_when_idle
from mmtau.domains.scenarios.suite import SheetSuite
from mmtau.errors import InputError
from mmtau.metrics.scoring import load_scoring
from mmtau.records import FACTORS, Condition
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.plan import Plan
from mmtau.runner.progress import tell
from mmtau.runner.resume_keys import changed_keys, has_task_file, resume_keys
from mmtau.seeds import fingerprint
from mmtau.stats.sequential import Looks
from mmtau.store import Store, WritableStore
from mmtau.store.manifest import RunManifest
from mmtau.wording import counted, short_list

_SMALLER_PLAN = (
    "The run was resumed with fewer tasks or trials than it already had. The figures count them "
    "all, and its command repeats only a part."
)
_OTHER_PROMPTS = (
    "The run was begun with other prompts for the agent, the caller and the profiler, so its "
    "earlier and later conversations may differ. For like conversations, make a new run."
)


def new_manifest(config: Config, /, **overrides: object) -> RunManifest:
    """The manifest of a run that starts now."""
    fields = {
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "config": config.stored(),
        "scoring": load_scoring(config.scoring).model_dump(),
        "versions": {"mmtau": version("mmtau")},
    }
    return RunManifest.model_validate(fields | overrides)


def refuse_if_changed(store: Store, plan: Plan) -> None:
    """Raises `InputError` if the plan's results wouldn't be comparable with the stored results."""
    if not store.conditions_with_results():
        return
    if difference := first_difference(store, plan):
        raise InputError(f"can't resume {store.folder}: {difference}; use another --out")


def first_difference(store: Store, plan: Plan) -> str | None:
    """Describes one way in which the plan differs from the run, or returns None if it doesn't."""
    return next(_differences(store, plan), None)


def store_plan(store: WritableStore, plan: Plan) -> None:
    """Replaces the run's plan with this one. Finished conversations are kept."""
    with_grader = plan.participants.grader is not None
    tasks = []
    for (domain, _), task in plan.tasks.items():
        idle_passes = passes_when_idle(plan.suites[domain], task, with_grader=with_grader)
        tasks.append((domain, task, idle_passes))
    store.set_plan(_updated_manifest(store, plan), list(plan.setups.values()), tasks, plan.trials())


def _updated_manifest(store: Store, plan: Plan) -> RunManifest:
    """Returns the run's manifest, updated with the plan's config, task versions and warnings."""
    fresh = new_manifest(plan.config)
    earlier = store.manifest() if store.conditions_with_results() else fresh
    versions = dict(earlier.versions)
    if earlier is fresh:
        versions["prompts"] = PROMPTS_VERSION
    for name, suite in plan.suites.items():
        task_texts = [task.model_dump_json() for task in suite.tasks]
        versions[f"{name} tasks"] = fingerprint(*task_texts)[:12]
    remarks = [remark for remark in earlier.remarks if remark != _SMALLER_PLAN]
    remarks += plan.warnings
    if store.finished_ids().keys() - _trial_ids(plan):
        remarks.append(_SMALLER_PLAN)
    for warning in filter(None, (_failing_action_warning(plan), _prompts_warning(store, plan))):
        tell(f"warning: {warning}")
        remarks.append(warning)
    update = {
        "config": fresh.config,
        "scoring": fresh.scoring,
        "versions": versions,
        "remarks": tuple(dict.fromkeys(remarks)),
        "looks": _looks(earlier.looks, plan),
        "resume_keys": earlier.resume_keys | resume_keys(plan),
    }
    return earlier.model_copy(update=update)


def _looks(earlier: Looks, plan: Plan) -> Looks:
    """The run's looks with this plan's. Once a run has looks, every extension of it is another."""
    is_sequential = bool(earlier) or plan.config.until_decided
    if is_sequential and plan.size > max(earlier, default=0):
        return (*earlier, plan.size)
    return earlier


def _uses_prompts(plan: Plan) -> bool:
    """Whether a model takes part, or a profiler's rules stand in for one."""
    is_profiled = any(condition.injection == "dynamic" for condition in plan.setups)
    return is_profiled or bool(plan.participants.models())


def _prompts_warning(store: Store, plan: Plan) -> str | None:
    """Returns a warning if the plan adds conversations to a run that had other prompts."""
    has_new_trials = bool(_trial_ids(plan) - store.finished_ids().keys())
    if not (store.conditions_with_results() and has_new_trials and _uses_prompts(plan)):
        return None
    return None if store.manifest().versions.get("prompts") == PROMPTS_VERSION else _OTHER_PROMPTS


def _failing_action_warning(plan: Plan) -> str | None:
    """Returns a warning if an expected tool call fails in a task from the user's task file.

    This is not an error, because some official tasks have such a tool call too.
    """
    if not has_task_file(plan.config):
        return None
    ids = []
    for (domain, _), task in plan.tasks.items():
        if has_failing_action(plan.suites[domain], task):
            ids.append(task.id)
    if not ids:
        return None
    return (
        f"An expected action fails in {counted(len(ids), 'task')} ({short_list(ids)}), so a right "
        "agent may fail there: see `mmtau tasks verify`."
    )


def _differences(store: Store, plan: Plan) -> Iterator[str]:
    """Yields a phrase for each difference between the plan and the run that prevents a resume."""
    manifest = store.manifest()
    if manifest.origin == "import":
        yield "its conversations were imported"
    if manifest.origin == "planted":
        yield "its conversations were planted"
    for condition in store.conditions_with_results():
        if condition not in plan.setups:
            yield _describe_dropped(condition, plan)
    yield from changed_keys(manifest.resume_keys, plan)
    for (domain, task_id), task in store.tasks().items():
        if plan.tasks.get((domain, task_id), task).without_tags() != task.without_tags():
            yield f"{domain} task {task_id} has changed"
        suite = plan.suites.get(domain)
        if isinstance(suite, SheetSuite) and task_id not in suite.all_ids:
            yield f"the scenario {task_id} has been edited, or removed from the sheet"
    # Trials that had an outage must stay in the plan. Without them the run would look complete,
    # although its hardest tasks might be the ones that are missing.
    if left_out := store.ids_to_redo() - _trial_ids(plan):
        yield f"this plan leaves out {counted(len(left_out), 'conversation')} lost to outages"


def _trial_ids(plan: Plan) -> set[str]:
    return {trial.id for trial in plan.trials()}


def _describe_dropped(stored: Condition, plan: Plan) -> str:
    """Describes a stored condition that the plan lacks.

    It finds the most similar planned condition, and names one factor in which the two differ.
    """

    def differing_factors(planned: Condition) -> list[str]:
        return [name for name in FACTORS if getattr(planned, name) != getattr(stored, name)]

    nearest = min(plan.setups, key=lambda planned: len(differing_factors(planned)))
    name = differing_factors(nearest)[0]
    if name == "asr" and stored.asr is None:
        return "it was made with one recogniser, and others can't be added to it"
    was = getattr(stored, name) or "unset"
    now = getattr(nearest, name) or "none"
    return f"it has conversations with {name} {was}, and this plan has {now}"
