"""Speech jobs that a provider does. They wait on the network, so they need no worker."""

import asyncio
import os

from mmtau.audio.engines import Engine
from mmtau.audio.jobs import Output, Recognition, Synthesis, levelled
from mmtau.audio.sound import decode, encode
from mmtau.errors import InputError
from mmtau.llm import ModelSettings
from mmtau.llm.speech import SpeechModel
from mmtau.redaction import redact_settings
from mmtau.seeds import fingerprint

VOICES = {"caller": "alloy", "agent": "onyx"}
"""OpenAI's, which the servers that copy its API also take."""


class Hosted:
    def __init__(self, settings: ModelSettings, role: str) -> None:
        self._model = SpeechModel(settings, role)
        # litellm also takes the server's address from the environment.
        provider = settings.model.partition("/")[0].upper()
        addresses = [os.environ.get(f"{provider}_{name}") for name in ("API_BASE", "BASE_URL")]
        setup = redact_settings([settings.api_base, *addresses, settings.params])
        self.engine = Engine("litellm", settings.model, weights=fingerprint(setup)[:16])

    async def run(self, job: Synthesis | Recognition) -> Output:
        if isinstance(job, Recognition):
            wav = await asyncio.to_thread(lambda: encode(decode(job.audio), "WAV"))
            text, seconds = await self._model.transcribe(wav)
            return Output(text.encode(errors="replace"), seconds)
        audio, seconds = await self._model.speak(job.text, job.voice, job.rate)
        try:
            return Output(await asyncio.to_thread(lambda: levelled(decode(audio))), seconds)
        except ValueError as error:
            raise InputError(
                f"tts: what {self.engine.model} sent is {error}; set response_format in its params"
            ) from error
