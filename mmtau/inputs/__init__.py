"""The one place that reads what users write: text, YAML and JSON, presets, and their own code."""
