"""Telecom: the agent has the carrier's records, the caller has the phone, and a fix needs both."""

from pathlib import Path

from mmtau.domains.domain import Domain
from mmtau.domains.policy import Policy
from mmtau.domains.telecom.account_tools import account_tools
from mmtau.domains.telecom.backstage import backstage
from mmtau.domains.telecom.database import make_database
from mmtau.domains.telecom.generator import make_tasks
from mmtau.domains.telecom.phone_tools import phone_tools

DOMAIN = Domain(
    name="telecom",
    policy=Policy.from_yaml(Path(__file__).with_name("policy.yaml")),
    database=make_database,
    tasks=make_tasks,
    agent_tools=account_tools,
    caller_tools=phone_tools,
    backstage=backstage,
)
