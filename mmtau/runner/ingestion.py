"""Runs whose conversations were not held here: imported ones, and ones with planted faults."""

from collections.abc import Collection, Iterable, Sequence

from mmtau.errors import InputError
from mmtau.ingest.tau2.importing import Imported
from mmtau.judges.case import Case, Judgement
from mmtau.judges.checks import check
from mmtau.judges.planted import planted_cases
from mmtau.records import ConditionSetup, Conversation, TaskKey
from mmtau.runner.planning.config import Config
from mmtau.runner.resume import new_manifest
from mmtau.store import WritableStore
from mmtau.store.manifest import TRUTH, Rater, RunManifest, Trial

PLANTED = "planted"
"""As `tasks`, it asks for conversations whose labels are known."""

_PLANTED_BY_DEFAULT = 96


def deposit(
    store: WritableStore,
    manifest: RunManifest,
    arms: Iterable[ConditionSetup],
    cases: Sequence[Case],
    passed_when_idle: Collection[TaskKey] = (),
) -> list[str]:
    """Stores all of these finished conversations or none, and returns their new ids."""
    trials = [_slot(case.conversation) for case in cases]
    tasks = {(case.conversation.condition.domain, case.task.id): case.task for case in cases}
    rows = ((key[0], task, key in passed_when_idle) for key, task in tasks.items())
    with store.transaction():
        store.set_plan(manifest, list(arms), rows, trials)
        for trial, case in zip(trials, cases, strict=True):
            conversation = case.conversation.model_copy(update={"id": trial.id})
            store.add_conversation(conversation, check(case))
    return [trial.id for trial in trials]


def plant(store: WritableStore, config: Config) -> None:
    planted = planted_cases(config.seed, config.limit or _PLANTED_BY_DEFAULT)
    if store.conditions_with_results():
        manifest = store.manifest()
        if (manifest.origin, manifest.config.get("seed")) != (PLANTED, config.seed):
            raise InputError(
                f"can't resume {store.folder}: it doesn't hold the planted conversations of "
                f"seed {config.seed}; use another --out"
            )
    cases = [each.case for each in planted]
    arms = (
        ConditionSetup(condition=c.conversation.condition, policy=c.policy, full_policy=c.policy)
        for c in cases
    )
    truth = Rater(name=TRUTH, kind="truth")
    ids = deposit(store, new_manifest(config, origin=PLANTED), arms, cases)
    store.add_rater(truth)
    for conversation_id, each in zip(ids, planted, strict=True):
        store.add_judgement(truth, conversation_id, Judgement(each.truth))


def take_in(store: WritableStore, imported: Imported) -> None:
    arms = imported.arms
    cases = [
        Case(
            each,
            imported.tasks[each.condition.domain, each.task_id],
            arms[each.condition].full_policy,
        )
        for each in imported.conversations
    ]
    manifest = new_manifest(Config(), origin="import", remarks=imported.remarks)
    deposit(
        store,
        manifest.model_copy(update={"config": {}}),
        arms.values(),
        cases,
        imported.passed_when_idle,
    )


def _slot(conversation: Conversation) -> Trial:
    return Trial(conversation.condition, conversation.task_id, conversation.trial)
