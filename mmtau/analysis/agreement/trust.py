"""Decides, for each label, whether a judge has been shown to give it reliably.

The judge is compared with a *reference*: the known truth of planted conversations, people's labels,
or what the record proves. Other judges are no reference, since two judges can be wrong together.
A *case* is an answer that finds something, such as a misheard turn. Most turns have none, so a
judge that never finds anything would still agree with the reference nearly always.
"""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from pydantic import BaseModel

from mmtau.analysis.agreement.rating_table import NOT_RATED, UNKNOWN, LabelRatings, share_of
from mmtau.analysis.agreement.ratings import RECORD, Raters
from mmtau.metrics.estimates import Estimate
from mmtau.stats.agreement import Codes

BAR = 0.8
"""The share of cases that a judge must find, and of its findings that must be right."""

_FEWEST_CASES = 3
"""A judge at the bar would miss two cases out of two by chance too often to be called below it."""

PROVEN_BY_RECORD = ("goal_achieved", "right")
"""The labels that the record always decides. It proves others only in the easiest cases."""

Standing = Literal["unreliable", "often_unknown", "unproven", "trusted"]
"""What the evidence shows, from the worst to the best."""


class LabelTrust(BaseModel, frozen=True):
    """How well a judge gives one label."""

    label: str
    standing: Standing
    found: Estimate
    """The share of the reference's cases that the judge found. An unknown counts as not found."""
    right: Estimate
    """The share of the judge's findings with which the reference agrees."""


def measure_trust(ratings: Iterable[LabelRatings], judge: str, raters: Raters) -> list[LabelTrust]:
    """The judge's standing on each label for which there is a reference."""
    measured = []
    for label_ratings in ratings:
        if judge in raters.informed and label_ratings.label in PROVEN_BY_RECORD:
            continue
        if trust := _label_trust(label_ratings, judge, _reference(label_ratings, raters)):
            measured.append(trust)
    return measured


def _reference(ratings: LabelRatings, raters: Raters) -> Codes:
    """The right answer in each row. It is unknown where nobody gave one, or where people differ."""
    if raters.truth:
        return ratings.codes_of([raters.truth])[:, 0]
    if ratings.label in PROVEN_BY_RECORD:
        return ratings.codes_of([RECORD])[:, 0]
    by_people = ratings.codes_of(raters.people)
    answer = by_people.max(axis=1, initial=UNKNOWN)
    dissents = (by_people >= 0) & (by_people != answer[:, None])
    return np.where(dissents.any(axis=1), UNKNOWN, answer)


def _label_trust(ratings: LabelRatings, judge: str, reference: Codes) -> LabelTrust | None:
    given = ratings.codes_of([judge])[:, 0]
    compared = (reference >= 0) & (given != NOT_RATED)
    if not compared.any():
        return None
    given, reference, clusters = given[compared], reference[compared], ratings.clusters[compared]
    agrees = given == reference
    cases, findings = ratings.is_fault(reference), ratings.is_fault(given)
    answered_cases = cases & (given != UNKNOWN)

    found = share_of(agrees[cases], clusters[cases])
    found_if_answered = share_of(agrees[answered_cases], clusters[answered_cases])
    right = share_of(agrees[findings], clusters[findings])
    # One unconfirmed action that is taken for confirmed can turn a verdict into "ready".
    passes_unconfirmed = ratings.label == "confirmed" and not agrees[answered_cases].all()

    standing: Standing = "unproven"
    if passes_unconfirmed or _is_below_bar(found_if_answered) or _is_below_bar(right):
        standing = "unreliable"
    elif _is_below_bar(found):
        standing = "often_unknown"
    elif _is_above_bar(found) and _is_above_bar(right):
        standing = "trusted"
    return LabelTrust(label=ratings.label, standing=standing, found=found, right=right)


def _is_above_bar(share: Estimate) -> bool:
    return share.low is not None and share.low >= BAR


def _is_below_bar(share: Estimate) -> bool:
    return share.n >= _FEWEST_CASES and share.high is not None and share.high < BAR
