"""The plan of a run: conditions × tasks × trials."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TypeVar

from mmtau.audio.effects.channel import Channel, load_channel
from mmtau.domains.catalog import BUILT_IN, check_task_count
from mmtau.domains.domain import Suite
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.personas.persona import Persona, load_persona
from mmtau.records import Condition, ConditionSetup, Mode, TaskKey
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.language_warnings import language_warnings
from mmtau.runner.planning.participants import Participants
from mmtau.runner.planning.suites import choose_suites
from mmtau.runner.progress import tell
from mmtau.store.manifest import Trial
from mmtau.wording import counted, some

T = TypeVar("T")

TASKS_OWN = "task"
"""The persona that stands for whatever each task specifies."""

MAX_CONDITIONS = 1000
MAX_CONVERSATIONS = 1_000_000

Line = tuple[str | None, float | None]
"""A condition's channel and SNR."""


@dataclass(frozen=True)
class Plan:
    config: Config
    participants: Participants
    suites: dict[str, Suite]
    personas: dict[str, Persona]
    channels: dict[Line, Channel]
    setups: dict[Condition, ConditionSetup]
    warnings: tuple[str, ...] = ()
    """Shown before the run, and kept with its remarks."""

    def trials(self) -> Iterator[Trial]:
        """Each task meets every condition before the next begins, so a partial run is paired."""
        for number, ((domain, _), task) in product(range(self.config.trials), self.tasks.items()):
            for condition in self.setups:
                # As in τ²-bench, a task with no known solution has no plan to give.
                if condition.domain == domain and (task.actions or condition.mode != "oracle-plan"):
                    yield Trial(condition, task.id, number)

    @cached_property
    def tasks(self) -> dict[TaskKey, Task]:
        return {(name, t.id): t for name, suite in self.suites.items() for t in suite.tasks}

    def persona(self, trial: Trial) -> Persona:
        if trial.condition.persona != TASKS_OWN:
            return self.personas[trial.condition.persona]
        scenario = self.tasks[trial.condition.domain, trial.task_id].user_scenario
        return Persona(description=(scenario.persona or "").strip())


def make_plan(config: Config, suites: dict[str, Suite] | None = None) -> Plan:
    """Checks all that can be checked without calling a model. `suites` replace the config's."""
    conditions = _count_conditions(config)
    if config.tasks == "builtin" and not config.task_id and set(config.domain) <= set(BUILT_IN):
        # Known before the tasks are generated, which can take minutes.
        check_task_count(config.limit or 0)
        _check_size(conditions * (config.limit or 0) * config.trials)
    personas = _by_name("persona", config.persona, _persona)
    channels = _channels(config)
    participants = Participants(config)
    suites = suites or choose_suites(config)
    arms = {}
    for condition in _conditions(config, suites, personas, channels, participants.agents):
        suite = suites[condition.domain]
        arms[condition] = ConditionSetup(
            condition=condition,
            policy=_policy(suite, condition.mode, condition.policy),
            full_policy=_policy(suite, condition.mode, "full"),
            caller=None
            if condition.mode == "no-user"
            else participants.callers[condition.agent].name,
            profile=personas[condition.persona].true_profile,
        )
        participants.check_fit(condition, suite)
        _check_sense(condition, suite)
    if not arms:
        raise InputError("--mode no-user is text only: there is no caller to speak to")
    used = {(condition.channel, condition.snr) for condition in arms}
    channels = {line: channel for line, channel in channels.items() if line in used}
    _check_size(sum(len(suites[condition.domain].tasks) for condition in arms) * config.trials)
    warnings = _language_warnings(config, suites, personas) if channels else ()
    warnings += _assertion_warnings(config, suites)
    for warning in warnings:
        tell(f"warning: {warning}")
    return Plan(config, participants, suites, personas, channels, arms, warnings)


def _count_conditions(config: Config) -> int:
    """How many conditions the lists cross into. Too many are refused before any file is read."""
    lines = 1 if "text" in config.modality else 0
    if "voice" in config.modality:
        lines += sum(1 if "@" in entry else len(config.snr) or 1 for entry in config.channel)
    with_caller = lines * len(config.persona) * len(config.injection)
    in_all_modes = sum(1 if mode == "no-user" else with_caller for mode in config.mode)
    count = len(config.domain) * len(config.agent) * len(config.policy) * in_all_modes
    if count > MAX_CONDITIONS:
        raise InputError(f"the limit is {MAX_CONDITIONS:,} conditions in a run, not {count:,}")
    return count


