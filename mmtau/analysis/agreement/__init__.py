"""Whether judges can be trusted: against each other, people, known truth and the record."""
