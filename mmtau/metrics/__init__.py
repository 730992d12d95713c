"""Computes metrics, with intervals, from conversations and their labels.

`definitions.py` lists the metrics. Each conversation is reduced to a `Tally` of counts
(`tally.py`). The tallies of one condition form a `Sample` (`samples.py`). An `Estimator` computes a
metric from a sample (`estimates.py`).
"""