def _check_size(conversations: int) -> None:
    if conversations > MAX_CONVERSATIONS:
        raise InputError(
            f"the limit is {MAX_CONVERSATIONS:,} conversations in a run (conditions × tasks × "
            f"trials), not {conversations:,}"
        )


def _assertion_warnings(config: Config, suites: dict[str, Suite]) -> tuple[str, ...]:
    """Warns of natural-language assertions that the user may expect to be graded in vain."""
    # Official tasks have many such assertions by design.
    if config.tasks == "tau2" and not config.grader:
        return ()
    tasks = [task for suite in suites.values() for task in suite.tasks]
    ids = [task.id for task in tasks if task.has_uncounted_assertions]
    if not ids:
        return ()
    return (
        f"The nl_assertions of {counted(len(ids), 'task')} ({some(ids)}) are never graded, since "
        "their reward_basis lacks NL_ASSERTION.",
    )


def _language_warnings(
    config: Config, suites: dict[str, Suite], personas: dict[str, Persona]
) -> tuple[str, ...]:
    tasks = [task for suite in suites.values() for task in suite.tasks]
    with_own_persona = tasks if TASKS_OWN in personas else []
    return language_warnings(personas, with_own_persona, config.speech.caller_voice)


def _conditions(
    config: Config,
    domains: Iterable[str],
    personas: dict[str, Persona],
    channels: Iterable[Line],
    agents: Iterable[str],
) -> Iterator[Condition]:
    lines = [(None, None)] if "text" in config.modality else []
    spoken = list(channels) if "voice" in config.modality else []
    factors = product(
        domains, agents, config.mode, config.policy, personas, config.injection, [*lines, *spoken]
    )
    for domain, agent, mode, policy, persona, injection, (channel, snr) in factors:
        if mode == "no-user":
            if channel:
                continue
            persona, injection = "none", "none"
            personas.setdefault(persona, Persona())
        yield Condition(
            domain=domain,
            modality="voice" if channel else "text",
            channel=channel,
            snr=snr,
            persona=persona,
            injection=injection,
            mode=mode,
            policy=policy,
            agent=agent,
        )


def _check_sense(condition: Condition, suite: Suite) -> None:
    if condition.persona == TASKS_OWN and condition.injection == "static":
        raise InputError("static injection needs a persona's profile, which --persona task lacks")
    if condition.mode == "no-user" and (bare := [t.id for t in suite.tasks if not t.ticket]):
        raise InputError(
            f"--mode no-user needs a ticket; {condition.domain} task {bare[0]} has none"
        )
    if condition.mode == "oracle-plan" and not any(task.actions for task in suite.tasks):
        raise InputError(f"--mode oracle-plan needs actions; no {condition.domain} task has any")


def _policy(suite: Suite, mode: Mode, choice: str) -> str:
    policy = suite.solo_policy if mode == "no-user" and suite.solo_policy else suite.policy
    match choice.partition(":"):
        case ("full", "", ""):
            return policy.markdown()
        case ("none", "", ""):
            return ""
        case ("without", ":", rule):
            return policy.without(rule).markdown()
    raise InputError(f"unknown policy '{choice}'; choose from full, none, without:RULE")


def _persona(spec: str) -> Persona:
    return Persona() if spec.lower() == TASKS_OWN else load_persona(spec)


def _channels(config: Config) -> dict[Line, Channel]:
    """Each channel at each SNR, except that `NAME@DB` has its own."""
    wanted: list[tuple[str, float | None]] = []
    for entry in config.channel:
        spec, at, level = entry.rpartition("@")
        if at and not Path(entry).exists():
            wanted.append((spec, _decibels(level, entry)))
        else:
            wanted += [(entry, snr) for snr in config.snr or [None]]
    specs = _by_name("channel", (spec for spec, _ in wanted), str)
    return {(_name(spec), snr): load_channel(specs[_name(spec)], snr) for spec, snr in wanted}


def _decibels(level: str, entry: str) -> float:
    try:
        decibels = float(level)
    except ValueError:
        decibels = math.nan
    if not math.isfinite(decibels):
        raise InputError(f"channel '{entry}': a number of decibels must follow the @")
    return decibels


def _by_name(what: str, specs: Iterable[str], load: Callable[[str], T]) -> dict[str, T]:
    taken: dict[str, str] = {}
    for spec in specs:
        if (other := taken.setdefault(_name(spec), spec)).lower() != spec.lower():
            raise InputError(f"the {what}s {other} and {spec} have the same name; rename the file")
    return {name: load(spec) for name, spec in taken.items()}


def _name(spec: str) -> str:
    """A preset goes by its name, and a user's file by its stem."""
    return Path(spec).stem.lower()
