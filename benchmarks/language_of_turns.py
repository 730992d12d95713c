"""Counts the turns whose language `fields.language_of` tells rightly, wrongly or not at all.

python benchmarks/language_of_turns.py [--data DIR]

The turns of agent_turns_by_language.yaml are model-written. With --data, the English turns of the
agents in DIR/tau2/recorded are counted too. The exit status is 1 if over 1% of a row is wrong.
"""

import argparse
import json
import sys
from pathlib import Path

import yaml

from mmtau.fields import language_of

WRITTEN = Path(__file__).with_name("agent_turns_by_language.yaml")


def recorded_turns(data: Path) -> list[str]:
    turns = []
    for file in sorted((data / "tau2" / "recorded").glob("[!v]*.json")):
        for simulation in json.loads(file.read_text())["simulations"]:
            for message in simulation.get("messages") or ():
                if message["role"] == "assistant" and message.get("content"):
                    turns.append(message["content"])
    return list(dict.fromkeys(turns))


def is_accurate(title: str, language: str, turns: list[str]) -> bool:
    """Prints one row, and each turn that is given the wrong language."""
    told = [(language_of(turn), turn) for turn in turns]
    unsure = sum(found is None for found, _ in told)
    wrong = [(found, turn) for found, turn in told if found not in (language, None)]
    right = len(turns) - unsure - len(wrong)
    print(f"{title:12} {right:5} right {unsure:4} unsure {len(wrong):3} wrong")
    for found, turn in wrong:
        print(f"    {found}: {turn[:100]!r}")
    return len(wrong) <= 0.01 * len(turns)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    data = parser.parse_args().data
    written = yaml.safe_load(WRITTEN.read_text(encoding="utf-8"))
    results = [is_accurate(language, language, turns) for language, turns in written.items()]
    if data:
        results.append(is_accurate("en, recorded", "en", recorded_turns(data)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
