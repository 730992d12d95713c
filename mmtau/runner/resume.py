"""Puts a plan into a run, and refuses one that would mix with what the run already holds."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version

from pydantic import JsonValue

from mmtau.domains.catalog import find_domain
from mmtau.domains.grading.verification import has_failing_action, passes_when_idle
from mmtau.errors import InputError
from mmtau.inputs.plugins import is_plugin, source_digest
from mmtau.llm import ModelSettings
from mmtau.metrics.scoring import load_scoring
from mmtau.records import Condition
from mmtau.redaction import redact_settings
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.participants import identity, served_speech
from mmtau.runner.planning.plan import Plan
from mmtau.runner.progress import tell
from mmtau.seeds import fingerprint
from mmtau.store import Store, WritableStore
from mmtau.store.manifest import RunManifest
from mmtau.wording import counted, some

_BEYOND_THE_PLAN = (
    "The run was resumed with fewer tasks or trials than it already had. The figures count them "
    "all, and its command repeats only a part."
)


def new_manifest(config: Config, **entries: object) -> RunManifest:
    return RunManifest.model_validate(
        {
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "config": config.stored(),
            "scoring": load_scoring(config.scoring).model_dump(),
            "versions": {"mmtau": version("mmtau")},
        }
        | entries
    )


def refuse_if_changed(store: Store, plan: Plan) -> None:
    if store.conditions_with_results() and (difference := next(_differences(store, plan), None)):
        raise InputError(f"can't resume {store.folder}: {difference}; use another --out")


def adopt(store: WritableStore, plan: Plan) -> None:
    manifest = new_manifest(plan.config)
    if store.conditions_with_results():
        manifest = store.manifest().model_copy(
            update={"config": manifest.config, "scoring": manifest.scoring}
        )
    task_sets = {
        f"{name} tasks": fingerprint(*(task.model_dump_json() for task in suite.tasks))[:12]
        for name, suite in plan.suites.items()
    }
    earlier = (remark for remark in manifest.remarks if remark != _BEYOND_THE_PLAN)
    update = {
        "remarks": tuple(dict.fromkeys([*earlier, *plan.warnings, *_remarks(store, plan)])),
        "resume_keys": manifest.resume_keys | _resume_keys(plan),
        "versions": manifest.versions | task_sets,
    }
    with_grader = plan.participants.grader is not None
    tasks = (
        (domain, task, passes_when_idle(plan.suites[domain], task, with_grader=with_grader))
        for (domain, _), task in plan.tasks.items()
    )
    store.set_plan(
        manifest.model_copy(update=update), list(plan.setups.values()), tasks, plan.trials()
    )


def _remarks(store: Store, plan: Plan) -> Iterator[str]:
    if store.finished_ids().keys() - {trial.id for trial in plan.trials()}:
        yield _BEYOND_THE_PLAN
    # Some official tasks have such an action too, so a file that has one can't be refused.
    own = plan.tasks.items() if _has_task_file(plan.config) else ()
    if ids := [
        task.id for (domain, _), task in own if has_failing_action(plan.suites[domain], task)
    ]:
        remark = (
            f"An expected action fails in {counted(len(ids), 'task')} ({some(ids)}), so a right "
            "agent may fail there: see `mmtau tasks verify`."
        )
        tell(f"warning: {remark}")
        yield remark


def _has_task_file(config: Config) -> bool:
    return config.tasks not in ("builtin", "tau2")


def _resume_keys(plan: Plan) -> dict[str, JsonValue]:
    return {name: redact_settings(value) for name, value in _influences(plan)}


def _influences(plan: Plan) -> Iterator[tuple[str, JsonValue]]:
    """Plain settings come first, since a change in one explains the changes that follow it."""
    config, participants = plan.config, plan.participants
    yield "seed", config.seed
    yield "tasks", "a file" if _has_task_file(config) else config.tasks
    yield "limits", config.limits.model_dump()
    yield "grader", identity(participants.grader.settings) if participants.grader else None
    for name, agent in participants.agents.items():
        yield f"agent {name}", agent.identity
    for name, caller in participants.callers.items():
        yield f"the caller of {name}", caller.identity
    if "dynamic" in config.injection:
        yield "profiling", config.profiling.model_dump()
        for name in participants.agents:
            profiler = participants.profilers.get(name)
            yield f"the profiler of {name}", identity(profiler.settings) if profiler else "rules"
    if plan.channels:
        yield "two_way", config.two_way
        speech = served_speech(config)
        voices = speech.model_dump(include={"agent_voice", "caller_voice"})
        yield "speech", {"tts": _engine(speech.tts), "asr": _engine(speech.asr)} | voices
    for spec in filter(is_plugin, config.domain):
        yield f"the code of the {find_domain(spec).name} domain", source_digest(spec)
    for (line, snr), channel in plan.channels.items():
        level = "" if snr is None else f" at {snr:g} dB"
        yield f"channel {line}{level}", channel.model_dump(mode="json")
    for name, persona in plan.personas.items():
        yield f"persona {name}", persona.model_dump(mode="json")
    for name, suite in plan.suites.items():
        yield f"the {name} policy", fingerprint(suite.policy.markdown())[:12]
        yield f"the {name} database", fingerprint(suite.state.model_dump_json())[:12]


def _engine(choice: str | ModelSettings) -> JsonValue:
    if isinstance(choice, str):
        return identity(ModelSettings(model=choice)) if is_plugin(choice) else choice
    return identity(choice)


def _differences(store: Store, plan: Plan) -> Iterator[str]:
    manifest = store.manifest()
    if manifest.origin != "run":
        yield f"its conversations were {'imported' if manifest.origin == 'import' else 'planted'}"
    for condition in store.conditions_with_results():
        if condition not in plan.setups:
            yield _dropped(condition, plan)
    for name, value in _resume_keys(plan).items():
        if name in manifest.resume_keys:
            yield from _changes(name, manifest.resume_keys[name], value)
    for key, task in store.tasks().items():
        if plan.tasks.get(key, task) != task:
            yield f"{key[0]} task {key[1]} has changed"


def _dropped(stored: Condition, plan: Plan) -> str:
    def unlike(planned: Condition) -> list[str]:
        return [name for name, value in stored if getattr(planned, name) != value]

    nearest = min(plan.setups, key=lambda planned: len(unlike(planned)))
    name = unlike(nearest)[0]
    was, now = (getattr(condition, name) for condition in (stored, nearest))
    return f"it has conversations with {name} {was or 'unset'}, and this plan has {now or 'none'}"


def _changes(name: str, was: JsonValue, now: JsonValue) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _changes(f"{name}: {key}", was.get(key), now.get(key))
    elif was != now:
        yield f"{name} was {json.dumps(was):.80} and is now {json.dumps(now):.80}"
