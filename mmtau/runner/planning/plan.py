"""Builds the plan of a run: its conditions, its tasks, and everything needed to run each trial."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from mmtau.audio.effects.channel import Channel
from mmtau.audio.recognizer_setup import Recognizers, set_up_recognizers
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.speakers.dealing import deal
from mmtau.audio.speakers.speaker import Speaker
from mmtau.audio.tts.voices import callers_voice
from mmtau.call.strict_loop import earlier_messages
from mmtau.domains.catalog import BUILT_IN, GENERATED, check_task_count
from mmtau.domains.domain import Suite
from mmtau.domains.scenarios.suite import SheetSuite, grading_warnings
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.fields.own.definitions import hints_in, using_definitions
from mmtau.personas.persona import Persona, load_persona
from mmtau.records import Condition, ConditionSetup, Mode, TaskKey
from mmtau.runner.planning.channels import ChannelAndSnr, load_channels
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.crossing import count_conditions, cross, factor_values
from mmtau.runner.planning.languages import (
    check_languages,
    language_warnings,
    refuse_untranslated_openings,
)
from mmtau.runner.planning.model_settings import speech_with_api_base
from mmtau.runner.planning.participants import Participants
from mmtau.runner.planning.preset_names import specs_by_name
from mmtau.runner.planning.recognizers import (
    describe_hints,
    hint_warnings,
    recognizer_engines,
    unused_recognizer_warnings,
)
from mmtau.runner.planning.speaker_sets import (
    SpeakerSets,
    all_speakers,
    check_voices,
    load_speaker_sets,
    overruled_voice_warnings,
    persona_sound_warnings,
)
from mmtau.runner.planning.speech_languages import with_engines
from mmtau.runner.planning.suites import choose_suites
from mmtau.runner.progress import tell
from mmtau.store.manifest import Trial
from mmtau.wording import counted, short_list

TASKS_OWN_PERSONA = "task"
"""With `--persona task`, each caller gets the persona that its task specifies."""

_DUPLEX_UNUSED = "Duplex turn-taking wasn't tested: it needs voice, and a mode that has a caller."

LIVE_CONCURRENCY = 4
MAX_CONDITIONS = 1000
MAX_CONVERSATIONS = 1_000_000


@dataclass(frozen=True)
class Plan:
    """A config, with everything that it names loaded and checked."""

    config: Config
    participants: Participants
    suites: dict[str, Suite]
    """Each domain's suite (its tasks, database and policy), by the domain's name."""
    personas: dict[str, Persona]
    channels: dict[ChannelAndSnr, Channel]
    """The audio channels, by name and noise level. Empty if no condition uses voice."""
    setups: dict[Condition, ConditionSetup]
    """Every condition of the run, in order, with its policy text, caller and profile."""
    warnings: tuple[str, ...] = ()
    """Warnings that are printed before the run starts, and stored with the run."""
    recognizers: Recognizers = field(default_factory=dict)
    """Empty if no condition uses voice."""
    speaker_sets: SpeakerSets = field(default_factory=dict)
    """Empty if no condition uses voice."""

    def trials(self) -> Iterator[Trial]:
        """Yields every trial, in the order in which they are run.

        A task is run in every condition before the next task begins. This way, the conditions of a
        partial run can still be compared on the same tasks.
        """
        for number in range(self.config.trials):
            for (domain, _), task in self.tasks.items():
                for condition in self.setups:
                    if condition.domain == domain and _can_run(task, condition):
                        yield Trial(condition, task.id, number)

    @cached_property
    def tasks(self) -> dict[TaskKey, Task]:
        """The tasks of all domains, by domain and id."""
        tasks = {}
        for domain, suite in self.suites.items():
            for task in suite.tasks:
                tasks[domain, task.id] = task
        return tasks

    @property
    def size(self) -> int:
        """The number of tasks in the domain that has the most."""
        return max(len(suite.tasks) for suite in self.suites.values())

    @property
    def spoken_languages(self) -> list[str]:
        return _spoken_languages(self.setups)

    @property
    def has_live_calls(self) -> bool:
        """Whether it calls a deployed agent, which happens in real time."""
        return any(self.participants.agent_in(each).deployed for each in self.setups)

    @property
    def calls_at_once(self) -> int:
        """The run's concurrency. Its default is lower for calls that happen in real time."""
        if self.has_live_calls and "concurrency" not in self.config.model_fields_set:
            return LIVE_CONCURRENCY
        return self.config.concurrency

    def persona(self, trial: Trial) -> Persona:
        """The persona of the trial's caller."""
        if trial.condition.persona != TASKS_OWN_PERSONA:
            return self.personas[trial.condition.persona]
        scenario = self.tasks[trial.condition.domain, trial.task_id].user_scenario
        return Persona(description=(scenario.persona or "").strip())

    def speaker(self, trial: Trial) -> Speaker | None:
        """How the trial's caller sounds. None in text, and with the `studio` set."""
        condition, config = trial.condition, self.config
        speakers = self.speaker_sets.get(condition.speakers)
        if not speakers:
            return None
        generated = config.tasks in GENERATED and condition.domain in BUILT_IN
        return deal(speakers, config.seed, trial.task_id, trial.number, one_series=generated)


