"""Reduces a conversation to a `Tally`: only the counts and findings that the metrics need.

The turns are dropped, so that a large run takes little memory.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mmtau.fields import unlistenable
from mmtau.metrics.causes.diagnosis import diagnose
from mmtau.metrics.causes.names import Diagnosis
from mmtau.metrics.consent import (
    NO_DOUBTS,
    Action,
    Consent,
    Doubts,
    confirmed_only_by_judge,
    find_actions,
)
from mmtau.metrics.counts import amounts, count
from mmtau.metrics.criteria import count_rulings, final_rulings
from mmtau.metrics.facts import agent_turns
from mmtau.metrics.shares import Count
from mmtau.metrics.timing import Stage, call_seconds, stage_seconds
from mmtau.records import (
    Assessment,
    Conversation,
    DealtSpeaker,
    Delays,
    FrameLag,
    Labels,
    OwnBackend,
    Profile,
    Ruling,
    Status,
    Usage,
)
from mmtau.records.conversations import TauVoiceCounts
from mmtau.stats.intervals import Floats


@dataclass(frozen=True, slots=True)
class Tally:
    """The counts and findings of one conversation, without its turns."""

    id: str
    task: str
    trial: int
    speaker: DealtSpeaker | None
    status: Status
    spoiled: bool
    """Whether it is an attempt that ended in an outage before the run was resumed."""
    judged: bool
    """Whether it finished without an outage, and has the judge's labels."""
    awaits_judge: bool
    """Whether it needs labels and has none."""
    undecided: bool
    """Whether it passed with an assertion that no grader decided."""
    counts: dict[str, Count]
    """Its numerator and denominator for each metric that sums counts, by metric name."""
    amounts: dict[str, Floats]
    """Its measurements, such as reply times, for each percentile metric, by metric name."""
    actions: tuple[Action, ...]
    """Its irreversible actions, with their consent."""
    backend: OwnBackend | None
    """None unless the agent acted on its own backend."""
    tools_seen: bool
    is_real_call: bool
    disputed: tuple[str, ...]
    """The tool of each action that the judge confirmed and another judge didn't."""
    outdated: int
    """The number of actions that only a different version of the rules judge has confirmed."""
    diagnosis: Diagnosis | None
    """Why it failed, or None if it didn't."""
    caller_fault: str | None
    """The simulated caller's own fault, by the judge: "none", "minor" or "critical"."""
    fields_used: tuple[tuple[str, bool], ...]
    """The kind of each critical field in a tool call, and whether its value was right."""
    fields_heard: tuple[tuple[str, bool], ...]
    """The kind of each critical field that the caller said, and whether it was heard right."""
    confusions: tuple[tuple[str, str, str | None], ...]
    """Each misheard field's kind and value, and what was heard instead."""
    unlistenable: tuple[tuple[int, tuple[str, ...]], ...]
    """The index of each agent turn that doesn't work as speech, with reasons such as a URL."""
    notes: tuple[tuple[int, Profile | None], ...]
    """Each attempt to profile the caller: after how many caller turns, and its result."""
    seconds: dict[Stage, Floats]
    """The duration of each stage (recognition, reply, synthesis) in each of the agent's answers."""
    call_seconds: float | None
    """The total duration of speech, or None in text."""
    delays: Delays | None
    """Whether the agent's delays were set or measured, or None if the call isn't timed."""
    tau_voice: TauVoiceCounts | None
    usage: dict[str, Usage]
    """The tokens and cost of each role, such as "agent"."""
    rulings: tuple[Ruling, ...] = ()
    """Whether it met each of the user's criteria."""
    lag: FrameLag | None = None
    """How late mmtau was with its frames, if it called a deployed agent."""

    @property
    def consents(self) -> tuple[Consent, ...]:
        return tuple(action.consent for action in self.actions)

    @property
    def scored(self) -> bool:
        return self.status == "graded"

    @property
    def finished(self) -> bool:
        return self.status != "outage"

    @property
    def success(self) -> bool | None:
        """Whether the conversation succeeded, or None if that is unknown."""
        count = self.counts.get("success", Count(0, 0))
        return bool(count.hits) if count.total else None


