"""What a run shows about its callers' languages."""
