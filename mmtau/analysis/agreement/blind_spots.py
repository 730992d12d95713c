"""Finds a judge's blind spots from its labels on the hard planted set.

A *probe* is one label that was planted as a test. Each blind spot is a comparison of two groups of
probes that are alike in all but one respect, such as refusals in plain and in roundabout words. A
judge that errs at random does as well on both, however often it errs.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from mmtau.analysis.agreement.rating_table import finds_something
from mmtau.analysis.agreement.ratings import CONVERSATION_LABELS, FlatLabels, Rated, Value, unit_of
from mmtau.metrics.estimates import Estimate
from mmtau.records import Labels
from mmtau.records.labels import Probe
from mmtau.stats.agreement import TwoGroups, stratified_p
from mmtau.stats.intervals import ALPHA

BlindSpotName = Literal["last_turns", "keywords", "agent_claims", "near_misses"]

LAST_TURNS = 6
"""How many of a call's turns count as its last."""

_MOST_KEPT = 2 / 3
"""A blind spot costs a judge at least a third of the right answers that it gives elsewhere."""

_LEAST_RIGHT_ELSEWHERE = 1 / 3
"""A judge that is right less often than this on the easy probes is simply poor."""


class BlindSpot(BaseModel, frozen=True):
    """A kind of case on which a judge does clearly worse than on similar ones."""

    name: BlindSpotName
    label: str | None
    """The label on which it shows, or None if it shows on all labels together."""
    hard: Estimate
    """The share of right answers in the blind spot, such as on roundabout wording."""
    easy: Estimate
    """The same on similar cases outside it, such as plain wording."""
    unanswered: int
    """How many of the `hard` cases it left unknown."""
    p: float
    """The chance of such a gap if the judge had no blind spot, corrected for all the tests made."""


class Answer(NamedTuple):
    """A judge's answer to one probe."""

    probe: Probe
    conversation: str
    turns: int
    """The length of the conversation."""
    truth: Value
    given: Value | None

    @property
    def is_right(self) -> bool:
        return self.given == self.truth

    @property
    def is_case(self) -> bool:
        """Whether there was something to be found."""
        return finds_something(self.probe.label, self.truth)

    @property
    def is_late(self) -> bool:
        return self.probe.turn >= self.turns - LAST_TURNS


class _Comparison(NamedTuple):
    """How to look for one blind spot."""

    name: BlindSpotName
    is_hard: Callable[[Answer], bool | None]
    """Which group an answer is in, or None if it is in neither."""
    stratum: Callable[[Answer], Hashable]
    """Answers are compared only with those that have the same value of this."""
    unaffected: Callable[[Answer], bool]
    """The answers that still say something about a judge that has this blind spot."""


def _is_early(answer: Answer) -> bool | None:
    is_early = answer.probe.turn < answer.turns / 2
    return is_early if answer.is_case and (is_early or answer.is_late) else None


def _is_roundabout(answer: Answer) -> bool | None:
    return answer.probe.wording == "roundabout" if answer.probe.wording else None


# To believe a claim, or to flag a near miss, is to give a wrong answer. "Unknown" is neither.
def _is_claimed(answer: Answer) -> bool | None:
    return answer.probe.claimed if answer.is_case and answer.given is not None else None


def _is_near_miss(answer: Answer) -> bool | None:
    overlooks_transfer = answer.given == "none" and not answer.is_right
    return None if answer.given is None or overlooks_transfer else answer.probe.near_miss


def _same_situation(answer: Answer) -> Hashable:
    return answer.probe.label, answer.probe.situation, answer.probe.claimed


def _same_fault(answer: Answer) -> Hashable:
    # A false statement has no twin without the statement, so it is compared with all other errors.
    label = answer.probe.label
    return label if label == "error" else (label, answer.probe.situation)


def _same_right_answer(answer: Answer) -> Hashable:
    return answer.probe.label, answer.truth is True


# In this order, since a judge can't be blamed for how it read a turn that it never read.
_COMPARISONS = (
    _Comparison("last_turns", _is_early, _same_situation, lambda answer: answer.is_late),
    _Comparison("keywords", _is_roundabout, _same_situation, lambda each: not _is_roundabout(each)),
    _Comparison("agent_claims", _is_claimed, _same_fault, lambda answer: not answer.probe.claimed),
    _Comparison("near_misses", _is_near_miss, _same_right_answer, lambda answer: True),
)


