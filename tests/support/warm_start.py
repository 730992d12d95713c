"""Importing this does what is slow only the first time, so that forked commands start quickly.

That is importing, compiling patterns and templates, and generating the built-in tasks.
"""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from faster_whisper.vad import get_vad_model

from tests.support.built_in_data import generated_once
from tests.support.commands import mmtau
from tests.support.kills import TELECOM

keep_tasks = generated_once()
keep_tasks.__enter__()
get_vad_model()

with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, MMTAU_CACHE_DIR=folder):
    mmtau("run", *TELECOM, "--modality", "text", "--out", f"{folder}/run")
    Path(folder, "chat.txt").write_text("Agent: Hello.\nCaller: I'm Ann Lee, on 202 555 0199.")
    mmtau("import", f"{folder}/chat.txt", "--redact", "--out", f"{folder}/import")
