"""Whether time and memory stay flat when a run or an import is ten times its usual size.

    python -m benchmarks.scale [CASE ...] [--times 10]

Each size runs in a new process, from the command line to the written report, after a small command
of the same kind has paid for the imports. Speech engines are stand-ins in that process, since a
real one gets one clip at a time however large the run is. It exits with 1 if a ratio is too high.
"""

import argparse
import json
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import soundfile

from mmtau.audio.sound import RATE
from tests.support.commands import mmtau
from tests.support.duplex import planted_flags
from tests.support.recordings import stereo, write_call
from tests.support.speech import TELLER, QuickPool, speech_in

HIGHEST_RATIO = 1.25
_WARM_UP_SIZE = 2


def text_run(folder, size):
    return ["run", "--modality", "text", "--limit", size]


def duplex_run(folder, size):
    return ["run", "--modality", "voice", *planted_flags("answers after 0.8 s"), "--limit", size]


def recordings(folder, size):
    call = stereo()
    for number in range(size):
        # Each starts a little later, or it would be skipped as a copy.
        write_call(folder / f"{number}.wav", call[8 * number :])
    return ["import", folder, "--asr", TELLER, "--redact"]


def long_recording(folder, minutes):
    call = stereo(seconds=12)
    with soundfile.SoundFile(folder / "long.wav", "w", RATE, channels=2) as file:
        for _ in range(5 * minutes):
            file.write(call)
    return ["import", folder, "--asr", TELLER, "--redact"]


def transcripts(folder, size):
    """Every fifth file is unusable."""
    for number in range(size):
        content = "" if number % 5 == 4 else _chat(number, exchanges=5)
        (folder / f"{number}.json").write_text(content)
    return ["import", folder]


def one_file_of_calls(folder, size):
    chats = (_chat(number, exchanges=5) for number in range(size))
    (folder / "calls.jsonl").write_text("\n".join(chats))
    return ["import", folder]


def long_transcript(folder, turns):
    (folder / "long.json").write_text(_chat(0, exchanges=turns // 2))
    return ["import", folder, "--redact"]


def _chat(number, exchanges):
    messages = []
    for exchange in range(exchanges):
        order = 4_000_000 + 7919 * number + 131 * exchange
        messages += [
            {"role": "user", "content": f"My order {order} is late, and I'd like to know why."},
            {"role": "assistant", "content": f"I'm sorry. Order {order} arrives on Monday."},
        ]
    return json.dumps({"messages": messages})


@dataclass(frozen=True)
class Case:
    prepare: Callable[[Path, int], list]
    """Writes the input of a size into a folder, and returns the command."""
    usual_size: int
    unit: str


CASES = {
    "text": Case(text_run, 100, "conversation"),
    "duplex": Case(duplex_run, 20, "call"),
    "recordings": Case(recordings, 20, "file"),
    "long-recording": Case(long_recording, 10, "minute"),
    "transcripts": Case(transcripts, 500, "file"),
    "one-file": Case(one_file_of_calls, 500, "call"),
    "long-transcript": Case(long_transcript, 200, "turn"),
}


def prepare(case, size, folder):
    (folder / "input").mkdir(parents=True)
    return [*case.prepare(folder / "input", size), "--out", folder / "run"]


def measure(warm_up, command):
    """The CPU seconds of the command, and this process's peak of memory in MB."""
    with speech_in(QuickPool()):
        mmtau(*warm_up)
        started = time.process_time()
        outcome = mmtau(*command)
    assert outcome.status == 0, outcome.err
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - started, peak / (2**20 if sys.platform == "darwin" else 2**10)


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def cost(case, size):
    """The CPU milliseconds for each unit, and the peak of memory."""
    with tempfile.TemporaryDirectory() as name:
        os.environ["MMTAU_CACHE_DIR"] = f"{name}/cache"
        # Not in this process, whose peak of memory a child would inherit.
        warm_up = in_new_process(prepare, case, _WARM_UP_SIZE, Path(name, "small"))
        command = in_new_process(prepare, case, size, Path(name, "large"))
        seconds, peak = in_new_process(measure, warm_up, command)
    return 1000 * seconds / size, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; by default all")
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    ratios = []
    for name in options.cases or CASES:
        case = CASES[name]
        small, large = case.usual_size, options.times * case.usual_size
        (small_ms, small_mb), (large_ms, large_mb) = cost(case, small), cost(case, large)
        ratios += [large_ms / small_ms, large_mb / small_mb]
        print(
            f"{name}, {small:,} and {large:,} {case.unit}s: CPU for each {small_ms:.1f} and "
            f"{large_ms:.1f} ms (ratio {ratios[-2]:.2f}); peak memory {small_mb:.0f} and "
            f"{large_mb:.0f} MB (ratio {ratios[-1]:.2f})",
            flush=True,
        )
    return max(ratios) > HIGHEST_RATIO


if __name__ == "__main__":
    sys.exit(main())
