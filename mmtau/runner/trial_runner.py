"""Runs one trial: runs the conversation, grades it, and applies the automatic checks.

An attempt that is cut short is normally run again on resume. So that a rerun can't hide what the
agent did wrong, an attempt with a *finding* is stored even if the user stops the run. A finding is
an irreversible tool call that was wrong, or that the caller may not have agreed to.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from mmtau.audio.speakers.speaker import STUDIO
from mmtau.audio.speech import Speech
from mmtau.call.duplex.loop import DuplexLoop
from mmtau.call.endpoints.cascade.endpoint import Cascade
from mmtau.call.endpoints.cascade.settings import CascadeSettings
from mmtau.call.live.loop import LiveLoop
from mmtau.call.replay import Replay
from mmtau.call.spec import ConversationSpec, Transcript
from mmtau.call.strict_loop import StrictLoop
from mmtau.call.voice_transport import VoiceTransport
from mmtau.domains.grading.needed_fields import needed_fields
from mmtau.domains.grading.nl_assertions import GraderVerdicts
from mmtau.domains.grading.own_backend import FairGrade
from mmtau.domains.scenarios.grading import undecided_warnings
from mmtau.errors import OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.judges.case import Case
from mmtau.judges.checks import check
from mmtau.judges.rules import RulesJudge
from mmtau.personas.injection import make_injector
from mmtau.records import Checks, Conversation, DealtSpeaker, Ending, Grade, GradeIfSilent
from mmtau.records.usage import NO_USAGE_REPORTED
from mmtau.runner.garbage import freeing_finished_calls
from mmtau.runner.live.doubtful_calls import without_doubtful_grade
from mmtau.runner.planning.model_settings import speech_with_api_base
from mmtau.runner.planning.plan import Plan
from mmtau.runner.planning.speaker_sets import all_speakers
from mmtau.runner.trial_grader import TrialGrader
from mmtau.seeds import derive_seed
from mmtau.store.manifest import Trial

CALLER_LOST = "the scripted caller couldn't follow the agent, and a model (--caller) may"
_RUN_STOPPED = "the run was stopped during this conversation"


@dataclass(frozen=True)
class TrialResult:
    """The result of a trial, as it is stored."""

    conversation: Conversation
    checks: Checks
    recordings: dict[str, bytes]
    """The content of each audio file, by its path in the run's folder."""
    agents_id: str = ""
    """The id by which the agent knew the conversation."""


@dataclass(frozen=True)
class TrialRunner:
    """Runs the trials of a plan, any number at once."""

    plan: Plan
    speech: Speech | None
    keep_interrupted: Callable[[TrialResult], None] | None = None
    """Called to store a trial that has a finding, if the run is stopped in the middle of it."""
    after_duplex_call: Callable[[], None] | None = None

    @property
    def versions(self) -> dict[str, str]:
        """The versions of the speech models."""
        return self.speech.versions if self.speech else {}

    async def play(self, trial: Trial, replay: Replay | None = None) -> TrialResult:
        """Runs one trial, or a replay of it, and returns the result."""
        attempt = _Attempt(self.plan, self.speech, trial, replay)
        try:
            return await attempt.run()
        except BaseException:
            if self.keep_interrupted and (result := await attempt.finding_so_far()):
                self.keep_interrupted(result)
            raise
        finally:
            if self.after_duplex_call and trial.condition.turn_taking == "duplex":
                self.after_duplex_call()