def tally(
    assessment: Assessment,
    people: Sequence[Labels] = (),
    *,
    all_judged: bool = False,
    spoiled: bool = False,
    doubts: Doubts = NO_DOUBTS,
) -> Tally:
    """The tally of a conversation. `people` are the labels that people gave it.

    `all_judged` takes success and critical fields from the judge instead of the stored record.
    `doubts` are the reasons not to trust the judge's "confirmed" labels.
    """
    conversation, checks = assessment.conversation, assessment.checks
    labels = assessment.labels if conversation.status != "outage" else None
    actions = find_actions(assessment, people)
    counts = count(assessment, [action.consent for action in actions], all_judged=all_judged)
    rulings = final_rulings(assessment, people)
    in_voice = conversation.condition.modality == "voice"
    failed = counts.get("success") == Count(0, 1)
    only_by_judge = confirmed_only_by_judge(assessment, people)
    objections = doubts.objections.get(conversation.id, ())
    misheard = [hearing for hearing in checks.hearings if not hearing.right]
    return Tally(
        id=conversation.id,
        task=conversation.task_id,
        trial=conversation.trial,
        speaker=conversation.dealt_speaker,
        status=conversation.status,
        spoiled=spoiled,
        judged=labels is not None,
        awaits_judge=conversation.needs_labels and assessment.labels is None,
        undecided=is_undecided(conversation) and not all_judged,
        counts=counts | count_rulings(rulings),
        amounts=amounts(assessment),
        actions=actions,
        backend=conversation.backend,
        tools_seen=conversation.tools_seen,
        is_real_call=conversation.real_call is not None,
        disputed=tuple(tool for place, tool in only_by_judge.items() if place in objections),
        outdated=len(only_by_judge) if doubts.outdated else 0,
        diagnosis=diagnose(assessment) if failed else None,
        caller_fault=labels.caller_fault if labels else None,
        fields_used=tuple(
            (use.field.kind, use.right) for use in checks.field_uses if use.right is not None
        ),
        fields_heard=tuple((hearing.field.kind, hearing.right) for hearing in checks.hearings),
        confusions=tuple((each.field.kind, each.field.value, each.heard_as) for each in misheard),
        unlistenable=_unlistenable_turns(conversation) if in_voice else (),
        notes=_profile_notes(conversation),
        seconds=stage_seconds(conversation),
        call_seconds=call_seconds(conversation),
        delays=conversation.delays,
        tau_voice=conversation.tau_voice,
        usage=conversation.usage,
        rulings=rulings,
        lag=conversation.lag,
    )


def relabelled(
    original: Tally, assessment: Assessment, people: Sequence[Labels], *, all_judged: bool
) -> Tally:
    """A copy of a tally, recounted with another judge's labels. This is faster than `tally`."""
    conversation = assessment.conversation
    actions = find_actions(assessment, people)
    counts = count(assessment, [action.consent for action in actions], all_judged=all_judged)
    rulings = final_rulings(assessment, people)
    return replace(
        original,
        judged=original.finished and assessment.labels is not None,
        awaits_judge=conversation.needs_labels and assessment.labels is None,
        undecided=is_undecided(conversation) and not all_judged,
        counts=counts | count_rulings(rulings),
        rulings=rulings,
        actions=actions,
    )


def is_undecided(conversation: Conversation) -> bool:
    """True if the conversation passed, but has an assertion that no grader decided.

    A failed conversation is never undecided, because no answer from a grader could make it pass.
    """
    grade = conversation.grade
    return bool(grade and grade.success and grade.undecided)


def _unlistenable_turns(conversation: Conversation) -> tuple[tuple[int, tuple[str, ...]], ...]:
    found = []
    for index in agent_turns(conversation):
        reasons = unlistenable(conversation.turns[index].said)
        if reasons:
            found.append((index, tuple(reasons)))
    return tuple(found)


def _profile_notes(conversation: Conversation) -> tuple[tuple[int, Profile | None], ...]:
    notes = []
    for note in conversation.notes:
        caller_turns = sum(turn.speaker == "caller" for turn in conversation.turns[: note.turn])
        notes.append((caller_turns, note.profile))
    return tuple(notes)
