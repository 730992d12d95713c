"""Plans an ordinary mmtau run in which a submitted agent takes a set of the exam's tasks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mmtau.construction.exam.definition import Exam, TaskSet
from mmtau.construction.exam.ledger import Ledger
from mmtau.construction.scoring.submission import Submission
from mmtau.construction.server.gateway import Gateway
from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.runner.planning.config import SCRIPTED, Config
from mmtau.runner.planning.participants.participant import Participant
from mmtau.runner.planning.plan import Plan, make_plan
from mmtau.seeds import derive_seed, fingerprint

AGENT = "submission"


def plan_submission_run(
    exam: Exam,
    tasks: TaskSet,
    address: str,
    run: Path,
    settings: Mapping[str, Any],
    *,
    ledger: Ledger | None = None,
    port: int = 0,
) -> Plan:
    """Plans a run, in the folder `run`, of the agent at `address`.

    `settings` are config keys, and `port` is where the business's API listens. Practice runs pass a
    `ledger`, so that the agent's model requests count against the developer's spending limit.
    """
    # Don't change the word "sitting" in the seed and identity below: stored runs were made with it,
    # and couldn't be resumed.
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
    # With the exam in the agent's identity, no other exam or command can resume this run.
    identity = f"sitting exam {fingerprint(exam.model_dump_json())[:12]}"
    plan.participants.agents[AGENT] = Participant(AGENT, submission, identity, metered=True)
    return plan
