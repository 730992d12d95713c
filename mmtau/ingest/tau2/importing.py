"""Results files as the arms, tasks and conversations of one run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from mmtau.domains.catalog import find_domain
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.grading.verification import passes_when_idle
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.ingest.tau2.data_folder import LAYOUTS, domain_of, official_suite
from mmtau.ingest.tau2.official import built_in_suite, generated_for, official_folder, parse_tasks
from mmtau.ingest.tau2.regrading import REPLAY_DIFFERS, regrade
from mmtau.ingest.tau2.results_files import find_results, read_results
from mmtau.ingest.tau2.results_format import (
    GENERATED_PREFIX,
    IMPLEMENTATIONS,
    NO_CALLER,
    Results,
    Simulation,
)
from mmtau.inputs.settings import unknown
from mmtau.records import Condition, ConditionSetup, Conversation, TaskKey
from mmtau.redaction import redact_settings
from mmtau.seeds import fingerprint

_SHAPES_A_CONVERSATION = {
    "user_scenario",
    "initial_state",
    "evaluation_criteria",
    "user_tools",
    "strict",
    "database_seed",
}


@dataclass(frozen=True)
class Recorded:
    """A conversation with the grade of its replay, and what its file says of it."""

    conversation: Conversation
    source: Path
    reward: float | None

    @property
    def disagrees(self) -> bool:
        """A partial reward is a failure."""
        if self.reward is None or self.conversation.success is None:
            return False
        return self.conversation.success != (abs(self.reward - 1) <= 1e-6)

    def __str__(self) -> str:
        conversation = self.conversation
        return (
            f"{self.source.name}: task {conversation.task_id}, trial {conversation.trial}"
            f" {'passes' if conversation.success else 'fails'} by replay, but its recorded"
            f" reward is {self.reward:g}"
        )


@dataclass
class Imported:
    arms: dict[Condition, ConditionSetup] = field(default_factory=dict)
    implementations: dict[Condition, str] = field(default_factory=dict)
    """Of each arm's agent, which is named only by its model."""
    tasks: dict[TaskKey, Task] = field(default_factory=dict)
    """Those that some conversation took up."""
    passed_when_idle: set[TaskKey] = field(default_factory=set)
    recorded: dict[str, Recorded] = field(default_factory=dict)
    """By the conversation's id."""
    remarks: list[str] = field(default_factory=list)
    """What a reader must know, such as each verdict that differs from the recorded one."""

    @property
    def conversations(self) -> list[Conversation]:
        return [each.conversation for each in self.recorded.values()]


def import_results(
    paths: Iterable[Path], data_dir: Path | None = None, domains: Sequence[str] = ()
) -> Imported:
    """Reads every file whole before it returns, so that a bad one leaves nothing half done.

    `domains` names users' own domains. A file can't, since that would run its author's code.
    """
    own = {domain.name: domain for domain in map(find_domain, domains)}
    imported = Imported()
    for path in [file for given in paths for file in find_results(given)]:
        _File(path, data_dir, own).add_to(imported)
    imported.remarks += [str(each) for each in imported.recorded.values() if each.disagrees]
    return imported


