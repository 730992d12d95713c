"""Reads τ-Voice's full-duplex calls. It records a call as *ticks*: steps of time, usually 0.2 s."""
