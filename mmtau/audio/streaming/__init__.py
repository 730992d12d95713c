"""Audio as a stream of 20 ms frames, for calls in which both parties can talk at once."""
