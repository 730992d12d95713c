"""Generates an exam from a seed: the policy's values, the withheld rules, defects and tasks.

Withheld rules are left out of the developer's documents, so the developer has to ask about them.
Defects are deliberate flaws in the API. Held-out tasks are scored and kept secret, while sample
tasks are shown to the developer. A rule "decides" a task if an agent that doesn't know the rule
fails the task.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from mmtau.construction.exam.business import Business, load_business
from mmtau.construction.exam.definition import Exam, TaskSet, rule_texts
from mmtau.construction.exam.rule_placement import place_rules
from mmtau.construction.exam.terms import Terms
from mmtau.construction.kit.starter import inherited_bugs
from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.domains.data_versions import FIRST_DATA_VERSION
from mmtau.domains.domain import Suite
from mmtau.domains.tasks import Task
from mmtau.seeds import derive_seed, fingerprint

_POOL_SIZE = 60
"""Enough tasks to cover every task template and every fault of a domain."""
_INHERITED_BUGS = 3


def generate_exam(name: str, seed: int, terms: Terms, *, inherited: bool = False) -> Exam:
    """Generates an exam for the domain `name`. With `inherited`, the starter agent has bugs."""
    business, domain = load_business(name), find_domain(name)

    def rng(purpose: str) -> Random:
        """Returns a separate generator per purpose, so the kit can't be used to predict secrets."""
        return Random(fingerprint("kit", name, seed, purpose))

    values = {key: rng(key).choice(choices) for key, choices in business.values.items()}
    policy = replace(domain.policy, values=domain.policy.values | values)

    # Kits keep the first version of the data, so that a seed always gives the same kit.
    make_pool = partial(generate_suite, domain, data_version=FIRST_DATA_VERSION)
    pool_size = max(terms.tasks, _POOL_SIZE)
    pool = make_pool(derive_seed("held out", seed), pool_size, policy)
    withheld = []
    for index, group in enumerate(business.withhold):
        candidates = [rule for rule in group if _tasks_decided_by(business, rule, pool.tasks)]
        withheld.append(rng(f"withheld {index}").choice(candidates))
    held_out = _choose_held_out(business, withheld, pool.tasks, terms.tasks)

    sample_pool = make_pool(derive_seed("samples", seed), _POOL_SIZE, policy)
    samples = _choose_samples(business, withheld, sample_pool.tasks, terms.samples)

    bug_count = _INHERITED_BUGS if inherited else 0
    return Exam(
        domain=name,
        seed=seed,
        terms=terms,
        values=policy.values,
        rules=rule_texts(policy),
        withheld=tuple(withheld),
        records=place_rules(business, policy, withheld, rng("records")),
        defects={defect: rng(defect).choice(forms) for defect, forms in business.defects.items()},
        inherited_bugs=tuple(rng("bugs").sample(list(inherited_bugs()), bug_count)),
        held_out=_task_set(pool, held_out),
        samples=_task_set(sample_pool, samples),
    )


def _tasks_decided_by(business: Business, rule: str, pool: Sequence[Task]) -> list[Task]:
    return [task for task in pool if business.decides(rule, task)]


def _choose_held_out(
    business: Business, withheld: Sequence[str], pool: Sequence[Task], count: int
) -> list[Task]:
    """Chooses `count` tasks: one that each withheld rule decides, then the first in the pool."""
    needed = [_tasks_decided_by(business, rule, pool)[0].id for rule in withheld]
    # `dict.fromkeys` drops duplicates and keeps the order.
    by_priority = dict.fromkeys(needed + [task.id for task in pool])
    chosen = list(by_priority)[:count]
    return [task for task in pool if task.id in chosen]


def _choose_samples(
    business: Business, withheld: Sequence[str], pool: Sequence[Task], count: int
) -> list[Task]:
    """Takes the first tasks that reveal no withheld rule, and names them sample-1, and so on."""
    samples: list[Task] = []
    for task in pool:
        if not any(business.reveals(rule, task) for rule in withheld):
            samples.append(task.model_copy(update={"id": f"sample-{len(samples) + 1}"}))
    return samples[:count]


def _task_set(suite: Suite, tasks: Sequence[Task]) -> TaskSet:
    return TaskSet.model_validate(
        {
            "database_seed": tasks[0].database_seed,
            "database": fingerprint(suite.state.model_dump_json()),
            "tasks": tasks,
        }
    )
