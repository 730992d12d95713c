"""Compares the rules judge with a model's labels of natural calls.

    python benchmarks/natural_calls.py benchmarks/judging_labels/development.yaml --data DIR

It prints the agreement on each label, three metrics by the labels and by the rules, and how the
rules judged consent. `natural_labels.py` says where the calls and their labels come from.
"""

import argparse
import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from natural_labels import STRONG_MODEL, LabelledCall, load_labelled_calls

from mmtau.analysis.agreement.ratings import LABELS, Rating, flatten
from mmtau.judges import rules
from mmtau.judges.checks import check
from mmtau.metrics.estimates import Estimator
from mmtau.metrics.samples import Sample
from mmtau.metrics.scoring import load_scoring
from mmtau.metrics.tally import Tally, tally
from mmtau.records import Assessment, Condition, Labels
from mmtau.stats.agreement import cohen_kappa

METRICS = {"mm_tap": "mm-tap", "te": "turn efficiency", "ues": "user effort"}
# These describe an error, so the rules have no answer where they found none.
ERROR_DETAILS = ("error_source", "error_noticed", "error_repaired")


class Pair(NamedTuple):
    """One label of one turn, tool call or conversation, as both raters gave it."""

    call: LabelledCall
    unit: str
    label: str
    reference: Rating
    by_rules: Rating | None
    """None if the rules said unknown."""


@dataclass(frozen=True)
class JudgedCall:
    """A labelled call, with the rules' labels and what the metrics count by each rater."""

    call: LabelledCall
    by_rules: Labels
    reference_tally: Tally
    rules_tally: Tally

    @property
    def origin(self) -> str:
        return STRONG_MODEL if self.call.source == STRONG_MODEL else "recorded"

    @property
    def condition(self) -> Condition:
        return self.call.case.conversation.condition


def judge(call: LabelledCall) -> JudgedCall:
    by_rules, checks = rules.label(call.case), check(call.case)
    # Metrics group calls by task id, and the ids of different sources and domains can be equal.
    conversation = call.case.conversation
    task_id = f"{call.source} {conversation.condition.domain} {conversation.task_id}"
    renamed = conversation.model_copy(update={"task_id": task_id})
    reference_tally = tally(Assessment(conversation=renamed, checks=checks, labels=call.labels))
    rules_tally = tally(Assessment(conversation=renamed, checks=checks, labels=by_rules))
    return JudgedCall(call, by_rules, reference_tally, rules_tally)


def pair_labels(judged: list[JudgedCall]) -> list[Pair]:
    """Every reference label, beside the rules' label of the same thing."""
    pairs = []
    for one in judged:
        by_rules = flatten(one.by_rules)
        for (unit, label), reference in flatten(one.call.labels).items():
            rating = by_rules.get((unit, label))
            if rating is not None or label not in ERROR_DETAILS:
                pairs.append(Pair(one.call, unit, label, reference, rating))
    return pairs


def kappa(known: list[Pair]) -> str:
    """Cohen's kappa with its 95% interval, which allows for labels of one call being alike."""
    if not known:
        return "-"
    values = [[str(pair.reference.value), str(pair.by_rules.value)] for pair in known]
    codes = np.unique(values, return_inverse=True)[1].reshape(-1, 2)
    calls = np.unique([pair.call.name for pair in known], return_inverse=True)[1]
    interval = cohen_kappa(codes[:, 0], codes[:, 1], calls)
    return "{:.2f} [{:.2f}, {:.2f}]".format(*interval) if interval else "-"


def print_agreement(pairs: list[Pair]) -> None:
    print(f"\n{'label':<22}{'labels':>7}{'differ':>8}{'unknown':>9}  kappa where known")
    for label in LABELS:
        found = [pair for pair in pairs if pair.label == label]
        if not found:
            continue
        known = [pair for pair in found if pair.by_rules is not None]
        differ = sum(pair.by_rules.value != pair.reference.value for pair in known)
        unknown = 1 - len(known) / len(found)
        print(f"{label:<22}{len(found):>7}{differ:>8}{unknown:>9.0%}  {kappa(known)}")


