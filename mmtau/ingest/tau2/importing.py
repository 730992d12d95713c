"""Imports results files as the conditions, tasks and conversations of one run.

The files come from τ-bench, τ²-bench, τ-Voice or `mmtau export`. A *simulation* is their record of
one conversation. Each is graded again by *replay*: its tool calls are rerun on a fresh database.
"""

from collections import defaultdict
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
from mmtau.ingest.tau2.official import (
    built_in_suite,
    database_seed_of,
    official_folder,
    parse_tasks,
)
from mmtau.ingest.tau2.recorded_conditions import agent_implementation, condition_setups
from mmtau.ingest.tau2.regrading import REPLAY_DIFFERS, regrade
from mmtau.ingest.tau2.results_files import NotResultsError, find_results, read_results
from mmtau.ingest.tau2.results_format import Reward, Simulation
from mmtau.ingest.tau2.ticks.calls import read_call, stand_in_task
from mmtau.inputs.settings import describe_unknown_name
from mmtau.records import Condition, ConditionSetup, Conversation, TaskKey
from mmtau.redaction import redact_settings
from mmtau.seeds import fingerprint

# Two tasks are the same task if these fields are equal.
_DEFINING_FIELDS = {
    "user_scenario",
    "initial_state",
    "evaluation_criteria",
    "user_tools",
    "strict",
    "database_seed",
    "hard_database",
    "data_version",
}

# Each of these completes the remark "N of its conversations ...".
_REPEATED = "repeat the task and trial of another, and are counted once"
_FAILED_IN_REPLAY = "have a write that fails only in the replay, as if on another database"
_TASK_RENAMED = "are of a task that differs in an earlier file; its id now ends in ~N"


@dataclass(frozen=True)
class Recorded:
    """An imported conversation, graded by replay, with its file and its recorded reward."""

    conversation: Conversation
    source: Path
    reward: float | None

    @property
    def disagrees(self) -> bool:
        """Whether the replay and the file give different verdicts. A partial reward is a fail."""
        if self.reward is None or self.conversation.success is None:
            return False
        return self.conversation.success != Reward(reward=self.reward).is_pass

    def __str__(self) -> str:
        conversation = self.conversation
        return (
            f"{self.source.name}: task {conversation.task_id}, trial {conversation.trial}"
            f" {'passes' if conversation.success else 'fails'} by replay, but its recorded"
            f" reward is {self.reward:g}"
        )


@dataclass
class Imported:
    """Everything that was read from the results files, ready to be stored as a run."""

    setups: dict[Condition, ConditionSetup] = field(default_factory=dict)
    implementations: dict[Condition, str] = field(default_factory=dict)
    """The name of the agent's code in each condition. The condition itself names only the model."""
    tasks: dict[TaskKey, Task] = field(default_factory=dict)
    """The tasks that have at least one conversation."""
    passed_when_idle: set[TaskKey] = field(default_factory=set)
    """The tasks that an agent passes by doing nothing."""
    recorded: dict[str, Recorded] = field(default_factory=dict)
    """The imported conversations, by id."""
    remarks: list[str] = field(default_factory=list)
    """Warnings for the user, such as each grade that differs from the recorded reward."""

    @property
    def conversations(self) -> list[Conversation]:
        return [each.conversation for each in self.recorded.values()]


def import_results(
    paths: Iterable[Path], data_dir: Path | None = None, domains: Sequence[str] = ()
) -> Imported:
    """Reads results files and folders, and grades every conversation again by replay.

    Nothing is stored here, so a bad file leaves nothing half done.

    `domains` lists the user's own domains, as `file.py:name`. They must be given here, because
    loading a domain named in a results file would run code chosen by that file's author.
    """
    own_domains = {domain.name: domain for domain in map(find_domain, domains)}
    files_by_path = [find_results(path) for path in paths]
    imported = Imported()
    for files in files_by_path:
        # A folder may hold other JSON beside its results, such as a summary of them.
        others = []
        for file in files:
            try:
                _FileImporter(file, data_dir, own_domains, imported).import_conversations()
            except NotResultsError as error:
                others.append(error)
                imported.remarks.append(f"{file.name}: skipped, since it isn't a results file")
        if len(others) == len(files):
            raise others[0]
    imported.remarks += [str(each) for each in imported.recorded.values() if each.disagrees]
    return imported


