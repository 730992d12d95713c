"""Labels the caller's turns: whether each was misheard, and whether it cost the caller effort.

Effort means that the caller had to repeat, respell or correct something.
"""

from rapidfuzz import fuzz

from mmtau.judges import checks
from mmtau.judges.rules import clarification, cues
from mmtau.judges.rules.observations import Observations, shared_words
from mmtau.records import CallerTurnLabel

# In characters. Saying a short message such as "Yes, please" twice doesn't count as repeating.
_SHORT_MESSAGE = 30
_SAME_REQUEST = 0.7  # A message with this share of the last one's words says it again.


def label_caller_turn(observed: Observations, index: int) -> CallerTurnLabel:
    """Labels one of the caller's turns."""
    hearing = observed.hearings[index]
    effort_evidence = _evidence_of_effort(observed, index)
    return CallerTurnLabel(
        turn=index,
        evidence="; ".join(part for part in (effort_evidence, hearing.evidence) if part),
        effort=bool(effort_evidence),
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
    if evidence := _answers_a_clarification(observed, index, earlier):
        return evidence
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


def _answers_a_clarification(observed: Observations, index: int, earlier: list[str]) -> str:
    """Describes what the caller had to say again for a clarification, or returns "" if nothing."""
    if not clarification.question_asked(observed, index - 1):
        return ""
    case, question = observed.case, observed.agent[index - 1]
    if question.reads_back and cues.answer(observed.turns[index].said) == "yes":
        return ""
    if question.asks_again and not question.reads_back:
        return "asked to say it again"
    if clarification.gives_again_what_was_lost(observed, index):
        return "says again what was lost"
    for field in checks.values_told(case, observed.turns[index].said):
        was_asked_for = field.kind in question.asks_for
        if was_asked_for and any(field in checks.values_told(case, said) for said in earlier):
            return f"gives the {field.kind} again"
    if question.asks_which_was_meant:
        was_needless = clarification.need_to_ask(observed, index - 1, asked=True).needed is False
        if was_needless or observed.hearing_of(index - 2).misheard:
            return "says again what was meant"
    return ""
