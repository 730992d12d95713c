"""Writes the Whisper model that the bot hears with. Run it in mmtau's environment, not the bot's.

    python get_whisper.py FOLDER

It downloads OpenAI's own weights, which mmtau converts to the form that Pipecat needs.
"""

import shutil
import sys
from pathlib import Path

from mmtau.audio.asr.checkpoints import fetch
from mmtau.audio.asr.conversion import converted_folder

checkpoint, folder = fetch("openai/whisper-tiny"), Path(sys.argv[1])
shutil.copytree(converted_folder(checkpoint, "ctranslate2"), folder, dirs_exist_ok=True)
# Without a tokenizer in the folder, the bot would download one for each call.
shutil.copyfile(checkpoint.folder / "tokenizer.json", folder / "tokenizer.json")
