"""Measures what the report of a large run costs to build, and how soon a browser shows it.

Run `python benchmarks/report.py [--conversations N] [--keep DIR]`. It exits with 1 if a figure
misses its target. The reference pair has a few real text conversations. These are then copied to
trials and voice conditions, with seeded mishearings in most of the caller's turns.
"""

import argparse
import itertools
import math
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import mmtau
from mmtau.judges.case import Case, Judgement
from mmtau.judges.checks import check
from mmtau.judges.rules import label
from mmtau.records import EventLog, Grade
from mmtau.store import read_run, write_run
from mmtau.store.manifest import Trial

# Each is a channel and its SNR. The first is text.
CHANNELS = [(None, None), ("clean", None), ("phone", 20.0), ("phone", 10.0), ("phone", 0.0)]
TRIALS = 8
MISHEARD_WORDS = 0.15
VOICE_PASS_RATE = 0.75
TARGETS = {"build, CPU s": 60, "build, peak MB": 1024, "first screen, s": 2}
# JavaScript that gives the milliseconds until the page first showed any content.
FIRST_PAINT = """() => new Promise(done => new PerformanceObserver(found => {
    for (const paint of found.getEntriesByName("first-contentful-paint")) done(paint.startTime);
}).observe({type: "paint", buffered: true}))"""


def misheard(turn, rng):
    """The turn as if it were spoken. Some of a caller's words are heard with shuffled letters."""

    def garble(match):
        word = match[0]
        return "".join(rng.sample(word, len(word))) if rng.random() < MISHEARD_WORDS else word

    heard = re.sub(r"\w+", garble, turn.said) if turn.speaker == "caller" else turn.said
    audio = f"audio/00/{rng.getrandbits(88):022x}.flac"
    return turn.model_copy(update={"heard": heard, "audio": audio, "audio_seconds": 4.0})


def copy_to(original, trial, rng):
    """A text conversation, copied to another trial. In voice it is misheard, and may fail."""
    update = {"id": trial.id, "condition": trial.condition, "trial": trial.number}
    if trial.condition.channel:
        update["events"] = EventLog.from_turns(misheard(turn, rng) for turn in original.turns)
        if rng.random() >= VOICE_PASS_RATE:
            update["grade"] = Grade(success=False)
    return original.model_copy(update=update)


def on_channel(condition, channel, snr):
    modality = "voice" if channel else "text"
    return condition.model_copy(update={"modality": modality, "channel": channel, "snr": snr})


def make_run(folder, size):
    """Stores a run of `size` conversations, copied from a small run in text."""
    tasks_per_domain = math.ceil(size / (2 * TRIALS * len(CHANNELS)))
    small_run = mmtau.run(
        domain="telecom,retail", limit=tasks_per_domain, modality="text", out=folder / "seed"
    )
    with read_run(small_run.folder) as source, write_run(folder) as store:
        tasks, originals = source.tasks(), list(source.conversations())
        [rules] = source.raters()
        setups = [
            setup.model_copy(update={"condition": on_channel(setup.condition, *channel)})
            for setup, channel in itertools.product(source.condition_setups(), CHANNELS)
        ]
        copies = []
        for number, original, channel in itertools.product(range(TRIALS), originals, CHANNELS):
            trial = Trial(on_channel(original.condition, *channel), original.task_id, number)
            copies.append((original, trial))
        copies = copies[:size]
        planned_tasks = [(domain, task, False) for (domain, _), task in tasks.items()]
        store.set_plan(source.manifest(), setups, planned_tasks, [trial for _, trial in copies])
        store.add_rater(rules)
        rng = random.Random(0)
        for original, trial in copies:
            conversation = copy_to(original, trial, rng)
            case = Case(conversation, tasks[trial.condition.domain, trial.task_id], "")
            store.add_conversation(conversation, check(case))
            store.add_judgement(rules, conversation.id, Judgement(label(case)))


def build(folder):
    """Measures `mmtau report`, in a process of its own."""
    command = [sys.executable, "-m", "mmtau", "report", str(folder)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("mmtau report failed")
    return {
        "build, CPU s": usage.ru_utime + usage.ru_stime,
        "build, peak MB": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        "page, MB": (folder / "report.html").stat().st_size / 2**20,
    }


def browse(folder):
    """Times the first screen, the list, a search and an open conversation in Chromium."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto((folder / "report.html").resolve().as_uri(), wait_until="commit")
        figures = {"first screen, s": page.evaluate(FIRST_PAINT) / 1000}

        def reached(name, selector):
            nonlocal started
            page.wait_for_selector(selector, timeout=120_000)
            figures[f"{name}, s"] = time.perf_counter() - started
            started = time.perf_counter()

        page.evaluate("location.hash = '#conversations'")
        reached("list, from opening", "#list a")
        page.fill("[name=q]", "gigabytes")
        reached("first search", "#count:has-text(' of ')")
        page.click("#list a")
        reached("one conversation", ".turn")
        return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=10_000)
    parser.add_argument("--keep", type=Path, help="a folder for the run, which is used again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        if not (folder / "run.sqlite").exists():
            make_run(folder, options.conversations)
        figures = build(folder) | browse(folder)
    for name, figure in figures.items():
        target = f"  (target: under {TARGETS[name]})" if name in TARGETS else ""
        print(f"{name:24}{figure:8.2f}{target}")
    return any(figures[name] >= target for name, target in TARGETS.items())


if __name__ == "__main__":
    sys.exit(main())
