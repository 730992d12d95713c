"""A run spread over the nodes of a Ray cluster, which share no disk."""
