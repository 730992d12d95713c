"""Tables of how well judges agree with each other, with people, and with known answers.

A "rater" is any source of labels: a judge, a person, or the known truth of a planted run. A planted
run consists of conversations with deliberate faults, written to test judges. "The record" means
facts that the stored conversation proves without a judge, such as whether the task passed. Kappa
(for two raters) and alpha (for any number) measure agreement beyond chance.
"""

from collections import defaultdict
from collections.abc import Sequence

from mmtau.analysis.agreement.judge_record import JudgedCondition, JudgeRecord
from mmtau.analysis.agreement.rating_table import PairAgreement
from mmtau.analysis.agreement.ratings import Value
from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.agreement.trust import BAR, Standing
from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Estimate
from mmtau.report.naming import Naming, underscores_to_spaces
from mmtau.report.numbers import (
    UNDEFINED,
    decimal,
    decimal_cell,
    metric_cell,
    percent,
    percent_cell,
    points_cell,
    share_cell,
)
from mmtau.report.overview.judge_trust import (
    TOPICS,
    blind_spot_titles,
    disputed_share,
    topic_standings,
)
from mmtau.report.table import Cell, Matrices, Query, Row, Table, cells, grouped
from mmtau.report.tables.metrics import names_in, with_arrow
from mmtau.store.manifest import TRUTH

_BEYOND_CHANCE = (
    "Kappa and alpha are agreement beyond chance: 1 is perfect and 0 is guessing. "
    "They are undefined where the answers never vary. "
    "“Too few cases” means that kappa could be anything from guessing to good."
)
_YES_NO = {True: "yes", False: "no", None: "–"}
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
_GOOD_KAPPA = 0.6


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
            standing = cells(_label_text(each.label), _STANDINGS[each.standing])
            if each.found.n or each.right.n:
                rows.append([*standing, _count_cell(each.found), _count_cell(each.right)])
        title = f"What {judge.name} can be trusted on"
        tables.append(Table(title, columns, rows, caption, text_columns=2))
    return tables


def judges(agreement: Agreement) -> Table:
    """How many conversations each judge labelled, and how lenient it is."""
    rows = [
        [Cell(judge.name), Cell(f"{judge.judged:,}/{judge.scored:,}"), points_cell(judge.leniency)]
        for judge in agreement.judges
    ]
    caption = "Leniency is a judge's pass rate minus the checked one, in percentage points."
    return Table("Judges", cells("Judge", "Judged", "Leniency"), rows, caption)


def consequences(agreement: Agreement) -> Table:
    """Whether using another judge would change a verdict, or the order of the conditions."""
    rows = []
    # Only a planted run has the rater TRUTH. It has no agent, and so no verdict to change.
    if TRUTH not in agreement.raters:
        rows = [
            cells(judge.name, _YES_NO[judge.changes_verdict], _YES_NO[judge.changes_ranking])
            for judge in agreement.judges[1:]
        ]
    columns = cells("Judge", "Changes a verdict", "Changes the order by mm-tap")
    return Table("In place of the first judge", columns, rows, text_columns=3)


def pairs(agreement: Agreement) -> list[Table]:
    """For each pair of raters, a table of their agreement on each label."""
    return [
        _agreement_table(f"{first} against {second}", by_label)
        for (first, second), by_label in _by_pair_of_raters(agreement).items()
    ]


def repeats(agreement: Agreement) -> list[Table]:
    """For each judge, a table of how far its repeated judgements agree."""
    return [
        _agreement_table(f"{judge.name} against itself", judge.self_agreement)
        for judge in agreement.judges
    ]


def alpha(agreement: Agreement) -> Table:
    """The agreement of all raters together, on each label."""
    rows = [cells(_label_text(label), decimal(value)) for label, value in agreement.alpha.items()]
    return Table(
        "Krippendorff's alpha over all raters", cells("Label", "Alpha"), rows, _BEYOND_CHANCE
    )


def confusions(agreement: Agreement) -> list[Matrices]:
    """For each pair of raters, a confusion matrix of each label."""
    result = []
    for (first, second), by_label in _by_pair_of_raters(agreement).items():
        title = f"Confusion matrices: {first} against {second}"
        caption = (
            f"Rows are the answers of {first}, and columns those of {second}. They agree in bold."
        )
        result.append(Matrices(title, caption, [_confusion_matrix(pair) for pair in by_label]))
    return result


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
    columns = cells("Judge", *map(_label_text, labels))
    caption = _informed_caveat(agreement.informed)
    return Table("Accuracy where the record can check", columns, rows, caption)


def detections(agreement: Agreement) -> list[Table]:
    """For each judge, a table of how well it finds planted faults."""
    columns = cells("To be found", "Precision", "Recall", "Unknown")
    tables = []
    for judge in agreement.judges:
        rows = [
            [
                Cell(f"{_label_text(detection.label)}: {_value_text(detection.value)}"),
                share_cell(detection.precision),
                share_cell(detection.recall),
                Cell(percent(detection.unknown)),
            ]
            for detection in judge.detections
        ]
        caption = _informed_caveat([judge.name]) if judge.name in agreement.informed else ""
        tables.append(Table(f"{judge.name} on planted faults", columns, rows, caption))
    return tables


def metrics_by_judge(agreement: Agreement) -> list[Table]:
    """For each condition, a table of its metrics with the judges side by side."""
    if len(agreement.judges) < 2:
        return []
    conditions = [judged.condition for judged in agreement.judges[0].conditions]
    naming = Naming(conditions)
    columns = cells("Metric", *(judge.name for judge in agreement.judges))
    caption = "Every figure by that judge alone, success too. Verdicts use the checked success."
    tables = []
    for index, condition in enumerate(conditions):
        rows = _metric_rows([judge.conditions[index] for judge in agreement.judges])
        tables.append(Table(f"Under each judge: {naming.name(condition)}", columns, rows, caption))
    return tables


