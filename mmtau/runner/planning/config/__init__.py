"""An experiment's settings, and how a command's file and flags become them."""

from mmtau.records.conditions import (
    REFERENCE,
    REFERENCE_AGENTS,
    REFERENCE_GIVES_UP,
    REFERENCE_NO_READBACK,
)
from mmtau.runner.planning.config.resolving import has_the_demos_agents, resolve_config
from mmtau.runner.planning.config.settings import (
    OPERATIONAL,
    PLANTED_SETS,
    SCRIPTED,
    UNTIL_DECIDED_LIMIT,
    Config,
    DryRunConfig,
    ParticipantSettings,
)

__all__ = [
    "OPERATIONAL",
    "PLANTED_SETS",
    "REFERENCE",
    "REFERENCE_AGENTS",
    "REFERENCE_GIVES_UP",
    "REFERENCE_NO_READBACK",
    "SCRIPTED",
    "UNTIL_DECIDED_LIMIT",
    "Config",
    "DryRunConfig",
    "ParticipantSettings",
    "has_the_demos_agents",
    "resolve_config",
]
