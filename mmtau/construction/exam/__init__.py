"""The exam: everything that the examiner knows and the developer doesn't."""
