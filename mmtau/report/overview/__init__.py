"""The sentences that open a report: the finding, what was tested, and what limits it."""
