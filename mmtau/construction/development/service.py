"""The web service that `mmtau build serve` runs for a developer who is building an agent.

It offers four things:

- The "client": the simulated business owner, who answers questions about the policy.
- The sandbox: the business's API, on a copy of the sample data.
- The gateway: a proxy to the models that the agent may use.
- Practice runs of the developer's agent on the sample tasks.

The ledger counts the questions, practice runs and money that the developer has used.
"""

import asyncio
import secrets
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request, Response
from pydantic import StringConstraints
from starlette.exceptions import HTTPException

from mmtau.construction.api.backend import ApiResponse, Backend
from mmtau.construction.development import client
from mmtau.construction.exam.definition import Exam
from mmtau.construction.exam.ledger import Ledger, Question
from mmtau.construction.scoring.plan import plan_submission_run
from mmtau.construction.scoring.submission import Submission
from mmtau.construction.server.app import Session, make_app, read_body, require_session, respond
from mmtau.construction.server.gateway import CostMeter, Gateway
from mmtau.domains.environment import Environment
from mmtau.domains.tasks import Task
from mmtau.errors import InputError, OutageError
from mmtau.inputs.settings import Settings, describe_unknown_name
from mmtau.llm import Model, ModelError
from mmtau.records import Conversation, Modality, Usage
from mmtau.runner.execution import execute_plan
from mmtau.runner.planning.model_checks import check_models
from mmtau.runner.progress import tell
from mmtau.store import read_run


class _QuestionBody(Settings):
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class _SandboxBody(Settings):
    sample: str


class _PracticeBody(Settings):
    agent: str
    modality: Modality = "text"


class DevelopmentService:
    """Serves one developer, who authenticates with `token`."""

    def __init__(
        self,
        exam: Exam,
        folder: Path,
        ledger: Ledger,
        settings: Mapping[str, Any],
        client_model: Model | None = None,
    ) -> None:
        """`folder` is the examiner's folder. `settings` are config keys for the practice runs."""
        self._exam, self._folder, self._ledger = exam, folder, ledger
        self._settings, self._client_model = settings, client_model
        self._suite = exam.suite(exam.samples)
        self._meter = CostMeter()
        self._sandbox = self._new_sandbox(self._suite.tasks[0])
        # Without locks, simultaneous requests could all take the last question or run.
        self._question_lock, self._practice_lock = asyncio.Lock(), asyncio.Lock()
        self.token = secrets.token_urlsafe(24)

    def app(self) -> FastAPI:
        """Builds the app: the API and gateway routes, plus four routes for development."""
        gateway = Gateway(self._exam.terms, self._settings.get("api_base"), self._ledger)
        app = make_app(self._exam.domain, self._find_session, gateway)
        app.add_api_route("/client", self._ask, methods=["POST"])
        app.add_api_route("/sandbox", self._reset, methods=["POST"])
        app.add_api_route("/practice", self._practise, methods=["POST"])
        app.add_api_route("/limits", self._limits, methods=["GET"])
        return app

    async def _ask(self, request: Request) -> Response:
        """Returns the simulated business owner's answer to the developer's question."""
        question = (await read_body(request, self._find_session, _QuestionBody)).question
        async with self._question_lock:
            self._require_one_left("questions")
            try:
                rule = await client.choose_rule(
                    self._exam, question, self._ledger.rules_told, self._client_model
                )
            except (InputError, ModelError) as error:
                raise _examiner_side_error(
                    error, "the client is away; that cost no question"
                ) from error
            self._ledger.add(Question(text=question, rule=rule))
        return self._respond(answer=client.answer(self._exam, rule))

    async def _reset(self, request: Request) -> Response:
        """Resets the sandbox to the start of a sample task."""
        name = (await read_body(request, self._find_session, _SandboxBody)).sample
        samples = {task.id: task for task in self._suite.tasks}
        if name not in samples:
            raise HTTPException(404, describe_unknown_name("sample", name, samples))
        self._sandbox = self._new_sandbox(samples[name])
        return self._respond(sample=name)

    async def _practise(self, request: Request) -> Response:
        """Runs the developer's agent on the sample tasks, and returns the graded conversations."""
        body = await read_body(request, self._find_session, _PracticeBody)
        exam, settings = self._exam, {**self._settings, "modality": body.modality}
        async with self._practice_lock:
            self._require_one_left("practice_runs")
            run = self._folder / "practice" / str(self._ledger.entries.practice_runs + 1)
            try:
                plan = plan_submission_run(
                    exam, exam.samples, body.agent, run, settings, ledger=self._ledger
                )
                submission, *models = plan.participants.models()
                assert isinstance(submission, Submission)
                await submission.check()
            except InputError as error:
                raise HTTPException(422, str(error)) from error
            try:
                await check_models(models, None)
                self._ledger.add(practice_runs=1)
                await execute_plan(plan, run)
            except (InputError, OutageError) as error:
                raise _examiner_side_error(error, "the run broke off; tell the examiner") from error
        with read_run(run) as store:
            return self._respond(
                calls=[_practice_result(conversation) for conversation in store.conversations()]
            )

    async def _limits(self, request: Request) -> Response:
        require_session(request, self._find_session)
        return self._respond()

    def _find_session(self, token: str) -> Session | None:
        return (
            self._sandbox if secrets.compare_digest(token.encode(), self.token.encode()) else None
        )

    def _new_sandbox(self, task: Task) -> Session:
        call = partial(Environment(self._suite, task).call, "agent")
        return Session(Backend(call, self._exam.defects, self._exam.business.today), self._meter)

    def _remaining(self) -> dict[str, float]:
        terms, used = self._exam.terms, self._ledger.entries
        return {
            "questions": terms.questions - len(used.questions),
            "practice_runs": terms.practice_runs - used.practice_runs,
            "allowance": max(0, round(terms.allowance - used.spent, 6)),
        }

    def _require_one_left(self, what: str) -> None:
        """Refuses with 403 if no "questions" or no "practice_runs" are left, as `what` says."""
        if self._remaining()[what] <= 0:
            raise HTTPException(403, f"there are no {what.replace('_', ' ')} left")

    def _respond(self, **body: object) -> Response:
        """Builds a 200 response, adding the questions, practice runs and money that are left."""
        return respond(ApiResponse(200, body | {"left": self._remaining()}))


def _examiner_side_error(error: Exception, for_developer: str) -> HTTPException:
    """Prints the error for the examiner, and returns a 503 that hides its details."""
    tell(f"warning: {error}")
    return HTTPException(503, for_developer)


def _practice_result(conversation: Conversation) -> dict[str, Any]:
    """What the developer sees of a practice conversation.

    The tools' true results are left out, because they would reveal the API's defects.
    """
    ending = str(conversation.ending)
    unmet = []
    if grade := conversation.grade:
        ending = f"{ending} {conversation.ending_detail}".strip()
        unmet = [each.description for each in grade.criteria if each.counts and not each.met]
    turn_fields: dict[str, Any] = {
        "speaker": True,
        "said": True,
        "heard": True,
        "tool_calls": {"__all__": {"name", "arguments", "error"}},
    }
    return {
        "sample": conversation.task_id,
        "success": conversation.success,
        "ending": ending,
        "cost": conversation.usage.get("agent", Usage()).cost,
        "unmet": unmet,
        "turns": [turn.model_dump(include=turn_fields) for turn in conversation.turns],
    }
