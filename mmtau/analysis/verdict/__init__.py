"""Whether an agent is ready for a voice condition, and why."""

from mmtau.analysis.verdict.decision import Status, Verdict, decide, status_of

__all__ = ["Status", "Verdict", "decide", "status_of"]
