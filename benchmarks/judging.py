"""Measures the speed of the rules judge, and the accuracy of any judge.

speed     the checks, the rules and all metrics on 1,000 conversations
planted   a judge against conversations whose labels are known by construction
recorded  the rules on real models' conversations, and against the causes of failure in Microsoft's
          AgentRx (MIT)

natural_calls.py compares the rules with labels of natural calls.
"""

import argparse
import asyncio
import json
import os
import time
from collections import Counter, defaultdict
from itertools import cycle, islice
from pathlib import Path

from mmtau.analysis.agreement.ratings import LABELS, Rated, Raters, flatten
from mmtau.analysis.agreement.results import measure_agreement
from mmtau.analysis.results.measuring import measure
from mmtau.ingest.tau2.importing import import_results
from mmtau.judges import rules
from mmtau.judges.case import Case
from mmtau.judges.catalog import make_judge
from mmtau.judges.checks import check
from mmtau.judges.planted import planted_cases
from mmtau.judges.settings import JudgeSettings
from mmtau.records import Assessment
from mmtau.stats.intervals import wilson

CONVERSATIONS = 1000
AGENTRX = "v1-retail-agentrx-failed"
# AgentRx's categories that have a counterpart here. It blames an underspecified intent on the user.
COUNTERPARTS = {
    "Misinterpretation of Tool Output": {"wrong_information"},
    "Invalid Invocation": {"wrong_information"},
    "Instruction Adherence Failure": {"wrong_decision"},
    "Intent Plan Misalignment": {"wrong_decision", "partly_resolved"},
    "Underspecified User Intent": {"caller_fault"},
}


def recorded_cases(data):
    """The recorded conversations of real models, by file, task and trial."""
    cases = {}
    for path in sorted((data / "tau2" / "recorded").glob("*.json")):
        imported = import_results([path], data / "tau2" / "data")
        for each in imported.conversations:
            task = imported.tasks[each.condition.domain, each.task_id]
            policy = imported.setups[each.condition].full_policy
            cases[path.stem, each.task_id, each.trial] = Case(each, task, policy)
    return cases


def speed(arguments):
    """Prints the CPU time of judging and of the metrics."""
    sets = {"planted, in voice": [one.case for one in planted_cases(0, CONVERSATIONS)]}
    if arguments.data:
        sets["recorded, in text"] = recorded_cases(arguments.data).values()
    print(f"CPU seconds for {CONVERSATIONS:,} conversations")
    print(f"{'':<20}{'turns':>7}{'checks and rules':>18}{'metrics':>9}{'in all':>8}")
    for name, given in sets.items():
        cases = []
        for trial, case in enumerate(islice(cycle(given), CONVERSATIONS)):
            conversation = case.conversation.model_copy(update={"id": str(trial), "trial": trial})
            cases.append(Case(conversation, case.task, ""))
        start = time.process_time()
        assessed = [
            Assessment(conversation=case.conversation, checks=check(case), labels=rules.label(case))
            for case in cases
        ]
        judged = time.process_time() - start
        measure(assessed)
        whole = time.process_time() - start
        turns = sum(len(case.turns) for case in cases)
        print(f"{name:<20}{turns:>7}{judged:>18.1f}{whole - judged:>9.1f}{whole:>8.1f}")


