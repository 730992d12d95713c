"""Tables of how often judges are right, where the answers are known."""

from collections.abc import Sequence

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.agreement.trust import BAR, Standing
from mmtau.metrics.estimates import Estimate
from mmtau.report.numbers import (
    UNDEFINED,
    percent,
    percent_cell,
    share_cell,
)
from mmtau.report.overview.judge_trust import (
    TOPICS,
    blind_spot_titles,
    topic_standings,
)
from mmtau.report.table import Cell, Table, cells
from mmtau.report.tables.agreement.label_names import label_text, value_text

_STANDINGS: dict[Standing, str] = {
    "trusted": "yes",
    "unreliable": "no",
    "often_unknown": "often no answer",
    "unproven": "too few cases",
}
_SHORT_STANDINGS: dict[Standing | None, str] = {
    "trusted": "yes",
    "unreliable": "no",
    "often_unknown": "silent",
    "unproven": "unsure",
    None: UNDEFINED,
}


def ranking(agreement: Agreement) -> Table:
    """The judges from the best to the worst against known truth, with their blind spots."""
    rows = []
    for judge in agreement.against_truth:
        blind_spots = "not tested"
        if judge.blind_spots is not None:
            blind_spots = "; ".join(blind_spot_titles(judge)) or "none found"
        names = cells(str(judge.rank), judge.name, blind_spots)
        rows.append([*names, share_cell(judge.score), percent_cell(judge.unanswered)])
    caption = (
        "The score is balanced accuracy over all labels, with its 95% interval: finding nothing "
        "scores 50%, and no answer counts as wrong. Judges too close to tell apart share a rank."
    )
    if agreement.informed:
        caption += f" Judge {', '.join(agreement.informed)} takes success from the record."
    if all(judge.blind_spots is None for judge in agreement.against_truth):
        caption += " To test for blind spots, use --tasks planted-hard."
    columns = cells("Rank", "Judge", "Blind spots", "Score", "No answer")
    return Table("Judges against the truth", columns, rows, caption, text_columns=3)


def trust_by_topic(agreement: Agreement) -> Table:
    """Whether each judge can be trusted on each topic. It has no rows if only one was tested."""
    order = [judge.name for judge in agreement.against_truth or agreement.judges]
    tested = [judge for judge in agreement.judges if judge.trust]
    tested.sort(key=lambda judge: order.index(judge.name))
    by_judge = [topic_standings(judge, agreement) for judge in tested]
    rows = []
    for topic in TOPICS:
        standings = [of_judge.get(topic) for of_judge in by_judge]
        if len(tested) > 1 and set(standings) - {"unproven", None}:
            rows.append(cells(topic, *(_SHORT_STANDINGS[each] for each in standings)))
    caption = (
        f"“Yes” needs at least {percent(BAR)} of the cases found and of the findings right. "
        "“Unsure” means too few cases to tell, and “silent” often no answer."
    )
    columns = cells("Topic", *(judge.name for judge in tested))
    return Table("Which judge to trust on what", columns, rows, caption, text_columns=len(columns))


def trust(agreement: Agreement) -> list[Table]:
    """For each judge, a table of whether it can be trusted on each label, and the evidence."""
    columns = cells("Label", "Trusted", "Cases found", "Findings right")
    caption = (
        "A case is something to be found, such as a misheard turn. Trust needs both shares shown "
        f"to be at least {percent(BAR)}, and no unconfirmed action taken for confirmed."
    )
    tables = []
    for judge in agreement.judges:
        rows = []
        for each in judge.trust:
            standing = cells(label_text(each.label), _STANDINGS[each.standing])
            if each.found.n or each.right.n:
                rows.append([*standing, _count_cell(each.found), _count_cell(each.right)])
        title = f"What {judge.name} can be trusted on"
        tables.append(Table(title, columns, rows, caption, text_columns=2))
    return tables


def accuracy(agreement: Agreement) -> Table:
    """How often each judge is right, on the labels that the record can check."""
    labels: list[str] = []
    for judge in agreement.judges:
        labels += [label for label in judge.accuracy if label not in labels]
    rows = []
    for judge in agreement.judges:
        if judge.accuracy:
            shares = [share_cell(judge.accuracy.get(label)) for label in labels]
            rows.append([Cell(judge.name), *shares])
    columns = cells("Judge", *map(label_text, labels))
    caption = _informed_caveat(agreement.informed)
    return Table("Accuracy where the record can check", columns, rows, caption)


def detections(agreement: Agreement) -> list[Table]:
    """For each judge, a table of how well it finds planted faults."""
    columns = cells("To be found", "Precision", "Recall", "Unknown")
    tables = []
    for judge in agreement.judges:
        rows = [
            [
                Cell(f"{label_text(detection.label)}: {value_text(detection.value)}"),
                share_cell(detection.precision),
                share_cell(detection.recall),
                Cell(percent(detection.unknown)),
            ]
            for detection in judge.detections
        ]
        caption = _informed_caveat([judge.name]) if judge.name in agreement.informed else ""
        tables.append(Table(f"{judge.name} on planted faults", columns, rows, caption))
    return tables


def _informed_caveat(judge_names: Sequence[str]) -> str:
    """Returns a warning that these judges can see the checked answers, or "" if there are none.

    An LLM judge can't see those answers, so these judges look more accurate by comparison.
    """
    if not judge_names:
        return ""
    return (
        f"Judge {', '.join(judge_names)} takes success and critical fields from the record, so its "
        "scores on those are no test of it."
    )


def _count_cell(share: Estimate) -> Cell:
    return Cell(f"{share.count:,} of {share.n:,}" if share.n else UNDEFINED)
