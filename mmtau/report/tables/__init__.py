"""Builds every table of a report. A table for which the run has no data has no rows."""
