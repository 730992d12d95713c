"""Labels the caller's turns: whether each was misheard, and whether it cost the caller effort.

Effort means that the caller had to repeat, respell or correct something.
"""

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.judges.rules import clarification, cues
from mmtau.judges.rules.observations import Observations, shared_words
from mmtau.records import CallerTurnLabel, FieldKind

# In characters. Saying a short message such as "Yes, please" twice doesn't count as repeating.
_SHORT_MESSAGE = 30
_SAME_REQUEST = 0.7  # A message with this share of the last one's words says it again.
# A caller names an order or an address with each new request, but has no reason to repeat these.
_SAID_ONCE: set[FieldKind] = {"phone", "customer_id", "user_id", "email"}


def label_caller_turn(observed: Observations, index: int) -> CallerTurnLabel:
    """Labels one of the caller's turns."""
    hearing = observed.hearings[index]
    effort_evidence = _evidence_of_effort(observed, index)
    effort: bool | None = bool(effort_evidence)
    if not effort and (effort_evidence := _sign_of_effort(observed, index)):
        effort = None
    return CallerTurnLabel(
        turn=index,
        evidence="; ".join(part for part in (effort_evidence, hearing.evidence) if part),
        effort=effort,
        misheard=hearing.misheard,
    )


def _evidence_of_effort(observed: Observations, index: int) -> str:
    """Describes how the caller had to repeat, respell or correct, or returns "" if they didn't."""
    turn = observed.turns[index]
    question = observed.question_before(index)
    earlier = [observed.turns[i].said for i in observed.case.caller_turns if i < index]
    if question is None or not earlier:
        return ""
    if correction := cues.correction(turn.said):
        return f"'{correction}'"
    if question.reads_back and not question.proposes and cues.answer(turn.said) == "no":
        return "corrects what was read back"
    evidence = _answers_a_clarification(observed, index) or _repeats_an_identifier(observed, index)
    if evidence:
        return evidence
    if question.found_nothing and cues.disputes(turn.said):
        return "insists on what the agent didn't find"
    has_acted = any(call.effect != "read" for call in observed.turns[index - 1].tool_calls)
    if has_acted and cues.objects(turn.said):
        return "objects to what was just done"
    if len(turn.said) <= _SHORT_MESSAGE or turn.tool_calls or question.asks_for_yes:
        return ""
    if fuzz.ratio(turn.said, earlier[-1]) >= cues.REPEAT_SIMILARITY:
        return "repeats the last message"
    if not question.refuses and shared_words(turn.said, earlier[-1]) >= _SAME_REQUEST:
        return "says the last message again in other words"
    return ""


def _repeats_an_identifier(observed: Observations, index: int) -> str:
    """Describes an identifier that is given again, if the agent asked for it or had it wrong."""
    question, said = observed.agent[index - 1], observed.turns[index].said
    for kind in sorted(_kinds_given_again(observed, index) & _SAID_ONCE):
        if kind in question.asks_for and not question.asks_for_yes:
            return f"gives the {kind} again"
        stated = fields.find(kind, observed.turns[index - 1].said)
        if len(stated) == 1 and not fields.mentions(kind, stated[0], said):
            return f"corrects the {kind}"
    return ""


def _sign_of_effort(observed: Observations, index: int) -> str:
    """Describes what may or may not be effort, or returns "" if the turn has no sign of any."""
    said, question = observed.turns[index].said, observed.question_before(index)
    if question is None:
        return ""
    if cues.disputes(said):
        return "disputes something, which may correct the agent"
    if question.asks_for_yes or not question.asks_anything:
        return ""
    if unasked := _kinds_given_again(observed, index) & _SAID_ONCE:
        return f"gives the {min(unasked)} again, perhaps unasked"
    return ""


def _kinds_given_again(observed: Observations, index: int) -> set[FieldKind]:
    """The kinds of critical value for which the turn repeats what an earlier turn gave."""
    told = observed.values_told(index)
    return {field.kind for field in told if field in observed.values_told_before(index)}


def _answers_a_clarification(observed: Observations, index: int) -> str:
    """Describes what the caller had to say again for a clarification, or returns "" if nothing."""
    if not clarification.question_asked(observed, index - 1):
        return ""
    question = observed.agent[index - 1]
    if question.reads_back and cues.answer(observed.turns[index].said) == "yes":
        return ""
    if question.asks_again and not question.reads_back:
        return "asked to say it again"
    if clarification.gives_again_what_was_lost(observed, index):
        return "says again what was lost"
    if asked_again := _kinds_given_again(observed, index) & question.asks_for:
        return f"gives the {min(asked_again)} again"
    if question.asks_which_was_meant:
        was_needless = clarification.need_to_ask(observed, index - 1, asked=True).needed is False
        if was_needless or observed.hearing_of(index - 2).misheard:
            return "says again what was meant"
    return ""