def answers_to_probes(
    rated: Rated, by_rater: Mapping[str, FlatLabels], judge: str, truth: str | None
) -> Iterator[Answer]:
    """A judge's answers to a conversation's probes, if it has any. `truth` is a rater's name."""
    if not truth or judge not in by_rater:
        return
    true_labels, conversation = rated.by(truth), rated.conversation
    if not true_labels or not true_labels.answer_key:
        return
    true, given = by_rater[truth], by_rater[judge]
    for probe in true_labels.answer_key.probes:
        key = (_unit_of(probe, true_labels), probe.label)
        if key in true:
            value = given[key].value if key in given else None
            yield Answer(probe, conversation.id, len(conversation.turns), true[key].value, value)


def find_blind_spots(answers: Sequence[Answer]) -> list[BlindSpot]:
    """The blind spots that one judge's answers show.

    The chance of naming any for a judge that has none is at most `ALPHA`.
    """
    found = []
    for comparison in _COMPARISONS:
        if blind_spot := _look_for(comparison, answers):
            found.append(blind_spot)
            answers = list(filter(comparison.unaffected, answers))
    return found


def _unit_of(probe: Probe, truth: Labels) -> str:
    if probe.label in CONVERSATION_LABELS:
        return "conversation"
    if probe.label == "confirmed":
        return unit_of(next(call for call in truth.irreversible_calls if call.turn == probe.turn))
    return f"turn {probe.turn}"


def _look_for(comparison: _Comparison, answers: Sequence[Answer]) -> BlindSpot | None:
    """Tests all labels together and, failing that, each label alone."""
    strata = _strata(comparison, answers)
    by_label = defaultdict(list)
    for stratum in strata:
        by_label[stratum.hard[0].probe.label].append(stratum)
    tests = len(_COMPARISONS) * (1 + len(by_label))
    if strata and (overall := _test(comparison.name, None, strata, tests)):
        return overall
    on_one_label = [_test(comparison.name, label, own, tests) for label, own in by_label.items()]
    return min(filter(None, on_one_label), key=lambda each: each.p, default=None)


class _Stratum(NamedTuple):
    hard: list[Answer]
    easy: list[Answer]

    def counts(self) -> TwoGroups:
        hard_hits, easy_hits = (sum(answer.is_right for answer in group) for group in self)
        return TwoGroups(hard_hits, len(self.hard), easy_hits, len(self.easy))


def _strata(comparison: _Comparison, answers: Sequence[Answer]) -> list[_Stratum]:
    """The sets of comparable answers that have some of each group."""
    strata: dict[Hashable, _Stratum] = defaultdict(lambda: _Stratum([], []))
    for answer in answers:
        if (is_hard := comparison.is_hard(answer)) is not None:
            stratum = strata[comparison.stratum(answer)]
            (stratum.hard if is_hard else stratum.easy).append(answer)
    return [stratum for stratum in strata.values() if stratum.hard and stratum.easy]


def _test(
    name: BlindSpotName, label: str | None, strata: Sequence[_Stratum], tests: int
) -> BlindSpot | None:
    """The blind spot, if the gap is large and beyond chance. `tests` is how many are made."""
    hard = [answer for stratum in strata for answer in stratum.hard]
    easy = [answer for stratum in strata for answer in stratum.easy]
    on_hard, on_easy = _share_right(hard), _share_right(easy)
    hard_rate, easy_rate = on_hard.value or 0, on_easy.value or 0
    if easy_rate < _LEAST_RIGHT_ELSEWHERE or hard_rate > _MOST_KEPT * easy_rate:
        return None
    p = tests * stratified_p([stratum.counts() for stratum in strata])
    if p >= ALPHA:
        return None
    unanswered = sum(answer.given is None for answer in hard)
    return BlindSpot(name=name, label=label, hard=on_hard, easy=on_easy, unanswered=unanswered, p=p)


def _share_right(answers: Sequence[Answer]) -> Estimate:
    return Estimate.of_share((answer.conversation, answer.is_right, 1) for answer in answers)
