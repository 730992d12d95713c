"""Telecom: the agent has the carrier's records, the caller has the phone, and a fix needs both."""

from pathlib import Path

from mmtau.domains.domain import Domain
from mmtau.domains.policy import Policy
from mmtau.domains.telecom import (
    account_tools,
    assertions,
    phone_actions,
    phone_checks,
    setup_functions,
)
from mmtau.domains.telecom.corrections import CORRECTIONS
from mmtau.domains.telecom.database import make_database
from mmtau.domains.telecom.generator import make_tasks
from mmtau.domains.telecom.hard_database import caller_id, make_hard_database
from mmtau.domains.tools import Toolkit

DOMAIN = Domain(
    name="telecom",
    policy=Policy.from_yaml(Path(__file__).with_name("policy.yaml")),
    database=make_database,
    tasks=make_tasks,
    corrections=CORRECTIONS,
    caller_id=caller_id,
    hard_database=make_hard_database,
    agent_tools=account_tools.TOOLS,
    caller_tools=Toolkit(phone_checks.TOOLS | phone_actions.TOOLS),
    backstage=Toolkit(setup_functions.TOOLS | assertions.TOOLS),
)
