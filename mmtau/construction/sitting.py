"""Has a submission sit a set of tasks, as an ordinary run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mmtau.construction.exam import Exam, TaskSet
from mmtau.construction.gateway import Gateway
from mmtau.construction.ledger import Ledger
from mmtau.construction.submission import Submission
from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.participants import SCRIPTED, Participant
from mmtau.runner.planning.plan import Plan, make_plan
from mmtau.seeds import derive_seed, fingerprint

AGENT = "submission"


def plan_sitting(
    exam: Exam,
    tasks: TaskSet,
    address: str,
    run: Path,
    settings: Mapping[str, Any],
    *,
    ledger: Ledger | None = None,
    port: int = 0,
) -> Plan:
    """`settings` are those of a config. With a ledger, models are paid from the allowance."""
    fixed = {
        "domain": exam.domain,
        "seed": derive_seed("sitting", exam.seed, tasks.database),
        "agent": {"model": address, "name": AGENT},
    }
    config = validate(Config, {"caller": SCRIPTED, **settings, **fixed})
    if len(config.channel) > 1:
        raise InputError("a submission is examined on one channel")
    gateway = Gateway(exam.terms, config.api_base, ledger)
    submission = Submission(config.agent[0], exam, gateway, run, port)
    plan = make_plan(config, {exam.domain: exam.suite(tasks)})
    # Being part of who the agent is, the exam keeps any other command from resuming this run.
    identity = f"sitting exam {fingerprint(exam.model_dump_json())[:12]}"
    plan.participants.agents[AGENT] = Participant(AGENT, submission, identity, metered=True)
    return plan