def planted(arguments):
    """Prints how often a judge agrees with the true labels of planted conversations."""
    given = {"model": arguments.judge, "api_base": arguments.api_base}
    judge = make_judge(JudgeSettings(**given | json.loads(arguments.settings)))
    cases = planted_cases(arguments.seed, arguments.count)
    judgements = asyncio.run(judge_each(judge, cases))
    failures = Counter(judgement.failure for judgement in judgements if judgement.failure)
    for failure, count in failures.items():
        print(f"{count} unjudged: {failure}")
    pairs = []
    for one, judgement in zip(cases, judgements, strict=True):
        if judgement.labels:
            pairs.append((one, judgement.labels))
    print(f"{judge.name} judged {len(pairs)} of {len(cases)} conversations")
    if not pairs:
        raise SystemExit(3)
    outcomes = defaultdict(list)
    for one, labels in pairs:
        ratings = flatten(labels)
        for (unit, label), true in flatten(one.truth).items():
            rating = ratings.get((unit, label))
            outcomes[label].append(None if rating is None else rating.value == true.value)
    print_agreement({label: outcomes[label] for label in LABELS if label in outcomes})
    rated = (
        Rated(one.case.conversation, check(one.case), {judge.name: [labels], "truth": [one.truth]})
        for one, labels in pairs
    )
    [record] = measure_agreement(rated, Raters([judge.name], truth="truth")).judges
    print(f"\n{'finding':<36}{'precision':>24}{'recall':>24}{'unknown':>9}")
    for found in record.detections:
        shares = "".join(f"{estimate(share):>24}" for share in (found.precision, found.recall))
        print(f"{f'{found.label} = {found.value}':<36}{shares}{found.unknown:>9.0%}")


async def judge_each(judge, cases):
    """Judges the cases one at a time, so that a local server can cache their common prefix."""
    return [await judge.judge(one.case, 0) for one in cases]


def recorded(arguments):
    """Prints the rules' findings on consent and on causes of failure in recorded conversations."""
    if not arguments.data:
        raise SystemExit("give --data, or set MMTAU_TEST_DATA")
    labels = {key: rules.label(case) for key, case in recorded_cases(arguments.data).items()}
    consents = Counter()
    for found in labels.values():
        consents.update(call.confirmed for call in found.irreversible_calls)
    print(
        f"{len(labels)} conversations; irreversible calls: {consents[True]} confirmed,"
        f" {consents[False]} unconfirmed, {consents[None]} unknown"
    )
    causes = {task: found.cause for (file, task, _), found in labels.items() if file == AGENTRX}
    compare_causes(causes, arguments.data / "labels" / "agentrx-tau-retail-failures.json")


def compare_causes(causes, path):
    """Prints the rules' causes of failure beside the root causes in AgentRx's file."""
    table = defaultdict(Counter)
    for failed in json.loads(path.read_text("utf-8")):
        categories = {f["failure_id"]: f["failure_category"] for f in failed["failures"]}
        category = categories[failed["root_cause"]["failure_id"]]
        table[category][causes[str(failed["trajectory_id"])] or "unknown"] += 1
    print(f"\n{'root cause in AgentRx':<34}{'match':>7}  causes by the rules")
    for category, found in sorted(table.items(), key=lambda item: -item[1].total()):
        matches = sum(found[cause] for cause in COUNTERPARTS.get(category, ()))
        shown = f"{matches}/{found.total()}" if category in COUNTERPARTS else "-"
        listed = ", ".join(f"{cause} {count}" for cause, count in found.most_common())
        print(f"{category:<34}{shown:>7}  {listed}")


def print_agreement(outcomes):
    """Prints a row for each label. An outcome is whether the judge agreed, or None if unknown."""
    print(f"\n{'label':<30}{'agree':>7}{'differ':>8}{'unknown':>9}  agreement where known")
    for label, found in outcomes.items():
        agree, differ = found.count(True), found.count(False)
        known = agree + differ
        share = "{:.2f} [{:.2f}, {:.2f}]".format(*wilson(agree / known, known)) if known else "-"
        print(f"{label:<30}{agree:>7}{differ:>8}{found.count(None):>9}  {share}")


def estimate(share):
    """A share with its interval, as text."""
    if share.value is None:
        return "-"
    return f"{share.value:.2f} [{share.low:.2f}, {share.high:.2f}]"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = {part.__name__: part for part in (speed, planted, recorded)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("--data", type=Path, default=os.environ.get("MMTAU_TEST_DATA"))
    parser.add_argument("--judge", default="rules")
    parser.add_argument("--api-base")
    parser.add_argument("--settings", default="{}", help="more of the judge's settings, as JSON")
    parser.add_argument("--count", type=int, default=480)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    parts[arguments.part](arguments)


if __name__ == "__main__":
    main()
