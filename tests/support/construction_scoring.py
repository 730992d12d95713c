"""Fake submissions, and ways to score one, for tests of the construction track."""

import asyncio

import httpx
from fastapi import FastAPI

from mmtau.construction.exam.ledger import Ledger
from mmtau.construction.reference.submission import ReferenceSubmission
from mmtau.construction.scoring.plan import plan_submission_run
from mmtau.construction.scoring.score import score_run
from mmtau.runner.execution import execute_plan
from mmtau.store import read_run
from tests.support.commands import mmtau
from tests.support.construction import exam_of, serving, varied


def small_exam(domain, count=2, **terms):
    return varied(exam_of(domain), tasks=exam_of(domain).held_out.tasks[:count], **terms)


def score_command(exam, address, folder, *flags, modality="text"):
    """Saves the exam, and runs `mmtau build score`."""
    exam.save(folder)
    places = ("--exam", folder, "--agent", address, "--out", folder / "run")
    return mmtau("build", "score", *places, "--modality", modality, *flags)


def run_and_score(exam, address, folder, **settings):
    """What `score --json` prints, without the cost of a report."""
    run = folder / "run"
    plan = plan_submission_run(exam, exam.held_out, address, run, {"modality": "text", **settings})
    asyncio.run(execute_plan(plan, run))
    with read_run(run) as store:
        return score_run(exam, Ledger(folder), store).model_dump()


def score_app(exam, app, folder, **settings):
    with serving(app) as address:
        return run_and_score(exam, address, folder, **settings)


def score_reference(exam, folder, ignored=(), model=None):
    return score_app(exam, ReferenceSubmission(exam, ignored, model).app(), folder)


def fake_agent(take_turn):
    """`take_turn` gets the message, and an HTTP client with the turn's token."""
    app = FastAPI()

    @app.post("/")
    def answer(message: dict):
        if message["type"] != "turn":
            return {}
        token = {"Authorization": f"Bearer {message['tools']['token']}"}
        with httpx.Client(base_url=message["tools"]["url"], headers=token, trust_env=False) as http:
            return {"text": "I'm transferring you."} | (take_turn(message, http) or {})

    return app


def stored_conversations(folder):
    with read_run(folder / "run") as store:
        return list(store.conversations())
