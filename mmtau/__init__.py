"""mmtau tells whether a customer-service agent is ready for voice.

The names here are its public API. Each is loaded on first use, so that importing is instant.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mmtau.api import Run as Run
    from mmtau.api import compare as compare
    from mmtau.api import load as load
    from mmtau.api import run as run
    from mmtau.call.context import Answer as Answer
    from mmtau.call.live.endpoint import LiveEndpoint as LiveEndpoint
    from mmtau.domains.domain import Domain as Domain
    from mmtau.domains.policy import Policy as Policy
    from mmtau.domains.state import State as State
    from mmtau.domains.state import Table as Table
    from mmtau.domains.state import ToolError as ToolError
    from mmtau.domains.tasks import Task as Task
    from mmtau.domains.tools import Toolkit as Toolkit
    from mmtau.domains.tools import critical as critical
    from mmtau.errors import InputError as InputError
    from mmtau.errors import OutageError as OutageError
    from mmtau.fields import PatternKind as PatternKind
    from mmtau.judges.case import Judgement as Judgement
    from mmtau.records import Labels as Labels
    from mmtau.records import Usage as Usage

# The module that defines each public name.
_MODULES = {
    "run": "api",
    "load": "api",
    "compare": "api",
    "Run": "api",
    "InputError": "errors",
    "OutageError": "errors",
    "Answer": "call.context",
    "LiveEndpoint": "call.live.endpoint",
    "Usage": "records",
    "Judgement": "judges.case",
    "Labels": "records",
    "Domain": "domains.domain",
    "Policy": "domains.policy",
    "State": "domains.state",
    "Table": "domains.state",
    "ToolError": "domains.state",
    "Task": "domains.tasks",
    "Toolkit": "domains.tools",
    "critical": "domains.tools",
    "PatternKind": "fields",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'mmtau' has no attribute '{name}'")
    return getattr(importlib.import_module(f"mmtau.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
