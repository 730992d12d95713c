"""What the report of a large run costs to build, and how soon a browser shows it.

Run `python benchmarks/report.py [--conversations N] [--keep DIR]`. It exits with 1 if a figure
misses its target. The reference pair holds real text conversations, which are then copied to
trials and voice conditions, with seeded mishearings in most of the caller's turns.
"""

import argparse
import itertools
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
from mmtau.records import Grade
from mmtau.store import read_run, write_run
from mmtau.store.manifest import Trial

LINES = [(None, None), ("clean", None), ("phone", 20.0), ("phone", 10.0), ("phone", 0.0)]
TRIALS = 8
TARGETS = {"build, CPU s": 60, "build, peak MB": 1024, "first screen, s": 2}
FIRST_PAINT = """() => new Promise(done => new PerformanceObserver(found => {
    for (const paint of found.getEntriesByName("first-contentful-paint")) done(paint.startTime);
}).observe({type: "paint", buffered: true}))"""


def misheard(turn, rng):
    def garble(word):
        return "".join(rng.sample(word[0], len(word[0]))) if rng.random() < 0.15 else word[0]

    heard = re.sub(r"\w+", garble, turn.said) if turn.speaker == "caller" else turn.said
    audio = f"audio/00/{rng.getrandbits(88):022x}.flac"
    return turn.model_copy(update={"heard": heard, "audio": audio, "audio_seconds": 4.0})


def copied(held, condition, trial, rng):
    update = {
        "id": Trial(condition, held.task_id, trial).id,
        "condition": condition,
        "trial": trial,
    }
    if condition.channel:
        update["turns"] = tuple(misheard(turn, rng) for turn in held.turns)
        update["grade"] = held.grade if rng.random() < 0.75 else Grade(success=False)
    return held.model_copy(update=update)


def on_line(condition, channel, snr):
    modality = "voice" if channel else "text"
    return condition.model_copy(update={"modality": modality, "channel": channel, "snr": snr})


def make_run(folder, conversations):
    per_domain = -(-conversations // (2 * TRIALS * len(LINES)))
    seed = mmtau.run(
        domain="telecom,retail", limit=per_domain, modality="text", out=folder / "seed"
    )
    with read_run(seed.folder) as source, write_run(folder) as store:
        tasks, originals, [rules] = source.tasks(), list(source.conversations()), source.raters()
        arms = [
            arm.model_copy(update={"condition": on_line(arm.condition, *line)})
            for arm, line in itertools.product(source.condition_setups(), LINES)
        ]
        plan = [
            (held, on_line(held.condition, *line), trial)
            for trial, held, line in itertools.product(range(TRIALS), originals, LINES)
        ][:conversations]
        trials = [Trial(condition, held.task_id, trial) for held, condition, trial in plan]
        store.set_plan(
            source.manifest(), arms, [(d, t, False) for (d, _), t in tasks.items()], trials
        )
        store.add_rater(rules)
        rng = random.Random(0)
        for entry in plan:
            held = copied(*entry, rng)
            case = Case(held, tasks[held.condition.domain, held.task_id], "")
            store.add_conversation(held, check(case))
            store.add_judgement(rules, held.id, Judgement(label(case)))


def build(folder):
    """The whole command, in a process of its own."""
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
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto((folder / "report.html").resolve().as_uri(), wait_until="commit")
        figures = {"first screen, s": page.evaluate(FIRST_PAINT) / 1000}

        def reached(name, selector):
            nonlocal started
            page.wait_for_selector(selector, timeout=120_000)
            figures[f"{name}, s"], started = time.perf_counter() - started, time.perf_counter()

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
