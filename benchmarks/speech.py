"""Measures the speech chain. docs/audio.md explains the method.

python benchmarks/speech.py short long --data DIR    recognisers, against openai-whisper
python benchmarks/speech.py run                      telecom by voice, with and without a cache
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from mmtau.audio.asr import checkpoints
from mmtau.audio.asr.conversion import converted_folder
from mmtau.audio.asr.openai_whisper import OpenAIWhisper
from mmtau.audio.asr.whisper import Whisper
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.languages import speech_locale
from mmtau.audio.sound import RATE, Samples, decode, encode, resample
from mmtau.audio.tts import piper
from mmtau.audio.workers.hardware import usable_workers
from mmtau.audio.workers.jobs import encode_at_speech_level
from mmtau.audio.workers.pool import WORKER_ENVIRONMENT
from mmtau.fields import spoken_form, word_errors

MODEL = "openai/whisper-base"
CHANNELS = {"clean": ("clean", None), "phone, 10 dB": ("phone", 10)}
LONG_TURN_WORDS = 30
IN_A_RUN, WITHOUT_DRAFT = "mmtau run", "mmtau transcribe"

Recognizer = Callable[[Samples, str], str]
"""Transcribes a clip, given the text that was said."""


def recognizers(with_faster_whisper: bool) -> dict[str, Recognizer]:
    """Loads the recognisers, with the same weights and one thread each."""
    reference, ours = OpenAIWhisper(MODEL, "cpu"), Whisper(MODEL, "cpu")
    engines = {
        "openai-whisper": lambda clip, said: reference.transcribe_unfiltered(clip),
        IN_A_RUN: lambda clip, said: ours.transcribe(clip, draft=said),
        WITHOUT_DRAFT: lambda clip, said: ours.transcribe(clip),
    }
    if with_faster_whisper:
        engines["faster-whisper"] = load_faster_whisper()
    return engines


def load_faster_whisper() -> Recognizer:
    from faster_whisper import WhisperModel

    checkpoint = checkpoints.fetch(MODEL)
    folder = converted_folder(checkpoint, "ctranslate2")
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    files["tokenizer.json"] = (checkpoint.folder / "tokenizer.json").read_bytes()
    model = WhisperModel(MODEL, "cpu", compute_type="int8", cpu_threads=1, files=files)
    return lambda clip, said: "".join(part.text for part in model.transcribe(clip, "en")[0])


def long_turns(data: Path, count: int) -> list[str]:
    """Samples long turns of the callers in τ²-bench's recorded conversations."""
    turns = set()
    for file in (data / "tau2" / "recorded").glob("*.json"):
        if file.name.startswith("v1-"):
            continue
        for conversation in json.loads(file.read_bytes())["simulations"]:
            for message in conversation["messages"] or ():
                if message["role"] == "user":
                    turns.add(message.get("content") or "")
    # "###" marks a control word, such as ###STOP###.
    long = [turn for turn in turns if len(turn.split()) >= LONG_TURN_WORDS and "###" not in turn]
    return random.Random(0).sample(sorted(long), count)


