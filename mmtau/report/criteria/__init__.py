"""The report's sentences and tables on the user's criteria."""