def make_plan(config: Config, suites: dict[str, Suite] | None = None) -> Plan:
    """Loads what the config names, and checks all that can be checked without a model.

    `suites`, if given, replace the tasks that the config would choose.
    """
    with using_definitions(config.fields):
        return _make_plan(config, suites)


def _make_plan(config: Config, suites: dict[str, Suite] | None) -> Plan:
    check_languages(config)
    values = factor_values(config)
    _refuse_early_if_too_large(config, count_conditions(values))

    personas = _load_personas(config)
    channels = load_channels(config)
    recognizers: Recognizers = {}
    if "voice" in config.modality:
        engines = recognizer_engines(config)
        recognizers = set_up_recognizers(engines, config.asr_hints, hints_in(config.fields))
    speaker_sets = load_speaker_sets(config)
    speakers = all_speakers(speaker_sets)
    participants = Participants(config, speakers)
    suites = suites or choose_suites(config)
    # The config lists files and settings. Conditions use the names of the loaded objects instead.
    values["domain"] = list(suites)
    values["agent"] = list(participants.agents)
    values["persona"] = list(personas)
    values["channel"] = list(channels)
    values["speakers"] = list(speaker_sets)
    conditions = cross(values)
    if not conditions:
        raise InputError("--mode no-user is text only: there is no caller to speak to")
    without_text = _without_text_side(conditions, participants)
    conditions = [condition for condition in conditions if participants.can_take(condition)]

    setups = {}
    for condition in conditions:
        suite = suites[condition.domain]
        # `no-user` mode has the persona `none`, even if the config doesn't list it.
        persona = personas.setdefault(condition.persona, Persona())
        setups[condition] = _setup(condition, config, suite, persona, participants)
        participants.prepare_for(condition, suite)
        _refuse_if_impossible(condition, suite)
        refuse_untranslated_openings(condition, suite)
    conversations_per_trial = sum(len(suites[condition.domain].tasks) for condition in conditions)
    _check_conversation_count(conversations_per_trial * config.trials)

    tasks = _all_tasks(suites)
    warnings = without_text + _ungraded_assertion_warnings(config, tasks)
    for suite in suites.values():
        if isinstance(suite, SheetSuite):
            warnings += (
                *suite.warnings,
                *grading_warnings(suite.tasks, has_grader=bool(config.grader)),
            )
    if any(condition.modality == "voice" for condition in conditions):
        speech = speech_with_api_base(config)
        languages = _spoken_languages(conditions)
        _check_speech(speech, speaker_sets, personas, recognizers, languages)
        setups = {
            condition: with_engines(setup, speech, speaker_sets, personas, recognizers)
            for condition, setup in setups.items()
        }
        with_own_persona = tasks if TASKS_OWN_PERSONA in personas else []
        caller_voice = callers_voice(speech)
        foreign = language_warnings(config, personas, with_own_persona, caller_voice, speakers)
        warnings = foreign + warnings
        warnings += hint_warnings(recognizers, suites.values())
        warnings += unused_recognizer_warnings(config, channels.values())
        warnings += overruled_voice_warnings(config.speech, speaker_sets)
        spoken = {c.persona: personas[c.persona] for c in conditions if c.modality == "voice"}
        warnings += persona_sound_warnings(speech, speaker_sets, spoken, languages)
        if hints := describe_hints(recognizers):
            tell(hints)
    else:
        channels, recognizers, speaker_sets = {}, {}, {}
        if "duplex" in config.turn_taking:
            warnings += (_DUPLEX_UNUSED,)
    for warning in warnings:
        tell(f"warning: {warning}")
    return Plan(
        config,
        participants,
        suites,
        personas,
        channels,
        setups,
        warnings,
        recognizers,
        speaker_sets,
    )


def _check_speech(
    speech: SpeechSettings,
    speaker_sets: SpeakerSets,
    personas: dict[str, Persona],
    recognizers: Recognizers,
    languages: list[str],
) -> None:
    """Raises InputError if a voice is missing, or if a voice or an engine lacks a language."""
    for language in languages:
        for recognizer in recognizers.values():
            recognizer.check_language(language)
        check_voices(speech, speaker_sets, personas.values(), language)


def _spoken_languages(conditions: Iterable[Condition]) -> list[str]:
    """The languages of the voice conditions."""
    return list(dict.fromkeys(each.language for each in conditions if each.modality == "voice"))


