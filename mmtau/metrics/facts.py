"""The view of one conversation that a metric's `count` function receives."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from mmtau.judges.case import mask_unknown_hearing
from mmtau.metrics.consent import Consent, places_in_doubt
from mmtau.metrics.shares import any_of
from mmtau.metrics.turn_taking import CallTiming, call_timing
from mmtau.records import Assessment, Checks, Conversation, ErrorLabel, FieldUseLabel, Labels


@dataclass(frozen=True)
class ConversationFacts:
    """A conversation with its checks and labels.

    Success, critical fields and mishearing can come from the stored record or from the judge. They
    come from the record unless `all_judged` is set, which follows the MM-tau-p² paper.
    """

    assessment: Assessment
    consents: Collection[Consent] = ()
    """The consent to each of the conversation's irreversible actions."""
    all_judged: bool = False

    @property
    def conversation(self) -> Conversation:
        return self.assessment.conversation

    @property
    def checks(self) -> Checks:
        """What the record proves, without a judge."""
        return self.assessment.checks

    @property
    def labels(self) -> Labels:
        """The judge's labels. A metric that needs them is never counted without them."""
        return self.assessment.labels or Labels()

    @property
    def in_voice(self) -> bool:
        return self.conversation.condition.modality == "voice"

    @cached_property
    def timing(self) -> CallTiming:
        """Who spoke when. It is empty unless the call's events have times."""
        return call_timing(self.conversation)

    @property
    def agent_turns(self) -> list[int]:
        """The indexes of the agent's turns."""
        return agent_turns(self.conversation)

    @property
    def has_outcome(self) -> bool:
        """True if the conversation was graded, or if success is taken from the judge.

        A real call has none even then, since no judge knows its task.
        """
        if self.conversation.real_call:
            return False
        return self.all_judged or self.conversation.status == "graded"

    @property
    def success(self) -> bool | None:
        return self.labels.goal_achieved if self.all_judged else self.conversation.success

    @property
    def field_uses(self) -> Sequence[FieldUseLabel]:
        """The critical fields in the agent's tool calls."""
        return self.labels.field_uses if self.all_judged else self.checks.field_uses

    @property
    def errors(self) -> list[ErrorLabel] | None:
        """The errors that the recovery metrics count, or None if the judge didn't look for any."""
        if self.labels.errors is None:
            return None
        return [error for error in self.labels.errors if error.tests_recovery]

    @property
    def confirmations(self) -> list[bool | None]:
        """For each irreversible action, whether the caller had agreed to it."""
        if self.all_judged and self.conversation.status != "outage":
            in_doubt = places_in_doubt(self.conversation)
            return [
                None if (label.turn, label.call) in in_doubt else label.confirmed
                for label in self.labels.irreversible_calls
            ]
        return [None if each == "unknown" else each == "confirmed" for each in self.consents]

    @property
    def misheard(self) -> bool | None:
        """Whether the agent misheard any of the caller's turns."""
        if self.all_judged:
            labels = mask_unknown_hearing(self.labels, self.conversation)
            return any_of(label.misheard for label in labels.caller_turns)
        if not self.conversation.hearing_known:
            return None
        if not all(hearing.right for hearing in self.checks.hearings):
            return True
        # A turn whose words arrived unchanged wasn't misheard, whatever the judge says.
        turns = self.conversation.turns
        changed = {index for index, turn in enumerate(turns) if turn.voiced != turn.heard}
        return any_of(label.misheard for label in self.labels.caller_turns if label.turn in changed)


def agent_turns(conversation: Conversation) -> list[int]:
    """The indexes of the agent's turns. Tool calls without a message after them aren't a turn."""
    turns = enumerate(conversation.turns)
    return [index for index, turn in turns if turn.speaker == "agent" and turn.said]
