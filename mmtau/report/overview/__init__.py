"""The sentences that open a report: the main finding, what was tested, and the caveats."""
