"""The business's REST API over a domain's tools."""
