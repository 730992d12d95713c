"""An online store: cancellations, returns, exchanges and changes to orders."""

from pathlib import Path

from mmtau.domains.domain import Domain
from mmtau.domains.policy import Policy
from mmtau.domains.retail.database import make_store
from mmtau.domains.retail.generator import make_tasks
from mmtau.domains.retail.tools import TOOLS

DOMAIN = Domain(
    name="retail",
    policy=Policy.from_yaml(Path(__file__).with_name("policy.yaml")),
    database=make_store,
    tasks=make_tasks,
    agent_tools=TOOLS,
)
