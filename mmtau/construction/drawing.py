"""Draws an exam from a seed: the policy's values, what is hidden, the defects and the tasks."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from mmtau.construction.business import Business, load_business
from mmtau.construction.exam import Exam, TaskSet, wordings
from mmtau.construction.scattering import scatter
from mmtau.construction.starter import inherited_bugs
from mmtau.construction.terms import Terms
from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.domains.domain import Suite
from mmtau.domains.tasks import Task
from mmtau.seeds import derive_seed, fingerprint

_POOL = 60
"""So many tasks go through every plot and every fault of a domain."""
_BUGS = 3


def draw_exam(name: str, seed: int, terms: Terms, *, inherited: bool = False) -> Exam:
    business, domain = load_business(name), find_domain(name)

    def rng(purpose: str) -> Random:
        """Apart for each purpose, so that what the kit shows says nothing of the rest."""
        return Random(fingerprint("kit", name, seed, purpose))

    values = {key: rng(key).choice(choices) for key, choices in business.values.items()}
    policy = replace(domain.policy, values=domain.policy.values | values)
    pool = generate_suite(domain, derive_seed("held out", seed), max(terms.tasks, _POOL), policy)
    withheld = tuple(
        rng(f"withheld {at}").choice(
            [rule for rule in group if any(business.decides(rule, task) for task in pool.tasks)]
        )
        for at, group in enumerate(business.withhold)
    )
    spare = generate_suite(domain, derive_seed("samples", seed), _POOL, policy)
    harmless = [t for t in spare.tasks if not any(business.betrays(r, t) for r in withheld)]
    samples = [
        task.model_copy(update={"id": f"sample-{number}"})
        for number, task in enumerate(harmless[: terms.samples], start=1)
    ]
    return Exam(
        domain=name,
        seed=seed,
        terms=terms,
        values=policy.values,
        rules=wordings(policy),
        withheld=withheld,
        records=scatter(business, policy, withheld, rng("records")),
        defects={defect: rng(defect).choice(forms) for defect, forms in business.defects.items()},
        inherited_bugs=tuple(rng("bugs").sample(list(inherited_bugs()), _BUGS * inherited)),
        held_out=_task_set(pool, _held_out(business, withheld, pool.tasks, terms.tasks)),
        samples=_task_set(spare, samples),
    )


def _held_out(
    business: Business, withheld: Sequence[str], pool: Sequence[Task], count: int
) -> list[Task]:
    """The first tasks of the pool, but always with one that each withheld rule decides."""
    needed = [next(task.id for task in pool if business.decides(rule, task)) for rule in withheld]
    chosen = list(dict.fromkeys([*needed, *(task.id for task in pool)]))[:count]
    return [task for task in pool if task.id in chosen]


def _task_set(suite: Suite, tasks: Sequence[Task]) -> TaskSet:
    return TaskSet.model_validate(
        {
            "database_seed": tasks[0].database_seed,
            "database": fingerprint(suite.state.model_dump_json()),
            "tasks": tasks,
        }
    )
