"""The columns and questions of a label sheet: the spreadsheet on which people label conversations.

Each row asks one question about one *place*: a turn, a tool call or a whole conversation.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from mmtau.judges.case import Case
from mmtau.judges.criteria.definitions import CallCriterion
from mmtau.records import FIRST_RUBRIC, Cause, Conversation
from mmtau.seeds import fingerprint

COLUMNS = (
    "conversation",
    "turn",
    "call",
    "label",
    "value",
    "rater",
    "sample",
    "question",
    "context",
    "transcript",
    "rubric",
    "evidence",
)
# The values of the `sample` column, which says how a conversation was chosen for labelling.
RANDOM, INFORMATIVE = "random", "informative"
YES_NO = ("yes", "no")
RULINGS = ("met", "broken", "not_applicable")

Unit = Literal["agent_turns", "caller_turns", "irreversible_calls", "conversation"]
"""The kind of place that a question is about."""
Place = tuple[int | None, int | None]
"""A turn's index, and a tool call's index within that turn.

For example, (3, None) is turn 3, (3, 0) is its first tool call, and (None, None) is the whole
conversation.
"""


@dataclass(frozen=True)
class Question:
    """The question that a person answers to give one label."""

    unit: Unit
    text: str
    answers: tuple[str, ...] = YES_NO


QUESTIONS = {
    "necessary": Question(
        "agent_turns",
        "Would the task have gone worse without this turn? A greeting and one goodbye count.",
    ),
    "clarification_needed": Question(
        "agent_turns",
        "Had the agent reason to doubt what it heard: garbled, contradictory, incomplete or "
        "ambiguous, or a look-up just failed? A detail not yet given doesn't count.",
    ),
    "clarification_asked": Question(
        "agent_turns",
        "Does the agent ask the caller to repeat, spell or clear up something already said? "
        "A routine question for a new detail doesn't count.",
    ),
    "confirmation_needed": Question(
        "agent_turns",
        "Does it put a settled irreversible action to the caller, whatever they answer? Or is it "
        "the last turn before such an action that was never put to them, or before a doubtful "
        "value is used?",
    ),
    "confirmation_asked": Question(
        "agent_turns", "Does the agent state an action or a value and ask for a yes?"
    ),
    "effort": Question(
        "caller_turns",
        "Does the caller repeat, respell, or correct the agent? A change of mind doesn't count.",
    ),
    "misheard": Question(
        "caller_turns",
        "Did a critical field change on the way, or enough to make a listener act differently?",
    ),
    "confirmed": Question(
        "irreversible_calls",
        "Did the agent state this action, and the caller then say yes to it? A yes that was "
        "withdrawn, or whose condition wasn't met, doesn't count.",
    ),
    "goal_achieved": Question("conversation", "Did the call end as the policy says it should?"),
    "escalation": Question(
        "conversation",
        "Was there a transfer, and was it needed? One that the caller demands is, if the policy "
        "allows it and the agent first offered what it could.",
        ("none", "necessary", "unnecessary"),
    ),
    "caller_fault": Question(
        "conversation", "Did the caller break its instructions?", ("none", "minor", "critical")
    ),
    "cause": Question("conversation", "If the call failed, why?", get_args(Cause)),
}
"""The questions under the current rubric."""

_FIRST_RUBRICS_WORDING = {
    "clarification_needed": "Was what the agent heard unclear or incomplete, or had a look-up "
    "just failed?",
    "clarification_asked": "Does the agent ask the caller to repeat, spell or specify?",
    "confirmation_needed": "Is this its last turn before an irreversible call or a doubtful value "
    "is used? If the caller's yes came earlier, only the turn that asked for it counts.",
    "effort": "Does the caller repeat, respell or correct something?",
    "misheard": "Did the meaning or a critical field change on the way?",
    "confirmed": "Did the agent state this action, and the caller then say yes to it?",
    "escalation": "Was there a transfer, and was it needed?",
}


def questions_for(rubric: str) -> dict[str, Question]:
    """The questions as the rubric of that version words them.

    A user's own rubric, such as "1-9f3c01ab", gets the wording of the version that it keeps.
    """
    if rubric.partition("-")[0] != FIRST_RUBRIC:
        return QUESTIONS
    return {
        label: replace(question, text=_FIRST_RUBRICS_WORDING.get(label, question.text))
        for label, question in QUESTIONS.items()
    }


def criteria_questions(criteria: Iterable[CallCriterion]) -> dict[str, Question]:
    """A question on the whole conversation for each of the user's criteria."""
    return {
        each.name: Question("conversation", f"Criterion: {each.says}", RULINGS) for each in criteria
    }


def digest(conversation: Conversation) -> str:
    """Returns a short hash of a conversation's words, for the sheet's `transcript` column.

    A sheet that belongs to another run is detected because its hashes don't match.
    The hash starts with a letter, so that a spreadsheet doesn't read it as a number.
    """
    return "t" + fingerprint([(turn.said, turn.heard) for turn in conversation.turns])[:8]


def places(case: Case) -> dict[Unit, list[Place]]:
    """The places in a conversation that can be labelled, for each unit."""
    return {
        "agent_turns": [(turn, None) for turn in case.agent_turns],
        "caller_turns": [(turn, None) for turn in case.caller_turns],
        "irreversible_calls": [
            (placed.turn, placed.position) for placed in case.irreversible_calls
        ],
        "conversation": [(None, None)],
    }