class _Attempt:
    """One attempt at one trial."""

    def __init__(
        self, plan: Plan, speech: Speech | None, trial: Trial, replay: Replay | None
    ) -> None:
        self._plan = plan
        self._trial = trial
        self._condition = condition = trial.condition
        self._suite = plan.suites[condition.domain]
        self._task = plan.tasks[condition.domain, trial.task_id]
        self._solo = condition.mode == "no-user"
        # The seed leaves out the condition, so that compared conditions get the same random draws.
        self._seed = derive_seed(plan.config.seed, self._task.id, trial.number)
        self._persona = plan.persona(trial)
        self._speaker = plan.speaker(trial)
        self._grader = TrialGrader(self._suite, self._task, condition, plan.participants.grader)
        self._transport = None
        if condition.modality == "voice":
            assert speech is not None
            channel = plan.channels[condition.channel, condition.snr]
            self._transport = VoiceTransport(
                speech,
                channel,
                self._persona,
                plan.config.two_way,
                replay.seed if replay else self._seed,
                recognizer=condition.asr,
                speaker=self._speaker,
                language=condition.language,
            )
        self._loop = self._make_loop(replay)

    def _make_loop(self, replay: Replay | None) -> StrictLoop | DuplexLoop:
        spec = self._spec()
        if self._condition.turn_taking == "strict":
            return StrictLoop(replay.applied_to(spec) if replay else spec)
        if deployed := self._plan.participants.agent_in(self._condition).deployed:
            return LiveLoop(spec, deployed.endpoint)
        settings = CascadeSettings.model_validate(self._plan.setups[self._condition].cascade)
        return DuplexLoop(spec, partial(Cascade, settings))

    async def run(self) -> TrialResult:
        transcript = await self._loop.run()
        verdicts = None
        if not transcript.ending.is_outage:
            try:
                verdicts = await self._grader.ask_model(transcript)
            except OutageError as error:
                ending, detail = Ending.INFRASTRUCTURE_ERROR, str(error)
            else:
                if result := self._finished_result(transcript, verdicts):
                    return result
                ending = Ending.USER_ERROR
                detail = f"{CALLER_LOST}: {transcript.caller_lost_at:.200}"
            transcript = replace(transcript, ending=ending, detail=detail)
        return self._outage_result(transcript, verdicts)

    def _finished_result(
        self, transcript: Transcript, verdicts: GraderVerdicts | None
    ) -> TrialResult | None:
        """The graded conversation, or None if its outcome is the caller's fault."""
        if transcript.backend and transcript.may_be_silent:
            # The rest of the run will tell whether this agent reports its tool calls.
            as_silent = replace(transcript, tools_seen=True, may_be_silent=False)
            if not (other := self._finished_result(as_silent, verdicts)):
                return None
            silent = other.conversation
            if_silent = GradeIfSilent(grade=silent.grade, warnings=silent.warnings)
            transcript = _with_grade_if_silent(transcript, if_silent)
        graded = self._grader.grade(transcript, verdicts)
        if self._is_callers_fault(transcript, graded.grade):
            return None
        return self._result(transcript, graded)

    def _is_callers_fault(self, transcript: Transcript, result: Grade | None) -> bool:
        """Whether the caller lost its way, and the agent didn't do what was asked all the same."""
        if not transcript.caller_lost_at or transcript.ending is not Ending.USER_STOP:
            return False
        row = self._task.sheet_row
        return not (result and result.success and row and row.needs_action)

    async def finding_so_far(self) -> TrialResult | None:
        """Returns the unfinished attempt if it has a finding, and None otherwise."""
        if failed := self._failure_before_stop():
            return failed
        result = self._outage_result(
            self._loop.transcript(Ending.INFRASTRUCTURE_ERROR, _RUN_STOPPED)
        )
        if not result.conversation.has_irreversible_call:
            return result if result.conversation.grade else None
        labels = (await RulesJudge().judge(self._case(result.conversation), self._seed)).labels
        all_confirmed = labels and all(call.confirmed for call in labels.irreversible_calls)
        # The status is "outage" unless the tool calls already prove that the agent failed.
        if all_confirmed and result.conversation.status == "outage":
            return None
        return result

    def _failure_before_stop(self) -> TrialResult | None:
        """The attempt, if it had already ended in failure when the run was stopped."""
        if self._loop.session.outcome is None:
            return None
        transcript = self._loop.transcript(*self._loop.session.outcome)
        if transcript.ending.is_outage or transcript.caller_lost_at:
            return None
        result = self._finished_result(transcript, None)
        return result if result and result.conversation.success is False else None

    def _spec(self) -> ConversationSpec:
        config, participants = self._plan.config, self._plan.participants
        condition = self._condition
        profiler = participants.profilers.get(condition.agent)
        return ConversationSpec(
            suite=self._suite,
            task=self._task,
            policy=self._plan.setups[condition].policy,
            agent=participants.agent_in(condition).make,
            caller=None if self._solo else participants.callers[condition.agent].make,
            persona=self._persona,
            mode=condition.mode,
            language=condition.language,
            transport=self._transport,
            injector=make_injector(
                condition.injection,
                self._persona,
                config.profiling,
                profiler,
                self._seed,
                condition.language,
            ),
            limits=config.limits,
            seed=self._seed,
            backend=participants.agent_in(condition).backend,
        )

    def _outage_result(
        self, transcript: Transcript, verdicts: GraderVerdicts | None = None
    ) -> TrialResult:
        """Builds the result of an attempt that ended in an outage.

        It has no grade, unless the agent had already made a mistake that can't be undone.
        """
        failure = self._grader.proven_failure(transcript, verdicts)
        if failure and transcript.may_be_silent and transcript.ending is Ending.USER_ERROR:
            # No reply of the agent's was lost, so its silence means what it does in any call.
            if_silent = GradeIfSilent(grade=failure, warnings=transcript.warnings)
            transcript = _with_grade_if_silent(transcript, if_silent)
        return self._result(transcript, FairGrade(failure))

    def _result(self, transcript: Transcript, graded: FairGrade) -> TrialResult:
        result = graded.grade
        usage, warnings = dict(transcript.usage), list(transcript.warnings)
        if graded.warning:
            warnings.append(graded.warning)
        if self._transport and self._transport.usage.calls:
            usage["speech"] = self._transport.usage
        agent = self._plan.participants.agent_in(self._condition)
        if agent.has_unseen_usage and "agent" not in usage:
            warnings.append(NO_USAGE_REPORTED)
        if self._task.sheet_row and result and result.success and result.undecided:
            warnings += undecided_warnings(result)
            result = None
        dealt = None
        if self._speaker:
            dealt = DealtSpeaker(name=self._speaker.name, group=self._speaker.group)
        conversation = Conversation(
            id=self._trial.id,
            task_id=self._task.id,
            trial=self._trial.number,
            condition=self._condition,
            events=transcript.events,
            ending=transcript.ending,
            ending_detail=transcript.detail,
            grade=result,
            needed_fields=needed_fields(self._suite.domain, self._task),
            tools_seen=transcript.tools_seen,
            backend=transcript.backend,
            dealt_speaker=dealt,
            recording=transcript.recording,
            delays=transcript.delays,
            lag=transcript.lag,
            language_detected=self._detects_agents_language(),
            notes=transcript.notes,
            usage=usage,
            warnings=tuple(warnings),
        )
        is_live = agent.deployed is not None
        conversation = without_doubtful_grade(conversation, self._task, is_live=is_live)
        recordings = self._transport.recordings if self._transport else {}
        agents_id = self._loop.session.agent_context.conversation
        return TrialResult(conversation, check(self._case(conversation)), recordings, agents_id)

    def _detects_agents_language(self) -> bool:
        if not self._transport or self._condition.language == ENGLISH:
            return False
        return self._plan.recognizers[self._condition.asr].chooses_language

    def _case(self, conversation: Conversation) -> Case:
        return Case(conversation, self._task, self._plan.setups[self._condition].full_policy)


