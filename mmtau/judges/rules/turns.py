"""Labels of single turns: what was asked, what had to be, and what it cost the caller."""

from collections.abc import Collection
from itertools import takewhile

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.judges import checks
from mmtau.judges.rules import cues
from mmtau.judges.rules.reading import Reading, failed
from mmtau.records import AgentTurnLabel, CallerTurnLabel, FieldKind

_SAME_WORDS = 92
"""The similarity, out of 100, from which one message repeats another."""


def agent_turn(reading: Reading, index: int, requests: Collection[bool | None]) -> AgentTurnLabel:
    """`requests` says, for each irreversible call that this turn had to ask for, whether it did."""
    said = reading.agent[index]
    question = said.asks_again or said.asks_to_specify
    needed, reason = _clarification_needed(reading, index)
    waste = _waste(reading, index, needless_question=bool(question) and needed is False)
    doubtful = _doubtful(reading, index)
    return AgentTurnLabel(
        turn=index,
        evidence="; ".join(filter(None, (reason, waste, question[:160], said.asks_for_yes[:160]))),
        necessary=not waste,
        clarification_needed=needed,
        clarification_asked=bool(question),
        confirmation_needed=bool(requests) or doubtful,
        confirmation_asked=_confirmation_asked(said, requests, doubtful=bool(doubtful)),
    )


def _confirmation_asked(
    said: cues.AgentCues, requests: Collection[bool | None], *, doubtful: bool
) -> bool | None:
    """Where a confirmation was needed, a question about something else doesn't count as one."""
    if False in requests:
        return False
    if requests:
        return True if all(requests) else None
    if doubtful and said.proposes and not said.reads_back:
        return None
    return bool(said.asks_for_yes)


def caller_turn(reading: Reading, index: int) -> CallerTurnLabel:
    misheard, how = reading.misheard[index]
    effort = _effort(reading, index)
    evidence = "; ".join(filter(None, (effort, how)))
    return CallerTurnLabel(turn=index, evidence=evidence, effort=bool(effort), misheard=misheard)


def _clarification_needed(reading: Reading, index: int) -> tuple[bool | None, str]:
    said, calls = reading.agent[index], reading.turns[index].tool_calls
    asked = said.asks_again or said.asks_to_specify
    look_ups = [call for call in calls if call.critical and call.effect == "read"]
    if look_ups and failed(look_ups[-1]):
        return True, f"{look_ups[-1].name} failed"
    misheard, how = reading.misheard.get(index - 1, (False, ""))
    if misheard:
        # An agent that has a well-formed value, or that found the caller anyway, sees no gap.
        lost = reading.lost_fields(index - 1)
        hidden = look_ups or said.reads_back or (lost and all(h.heard_as for h in lost))
        garbled = not reading.turns[index - 1].heard or (lost and not hidden)
        return (True if garbled or (asked and not look_ups) else None), how
    if not asked:
        return False, ""
    if said.asks_for:
        return _lacks(reading, index, said.asks_for)
    if said.asks_again and misheard is False and _is_plain(reading, index - 1):
        return False, "the caller's answer was plain"
    return None, ""


def _lacks(reading: Reading, index: int, kinds: Collection[FieldKind]) -> tuple[bool | None, str]:
    """Whether the agent still lacked the values that it asks for."""
    heard = [reading.turns[i].heard for i in reading.case.caller_turns if i < index]
    given = {f.kind for text in heard for f in checks.values_told(reading.case, text)} & set(kinds)
    if not given:
        return True, f"no {' or '.join(sorted(kinds))} had been heard"
    if not reading.case.conversation.hearing_known:
        return None, ""
    refuted = any(
        failed(call) and call.critical
        for turn, _, call in reading.case.agent_calls
        if turn <= index
    )
    # A caller may well have a second order, address or line.
    another = given & {"order_id", "reservation_id", "address"}
    if refuted or given != set(kinds) or another or "which" in reading.agent[index].asks_to_specify:
        return None, ""
    return False, f"the {' and '.join(sorted(given))} had been given and understood"


