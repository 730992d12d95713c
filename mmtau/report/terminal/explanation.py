"""Prints the cost and the findings of `mmtau explain`."""

from collections import Counter, defaultdict
from textwrap import shorten

from mmtau.analysis.explanation import ExplainedCall, Explanation, Passes
from mmtau.records.experiments import Finding
from mmtau.report.terminal.screen import Screen
from mmtau.runner.explain.selection import CostEstimate
from mmtau.wording import counted

_QUOTED_CHARACTERS = 200
_FINDINGS: dict[Finding | None, str] = {
    "one_turn": "rescued by repairing one turn",
    "no_single_turn": "with no single turn to blame",
    "not_hearing": "not lost to a mishearing",
    "not_replayable": "that can't be replayed",
    None: "not finished",
}
_HOW_TO_REPLAY = (
    "Your own agent or caller is run through the start of a call again, and must do the same as "
    "before. If it is random, have it start from its context's history (`opening`, for a remote "
    "agent), and pass --from-history."
)


def cost_in_words(estimate: CostEstimate) -> str:
    """What the replays will take, in a sentence or two."""
    if not estimate.calls:
        return "No call is waiting for a replay."
    usual, most = estimate.usual_replays, estimate.most_replays
    size = (
        f"Explaining {counted(estimate.calls, 'failed call')} takes about {usual:,} replays, "
        f"and at most {most:,}."
    )
    if estimate.cost_of_replay is None:
        cost = "A model's price is unknown. Each replay costs about as much as one of the calls."
    elif estimate.cost_of_replay:
        each = estimate.cost_of_replay
        cost = f"That is about ${usual * each:,.2f}, and at most about ${most * each:,.2f}."
    else:
        cost = "They cost nothing that mmtau can count."
    if estimate.has_uncounted_cost:
        cost += " What your own agent spends isn't counted, since it reported no usage."
    return f"{size} {cost}"


def print_explanation(explanation: Explanation) -> None:
    """Prints the count of each finding, and then the calls, with the proven causes first."""
    screen = Screen()
    if not explanation.calls:
        screen.paragraph("No voice call failed, so there is nothing to explain.")
        return
    screen.paragraph(_headline(explanation), "bold")
    _print_rescued([call for call in explanation.calls if call.rescue], screen)
    for finding in ("no_single_turn", "not_hearing", "not_replayable"):
        calls = [call for call in explanation.calls if call.finding == finding]
        title = f"{counted(len(calls), 'call')} {_FINDINGS[finding]}"
        screen.bullets(title, (f"{_name(call)}: {_why_no_turn(call)}" for call in calls))
    if any(call.obstacle and call.turns_misheard for call in explanation.calls):
        screen.paragraph(_HOW_TO_REPLAY)
    cost = f", which cost ${explanation.usage.cost:,.2f}" if explanation.usage.cost else ""
    screen.paragraph(f"This took {counted(explanation.replays, 'replay')}{cost}.", "dim")


def _headline(explanation: Explanation) -> str:
    counts = Counter(call.finding for call in explanation.calls)
    parts = []
    for finding, words in _FINDINGS.items():
        if counts[finding]:
            parts.append(f"{counts[finding]} {words}")
    return f"{counted(len(explanation.calls), 'failed call')}: {', '.join(parts)}."


def _print_rescued(calls: list[ExplainedCall], screen: Screen) -> None:
    by_cause = defaultdict(list)
    for call in calls:
        by_cause[call.cause].append(call)
    for alike in sorted(by_cause.values(), key=len, reverse=True):
        screen.paragraph(f"{counted(len(alike), 'call')}: {alike[0].title}.", "bold")
        screen.pairs([("Try", alike[0].advice)])
        for call in alike:
            screen.pairs(_rescue_in_words(call))


def _rescue_in_words(call: ExplainedCall) -> list[tuple[str, str]]:
    rescue = call.rescue
    assert rescue is not None
    how_often = f"{_share(rescue.repaired)} with it repaired, {_share(rescue.unchanged)} unchanged"
    return [
        ("Call", f"{_name(call)}, turn {rescue.turn}"),
        ("Said", shorten(rescue.said, _QUOTED_CHARACTERS)),
        ("Heard", shorten(rescue.heard, _QUOTED_CHARACTERS) or "(nothing)"),
        ("Passes", how_often),
    ]


def _why_no_turn(call: ExplainedCall) -> str:
    if call.obstacle:
        return f"{call.obstacle}."
    if not call.turns_misheard:
        return f"every turn was heard as it was said. Likely cause: {call.title}."
    found = f"with nothing misheard, it passed {_share(call.heard_as_said)}."
    if call.finding == "no_single_turn":
        tested = f"{call.turns_tested} of its {counted(call.turns_misheard, 'changed turn')}"
        found += f" Repairing {tested}, one at a time, made no clear difference."
    return f"{found} Likely cause: {call.title}."


def _name(call: ExplainedCall) -> str:
    return f"{call.conversation} (task {call.task_id}; {call.condition})"


def _share(passes: Passes) -> str:
    return f"{passes.passed} of {passes.replays}"
