"""What the developer is served: the client, the sandbox, the gateway and practice runs."""

import asyncio
import secrets
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request, Response
from pydantic import StringConstraints
from starlette.exceptions import HTTPException

from mmtau.construction import client
from mmtau.construction.api.backend import Answer, Backend
from mmtau.construction.exam import Exam
from mmtau.construction.gateway import Gateway, Meter
from mmtau.construction.ledger import Ledger, Question
from mmtau.construction.server import Visit, make_app, read_form, respond, visit_of
from mmtau.construction.sitting import plan_sitting
from mmtau.domains.environment import Environment
from mmtau.domains.tasks import Task
from mmtau.errors import InputError, OutageError
from mmtau.inputs.settings import Settings, unknown
from mmtau.llm import Model, ModelError
from mmtau.records import Conversation, Modality, Usage
from mmtau.runner.execution import execute_plan
from mmtau.runner.planning.participants import check_models
from mmtau.runner.progress import tell
from mmtau.store import read_run


class _Asked(Settings):
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class _Reset(Settings):
    sample: str


class _Practice(Settings):
    agent: str
    modality: Modality = "text"


class Desk:
    def __init__(
        self,
        exam: Exam,
        folder: Path,
        ledger: Ledger,
        settings: Mapping[str, Any],
        client_model: Model | None = None,
    ) -> None:
        """`settings` are those of a config, for the practice runs."""
        self._exam, self._folder, self._ledger = exam, folder, ledger
        self._settings, self._client_model = settings, client_model
        self._suite = exam.suite(exam.samples)
        self._meter = Meter()
        self._visit = self._sandbox(self._suite.tasks[0])
        # One at a time, or requests sent together could all pass for the last one allowed.
        self._asking, self._practising = asyncio.Lock(), asyncio.Lock()
        self.token = secrets.token_urlsafe(24)

    def app(self) -> FastAPI:
        gateway = Gateway(self._exam.terms, self._settings.get("api_base"), self._ledger)
        app = make_app(self._exam.domain, self._admit, gateway)
        app.add_api_route("/client", self._ask, methods=["POST"])
        app.add_api_route("/sandbox", self._reset, methods=["POST"])
        app.add_api_route("/practice", self._practise, methods=["POST"])
        app.add_api_route("/limits", self._limits, methods=["GET"])
        return app

    async def _ask(self, request: Request) -> Response:
        question = (await read_form(request, self._admit, _Asked)).question
        async with self._asking:
            self._require("questions")
            try:
                rule = await client.choose_rule(
                    self._exam, question, self._ledger.told, self._client_model
                )
            except (InputError, ModelError) as error:
                raise _examiners_fault(
                    error, "the client is away; that cost no question"
                ) from error
            self._ledger.add(Question(text=question, rule=rule))
        return self._done(answer=client.answer(self._exam, rule))

    async def _reset(self, request: Request) -> Response:
        name = (await read_form(request, self._admit, _Reset)).sample
        samples = {task.id: task for task in self._suite.tasks}
        if name not in samples:
            raise HTTPException(404, unknown("sample", name, samples))
        self._visit = self._sandbox(samples[name])
        return self._done(sample=name)

    async def _practise(self, request: Request) -> Response:
        wish = await read_form(request, self._admit, _Practice)
        exam, settings = self._exam, {**self._settings, "modality": wish.modality}
        async with self._practising:
            self._require("practice_runs")
            run = self._folder / "practice" / str(self._ledger.entries.practice_runs + 1)
            try:
                plan = plan_sitting(
                    exam, exam.samples, wish.agent, run, settings, ledger=self._ledger
                )
                submission, *models = plan.participants.models()
                await submission.check()
            except InputError as error:
                raise HTTPException(422, str(error)) from error
            try:
                await check_models(models, None)
                self._ledger.add(practice_runs=1)
                await execute_plan(plan, run)
            except (InputError, OutageError) as error:
                raise _examiners_fault(error, "the run broke off; tell the examiner") from error
        with read_run(run) as store:
            return self._done(
                calls=[_shown(conversation) for conversation in store.conversations()]
            )

    async def _limits(self, request: Request) -> Response:
        visit_of(request, self._admit)
        return self._done()

    def _admit(self, token: str) -> Visit | None:
        return self._visit if secrets.compare_digest(token.encode(), self.token.encode()) else None

    def _sandbox(self, task: Task) -> Visit:
        call = partial(Environment(self._suite, task).call, "agent")
        return Visit(Backend(call, self._exam.defects, self._exam.business.today), self._meter)

    def _left(self) -> dict[str, float]:
        terms, used = self._exam.terms, self._ledger.entries
        return {
            "questions": terms.questions - len(used.questions),
            "practice_runs": terms.practice_runs - used.practice_runs,
            "allowance": max(0, round(terms.allowance - used.spent, 6)),
        }

    def _require(self, what: str) -> None:
        if self._left()[what] <= 0:
            raise HTTPException(403, f"there are no {what.replace('_', ' ')} left")

    def _done(self, **body: object) -> Response:
        return respond(Answer(200, body | {"left": self._left()}))


def _examiners_fault(error: Exception, for_developer: str) -> HTTPException:
    tell(f"warning: {error}")
    return HTTPException(503, for_developer)


def _shown(conversation: Conversation) -> dict[str, Any]:
    """Without the tools' true results, which would show the defects for nothing."""
    grade = conversation.grade
    calls = {"__all__": {"name", "arguments", "error"}}
    turn = {"speaker": True, "said": True, "heard": True, "tool_calls": calls}
    return {
        "sample": conversation.task_id,
        "success": conversation.success,
        "ending": f"{conversation.ending} {conversation.ending_detail if grade else ''}".strip(),
        "cost": conversation.usage.get("agent", Usage()).cost,
        "unmet": [c.description for c in grade.criteria if c.counts and not c.met] if grade else [],
        "turns": [each.model_dump(include=turn) for each in conversation.turns],  # type: ignore[arg-type]
    }
