"""A phone bot on Pipecat, which suspends the line of a lost phone. See docs/twilio.md.

    python bot.py

POST /twiml is its voice webhook, and /stream takes the call's audio. It hears with Whisper, speaks
with Piper, and has a few rules (dialogue.py) in place of a language model, so it needs no key.
If TWILIO_AUTH_TOKEN is set, it refuses requests that aren't signed with it.
"""

import argparse
import asyncio
import os
import sys
from pathlib import Path
from urllib.parse import parse_qsl

# onnxruntime sends telemetry to Microsoft, unless this is set before it is loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import uvicorn
from dialogue import GREETING, SENTENCES, Dialogue
from fastapi import FastAPI, Request, Response, WebSocket
from loguru import logger
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.dtmf_aggregator import DTMFAggregator
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.runner.utils import parse_telephony_websocket
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from tools import MmtauTools
from twilio.request_validator import RequestValidator
from twilio.twiml.voice_response import VoiceResponse
from voice import RATE, Recordings, Voice

# Pipecat's own limits of a few seconds suit hosted models. Whisper on a busy CPU misses them.
PATIENCE_SECONDS = 30
WHISPER = str(Path(sys.prefix, "whisper"))  # Where `make install-bot` puts it.

app = FastAPI()


@app.post("/twiml")
async def answer(request: Request) -> Response:
    form = dict(parse_qsl((await request.body()).decode(), keep_blank_values=True))
    if not is_signed(request, form):
        return Response(status_code=403)
    scheme = "wss" if request.url.is_secure else "ws"
    twiml = VoiceResponse()
    twiml.connect().stream(url=str(request.url.replace(scheme=scheme, path="/stream", query="")))
    return Response(str(twiml), media_type="text/xml")


@app.websocket("/stream")
async def stream(socket: WebSocket) -> None:
    if not is_signed(socket, {}):
        await socket.close()
        return
    # Loading takes seconds, so it is done while the phone still rings.
    ears = await asyncio.to_thread(load_whisper, app.state.whisper)
    await socket.accept()
    _, call = await parse_telephony_websocket(socket)
    line = phone_line(socket, call.stream_id)
    await converse(line, ears, Voice(app.state.recordings), MmtauTools(call.body))


def is_signed(request: Request | WebSocket, form: dict[str, str]) -> bool:
    token = os.environ.get("TWILIO_AUTH_TOKEN")
    signature = request.headers.get("X-Twilio-Signature", "")
    return not token or RequestValidator(token).validate(str(request.url), form, signature)


def load_whisper(model: str) -> WhisperSTTService:
    return WhisperSTTService(
        settings=WhisperSTTService.Settings(model=model, no_speech_prob=0.9),
        device="cpu",
        compute_type="int8",
        ttfs_p99_latency=PATIENCE_SECONDS,
    )


def phone_line(socket: WebSocket, stream_sid: str) -> FastAPIWebsocketTransport:
    # With auto_hang_up, Pipecat would ask Twilio's API to end a call that Twilio never had.
    without_twilios_api = TwilioFrameSerializer.InputParams(auto_hang_up=False)
    settings = FastAPIWebsocketParams(
        serializer=TwilioFrameSerializer(stream_sid, params=without_twilios_api),
        audio_in_enabled=True,
        audio_out_enabled=True,
    )
    return FastAPIWebsocketTransport(socket, settings)


async def converse(
    line: FastAPIWebsocketTransport, ears: WhisperSTTService, voice: Voice, tools: MmtauTools
) -> None:
    """Holds one call, until the caller hangs up."""
    turn_taking = LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(),
        user_turn_strategies=UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy()]),
        user_turn_stop_timeout=PATIENCE_SECONDS,
    )
    history = LLMContextAggregatorPair(LLMContext(), user_params=turn_taking)
    steps = [
        line.input(),
        ears,
        DTMFAggregator(prefix="Keys: "),
        history.user(),
        Replier(Dialogue(tools)),
        voice,
        line.output(),
        history.assistant(),
    ]
    # Whisper needs 16 kHz, and a phone line carries 8 kHz.
    rates = PipelineParams(audio_in_sample_rate=16_000, audio_out_sample_rate=RATE)
    worker = PipelineWorker(Pipeline(steps), params=rates)
    runner = WorkerRunner(handle_sigint=False)

    async def on_hang_up(*_: object) -> None:
        await runner.cancel()

    line.add_event_handler("on_client_disconnected", on_hang_up)
    await worker.queue_frame(frames.TTSSpeakFrame(GREETING))
    await runner.add_workers(worker)
    await runner.run()


class Replier(FrameProcessor):
    """Answers each of the caller's turns. Put a Pipecat LLM service in its place."""

    def __init__(self, dialogue: Dialogue) -> None:
        super().__init__()
        self._dialogue = dialogue

    async def process_frame(self, frame: frames.Frame, direction) -> None:
        await super().process_frame(frame, direction)
        if not isinstance(frame, frames.LLMContextFrame):
            await self.push_frame(frame, direction)
            return
        last = frame.context.get_messages()[-1]
        heard = last["content"] if last["role"] == "user" else ""
        # An interruption cancels this method, but mustn't leave a tool call half done.
        reply = await asyncio.shield(self._dialogue.reply(heard))
        logger.info(f"heard {heard!r}, replied {reply!r}")
        await self.push_frame(frames.LLMFullResponseStartFrame())
        await self.push_frame(frames.LLMTextFrame(reply))
        await self.push_frame(frames.LLMFullResponseEndFrame())


def main() -> None:
    parser = argparse.ArgumentParser(description="A phone bot on Pipecat.")
    parser.add_argument("--port", type=int, default=8400)
    parser.add_argument("--whisper", default=WHISPER, help="a faster-whisper name or folder")
    parser.add_argument("--voice", default="en_US-john-medium", help="a Piper voice")
    parser.add_argument("--voice-folder", type=Path, default=Path.home() / ".cache" / "piper")
    options = parser.parse_args()
    if options.whisper == WHISPER and not Path(WHISPER).is_dir():
        parser.error(f"there is no Whisper model; run get_whisper.py {WHISPER}, or give --whisper")
    logger.configure(handlers=[{"sink": sys.stderr, "level": "INFO"}])

    app.state.whisper = options.whisper
    load_whisper(options.whisper)  # Downloads it if need be, before anyone calls.
    app.state.recordings = Recordings(options.voice, options.voice_folder)
    for sentence in SENTENCES:
        app.state.recordings.of(sentence)
    uvicorn.run(app, host="127.0.0.1", port=options.port)


if __name__ == "__main__":
    main()
