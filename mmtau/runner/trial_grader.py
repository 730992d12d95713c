"""Grades one trial from all its evidence: the record, the grader model and the check hook."""

from dataclasses import dataclass, replace

from mmtau.call.backend.hooks import StateCheck
from mmtau.call.spec import Transcript
from mmtau.domains.domain import Suite
from mmtau.domains.grading.nl_assertions import GraderVerdicts, judge_assertions
from mmtau.domains.grading.own_backend import FairGrade, fair_grade, with_state_check
from mmtau.domains.grading.proven_failures import forbidden_so_far, proven_failure
from mmtau.domains.grading.replay import grade
from mmtau.domains.grading.unclear_words import assertions_on_translations
from mmtau.domains.tasks import Task
from mmtau.errors import OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.llm import Model
from mmtau.records import Condition, Grade


@dataclass(frozen=True)
class TrialGrader:
    suite: Suite
    task: Task
    condition: Condition
    model: Model | None
    """The grader model, which decides natural-language assertions."""

    async def ask_model(self, transcript: Transcript) -> GraderVerdicts | None:
        """The grader model's verdicts, if the task needs them.

        Raises `OutageError` if the grade depends on a grader or a check hook that broke down.
        """
        verdicts, outage = None, None
        if isinstance(transcript.state_check, OutageError):
            outage = transcript.state_check
        translations = self._assertions_on_translations(transcript)
        if (
            self.model
            and (self.task.needs_grader or translations)
            and transcript.ending.is_finished
        ):
            try:
                verdicts = await judge_assertions(
                    self.model, self.task, transcript.turns, self.condition.language, translations
                )
                transcript.usage["grader"] = verdicts.usage
            except OutageError as error:
                outage = error
        if outage:
            # If the call fails on the other criteria, keep that grade. Recording an outage would
            # give the agent a second chance on resume.
            without = self.grade(transcript, verdicts).grade
            if without is None or without.success:
                raise outage
        return verdicts

    def grade(self, transcript: Transcript, verdicts: GraderVerdicts | None = None) -> FairGrade:
        """Grades by replaying the tool calls. Without `verdicts`, assertions stay undecided."""
        replayed = grade(
            self.suite,
            self.task,
            transcript.turns,
            transcript.ending,
            solo=self._solo,
            spoken=self.condition.modality == "voice",
            nl_verdicts=verdicts.met if verdicts else None,
            nl_reasons=verdicts.reasons if verdicts else {},
            tools_seen=transcript.tools_seen,
            language=self.condition.language,
        )
        fair = self._for_own_backend(replayed, transcript)
        check = transcript.state_check
        is_unknown = fair.grade is None and fair.warning
        if is_unknown or not isinstance(check, StateCheck) or check.ok is None:
            return fair
        return FairGrade(with_state_check(fair.grade, check.ok, check.reason), fair.warning)

    def proven_failure(
        self, transcript: Transcript, verdicts: GraderVerdicts | None
    ) -> Grade | None:
        """After an outage: a failing grade, if the agent had made a lasting mistake."""
        if self.task.sheet_row and verdicts:
            return forbidden_so_far(self.grade(transcript, verdicts).grade)
        failure = proven_failure(
            self.suite,
            self.task,
            transcript.turns,
            transcript.ending,
            solo=self._solo,
            language=self.condition.language,
        )
        rests_on_a_fair_replay = self._for_own_backend(failure, transcript).grade is failure
        return failure if rests_on_a_fair_replay else None

    def _assertions_on_translations(self, transcript: Transcript) -> list[str]:
        if not self.model or self.condition.language == ENGLISH:
            return []
        # Until the run shows whether the agent reports its tool calls, either grade may be used.
        as_seen = replace(transcript, tools_seen=True)
        return assertions_on_translations(self.grade(as_seen).grade)

    @property
    def _solo(self) -> bool:
        return self.condition.mode == "no-user"

    def _for_own_backend(self, replayed: Grade | None, transcript: Transcript) -> FairGrade:
        # A scenario is graded on the tool calls themselves, and not on a replay.
        if transcript.backend is None or self.task.sheet_row:
            return FairGrade(replayed)
        return fair_grade(
            replayed,
            self.suite,
            self.task,
            transcript.turns,
            transcript.ending,
            tools_seen=transcript.tools_seen,
            solo=self._solo,
            has_check=transcript.backend.was_checked,
        )
