"""An online store: cancellations, returns, exchanges and changes to orders."""

from functools import partial
from pathlib import Path

from mmtau.domains.domain import Domain
from mmtau.domains.hard.customers import hard_address
from mmtau.domains.policy import Policy
from mmtau.domains.retail.corrections import CORRECTIONS
from mmtau.domains.retail.database import make_store
from mmtau.domains.retail.generator import make_tasks
from mmtau.domains.retail.hard_database import caller_id, make_hard_store
from mmtau.domains.retail.tools import TOOLS

DOMAIN = Domain(
    name="retail",
    policy=Policy.from_yaml(Path(__file__).with_name("policy.yaml")),
    database=make_store,
    tasks=make_tasks,
    corrections=CORRECTIONS,
    caller_id=caller_id,
    hard_database=make_hard_store,
    hard_tasks=partial(make_tasks, new_address=hard_address),
    agent_tools=TOOLS,
)
