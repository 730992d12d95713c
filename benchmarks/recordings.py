"""Measures how well, how fast and in how much memory `mmtau import` reads recordings.

python benchmarks/recordings.py accuracy [--limit 6] [--runs RUN ...] [--keep DIR]
python benchmarks/recordings.py memory [--recording FILE]

`accuracy` exports duplex calls as stereo audio, imports them, and compares the two runs. It
simulates the calls on `phone` and `cafe` with mixed speakers, unless `--runs` names some.
`memory` imports 12 minutes and 2 hours of a call that repeats, with the line's noise in between.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile

from mmtau.metrics.turn_taking import call_timing
from mmtau.records import Conversation, Turn
from mmtau.store import read_run

_SECONDS_BETWEEN_CALLS = 720


@dataclass(frozen=True)
class Cost:
    """What one command took."""

    wall_seconds: float
    cpu_seconds: float
    """Its speech workers' time is included."""


@dataclass
class Comparison:
    """Simulated calls against their imported recordings."""

    calls: int = 0
    turns: int = 0
    recovered: int = 0
    false_turns: int = 0
    errors_ms: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """How far each start and end is from the truth, by speaker."""
    true_waits_ms: list[int] = field(default_factory=list)
    found_waits_ms: list[int] = field(default_factory=list)

    def add(self, simulated: Conversation, imported: Conversation) -> None:
        """A turn is recovered if an imported turn covers over half of what the two cover."""
        self.calls += 1
        found = [turn for turn in imported.turns if turn.start_ms is not None]
        for turn in simulated.turns:
            if turn.start_ms is None or not turn.said:
                continue
            self.turns += 1
            match = max(found, key=lambda each: overlap(turn, each))
            if overlap(turn, match) > 0.5:
                self.recovered += 1
                (start, end), (found_start, found_end) = span(turn), span(match)
                self.errors_ms[turn.speaker] += [abs(found_start - start), abs(found_end - end)]
        sounds = simulated.events.sounds
        self.false_turns += sum(not any(overlap(each, true) for true in sounds) for each in found)
        self.true_waits_ms += waits(simulated)
        self.found_waits_ms += waits(imported)

    def __str__(self) -> str:
        caller, agent = self.errors_ms["caller"], self.errors_ms["agent"]
        return (
            f"{self.calls} calls: {self.recovered} of {self.turns} turns recovered "
            f"({self.recovered / self.turns:.1%}), {self.false_turns} false; median boundary error "
            f"{np.median(caller + agent):.0f} ms (caller {np.median(caller):.0f}, agent "
            f"{np.median(agent):.0f}); response_p50 {np.median(self.found_waits_ms):.0f} ms, "
            f"truly {np.median(self.true_waits_ms):.0f}"
        )


def span(turn: Turn) -> tuple[int, int]:
    return turn.start_ms or 0, turn.end_ms or 0


def overlap(one: Turn, other: Turn) -> float:
    """The time that two turns of one speaker share, as a share of the time that they span."""
    (start, end), (other_start, other_end) = span(one), span(other)
    shared = min(end, other_end) - max(start, other_start)
    if one.speaker != other.speaker or shared <= 0:
        return 0
    return shared / (max(end, other_end) - min(start, other_start))


def waits(call: Conversation) -> list[int]:
    return [each.wait_ms for each in call_timing(call).responses if each.was_heard]


def mmtau(*arguments: object) -> Cost:
    started, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "mmtau", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    cpu = after.children_user + after.children_system
    return Cost(time.perf_counter() - started, cpu - before.children_user - before.children_system)


def conversations(run: Path) -> list[Conversation]:
    with read_run(run) as store:
        return list(store.conversations())


def simulate(folder: Path, limit: int, channels: str) -> Path:
    flags = ["--modality", "voice", "--turn-taking", "duplex", "--speakers", "mixed"]
    mmtau("run", *flags, "--channel", channels, "--limit", limit, "--out", folder / "simulated")
    return folder / "simulated"


def accuracy(folder: Path, runs: list[Path]) -> None:
    for run in runs:
        mmtau("export", run, "--audio", folder / "audio")
    cost = mmtau("import", folder / "audio", "--out", folder / "imported")
    imported = {call.task_id: call for call in conversations(folder / "imported")}
    groups = defaultdict[tuple[str | None, str], Comparison](Comparison)
    for run in runs:
        for call in conversations(run):
            if call.recording:
                groups[call.condition.channel, call.condition.domain].add(call, imported[call.id])
    for (channel, domain), comparison in groups.items():
        print(f"{domain} on {channel}, {comparison}")
    seconds = sum(soundfile.info(file).duration for file in (folder / "audio").iterdir())
    print(
        f"{seconds:.0f} s of calls took {cost.cpu_seconds:.0f} CPU seconds "
        f"({seconds / cost.cpu_seconds:.1f} times real time on one core), and "
        f"{cost.wall_seconds:.0f} s by the clock ({seconds / cost.wall_seconds:.1f} times)"
    )


def memory(folder: Path, recording: Path) -> None:
    peaks = []
    for minutes in (12, 120):
        file = folder / f"{minutes}.wav"
        write_long_call(file, recording, minutes * 60)
        peaks.append(peak_megabytes("import", file, "--out", folder / f"run-{minutes}"))
        print(f"{minutes} minutes: {peaks[-1]:.0f} MB")
    print(f"ratio {peaks[1] / peaks[0]:.2f}")


def write_long_call(path: Path, recording: Path, seconds: int) -> None:
    call, rate = soundfile.read(recording)
    rng = np.random.default_rng(0)
    with soundfile.SoundFile(path, "w", rate, channels=2) as file:
        for _ in range(seconds // _SECONDS_BETWEEN_CALLS):
            file.write(call)
            for _ in range(_SECONDS_BETWEEN_CALLS - len(call) // rate):
                file.write(rng.normal(0, [0.003, 0], (rate, 2)))


def peak_megabytes(*arguments: object) -> float:
    """The most memory of the process that reads the file. A worker gets only one clip at a time."""
    script = (
        "import resource, sys; from mmtau.cli import main; assert not main(sys.argv[1:]); "
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, *map(str, arguments)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return int(printed.split()[-1]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "memory"])
    parser.add_argument("--limit", type=int, default=6)
    parser.add_argument("--runs", type=Path, nargs="+")
    parser.add_argument("--recording", type=Path)
    parser.add_argument("--keep", type=Path, help="A new folder in which to keep what it makes.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = options.keep or Path(name)
        folder.mkdir(exist_ok=True)
        if options.measure == "accuracy":
            accuracy(folder, options.runs or [simulate(folder, options.limit, "phone,cafe")])
        elif options.recording:
            memory(folder, options.recording)
        else:
            run = simulate(folder, 1, "phone")
            memory(folder, run / str(conversations(run)[0].recording))


if __name__ == "__main__":
    main()
