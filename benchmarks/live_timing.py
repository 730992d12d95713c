"""Measures how exactly mmtau times deployed agents, against scripted bots with known delays.

python -m benchmarks.live_timing [--calls 8] [--turns 6] [--load speech]

The bots run in another process, and are called over Twilio's protocol on a quiet phone line. Each
answers after 800 ms and yields after 400 ms. They send their audio in each of three ways, beside
each of three loads: none; pure Python that blocks the run's main loop 200 ms at a time, for half of
the time; and real speech workers, which transcribe without a break.
"""

import argparse
import asyncio
import multiprocessing
import os
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.speech import Speech
from mmtau.call.endpoints.twilio.agent import deployed_agent
from mmtau.call.voice_transport import VoiceTransport
from mmtau.llm import ModelSettings
from mmtau.metrics.turn_taking import call_timing
from mmtau.personas.persona import Persona
from mmtau.records import Conversation
from tests.support.lamp import Script
from tests.support.live import live_call, patient
from tests.support.timed_calls import DUPLEX
from tests.support.twilio_bot import SILENCE, WAYS_OF_SENDING, TwilioBot, hum

REPLY_AFTER_MS, YIELD_AFTER_MS = 800, 400
# The scripted bot takes any loud frame for speech, so the noise is fainter than that of `phone`.
QUIET_PHONE = "effects: [noise: {kind: pink, snr: 45}, band: {low: 300, high: 3400}, g711: {}]"


class Caller(Script):
    """Talks for 1.2 s at a time, and cuts into every second turn of the bot's."""

    def would_cut_in(self, words):
        return True


def serve_bot(sending, pipe):
    """Sends the bot's address, and when asked, how late each frame reached it in ms."""
    reply = hum(2.2) + 20 * SILENCE + hum(3.4)
    delays = {"reply_after_ms": REPLY_AFTER_MS, "yield_after_ms": YIELD_AFTER_MS}
    with TwilioBot(reply=reply, sending=sending, **delays) as bot:
        pipe.send(bot.stream)
        pipe.recv()
        late = []
        for call in bot.calls:
            offsets = np.array(call.arrivals) - 0.02 * np.arange(len(call.arrivals))
            late += list(1000 * (offsets - offsets.min()))
        pipe.send(late)


async def block_main_loop():
    while True:
        until = time.monotonic() + 0.2
        while time.monotonic() < until:
            pass
        await asyncio.sleep(0.2)


async def keep_speech_workers_busy():
    async with Speech(SpeechSettings(cache=False), low_priority=True) as speech:
        line = VoiceTransport(speech, load_channel("perfect"), Persona(), False, seed=0)
        clip = await line.synthesize("agent", "Thanks for calling. How can I help you today?")
        while True:
            # Each clip differs, since equal jobs would be done only once.
            clips = [clip[start:] for start in range(2 * os.cpu_count())]
            await asyncio.gather(*(line.transcribe("agent", each) for each in clips))


LOADS = {
    "none": partial(asyncio.sleep, 0),
    "python": block_main_loop,
    "speech": keep_speech_workers_busy,
}


async def hold_calls(address, channel, options, load):
    endpoint = deployed_agent(address, ModelSettings(model="bot")).endpoint
    settings = {
        "habits": {"interrupts": 1},
        "limits": patient(max_call_seconds=600, max_lag_ms=options.max_lag_ms),
    }
    turns = options.turns * ["word " * 24]
    loading = asyncio.create_task(LOADS[load]())
    try:
        calls = [
            live_call(
                endpoint, Caller(*turns, "###STOP###"), channel=channel, seed=seed, **settings
            )
            for seed in range(options.calls)
        ]
        return await asyncio.gather(*calls)
    finally:
        loading.cancel()
        with suppress(asyncio.CancelledError):
            await loading


def measure(sending, channel, options, load):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    bot = context.Process(target=serve_bot, args=(sending, theirs), daemon=True)
    bot.start()
    address, cpu_before = ours.recv(), time.process_time()
    transcripts = asyncio.run(hold_calls(address, channel, options, load))
    cpu_ms = 1000 * (time.process_time() - cpu_before)
    ours.send("report")
    late = ours.recv()
    bot.join()

    responses, yields = [], []
    for each in transcripts:
        if not each.ending.is_finished:
            return [sending, load, each.detail]
        names = {"id": "", "task_id": "", "trial": 0, "condition": DUPLEX}
        timing = call_timing(Conversation(events=each.events, ending=each.ending, **names))
        responses += [response.wait_ms - REPLY_AFTER_MS for response in timing.responses]
        yields += [cut.talked_on_ms - YIELD_AFTER_MS for cut in timing.interruptions]
    own_lag = max(each.lag.max_ms for each in transcripts)
    p50, p99, most = np.percentile(late, [50, 99, 100])
    cells = [sending, load, errors(responses), errors(yields)]
    cells += [f"{p50:.0f}, {p99:.0f}, {most:.0f}", str(own_lag)]
    return [
        *cells,
        f"{cpu_ms / max(each.events.end_ms for each in transcripts):.2f}",
        f"{os.getloadavg()[0]:.1f}",
    ]


def errors(values):
    if not values:
        return "none"
    within = sum(abs(value) <= 60 for value in values)
    spread = f"{min(values):+d} to {max(values):+d}, median {np.median(values):+.0f}"
    return f"{spread}; {within} of {len(values)} within 60"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--calls", type=int, default=8, help="how many at once")
    parser.add_argument("--turns", type=int, default=6, help="the caller's turns in each call")
    parser.add_argument("--max-lag-ms", type=int, default=250, help="as in a config's limits")
    parser.add_argument("--load", action="append", choices=LOADS, help="by default, each")
    options = parser.parse_args()
    print(
        "| Sending | Beside the calls | Response error, ms | Yield error, ms "
        "| Frames late at the bot: p50, p99, most | Most lag, as recorded | Cores | Load |"
    )
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        channel = Path(folder, "quiet-phone.yaml")
        channel.write_text(QUIET_PHONE)
        for load in options.load or LOADS:
            for sending in WAYS_OF_SENDING:
                row = measure(sending, str(channel), options, load)
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