def compare_recognizers(title: str, texts: list[str], engines: dict[str, Recognizer]) -> None:
    """Prints each recogniser's CPU time and word error rate (WER) on the texts."""
    voice = piper.Piper(speech_locale("en").voices["piper"]["caller"], "cpu")
    cpu = Counter()

    def timed(key, work, *arguments):
        started = time.process_time()
        result = work(*arguments)
        cpu[key] += time.process_time() - started
        return result

    # Warm up, so that loading isn't timed.
    for transcribe in engines.values():
        transcribe(resample(*voice.synthesize("Good morning.", "", 1)), "Good morning.")
    errors, seconds, changed = defaultdict(lambda: np.zeros(2)), 0.0, 0
    for seed, text in enumerate(texts):
        speech = timed("synthesis", voice.synthesize, spoken_form(text), "", 1)
        clean = np.pad(decode(encode_at_speech_level(resample(*speech))), RATE // 5)
        seconds += len(clean) / RATE
        for channel, setting in CHANNELS.items():
            degraded = timed("channel", load_channel(*setting).apply, clean, seed, {})
            clip = decode(encode(degraded))
            heard = {}
            for name, transcribe in engines.items():
                heard[name] = timed((channel, name), transcribe, clip, text)
                errors[channel, name] += word_errors(text, heard[name])
                print(f"{seed + 1}/{len(texts)} {channel}, {name}: {heard[name]}", file=sys.stderr)
            changed += heard[IN_A_RUN] != heard[WITHOUT_DRAFT]

    count = len(texts)
    print(f"\n{title}: {count} turns of {seconds / count:.1f} s on average")
    synthesis, effects = cpu["synthesis"] / count, cpu["channel"] / count
    print(f"CPU s a turn: synthesis {synthesis:.2f}, channel {effects:.3f}")
    print(f"Transcripts that the draft changed: {changed}")
    print("\n| Channel | Recogniser | CPU s a turn | Speed-up | WER % |\n|---|---|---|---|---|")
    for (channel, name), (wrong, words) in errors.items():
        spent = cpu[channel, name] / count
        ratio = cpu[channel, "openai-whisper"] / cpu[channel, name]
        print(f"| {channel} | {name} | {spent:.2f} | {ratio:.1f} | {100 * wrong / words:.1f} |")


def compare_runs(limit: int | None) -> None:
    """Times a voice run with an empty cache, then a full one, and compares transcripts."""
    cores = usable_workers("cpu")
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"MMTAU_CACHE_DIR": f"{folder}/cache", "MMTAU_NO_CACHE": ""}

        def mmtau(*arguments: str) -> str:
            command = [str(Path(sys.executable).with_name("mmtau")), *arguments]
            return subprocess.check_output(command, env=environment, text=True)

        def run(name: str) -> tuple[float, float, dict]:
            tasks = ["--limit", str(limit)] if limit else []
            started, spent = time.perf_counter(), children_cpu()
            mmtau("run", "--modality", "voice", *tasks, "--out", f"{folder}/{name}")
            wall, cpu = time.perf_counter() - started, children_cpu() - spent
            rows = mmtau("export", f"{folder}/{name}", "--format", "jsonl").splitlines()
            transcripts = {}
            for row in map(json.loads, rows):
                transcripts[row["id"]] = [(turn["said"], turn["heard"]) for turn in row["turns"]]
            return wall, cpu, transcripts

        (cold, cpu, first), (warm, _, second) = run("cold"), run("warm")
    turns = sum(map(len, first.values()))
    print(f"\nA voice run: {len(first)} conversations, {turns} turns")
    print(f"Cold: {cold:.1f} s, {cpu:.0f} CPU s, {cores} cores {cpu / cold / cores:.0%} busy")
    print(f"Warm: {warm:.1f} s, {cold / warm:.1f} times faster")
    print(f"Same transcripts: {first == second}")


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="+", choices=["short", "long", "run"])
    parser.add_argument("--data", type=Path, default=os.environ.get("MMTAU_TEST_DATA"))
    parser.add_argument("--every", type=int, default=1, help="take one short turn in this many")
    parser.add_argument("--faster-whisper", action="store_true", help="measure that package too")
    parser.add_argument("--turns", type=int, default=12, help="how many long turns")
    parser.add_argument("--limit", type=int, help="how many tasks in the run")
    options = parser.parse_args()
    if set(options.parts) != {"run"}:
        if not options.data:
            parser.error("short and long need --data")
        # Restart with the workers' settings, which are read only when a process starts.
        # PYTHONSAFEPATH keeps this folder's scripts from hiding modules of the same name.
        wanted = WORKER_ENVIRONMENT | {"PYTHONSAFEPATH": "1"}
        if not wanted.items() <= os.environ.items():
            os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | wanted)
        engines = recognizers(options.faster_whisper)
    if "short" in options.parts:
        texts = (options.data / "speech" / "utterances.txt").read_text("utf-8").splitlines()
        compare_recognizers("Short turns", texts[:: options.every], engines)
    if "long" in options.parts:
        compare_recognizers("Long turns", long_turns(options.data, options.turns), engines)
    if "run" in options.parts:
        compare_runs(options.limit)


if __name__ == "__main__":
    main()
