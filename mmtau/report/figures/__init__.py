"""Every figure of a report, as SVG. Where the run has no data for one, there is none."""
