"""Live calls: full-duplex calls to a deployed agent, on the wall clock. Start at `loop.py`."""