def _is_plain(reading: Reading, index: int) -> bool:
    """Whether a caller's turn gave just what was asked for."""
    question = reading.asked_before(index)
    if question is None or index not in reading.misheard:
        return False
    heard = reading.turns[index].heard
    if question.asks_for_yes:
        return cues.answer(heard) in ("yes", "no")
    return any(fields.find(kind, heard) for kind in question.asks_for)


def _doubtful(reading: Reading, index: int) -> bool | None:
    """Whether the turn had a doubtful value or an action before it that called for a yes."""
    said = reading.agent[index]
    lost = reading.lost_fields(index - 1)
    if lost and said.reads_back:
        return True
    if lost and any(
        reading.wrong_values(c) and not failed(c) for c in reading.turns[index].tool_calls
    ):
        return True
    if not said.asks_for_yes:
        return False
    reply = reading.turns[index + 1].said if index + 1 in reading.misheard else ""
    heard_by_ear = said.reads_back and reading.case.conversation.condition.modality == "voice"
    # After a refusal, the record can't show what the agent would have done.
    return None if heard_by_ear or cues.answer(reply) != "yes" else False


def _waste(reading: Reading, index: int, *, needless_question: bool) -> str:
    """Why the task would have gone as well without this turn, or empty."""
    said, previous = reading.agent[index], reading.agent.get(index - 2)
    if said.asks_for_yes and not reading.turns[index].tool_calls and previous:
        agreed = reading.misheard.get(index - 1) == (False, "")
        agreed = agreed and cues.answer(reading.turns[index - 1].said) == "yes"
        if agreed and fuzz.ratio(said.text, previous.text) >= _SAME_WORDS:
            return "it asks again for a yes that was given"
    if needless_question and not said.asks_for_yes:
        return "it asks for what was already given"
    if _repeats_step(reading, index):
        return "it has the caller repeat a step, with nothing changed since"
    if reading.turns[index].tool_calls or reading.misheard.get(index - 1, (False,))[0] is not False:
        return ""
    if said.is_filler and not (said.asks_for or said.asks_for_yes or said.asks_again):
        return "it only asks the caller to wait"
    if previous and said.is_farewell and previous.is_farewell:
        return "it says goodbye again"
    if previous and not _acted(reading, index - 1) and said.text == previous.text:
        return "it repeats its last message"
    return ""


def _acted(reading: Reading, index: int) -> bool:
    return bool(reading.turns[index].tool_calls)


def _repeats_step(reading: Reading, index: int) -> bool:
    """Whether the caller's next checks only showed again what was known and understood."""
    checked = reading.turns[index + 1].tool_calls if index + 1 < len(reading.turns) else ()
    if not checked or any(call.effect != "read" for call in checked):
        return False
    past = (
        (earlier, call)
        for earlier in range(index, -1, -1)
        for call in reversed(reading.turns[earlier].tool_calls)
    )
    known = {
        (call.name, call.result)
        for earlier, call in takewhile(lambda made: made[1].effect == "read", past)
        if reading.misheard.get(earlier, (None,))[0] is False
    }
    return all((call.name, call.result) in known for call in checked)


def _effort(reading: Reading, index: int) -> str:
    """How the caller had to repeat, respell or correct, or empty."""
    question, said = reading.asked_before(index), reading.turns[index].said
    earlier = [reading.turns[i].said for i in reading.case.caller_turns if i < index]
    if question is None or not earlier:
        return ""
    if correction := cues.corrects(said):
        return f"'{correction}'"
    if question.asks_again and not question.reads_back:
        return "asked to say it again"
    if question.reads_back and not question.proposes and cues.answer(said) == "no":
        return "corrects what was read back"
    for field in checks.values_told(reading.case, said) if question.asks_for else ():
        before = (checks.values_told(reading.case, text) for text in earlier)
        if field.kind in question.asks_for and any(field in told for told in before):
            return f"gives the {field.kind} again"
    repeats = len(said) > 30 and fuzz.ratio(said, earlier[-1]) >= _SAME_WORDS
    if repeats and not _acted(reading, index) and not question.asks_for_yes:
        return "repeats the last message"
    return ""
