"""Plays one slot of the plan: the conversation, its grade and its checks."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from mmtau.audio.speech import Speech
from mmtau.call.strict_loop import ConversationSpec, Transcript, converse
from mmtau.call.voice_transport import VoiceTransport
from mmtau.domains.grading.needed_fields import needed_fields
from mmtau.domains.grading.nl_assertions import judge_assertions
from mmtau.domains.grading.replay import grade
from mmtau.domains.tasks import Task
from mmtau.errors import OutageError
from mmtau.judges.case import Case
from mmtau.judges.checks import check
from mmtau.personas.injection import make_injector
from mmtau.records import Checks, Conversation, Ending, EventLog, Grade
from mmtau.runner.planning.participants import served_speech
from mmtau.runner.planning.plan import Plan
from mmtau.seeds import derive_seed
from mmtau.store.manifest import Trial

_UNMETERED = "the agent reported no usage, so what it cost is in none of the figures"


@dataclass(frozen=True)
class TrialResult:
    conversation: Conversation
    checks: Checks
    recordings: dict[str, bytes]


@dataclass(frozen=True)
class TrialRunner:
    plan: Plan
    speech: Speech | None

    @property
    def versions(self) -> dict[str, str]:
        return self.speech.versions if self.speech else {}

    async def play(self, trial: Trial) -> TrialResult:
        plan, condition = self.plan, trial.condition
        task = plan.tasks[condition.domain, trial.task_id]
        persona = plan.persona(trial)
        # The condition has no part in the seed, so that the arms of a comparison share their luck.
        seed = derive_seed(plan.config.seed, task.id, trial.number)
        line = None
        if condition.modality == "voice":
            assert self.speech is not None
            channel = plan.channels[condition.channel, condition.snr]
            line = VoiceTransport(self.speech, channel, persona, plan.config.two_way, seed)
        profiler = plan.participants.profilers.get(condition.agent)
        setting = ConversationSpec(
            suite=plan.suites[condition.domain],
            task=task,
            policy=plan.setups[condition].policy,
            agent=plan.participants.agents[condition.agent].make,
            caller=None
            if condition.mode == "no-user"
            else plan.participants.callers[condition.agent].make,
            persona=persona,
            mode=condition.mode,
            transport=line,
            injector=make_injector(
                condition.injection, persona, plan.config.profiling, profiler, seed
            ),
            limits=plan.config.limits,
            seed=seed,
        )
        transcript = await converse(setting)
        if plan.participants.agents[condition.agent].is_foreign and "agent" not in transcript.usage:
            transcript = replace(transcript, warnings=(*transcript.warnings, _UNMETERED))
        if line and line.usage.calls:
            transcript.usage["speech"] = line.usage
        conversation = await self._graded(trial, task, transcript)
        checks = check(Case(conversation, task, plan.setups[condition].full_policy))
        return TrialResult(conversation, checks, line.recordings if line else {})

    async def _graded(self, trial: Trial, task: Task, transcript: Transcript) -> Conversation:
        suite = self.plan.suites[trial.condition.domain]
        result = None
        try:
            result = await self._grade(trial, task, transcript)
        except OutageError as error:
            transcript = replace(transcript, ending=Ending.INFRASTRUCTURE_ERROR, detail=str(error))
        return Conversation(
            id=trial.id,
            task_id=task.id,
            trial=trial.number,
            condition=trial.condition,
            events=EventLog.from_turns(transcript.turns, transcript.ending.hung_up_by),
            ending=transcript.ending,
            ending_detail=transcript.detail,
            grade=result,
            needed_fields=needed_fields(suite.domain, task),
            notes=transcript.notes,
            usage=transcript.usage,
            warnings=transcript.warnings,
        )

    async def _grade(self, trial: Trial, task: Task, transcript: Transcript) -> Grade | None:
        """Raises `OutageError` if the verdict depends on a grader that can't be reached."""
        if transcript.ending.is_outage:
            return None
        grade_with = partial(
            grade,
            self.plan.suites[trial.condition.domain],
            task,
            transcript.turns,
            transcript.ending,
            solo=trial.condition.mode == "no-user",
            spoken=trial.condition.modality == "voice",
        )
        grader = self.plan.participants.grader
        if not (grader and task.needs_grader and transcript.ending.is_finished):
            return grade_with()
        try:
            verdicts = await judge_assertions(grader, task, transcript.turns)
        except OutageError:
            # A call that has failed anyway must not get a second chance on resume.
            by_record = grade_with()
            if by_record and not by_record.success:
                return by_record
            raise
        transcript.usage["grader"] = verdicts.usage
        return grade_with(nl_verdicts=verdicts.met, nl_reasons=verdicts.reasons)


@asynccontextmanager
async def local_trial_runner(plan: Plan) -> AsyncIterator[TrialRunner]:
    async with AsyncExitStack() as stack:
        speech = None
        if plan.channels:
            voices = [persona.voice for persona in plan.personas.values()]
            speech = await stack.enter_async_context(
                Speech(served_speech(plan.config), voices=voices, channels=plan.channels.values())
            )
        yield TrialRunner(plan, speech)
