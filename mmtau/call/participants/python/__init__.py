"""Users' own Python classes as agents and callers."""

from mmtau.call.participants.python.adapter import python_agent, python_caller

__all__ = ["python_agent", "python_caller"]