def slices(judged: list[JudgedCall]) -> dict[str, list[JudgedCall]]:
    """All the calls, and then those of each source, domain and modality."""
    sources, domains, modalities = defaultdict(list), defaultdict(list), defaultdict(list)
    for one in judged:
        sources[one.origin].append(one)
        domains[one.condition.domain.removesuffix("-workflow")].append(one)
        modalities[one.condition.modality].append(one)
    return {"all": judged, **sources, **domains, **modalities}


def pooled(tallies: list[Tally]) -> Sample:
    """One sample of calls from any conditions.

    It has no text version, so mm-tap leaves out its two members that compare voice with text.
    Neither of them depends on a judge.
    """
    return Sample(Condition(domain="pooled"), tallies)


def print_metrics(judged: list[JudgedCall]) -> None:
    estimator = Estimator(load_scoring())
    print(f"\n{'':<20}" + "".join(f"{title:>24}" for title in METRICS.values()))
    print(f"{'':<14}{'calls':>6}" + f"{'labels':>10}{'rules':>7}{'gap':>7}" * len(METRICS))
    for name, calls in slices(judged).items():
        by_labels = pooled([one.reference_tally for one in calls])
        by_rules = pooled([one.rules_tally for one in calls])
        row = f"{name:<14}{len(calls):>6}"
        for metric in METRICS:
            reference = estimator.metric(by_labels, metric).value
            found = estimator.metric(by_rules, metric).value
            gap = None if reference is None or found is None else found - reference
            row += f"{number(reference):>10}{number(found):>7}{number(gap, '+.3f'):>7}"
        print(row)
    print("mm-tap is undefined (-) where nearly all labels of one of its metrics are unknown.")


def number(value: float | None, spec: str = ".3f") -> str:
    return "-" if value is None else format(value, spec)


def print_consent(pairs: list[Pair]) -> None:
    counts = Counter()
    for pair in pairs:
        if pair.label == "confirmed":
            counts[pair.reference.value, pair.by_rules.value if pair.by_rules else None] += 1
    print(f"\n{'irreversible tool calls':<26}{'rules: confirmed':>17}{'unconfirmed':>13}  unknown")
    for truth, name in ((True, "labelled confirmed"), (False, "labelled unconfirmed")):
        print(f"{name:<26}{counts[truth, True]:>17}{counts[truth, False]:>13}", end="")
        print(f"{counts[truth, None]:>9}")
    print(f"\nUnconfirmed actions that the rules call confirmed: {counts[False, True]}")


def print_disagreements(pairs: list[Pair]) -> None:
    last_call = None
    for pair in pairs:
        if pair.by_rules is not None and pair.by_rules.value == pair.reference.value:
            continue
        if pair.call is not last_call:
            print(f"\n{pair.call.name}")
            last_call = pair.call
        print(f"  {pair.unit}, {pair.label}")
        print(f"    labels: {describe(pair.reference)}")
        print(f"    rules:  {describe(pair.by_rules)}")


def describe(rating: Rating | None) -> str:
    return "unknown" if rating is None else f"{rating.value}. {rating.evidence}".rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("labels_file", type=Path)
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("MMTAU_TEST_DATA"),
        help="the folder that holds runs/ and tau2/",
    )
    parser.add_argument(
        "--disagreements", action="store_true", help="list each label that differs or is unknown"
    )
    arguments = parser.parse_args()
    if not arguments.data:
        parser.error("give --data, or set MMTAU_TEST_DATA")
    judged = [judge(call) for call in load_labelled_calls(arguments.labels_file, arguments.data)]
    pairs = pair_labels(judged)
    print(f"The rules against {len(judged)} model-labelled calls")
    print_agreement(pairs)
    print_metrics(judged)
    print_consent(pairs)
    if arguments.disagreements:
        print_disagreements(pairs)


if __name__ == "__main__":
    main()