class _FileImporter:
    """Adds one results file to what has been imported so far."""

    def __init__(
        self, path: Path, data_dir: Path | None, own_domains: dict[str, Domain], imported: Imported
    ) -> None:
        self._path = path
        self._imported = imported
        self._results = read_results(path)
        self._setups = [
            ConditionSetup.model_validate(redact_settings(setup.model_dump(mode="json")))
            for setup in condition_setups(self._results)
        ]
        self._suites: dict[str, Suite] = {}
        self._tasks: dict[TaskKey, Task] = {}
        for name, rows in self._task_rows_by_domain().items():
            self._suites[name] = self._load_suite(name, rows, data_dir, own_domains)
            for task in self._suites[name].tasks:
                self._tasks[name, task.id] = task
        if self._results.has_ticks and not self._results.tasks:
            self._add_stand_in_tasks(own_domains)
        rewards = (simulation.reward_info for simulation in self._results.simulations)
        self._had_grader = any(reward and reward.nl_assertions for reward in rewards)
        self._trial_counters: dict[str, Iterator[int]] = defaultdict(count)

    def import_conversations(self) -> None:
        """Adds the file's conditions and conversations, and remarks on anything unusual."""
        conditions = [self._add_condition(setup) for setup in self._setups]
        unusual = dict.fromkeys((_REPEATED, _FAILED_IN_REPLAY, _TASK_RENAMED), 0)
        for number, simulation in enumerate(self._results.simulations, 1):
            setup_index, task_id, trial = self._identify(simulation)
            try:
                if setup_index >= len(conditions):
                    raise ValueError("its condition is not in the file")
                conversation = self._regrade(simulation, conditions[setup_index], task_id, trial)
            except (ValueError, InputError) as error:
                raise InputError(f"{self._path}, conversation {number}: {error}") from error

            if conversation.id in self._imported.recorded:
                unusual[_REPEATED] += 1
            if any(warning.startswith(REPLAY_DIFFERS) for warning in conversation.warnings):
                unusual[_FAILED_IN_REPLAY] += 1
            if conversation.task_id != task_id:
                unusual[_TASK_RENAMED] += 1
            self._add_conversation(conversation, simulation)

        for what, total in unusual.items():
            if total:
                self._remark(f"{total} of its conversations {what}")

    def _identify(self, simulation: Simulation) -> tuple[int, str, int]:
        """Returns the index of a simulation's condition, its task's id, and its trial number."""
        if extras := simulation.extras:
            return extras.setup_index, extras.task_id, extras.trial
        trial = simulation.trial
        if trial is None:
            trial = next(self._trial_counters[simulation.task_id])
        return 0, simulation.task_id, trial

    def _regrade(
        self, simulation: Simulation, condition: Condition, task_id: str, trial: int
    ) -> Conversation:
        task = self._add_task(condition.domain, task_id)
        suite = self._suites[condition.domain]
        if simulation.ticks:
            conversation = read_call(simulation, self._results.info, suite, task, condition, trial)
        else:
            conversation = regrade(simulation, suite, task, condition, trial)
        # This id only finds repeats within one import. The store gives its own ids.
        trial_id = fingerprint(condition.model_dump(exclude_defaults=True), task.id, trial)[:16]
        return conversation.model_copy(update={"id": trial_id})

    def _add_conversation(self, conversation: Conversation, simulation: Simulation) -> None:
        """Adds a conversation, unless the same trial already has a graded conversation.

        An ungraded conversation, such as an outage, is therefore replaced by its retry.
        """
        earlier = self._imported.recorded.get(conversation.id)
        if earlier is None or earlier.conversation.success is None:
            reward = simulation.reward_info.reward if simulation.reward_info else None
            self._imported.recorded[conversation.id] = Recorded(conversation, self._path, reward)

    def _add_task(self, domain: str, task_id: str) -> Task:
        """Adds one of the file's tasks, and returns it under the id that it has in the run."""
        if (domain, task_id) not in self._tasks:
            raise InputError(f"its task {task_id} is not among the file's tasks")
        imported = self._imported
        task = _with_distinct_id(self._tasks[domain, task_id], domain, imported.tasks)
        if (domain, task.id) not in imported.tasks:
            imported.tasks[domain, task.id] = task
            if passes_when_idle(self._suites[domain], task, with_grader=self._had_grader):
                imported.passed_when_idle.add((domain, task.id))
        return task

    def _add_condition(self, setup: ConditionSetup) -> Condition:
        """Adds one of the file's conditions, and returns it as it is named in the run.

        If an earlier file has the same model with another implementation, caller or policy, the
        agent is renamed to "MODEL (2)", so that the two aren't pooled.
        """
        agent = setup.condition.agent
        implementation = agent_implementation(self._results)
        imported = self._imported
        for number in count(2):
            first_setup = imported.setups.setdefault(setup.condition, setup)
            first_code = imported.implementations.setdefault(setup.condition, implementation)
            if first_setup == setup and first_code == implementation:
                break
            renamed = setup.condition.model_copy(update={"agent": f"{agent} ({number})"})
            setup = setup.model_copy(update={"condition": renamed})
        if setup.condition.agent != agent:
            self._remark(
                f"its agent is listed as {setup.condition.agent}, since an earlier file has"
                f" {agent} with another implementation, caller or policy"
            )
        return setup.condition

    def _remark(self, text: str) -> None:
        self._imported.remarks.append(f"{self._path.name}: {text}")

    def _task_rows_by_domain(self) -> dict[str, list[dict[str, Any]]]:
        """Groups the file's raw tasks by domain, and removes any "DOMAIN/" prefix from ids."""
        rows = self._results.tasks
        if extras := self._results.info.mmtau:
            domains = extras.task_domains
        else:
            domains = [self._setups[0].condition.domain] * len(rows)
        if len(domains) != len(rows):
            raise InputError(f"{self._path}: its tasks are no longer those that were exported")

        ids_start_with_domain = len(set(domains)) > 1
        by_domain = defaultdict(list)
        for domain, row in zip(domains, rows, strict=True):
            if ids_start_with_domain:
                task_id = str(row.get("id")).removeprefix(f"{domain}/")
                by_domain[domain].append(row | {"id": task_id})
            else:
                by_domain[domain].append(row)
        return by_domain

    def _add_stand_in_tasks(self, own_domains: dict[str, Domain]) -> None:
        """Gives the calls of a file that was trimmed of its tasks a task each, by their ids."""
        name = self._setups[0].condition.domain
        ids = dict.fromkeys(simulation.task_id for simulation in self._results.simulations)
        tasks = [stand_in_task(task_id) for task_id in ids]
        # Nothing is graded on this database, so the official one needn't be downloaded.
        self._suites[name] = built_in_suite(self._domain(name, own_domains), 0, tasks, self._path)
        self._tasks = {(name, task.id): task for task in self._suites[name].tasks}

    def _domain(self, name: str, own_domains: dict[str, Domain]) -> Domain:
        if name not in own_domains and name not in LAYOUTS:
            raise InputError(
                f"{self._path}: {describe_unknown_name('domain', name, [*LAYOUTS, *own_domains])}"
            )
        return own_domains.get(name) or domain_of(name)

    def _load_suite(
        self, name: str, rows: list[Any], data_dir: Path | None, own_domains: dict[str, Domain]
    ) -> Suite:
        """One domain's tasks, on the database that they were recorded on."""
        domain = self._domain(name, own_domains)
        tasks = parse_tasks(rows, domain, self._path)
        seed = database_seed_of(tasks, self._path)
        if seed is None and name not in own_domains:
            return official_suite(name, official_folder(name, data_dir), tasks)
        return built_in_suite(domain, seed or 0, tasks, self._path)


def _with_distinct_id(task: Task, domain: str, known: dict[TaskKey, Task]) -> Task:
    """The task, renamed to `ID~2` if a different task has its id already.

    Tasks changed between τ²-bench's versions, and results may only be paired on the same task.
    """
    content = task.model_dump(include=_DEFINING_FIELDS)
    task_id = task.id
    for version in count(2):
        other = known.get((domain, task_id))
        if other is None or other.model_dump(include=_DEFINING_FIELDS) == content:
            break
        task_id = f"{task.id}~{version}"
    return task.model_copy(update={"id": task_id})
