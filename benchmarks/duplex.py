"""Compares the cost of a duplex run with that of a strict one, each from an empty speech cache.

python benchmarks/duplex.py [--domain telecom] [--channel phone] [--limit 12]

Both have the reference pair and the studio voice. The duplex run is then repeated from the full
cache, one call at a time, to check that its events are the same.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import soundfile

from mmtau.records import Conversation
from mmtau.store import read_run


@dataclass(frozen=True)
class Measurement:
    """One run, and what it took in this process's children."""

    folder: Path
    wall_seconds: float
    cpu_seconds: float
    conversations: list[Conversation]

    @property
    def call_seconds(self) -> float:
        recordings = [each.recording for each in self.conversations if each.recording]
        return sum(soundfile.info(self.folder / path).duration for path in recordings)


def measure(folder: Path, cache: Path, *flags: str) -> Measurement:
    environment = os.environ | {"MMTAU_CACHE_DIR": str(cache), "MMTAU_NO_CACHE": ""}
    command = [sys.executable, "-m", "mmtau", "run", "--modality", "voice", *flags]
    started, spent = time.perf_counter(), children_cpu()
    subprocess.run([*command, "--out", str(folder)], env=environment, check=True, stdout=sys.stderr)
    wall, cpu = time.perf_counter() - started, children_cpu() - spent
    with read_run(folder) as store:
        conversations = sorted(store.conversations(), key=lambda each: each.id)
    return Measurement(folder, wall, cpu, conversations)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_table(runs: dict[str, Measurement]) -> None:
    print("| Run | Passed | Turns | CPU s | Wall s |\n|---|---|---|---|---|")
    for name, run in runs.items():
        passed = sum(bool(each.success) for each in run.conversations)
        turns = sum(len(each.turns) for each in run.conversations)
        print(
            f"| {name} | {passed} of {len(run.conversations)} | {turns} "
            f"| {run.cpu_seconds:.0f} | {run.wall_seconds:.0f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--domain", default="telecom")
    parser.add_argument("--channel", default="phone")
    parser.add_argument("--limit", default="12", help="how many tasks")
    options = parser.parse_args()
    strict_flags = (
        "--domain",
        options.domain,
        "--channel",
        options.channel,
        "--limit",
        options.limit,
    )
    flags = (*strict_flags, "--turn-taking", "duplex")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        strict = measure(folder / "strict", folder / "strict-cache", *strict_flags)
        cold = measure(folder / "cold", folder / "duplex-cache", *flags)
        warm = measure(folder / "warm", folder / "duplex-cache", *flags, "--concurrency", "1")
        seconds = cold.call_seconds

    print_table({"Strict": strict, "Duplex": cold, "Duplex, from the cache": warm})
    print(f"\nDuplex takes {cold.cpu_seconds / strict.cpu_seconds:.2f} times the CPU of strict.")
    print(
        f"It held {seconds:.0f} s of calls: {seconds / cold.cpu_seconds:.1f} s a CPU second, "
        f"and {seconds / cold.wall_seconds:.1f} s a second on the wall."
    )
    print(f"Same events and recordings from the cache: {cold.conversations == warm.conversations}")


if __name__ == "__main__":
    main()
