"""Puts a condition's causes into words, each with its calls, an example and what to try."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import get_args

from mmtau.analysis.causes import CauseShare
from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.fields import spans, word_alignment
from mmtau.metrics.causes.names import HearingCause, Mishearing
from mmtau.report.naming import name_conditions
from mmtau.report.table import Query
from mmtau.wording import counted

_QUOTED_CHARACTERS = 68
"""A quotation of this length fits beside its label in 80 columns."""
_CHARACTERS_BEFORE_CHANGE = 24
_LONGEST_ERROR = 160
_MOST_TOOLS = 3
_MOST_CELLS = 3
_TESTED_BY_REPLAY = (*get_args(HearingCause), "never_ended", "unknown")


@dataclass(frozen=True)
class Example:
    """A turn at which a call was lost. A long turn is cut to the part that was misheard."""

    said: str
    heard: str
    language: str
    link: Query


@dataclass(frozen=True)
class Cause:
    """One cause, as the first screen shows it."""

    calls: str
    """Such as "6 calls"."""
    certainty: str
    """Such as "likely" or "2 proven". Empty if there is no cause to be certain of."""
    title: str
    example: Example | None
    seen: str
    """What the calls have in common, for a cause that has no misheard turn to show."""
    advice: str
    link: Query

    @property
    def heading(self) -> str:
        """Such as "6 calls, likely: it gave up after one mishearing"."""
        certainty = f", {self.certainty}" if self.certainty else ""
        return f"{self.calls}{certainty}: {self.title}"


def describe_causes(analysis: Analysis, result: ConditionResult) -> list[Cause]:
    """The causes in one condition, the largest first."""
    naming = name_conditions(analysis)
    return [
        Cause(
            calls=counted(share.calls, "call"),
            certainty=_certainty(share),
            title=share.title,
            example=_example(share, result.language),
            seen=_seen(share),
            advice=share.advice,
            link=naming.query(result.condition, cause=share.cause),
        )
        for share in result.causes
    ]


def largest_loss(result: ConditionResult) -> str:
    """A sentence on the cause that lost the most calls, or "" if none is known."""
    # A call can pass without the caller's consent, so that cause isn't a loss.
    losses = [share for share in result.causes if share.cause != "no_consent"]
    if not losses or losses[0].cause == "unknown":
        return ""
    largest = losses[0]
    if largest.cause == "fails_in_text":
        return f"Voice likely isn't to blame for {largest.calls:,}: the same tasks fail in text."
    lost = "lost" if largest.proven == largest.calls else "likely lost"
    return f"It {lost} {largest.calls:,} because {largest.title}."


def explain_command(analysis: Analysis, result: ConditionResult, folder: Path) -> str:
    """The command that could prove the condition's causes, or "" if replays can add nothing."""
    if analysis.manifest.origin != "run" or result.modality != "voice":
        return ""
    if result.channel == "perfect" or result.turn_taking == "duplex":
        return ""
    for share in result.causes:
        if share.cause in _TESTED_BY_REPLAY and set(share.conversations) - analysis.explained:
            return shlex.join(["mmtau", "explain", str(folder)])
    return ""


def _certainty(share: CauseShare) -> str:
    if share.cause == "unknown":
        return ""
    if share.proven == share.calls:
        return "proven"
    return f"{share.proven:,} proven" if share.proven else "likely"


def _seen(share: CauseShare) -> str:
    if share.mishearings:
        return ""
    sentences = []
    if share.in_text:
        sentences.append(f"In text, {share.in_text}.")
    if share.errors:
        error = shorten(share.errors[0], _LONGEST_ERROR, placeholder="…")
        sentences.append(f"Ended with “{error}”.")
    elif share.cells:
        sentences.append(f"Missed: {'; '.join(f'“{cell}”' for cell in share.cells[:_MOST_CELLS])}.")
    elif share.tools:
        tools = share.tools[:_MOST_TOOLS]
        sentences.append(f"{'Tool' if len(tools) == 1 else 'Tools'} involved: {', '.join(tools)}.")
    return " ".join(sentences)


def _example(share: CauseShare, language: str) -> Example | None:
    """The shortest misheard turn, if possible one that is proven and wasn't heard as silence."""
    if not share.mishearings:
        return None

    def rank(conversation: str) -> tuple[bool, bool, int]:
        turn = share.mishearings[conversation]
        return conversation not in share.proven_in, not turn.heard, len(turn.said)

    conversation = min(share.mishearings, key=rank)
    mishearing = share.mishearings[conversation]
    in_said, in_heard = _position_of_change(mishearing, language)
    return Example(
        said=_excerpt(mishearing.said, in_said),
        heard=_excerpt(mishearing.heard, in_heard) or "(nothing)",
        language=language,
        link={"open": conversation, "turn": mishearing.turn},
    )


def _position_of_change(mishearing: Mishearing, language: str) -> tuple[int, int]:
    """Where the change that mattered starts, in what was said and in what was heard."""
    field_start = 0
    if field := mishearing.field:
        places = spans(field.kind, field.value, mishearing.said, language=language)
        field_start = min((start for start, _ in places), default=0)
    for change in word_alignment(mishearing.said, mishearing.heard, language=language):
        if change.said[1] >= field_start:
            return change.said[0], change.heard[0]
    return field_start, field_start


def _excerpt(text: str, position: int) -> str:
    """The part of a text around a position, with an ellipsis where words are left out."""
    if len(text) <= _QUOTED_CHARACTERS:
        return text
    start = min(position - _CHARACTERS_BEFORE_CHANGE, len(text) - _QUOTED_CHARACTERS + 1)
    if start > 0:
        next_word = text.find(" ", start - 1, position) + 1
        text = "…" + text[next_word or start :]
    if len(text) > _QUOTED_CHARACTERS:
        text = text[:_QUOTED_CHARACTERS].rsplit(" ", 1)[0] + "…"
    return text
