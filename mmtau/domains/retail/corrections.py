"""Turns the store's data of version 1 into version 2: callers know their card's last digits."""

from mmtau.domains.data_versions import Corrections, with_known_card
from mmtau.domains.retail.goal import Goal
from mmtau.domains.retail.store import Store
from mmtau.domains.tasks import Task


def _correct_task(store: Store, task: Task) -> Task:
    user = store.users.find(email=Goal.model_validate(task.goal).email)
    assert user is not None
    for method in user.payment_methods.values():
        if method.source == "credit_card":
            return with_known_card(task, f"{method.brand.title()} credit card", method.last_four)
    return task


CORRECTIONS = Corrections(task=_correct_task)
