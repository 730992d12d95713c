"""Runs whose conversations were not held here: imported ones, and ones with planted faults."""

from collections.abc import Collection, Iterable, Sequence

from mmtau.errors import InputError
from mmtau.experiment.config import Config
from mmtau.experiment.entries import TRUTH, About, Rater, Slot
from mmtau.experiment.resume import new_about
from mmtau.experiment.store import WritableStore
from mmtau.judges.case import Case, Judgement
from mmtau.judges.checks import check
from mmtau.judges.planted import planted_cases
from mmtau.records import ArmSetup, Conversation, TaskKey
from mmtau.tau2.importing import Imported

PLANTED = "planted"
"""As `tasks`, it asks for conversations whose labels are known."""

_PLANTED_BY_DEFAULT = 96


def deposit(
    store: WritableStore,
    about: About,
    arms: Iterable[ArmSetup],
    cases: Sequence[Case],
    passed_when_idle: Collection[TaskKey] = (),
) -> list[str]:
    """Stores all of these finished conversations or none, and returns their new ids."""
    slots = [_slot(case.conversation) for case in cases]
    tasks = {(case.conversation.condition.domain, case.task.id): case.task for case in cases}
    rows = ((key[0], task, key in passed_when_idle) for key, task in tasks.items())
    with store.transaction():
        store.set_plan(about, list(arms), rows, slots)
        for slot, case in zip(slots, cases, strict=True):
            conversation = case.conversation.model_copy(update={"id": slot.id})
            store.add_conversation(conversation, check(case))
    return [slot.id for slot in slots]


def plant(store: WritableStore, config: Config) -> None:
    planted = planted_cases(config.seed, config.limit or _PLANTED_BY_DEFAULT)
    if store.scored_conditions():
        about = store.about()
        if (about.origin, about.config.get("seed")) != (PLANTED, config.seed):
            raise InputError(
                f"can't resume {store.folder}: it doesn't hold the planted conversations of "
                f"seed {config.seed}; use another --out"
            )
    cases = [each.case for each in planted]
    arms = (
        ArmSetup(condition=c.conversation.condition, policy=c.policy, full_policy=c.policy)
        for c in cases
    )
    truth = Rater(name=TRUTH, kind="truth")
    ids = deposit(store, new_about(config, origin=PLANTED), arms, cases)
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
    about = new_about(Config(), origin="import", remarks=imported.remarks)
    deposit(
        store,
        about.model_copy(update={"config": {}}),
        arms.values(),
        cases,
        imported.passed_when_idle,
    )


def _slot(conversation: Conversation) -> Slot:
    return Slot(conversation.condition, conversation.task_id, conversation.trial)
