"""The agent's end of a full-duplex call."""