def corrected(agreement: Agreement) -> list[Table]:
    """For each judge, a table of its metrics as corrected by people's labels."""
    return [_corrected_table(judge) for judge in agreement.judges]


def slices(agreement: Agreement) -> Table:
    """The raters' agreement in each slice of the run, such as the calls that were transferred."""
    rows = []
    for part in agreement.slices:
        group = [
            [Cell(f"{pair.first} / {pair.second}"), *_agreement_row(pair)] for pair in part.pairs
        ]
        rows += grouped(Cell(f"{part.by}: {part.value}"), group)
    columns = cells("Slice", "Raters", "Label", "Agree", "Kappa")
    return Table("By escalation and difficulty", columns, rows, _BEYOND_CHANCE, text_columns=3)


def disputes(
    agreement: Agreement, title: str, *, conversations: int | None = None, labels_each: int
) -> Table:
    """Builds a table of the labels on which raters disagree, with each one's answer and evidence.

    It shows the first `conversations` disputed conversations (all of them if None), and at most
    `labels_each` disagreements for each conversation.
    """
    shown = agreement.disputes[:conversations]
    rows = []
    for dispute in shown:
        for disagreement in dispute.disagreements[:labels_each]:
            query: Query = {"open": dispute.conversation}
            if disagreement.turn is not None:
                query = {**query, "turn": disagreement.turn}
            subject = f"{_label_text(disagreement.label)}, {disagreement.unit}"
            opinions = [
                cells(rater, _value_text(opinion.value), opinion.evidence)
                for rater, opinion in disagreement.opinions.items()
            ]
            rows += grouped(Cell(subject, dispute.conversation, click_filter=query), opinions)
    caption = (
        f"{disputed_share(agreement)} The table shows {len(shown)}; "
        "those on consent and success come first."
    )
    return Table(
        title, cells("On what", "Rater", "Says", "Evidence"), rows, caption, text_columns=4
    )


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


def _by_pair_of_raters(agreement: Agreement) -> dict[tuple[str, str], list[PairAgreement]]:
    by_pair = defaultdict(list)
    for pair in agreement.pairs:
        by_pair[pair.first, pair.second].append(pair)
    return by_pair


def _agreement_table(title: str, by_label: Sequence[PairAgreement]) -> Table:
    rows = [_agreement_row(pair) for pair in by_label]
    return Table(title, cells("Label", "Agree", "Kappa"), rows, _BEYOND_CHANCE)


def _agreement_row(pair: PairAgreement) -> Row:
    return [Cell(_label_text(pair.label)), share_cell(pair.raw), _kappa_cell(pair.kappa)]


def _kappa_cell(kappa: Estimate) -> Cell:
    """Kappa and its interval, unless that interval runs from guessing to good agreement."""
    interval = kappa.interval
    if interval and interval.low <= 0 and interval.high >= _GOOD_KAPPA:
        return Cell("too few cases", detail=f"n = {kappa.n:,}")
    return decimal_cell(kappa)


def _count_cell(share: Estimate) -> Cell:
    return Cell(f"{share.count:,} of {share.n:,}" if share.n else UNDEFINED)


def _metric_rows(by_judge: Sequence[JudgedCondition]) -> list[Row]:
    """A row for each metric of one condition, and one for the verdict if there is any."""
    in_voice = by_judge[0].condition.modality == "voice"
    rows = []
    for name in names_in(judged.all_judged for judged in by_judge):
        if in_voice or not define(name).voice_only:
            values = [metric_cell(name, judged.all_judged[name]) for judged in by_judge]
            rows.append([Cell(with_arrow(name)), *values])
    verdicts = [judged.verdict or "" for judged in by_judge]
    if any(verdicts):
        rows.append(cells("Verdict", *verdicts))
    return rows


def _corrected_table(judge: JudgeRecord) -> Table:
    naming = Naming(judged.condition for judged in judge.conditions)
    groups = [("all", judge.corrected)]
    if len(judge.conditions) > 1:
        groups += [(naming.name(each.condition), each.corrected) for each in judge.conditions]
    rows = []
    for heading, metrics in groups:
        group = [
            [
                Cell(define(name).short),
                share_cell(metric.judged),
                share_cell(metric.people),
                share_cell(metric.corrected),
                Cell(f"{metric.sample:,}"),
            ]
            for name, metric in metrics.items()
        ]
        rows += grouped(Cell(heading), group)
    columns = cells(naming.heading, "Metric", "Judge", "People", "Corrected", "Sample")
    caption = "The judge on all conversations, plus its bias on those that people drew at random."
    return Table(
        f"{judge.name}, corrected by people's labels", columns, rows, caption, text_columns=2
    )


def _confusion_matrix(pair: PairAgreement) -> Table:
    answers = cells(*map(_value_text, pair.values))
    rows = []
    for row, counts in enumerate(pair.confusion):
        values = [Cell(f"{count:,}", strong=row == column) for column, count in enumerate(counts)]
        rows.append([answers[row], *values])
    return Table(_label_text(pair.label), [Cell(), *answers], rows)


def _label_text(label: str) -> str:
    return "field right" if label == "right" else underscores_to_spaces(label)


def _value_text(value: Value) -> str:
    return _YES_NO[value] if isinstance(value, bool) else underscores_to_spaces(value)
