"""Telecom: the agent has the carrier's records, the caller has the phone, and a fix needs both."""

from pathlib import Path

from mmtau.domains.domain import Domain
from mmtau.domains.policy import Policy
from mmtau.domains.telecom import account_tools, backstage, phone_tools
from mmtau.domains.telecom.database import make_database
from mmtau.domains.telecom.generator import make_tasks

DOMAIN = Domain(
    name="telecom",
    policy=Policy.from_yaml(Path(__file__).with_name("policy.yaml")),
    database=make_database,
    tasks=make_tasks,
    agent_tools=account_tools.TOOLS,
    caller_tools=phone_tools.TOOLS,
    backstage=backstage.TOOLS,
)
