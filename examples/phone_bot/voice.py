"""The bot's voice. Piper speaks each sentence once, and the recording is kept.

Recording the bot's sentences at the start keeps its speech free of gaps on a busy CPU.
"""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

import numpy as np
import soxr
from pipecat.frames.frames import Frame, TTSAudioRawFrame
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from piper import PiperVoice, SynthesisConfig
from piper.download_voices import download_voice

RATE = 8000
PAUSE_AFTER_QUESTION = np.zeros(int(0.4 * RATE), np.int16)
ALWAYS_THE_SAME = SynthesisConfig(noise_scale=0, noise_w_scale=0)


class Recordings:
    def __init__(self, voice: str, folder: Path) -> None:
        model = folder / f"{voice}.onnx"
        if not model.exists():
            folder.mkdir(parents=True, exist_ok=True)
            download_voice(voice, folder)
        self._piper = PiperVoice.load(model)
        self._by_sentence: dict[str, bytes] = {}

    def of(self, sentence: str) -> bytes:
        """The sentence as 16-bit samples."""
        if sentence not in self._by_sentence:
            pieces = []
            for chunk in self._piper.synthesize(sentence, ALWAYS_THE_SAME):
                pieces.append(soxr.resample(chunk.audio_int16_array, chunk.sample_rate, RATE))
            if sentence.endswith("?"):
                pieces.append(PAUSE_AFTER_QUESTION)
            self._by_sentence[sentence] = np.concatenate(pieces).tobytes()
        return self._by_sentence[sentence]


class Voice(TTSService):
    def __init__(self, recordings: Recordings) -> None:
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(push_start_frame=True, push_stop_frames=True, settings=settings)
        self._recordings = recordings

    async def run_tts(self, text: str, context_id: str) -> AsyncIterator[Frame]:
        audio = await asyncio.to_thread(self._recordings.of, text.strip())
        yield TTSAudioRawFrame(audio, RATE, 1, context_id=context_id)
