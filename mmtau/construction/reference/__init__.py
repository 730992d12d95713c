"""The reference submission: what a developer who missed nothing would have built."""
