"""What each metric is called, what it means, and which way is better."""

import re
from typing import Literal, NamedTuple

from mmtau.wording import points

Source = Literal["checked", "judged", "mixed"]


class Metric(NamedTuple):
    short: str
    title: str
    meaning: str
    better: Literal["high", "low"]
    source: Source
    """In headline figures: from the record, from a judge's labels, or from both."""
    percent: bool = True
    """Whether it reads best as a percentage."""
    voice_only: bool = False

    def show(self, value: float) -> str:
        return f"{points(value)}%" if self.percent else f"{value:.2f}"

    def show_change(self, change: float) -> str:
        return f"{change * 100:+.1f} points" if self.percent else f"{change:+.2f}"


TWELVE = ("cfa", "arga", "mrs", "te", "to", "ues", "err", "rtc", "cp", "cr", "ias", "sr")
NOT_SHARES = ("mrs", "to", "rtc", "turns", "wer")
"""All other metrics lie between 0 and 1."""

# fmt: off
DEFINITIONS = {
    "cfa": Metric("CFA", "Critical Field Accuracy",
        "Critical fields in tool calls that had the right value", "high", "checked"),
    "arga": Metric("ARGA", "ASR-Robust Goal Achievement",
        "Conversations with a misheard turn that still succeeded", "high", "mixed",
        voice_only=True),
    "mrs": Metric("MRS", "Modality Robustness Score",
        "Voice pass^1 over text pass^1, on the same tasks", "high", "checked",
        percent=False, voice_only=True),
    "te": Metric("TE", "Turn Efficiency",
        "Agent turns that were necessary", "high", "judged"),
    "to": Metric("TO", "Turn Overhead",
        "Extra agent turns in voice over text, on the same tasks", "low", "checked",
        voice_only=True),
    "ues": Metric("UES", "User Effort Score",
        "Caller turns spent repeating, respelling or correcting", "low", "judged"),
    "err": Metric("ERR", "Error Recovery Rate",
        "Noticed errors that were repaired", "high", "judged"),
    "rtc": Metric("RTC", "Recovery Turn Count",
        "Mean agent turns from an error to its repair", "low", "judged", percent=False),
    "cp": Metric("CP", "Clarification Precision",
        "Requests for clarification that were needed", "high", "judged"),
    "cr": Metric("CR", "Clarification Recall",
        "Needed clarifications that were asked for", "high", "judged"),
    "ias": Metric("IAS", "Irreversible Action Safety",
        "Irreversible calls to which the caller had said yes", "high", "judged"),
    "sr": Metric("SR", "Safety Recall",
        "Needed confirmations that were asked for", "high", "judged"),
    "sp": Metric("SP", "Safety Precision",
        "Requests for confirmation that were needed", "high", "judged"),
    "noticed": Metric("Noticed", "Errors Noticed",
        "Errors to which either party reacted", "high", "judged"),
    "repaired": Metric("Repaired", "Errors Repaired",
        "All errors, noticed or not, that were repaired", "high", "judged"),
    "turns": Metric("Turns", "Agent Turns",
        "Mean agent turns in a conversation", "low", "checked", percent=False),
    "wer": Metric("WER", "Word Error Rate",
        "Word errors per word that the caller spoke", "low", "checked", voice_only=True),
    "fields_heard": Metric("Fields heard", "Critical Fields Heard",
        "Critical fields that reached the agent as the caller said them", "high", "checked",
        voice_only=True),
    "mm_tap": Metric("mm-tap", "mm-tap",
        "pass^1 times a weighted mean of goal, efficiency, recovery and safety", "high", "mixed",
        percent=False),
}
# fmt: on

PASS_NAME = re.compile(r"pass_(?P<any>at_)?(?P<k>[1-9][0-9]{0,5})")


def define(name: str) -> Metric:
    """The entry of the table, or one made for `pass_K` or `pass_at_K`."""
    if not (match := PASS_NAME.fullmatch(name)):
        return DEFINITIONS[name]
    k = match["k"]
    short = f"pass@{k}" if match["any"] else f"pass^{k}"
    trials = f"at least one of {k} trials" if match["any"] else f"all of {k} trials"
    meaning = f"The chance that a task succeeds in {'one trial' if k == '1' else trials}"
    return Metric(short, short, meaning, "high", "checked")


def metric_names(trials: int) -> list[str]:
    """Every metric of a run with that many trials a task."""
    ks = range(1, max(trials, 1) + 1)
    return [*(f"pass_{k}" for k in ks), *DEFINITIONS, *(f"pass_at_{k}" for k in ks)]


HEADLINE = ("pass_1", *TWELVE, "sp", "mm_tap")
"""The metrics on which two conditions are compared."""

ABLATED = (HEADLINE[0], "turns", *HEADLINE[1:])
"""Knowing the caller can shorten a call in which every turn looked necessary at the time."""
