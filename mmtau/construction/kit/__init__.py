"""The kit: the files that the developer gets, and a check that they are fair."""
