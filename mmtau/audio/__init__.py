"""Turns text into speech, adds a channel's effects, and recognises it. Start at speech.py."""

import os

# onnxruntime sends telemetry to Microsoft, unless this is set before it is loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
