"""A voice agent built around a text agent: voice detection, recognition, synthesis and barge-in."""