class _File:
    def __init__(self, path: Path, data_dir: Path | None, own: dict[str, Domain]) -> None:
        self._path, self._results = path, read_results(path)
        self._arms = [
            ConditionSetup.model_validate(redact_settings(arm.model_dump(mode="json")))
            for arm in _arms(self._results)
        ]
        self._suites = {
            name: self._suite(name, rows, data_dir, own) for name, rows in self._task_rows().items()
        }
        self._tasks = {(name, t.id): t for name, suite in self._suites.items() for t in suite.tasks}
        rewards = (simulation.reward_info for simulation in self._results.simulations)
        self._had_grader = any(reward and reward.nl_assertions for reward in rewards)

    def add_to(self, imported: Imported) -> None:
        conditions = [self._add_arm(imported, arm) for arm in self._arms]
        unnumbered: dict[tuple[int, str], Iterator[int]] = defaultdict(count)
        tally: Counter[str] = Counter()
        for number, simulation in enumerate(self._results.simulations, 1):
            extras = simulation.info and simulation.info.mmtau
            arm, task_id = (extras.arm, extras.task_id) if extras else (0, simulation.task_id)
            trial = extras.trial if extras else simulation.trial
            trial = next(unnumbered[arm, task_id]) if trial is None else trial
            try:
                if arm >= len(conditions):
                    raise ValueError("its condition is not in the file")
                made = self._conversation(imported, simulation, conditions[arm], task_id, trial)
            except (ValueError, InputError) as error:
                raise InputError(f"{self._path}, conversation {number}: {error}") from error
            earlier = imported.recorded.get(made.id)
            # A trial that was done again after an outage is the one that counts.
            if earlier is None or earlier.conversation.success is None:
                reward = simulation.reward_info.reward if simulation.reward_info else None
                imported.recorded[made.id] = Recorded(made, self._path, reward)
            tally["repeat the task and trial of another, and are counted once"] += bool(earlier)
            tally["have a write that fails only in the replay, as if on another database"] += any(
                warning.startswith(REPLAY_DIFFERS) for warning in made.warnings
            )
            tally["are of a task that differs in an earlier file; its id now ends in ~N"] += (
                made.task_id != task_id
            )
        imported.remarks += [
            f"{self._path.name}: {n} of its conversations {what}" for what, n in tally.items() if n
        ]

    def _conversation(
        self,
        imported: Imported,
        simulation: Simulation,
        condition: Condition,
        task_id: str,
        trial: int,
    ) -> Conversation:
        domain = condition.domain
        if (domain, task_id) not in self._tasks:
            raise InputError(f"its task {task_id} is not among the file's tasks")
        suite = self._suites[domain]
        task = _distinct(self._tasks[domain, task_id], domain, imported.tasks)
        if (domain, task.id) not in imported.tasks:
            imported.tasks[domain, task.id] = task
            if passes_when_idle(suite, task, with_grader=self._had_grader):
                imported.passed_when_idle.add((domain, task.id))
        slot = fingerprint(condition.model_dump(), task.id, trial)[:16]
        return regrade(simulation, suite, task, condition, trial).model_copy(update={"id": slot})

    def _add_arm(self, imported: Imported, arm: ConditionSetup) -> Condition:
        """Another implementation, caller or policy is another condition, whatever the model."""
        agent, code = arm.condition.agent, _implementation(self._results)
        for number in count(2):
            same_code = imported.implementations.setdefault(arm.condition, code) == code
            if imported.arms.setdefault(arm.condition, arm) == arm and same_code:
                break
            renamed = arm.condition.model_copy(update={"agent": f"{agent} ({number})"})
            arm = arm.model_copy(update={"condition": renamed})
        if arm.condition.agent != agent:
            imported.remarks.append(
                f"{self._path.name}: its agent is listed as {arm.condition.agent}, since an"
                f" earlier file has {agent} with another implementation, caller or policy"
            )
        return arm.condition

    def _task_rows(self) -> dict[str, list[dict[str, Any]]]:
        extras, rows = self._results.info.mmtau, self._results.tasks
        names = extras.task_domains if extras else [self._arms[0].condition.domain] * len(rows)
        if len(names) != len(rows):
            raise InputError(f"{self._path}: its tasks are no longer those that were exported")
        by_domain = defaultdict(list)
        for name, row in zip(names, rows, strict=True):
            own_id = str(row.get("id")).removeprefix(f"{name}/")
            by_domain[name].append(row | {"id": own_id} if len(set(names)) > 1 else row)
        return by_domain

    def _suite(
        self, name: str, rows: list[Any], data_dir: Path | None, own: dict[str, Domain]
    ) -> Suite:
        if name not in own and name not in LAYOUTS:
            raise InputError(f"{self._path}: {unknown('domain', name, [*LAYOUTS, *own])}")
        domain = own.get(name) or domain_of(name)
        tasks = parse_tasks(rows, domain, self._path)
        seed = generated_for(tasks, self._path)
        if seed is None and name not in own:
            return official_suite(name, official_folder(name, data_dir), tasks)
        return built_in_suite(domain, seed or 0, tasks)


def _arms(results: Results) -> list[ConditionSetup]:
    info = results.info
    if info.mmtau:
        return info.mmtau.arms
    agent, user, policy = info.agent_info, info.user_info, info.environment_info.policy
    modes = {implementation: mode for mode, implementation in IMPLEMENTATIONS.items()}
    # A team's own agent has a name of its own, so only the lack of a caller shows its mode.
    usual = "no-user" if user.implementation == NO_CALLER else "default"
    condition = {
        "domain": _domain_name(results),
        "mode": modes.get(agent.implementation, usual),
        "agent": agent.llm or agent.implementation or "unknown",
    }
    caller = None if condition["mode"] == "no-user" else user.llm or user.implementation or None
    arm = {"condition": condition, "policy": policy, "full_policy": policy, "caller": caller}
    return [ConditionSetup.model_validate(arm)]


def _domain_name(results: Results) -> str:
    """An export's domain is known by its own name only while its tasks name their database."""
    name = results.info.environment_info.domain_name
    if any(task.get("database_seed") is not None for task in results.tasks):
        return name.removeprefix(GENERATED_PREFIX)
    return name


def _implementation(results: Results) -> str:
    """Empty for τ²-bench's own, whose names only tell the modes apart."""
    name = results.info.agent_info.implementation or ""
    return "" if name in IMPLEMENTATIONS.values() else name


def _distinct(task: Task, domain: str, known: dict[TaskKey, Task]) -> Task:
    """Tasks changed between τ²-bench's versions, and only the same task may be paired."""
    content, versions = task.model_dump(include=_SHAPES_A_CONVERSATION), count(2)
    name = task.id
    while known.get((domain, name), task).model_dump(include=_SHAPES_A_CONVERSATION) != content:
        name = f"{task.id}~{next(versions)}"
    return task.model_copy(update={"id": name})