def _without_text_side(conditions: list[Condition], participants: Participants) -> tuple[str, ...]:
    """A warning for each deployed voice agent that can't be run in text. It must have voice."""
    names = dict.fromkeys(each.agent for each in conditions if not participants.can_take(each))
    advice = "name its text endpoint with --agent-text"
    if names and all(condition.modality == "text" for condition in conditions):
        raise InputError(f"{next(iter(names))} has no text side; {advice}, or use voice")
    return tuple(
        f"{name} has no text side, so what voice costs it is unknown; {advice}." for name in names
    )


def _can_run(task: Task, condition: Condition) -> bool:
    """False only in `oracle-plan` mode, for a task that has no solution to give to the agent.

    τ²-bench skips those tasks too.
    """
    return bool(task.actions) or condition.mode != "oracle-plan"


def _refuse_early_if_too_large(config: Config, condition_count: int) -> None:
    """Checks the limits before any file is read or any task generated, which can take minutes."""
    if condition_count > MAX_CONDITIONS:
        raise InputError(
            f"the limit is {MAX_CONDITIONS:,} conditions in a run, not {condition_count:,}"
        )
    generates_tasks = config.tasks in GENERATED and set(config.domain) <= set(BUILT_IN)
    if generates_tasks and config.limit and not config.task_id:
        check_task_count(config.limit)
        _check_conversation_count(condition_count * config.limit * config.trials)


def _check_conversation_count(count: int) -> None:
    if count > MAX_CONVERSATIONS:
        raise InputError(
            f"the limit is {MAX_CONVERSATIONS:,} conversations in a run (conditions × tasks × "
            f"trials), not {count:,}"
        )


def _load_personas(config: Config) -> dict[str, Persona]:
    personas = {}
    for name, spec in specs_by_name("persona", config.persona).items():
        personas[name] = Persona() if spec.lower() == TASKS_OWN_PERSONA else load_persona(spec)
    return personas


def _setup(
    condition: Condition, config: Config, suite: Suite, persona: Persona, participants: Participants
) -> ConditionSetup:
    caller = participants.caller_in(condition)
    cascade = None
    if condition.turn_taking == "duplex" and not participants.agent_in(condition).deployed:
        cascade = config.cascade.fixed | condition.cascade_settings
    return ConditionSetup(
        condition=condition,
        policy=_policy_text(suite, condition.mode, condition.policy),
        full_policy=_policy_text(suite, condition.mode, "full"),
        caller=caller.name if caller else None,
        profile=persona.true_profile,
        cascade=cascade,
    )


def _policy_text(suite: Suite, mode: Mode, choice: str) -> str:
    """The policy as Markdown. `choice` is `full`, `none` or `without:RULE`."""
    policy = suite.policy
    if mode == "no-user" and suite.solo_policy:
        policy = suite.solo_policy
    if choice == "full":
        return policy.markdown()
    if choice == "none":
        return ""
    if choice.startswith("without:"):
        return policy.without(choice.removeprefix("without:")).markdown()
    raise InputError(f"unknown policy '{choice}'; choose from full, none, without:RULE")


def _refuse_if_impossible(condition: Condition, suite: Suite) -> None:
    """Refuses a condition that needs something which its persona or its tasks lack."""
    if condition.persona == TASKS_OWN_PERSONA and condition.injection == "static":
        raise InputError("static injection needs a persona's profile, which --persona task lacks")
    if condition.mode == "no-user":
        for task in suite.tasks:
            if not task.ticket:
                raise InputError(
                    f"--mode no-user needs a ticket; {condition.domain} task {task.id} has none"
                )
    if condition.turn_taking == "duplex":
        for task in suite.tasks:
            if earlier_messages(task):
                raise InputError(
                    f"a duplex call starts at the greeting, but {condition.domain} task {task.id} "
                    "has a message_history; leave the task out, or use --turn-taking strict"
                )
    if condition.mode == "oracle-plan" and not any(task.actions for task in suite.tasks):
        raise InputError(f"--mode oracle-plan needs actions; no {condition.domain} task has any")


def _all_tasks(suites: dict[str, Suite]) -> list[Task]:
    tasks: list[Task] = []
    for suite in suites.values():
        tasks += suite.tasks
    return tasks


def _ungraded_assertion_warnings(config: Config, tasks: list[Task]) -> tuple[str, ...]:
    """Returns a warning if some natural-language assertions don't count towards the grade."""
    # Official tasks have many such assertions by design.
    if config.tasks == "tau2" and not config.grader:
        return ()
    ids = [task.id for task in tasks if task.has_uncounted_assertions]
    if not ids:
        return ()
    return (
        f"The nl_assertions of {counted(len(ids), 'task')} ({short_list(ids)}) are never graded, "
        "since their reward_basis lacks NL_ASSERTION.",
    )
