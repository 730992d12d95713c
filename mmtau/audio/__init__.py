"""The voice chain: synthesis, the channel's effects, and recognition."""
