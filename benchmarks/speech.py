"""Measures the speech chain. docs/audio.md explains the method.

python benchmarks/speech.py short long --data DIR    recognisers, against openai-whisper
python benchmarks/speech.py run                      the demo's voice arm, cold and warm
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
from mmtau.audio.asr.conversion import converted
from mmtau.audio.asr.openai_whisper import OpenAIWhisper
from mmtau.audio.asr.whisper import Whisper
from mmtau.audio.effects.channel import load_channel
from mmtau.audio.sound import RATE, Samples, decode, encode, resample
from mmtau.audio.tts import piper
from mmtau.audio.workers.hardware import usable_workers
from mmtau.audio.workers.jobs import levelled
from mmtau.audio.workers.pool import WORKER_ENVIRONMENT
from mmtau.fields import spoken_form, word_errors

MODEL = "openai/whisper-base"
LINES = {"clean": ("clean", None), "phone, 10 dB": ("phone", 10)}
LONG_TURN_WORDS = 30


def recognizers() -> dict[str, Callable[[Samples], str]]:
    """The reference comes first. All have the same weights, one thread and the same allocator."""
    from faster_whisper import WhisperModel

    folder = converted(checkpoints.fetch(MODEL))
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    files["tokenizer.json"] = (checkpoints.fetch(MODEL).folder / "tokenizer.json").read_bytes()
    stock = WhisperModel(MODEL, "cpu", compute_type="int8", cpu_threads=1, files=files)
    return {
        "openai-whisper": OpenAIWhisper(MODEL, "cpu").transcribe_unfiltered,
        "faster-whisper": lambda clip: "".join(s.text for s in stock.transcribe(clip, "en")[0]),
        "mmtau": Whisper(MODEL, "cpu").transcribe,
    }


def long_turns(data: Path, count: int) -> list[str]:
    turns = set()
    for file in (data / "tau2" / "recorded").glob("*.json"):
        if not file.name.startswith("v1-"):
            talks = json.loads(file.read_bytes())["simulations"]
            messages = (message for talk in talks for message in talk["messages"] or ())
            turns |= {m.get("content") or "" for m in messages if m["role"] == "user"}
    long = sorted(t for t in turns if len(t.split()) >= LONG_TURN_WORDS and "###" not in t)
    return random.Random(0).sample(long, count)


def compare_recognizers(title: str, texts: list[str]) -> None:
    engines = recognizers()
    voice = piper.Piper(piper.VOICES["caller"], "cpu")
    cpu = Counter()

    def timed(key, work, *arguments):
        started = time.process_time()
        result = work(*arguments)
        cpu[key] += time.process_time() - started
        return result

    for transcribe in engines.values():
        transcribe(resample(*voice.synthesize("Good morning.", "", 1)))
    errors, seconds = defaultdict(lambda: np.zeros(2)), 0.0
    for seed, text in enumerate(texts):
        speech = timed("synthesis", voice.synthesize, spoken_form(text), "", 1)
        dry = np.pad(decode(levelled(resample(*speech))), RATE // 5)
        seconds += len(dry) / RATE
        for line, setting in LINES.items():
            clip = decode(encode(timed("line", load_channel(*setting).apply, dry, seed, {})))
            for name, transcribe in engines.items():
                heard = timed((line, name), transcribe, clip)
                errors[line, name] += word_errors(text, heard)
                print(f"{seed + 1}/{len(texts)} {line}, {name}: {heard}", file=sys.stderr)

    count = len(texts)
    print(f"\n{title}: {count} turns of {seconds / count:.1f} s on average")
    print(f"CPU s a turn: synthesis {cpu['synthesis'] / count:.2f}, line {cpu['line'] / count:.3f}")
    print("\n| Line | Recogniser | CPU s a turn | Speed-up | WER % |\n|---|---|---|---|---|")
    for (line, name), (wrong, words) in errors.items():
        spent, ratio = cpu[line, name] / count, cpu[line, "openai-whisper"] / cpu[line, name]
        print(f"| {line} | {name} | {spent:.2f} | {ratio:.1f} | {100 * wrong / words:.1f} |")


def compare_runs(limit: int | None) -> None:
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
            talks = {row["id"]: row["turns"] for row in map(json.loads, rows)}
            return wall, cpu, {k: [(t["said"], t["heard"]) for t in v] for k, v in talks.items()}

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
    parser.add_argument("--turns", type=int, default=12, help="how many long turns")
    parser.add_argument("--limit", type=int, help="how many tasks in the run")
    options = parser.parse_args()
    if set(options.parts) != {"run"}:
        if not options.data:
            parser.error("short and long need --data")
        # These are read only when a process starts. The last keeps this folder off the path.
        wanted = WORKER_ENVIRONMENT | {"PYTHONSAFEPATH": "1"}
        if not wanted.items() <= os.environ.items():
            os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | wanted)
    if "short" in options.parts:
        texts = (options.data / "speech" / "utterances.txt").read_text("utf-8").splitlines()
        compare_recognizers("Short turns", texts)
    if "long" in options.parts:
        compare_recognizers("Long turns", long_turns(options.data, options.turns))
    if "run" in options.parts:
        compare_runs(options.limit)


if __name__ == "__main__":
    main()
