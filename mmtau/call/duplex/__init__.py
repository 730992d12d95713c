"""Full-duplex calls, in which both parties can talk at once. `loop.py` is the place to start."""
