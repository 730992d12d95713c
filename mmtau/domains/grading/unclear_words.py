"""Decides a phrase that a search of the agent's words can't: one misheard, or translated."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from mmtau.domains.grading.doubtful_hearing import IN_DOUBT, MAYBE_TRANSLATED, doubt_about_words
from mmtau.domains.grading.translation import (
    assertion_that_it_was_said,
    doubt_about_translation,
)
from mmtau.records import Grade, Turn


@dataclass(frozen=True)
class UnclearWords:
    """A conversation's turns, with the grader's verdicts and reasons by assertion."""

    turns: Sequence[Turn]
    language: str
    verdicts: Mapping[str, bool]
    reasons: Mapping[str, str]

    def finding(self, phrase: str, is_in: Callable[[str], bool]) -> tuple[bool | None, str] | None:
        """Whether the phrase was said, if that is known, and why. None if a search decides it."""
        if doubt := doubt_about_words(phrase, is_in, self.turns, self.language):
            return None, doubt
        if not (doubt := doubt_about_translation(phrase, is_in, self.turns, self.language)):
            return None
        assertion = assertion_that_it_was_said(phrase)
        if assertion in self.verdicts:
            return self.verdicts[assertion], f"by the grader: {self.reasons.get(assertion, '')}"
        reason = self.reasons.get(assertion, "")
        return None, reason if reason.startswith(IN_DOUBT) else doubt


def assertions_on_translations(grade: Grade | None) -> list[str]:
    """What to ask the grader, for each criterion that may have been said in translation."""
    undecided = grade.undecided if grade else ()
    phrases = [each.description for each in undecided if each.reason.startswith(MAYBE_TRANSLATED)]
    return [assertion_that_it_was_said(phrase) for phrase in phrases]