def _with_grade_if_silent(transcript: Transcript, if_silent: GradeIfSilent) -> Transcript:
    assert transcript.backend is not None
    backend = transcript.backend.model_copy(update={"if_silent": if_silent})
    return replace(transcript, backend=backend)


@asynccontextmanager
async def local_trial_runner(
    plan: Plan, keep_interrupted: Callable[[TrialResult], None] | None = None
) -> AsyncIterator[TrialRunner]:
    """Starts a trial runner on this machine, with speech workers if the plan includes voice."""
    async with AsyncExitStack() as stack:
        speech = None
        if plan.channels:
            voices = [persona.voice for persona in plan.personas.values()]
            speech = await stack.enter_async_context(
                Speech(
                    speech_with_api_base(plan.config),
                    voices=voices if STUDIO in plan.speaker_sets else (),
                    speakers=all_speakers(plan.speaker_sets),
                    channels=plan.channels.values(),
                    recognizers=plan.recognizers,
                    languages=plan.spoken_languages,
                    low_priority=plan.has_live_calls,
                )
            )
        after_duplex_call = None
        has_duplex_calls = any(condition.turn_taking == "duplex" for condition in plan.setups)
        # Even a short pause would delay a live call's frames.
        if has_duplex_calls and not plan.has_live_calls:
            after_duplex_call = stack.enter_context(freeing_finished_calls())
        yield TrialRunner(plan, speech, keep_interrupted, after_duplex_call)
