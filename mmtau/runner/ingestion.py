"""Stores conversations that mmtau didn't run itself: imported ones and planted ones.

A *planted* conversation is scripted with known faults, so that judges can be tested on it.
"""

from collections.abc import Collection, Iterable, Sequence

from mmtau.errors import InputError
from mmtau.ingest.tau2.importing import Imported
from mmtau.judges.case import Case, Judgement
from mmtau.judges.checks import check
from mmtau.judges.planted import planted_cases
from mmtau.judges.planted.hard import hard_planted_cases
from mmtau.records import ConditionSetup, TaskKey
from mmtau.runner.planning.config import Config
from mmtau.runner.resume import new_manifest
from mmtau.store import WritableStore
from mmtau.store.manifest import TRUTH, Rater, RunManifest, Trial

_DEFAULT_PLANTED_COUNT = 96


def ingest_planted(store: WritableStore, config: Config) -> None:
    """Generates planted conversations from the config's seed, and stores them and their labels."""
    if store.conditions_with_results():
        _refuse_other_conversations(store, config)
    generate = hard_planted_cases if config.tasks == "planted-hard" else planted_cases
    planted = generate(config.seed, config.limit or _DEFAULT_PLANTED_COUNT)
    cases = [each.case for each in planted]
    setups = []
    for case in cases:
        condition = case.conversation.condition
        setups.append(
            ConditionSetup(condition=condition, policy=case.policy, full_policy=case.policy)
        )
    ids = ingest(store, new_manifest(config, origin="planted"), setups, cases)
    truth = Rater(name=TRUTH, kind="truth")
    store.add_rater(truth)
    for conversation_id, each in zip(ids, planted, strict=True):
        # A truth that follows an earlier rubric is kept, since the run's judges followed it too.
        stored = store.labels(truth, conversation_id)
        if not stored or stored.rubric == each.truth.rubric:
            store.add_judgement(truth, conversation_id, Judgement(each.truth))


def _refuse_other_conversations(store: WritableStore, config: Config) -> None:
    """Raises unless the run holds the same planted set that the config asks for."""
    manifest = store.manifest()
    if manifest.origin != "planted" or manifest.config.get("seed") != config.seed:
        raise InputError(
            f"can't resume {store.folder}: it doesn't hold the planted conversations of "
            f"seed {config.seed}; use another --out"
        )
    if (stored := manifest.config.get("tasks")) != config.tasks:
        raise InputError(
            f"can't resume {store.folder}: it holds the set '{stored}', not '{config.tasks}'; "
            f"add --tasks {stored}, or use another --out"
        )


def ingest_imported(store: WritableStore, imported: Imported) -> None:
    """Stores the conversations that `mmtau import` has read."""
    setups = imported.setups
    cases = []
    for conversation in imported.conversations:
        condition = conversation.condition
        task = imported.tasks[condition.domain, conversation.task_id]
        cases.append(Case(conversation, task, setups[condition].full_policy))
    manifest = new_manifest(Config(), origin="import", config={}, remarks=imported.remarks)
    ingest(store, manifest, setups.values(), cases, imported.passed_when_idle)


def ingest(
    store: WritableStore,
    manifest: RunManifest,
    setups: Iterable[ConditionSetup],
    cases: Sequence[Case],
    passed_when_idle: Collection[TaskKey] = (),
) -> list[str]:
    """Stores finished conversations in one transaction, and returns their new ids.

    `passed_when_idle` lists the tasks that an agent passes by doing nothing.
    """
    trials = []
    tasks = {}
    for case in cases:
        conversation = case.conversation
        trials.append(Trial(conversation.condition, conversation.task_id, conversation.trial))
        domain = conversation.condition.domain
        key = (domain, case.task.id)
        tasks[key] = (domain, case.task, key in passed_when_idle)
    with store.transaction():
        store.set_plan(manifest, list(setups), tasks.values(), trials)
        for trial, case in zip(trials, cases, strict=True):
            conversation = case.conversation.model_copy(update={"id": trial.id})
            store.add_conversation(conversation, check(case))
    return [trial.id for trial in trials]
