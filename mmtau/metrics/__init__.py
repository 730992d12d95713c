"""Pure functions from labels to numbers, with their intervals."""
