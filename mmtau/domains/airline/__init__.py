"""An airline: bookings, changes, cancellations and compensation."""

from functools import partial
from pathlib import Path

from mmtau.domains.airline.corrections import CORRECTIONS
from mmtau.domains.airline.database import make_bookings
from mmtau.domains.airline.generator import make_tasks
from mmtau.domains.airline.hard_database import caller_id, make_hard_bookings
from mmtau.domains.airline.tools import TOOLS
from mmtau.domains.domain import Domain
from mmtau.domains.policy import Policy

DOMAIN = Domain(
    name="airline",
    policy=Policy.from_yaml(Path(__file__).with_name("policy.yaml")),
    database=make_bookings,
    tasks=make_tasks,
    corrections=CORRECTIONS,
    caller_id=caller_id,
    hard_database=make_hard_bookings,
    hard_tasks=partial(make_tasks, with_goals=True, hard_names=True),
    default_task_count=60,
    agent_tools=TOOLS,
)
