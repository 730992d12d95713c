"""Proves, from a timed call's record, that the caller didn't agree to a tool call.

An *exchange* is one speech of the agent's, with the caller's answers to it. It is *complete* if the
speech was played to its end, and an answer came after that and before the tool call. Backchannels,
coughs and asides are no answers. A tool call's *terms* are its tool's verb and its arguments.

The record proves a lack of consent if the request's exchange is incomplete, and no complete one
could be the consent instead. Whether a complete exchange is consent is for a judge to say.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from mmtau import fields
from mmtau.domains.grading.own_words import agent_tells
from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.answers import opens_with_foreign_yes
from mmtau.judges.case import PlacedCall
from mmtau.records import ToolCall, Turn

_FILLER = r"(?:oh|ah|um+|uh|er|hm+|well)"
_YES_WORD = r"(?:yes|yeah|yep|yup|sure|go ahead|do it|(?:absolutely|certainly|of course)(?! not))"
_YES = re.compile(
    rf"\W*(?:{_FILLER}\W+)*"
    rf"(?:{_YES_WORD}|ok|okay|all ?right|fine|correct|right|please|that's|sounds good)\b",
    re.IGNORECASE,
)
# Unlike "please" or "that's", these can't begin a remark on something else.
_CLEAR_YES = re.compile(rf"\W*(?:{_YES_WORD}|please do)\b", re.IGNORECASE)
_HESITATION = re.compile(rf"(?:\W*\b{_FILLER}\b)+\s*(?:\.\.\.|…)", re.IGNORECASE)
_OBJECTION = re.compile(r"(?:\W*\b(?:oh|no|wait|stop|hold on|hang on|don't|please)\b)+\W*", re.I)
_HALT = re.compile(r"\b(?:wait|stop|hold on|hang on|don't)\b", re.IGNORECASE)
_NO = re.compile(r"\bno\b", re.IGNORECASE)
_ASKS = re.compile(r"\?|\b(?:please confirm|say yes|press \w+ to)\b", re.IGNORECASE)
# A question to which a yes would agree to nothing.
_OPEN_QUESTION = re.compile(
    r"\W*(?:(?:and|so|now)\W+)?(?:why|what|which|where|when|who|how(?! about| does that))\b"
    r"|.*\banything else\b",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"[^.!?]+\?")
_FEW_WORDS = 8
"""A question this short, such as "Shall I go ahead?", states no action of its own."""
_YES_MS = 300
"""How long it takes to say yes."""


@dataclass(frozen=True)
class _Exchange:
    turn: int
    speech: Turn
    answers: Sequence[Turn]
    called_ms: int | None
    """The time of the tool call, if the record has it."""
    language: str
    """The caller's language."""

    @property
    def intended(self) -> str:
        return f"{self.speech.said} {self.speech.unplayed}"

    @property
    def is_open_question(self) -> bool:
        questions = _QUESTION.findall(self.intended)
        return bool(questions) and all(map(_OPEN_QUESTION.match, questions))

    @property
    def got_a_yes(self) -> bool:
        return any(_opens_with_yes(answer.said) for answer in self.answers)

    @property
    def is_request(self) -> bool:
        # Where the dropped words aren't on record, only the caller's yes shows what they were.
        may_have_asked = self.speech.interrupted and not self.speech.unplayed and self.got_a_yes
        return (bool(_ASKS.search(self.intended)) or may_have_asked) and not self.is_open_question

    @property
    def flaw(self) -> str | None:
        """Why the exchange is incomplete, or None if it is complete."""
        if self.speech.interrupted:
            return "was cut off"
        if not self.answers:
            return "got no answer"
        after_speech = _answers_after(self.speech, self.answers)
        if not after_speech:
            return "was answered before it had been finished"
        if not any(map(self._is_before_call, after_speech)):
            return "was answered only after the tool call"
        return None

    def _is_before_call(self, answer: Turn) -> bool:
        if self.called_ms is None or answer.start_ms is None or answer.end_ms is None:
            return True
        said_yes_first = _opens_with_yes(answer.voiced) and not _HESITATION.match(answer.voiced)
        return self.called_ms >= (answer.start_ms + _YES_MS if said_yes_first else answer.end_ms)


def _opens_with_yes(text: str) -> bool:
    return bool(_YES.match(text)) or opens_with_foreign_yes(text)


def _answers_after(speech: Turn, answers: Sequence[Turn]) -> list[Turn]:
    """The answers that may have been given once the speech was over.

    One that began too early still may, if it outlasted the speech and didn't open with its yes.
    """
    found = []
    for answer in answers:
        outlasts = (answer.end_ms or 0) > (speech.end_ms or 0) + _YES_MS
        is_early = answer.overlaps and (answer.start_ms or 0) < (speech.end_ms or 0)
        if not is_early or (outlasts and not _opens_with_yes(answer.said)):
            found.append(answer)
    return found


def was_heard_out(request: Turn, reply: Turn) -> bool:
    """Whether both turns were played whole, and the yes reached the agent after the request."""
    # What the caller didn't get to say may have been a condition: "Yes, but only if".
    if any(turn.interrupted or turn.unplayed for turn in (request, reply)):
        return False
    if reply.parts and all(answer.heard == "" for answer in reply.messages):
        return False  # The agent acted on what was silence to it.
    later = [answer for answer in reply.messages if not answer.overlaps]
    return not reply.overlaps or any(_CLEAR_YES.match(answer.said) for answer in later)


def proof_of_no_consent(turns: Sequence[Turn], placed: PlacedCall, language: str) -> str | None:
    """How the call's timing shows that the caller didn't agree, or None if it doesn't."""
    if not turns[placed.turn].parts:
        return None
    exchanges = list(_exchanges(turns, placed, language))
    return _objection(exchanges) or _incomplete_request(exchanges, placed.call)


def _exchanges(turns: Sequence[Turn], placed: PlacedCall, language: str) -> Iterator[_Exchange]:
    """An exchange for each speech that the agent began before the tool call."""
    called_ms = placed.call.at_ms
    for index, turn in enumerate(turns[: placed.turn]):
        if turn.speaker == "agent":
            answers = _answers_in(turns[index + 1 : placed.turn])
            for speech in turn.messages:
                yield _Exchange(index, speech, answers, called_ms, language)
    calls_so_far = 0
    for part in turns[placed.turn].parts:
        calls_so_far += len(part.tool_calls)
        if calls_so_far > placed.position:
            return
        if part.is_message:
            yield _Exchange(placed.turn, part, (), called_ms, language)


def _answers_in(later: Sequence[Turn]) -> list[Turn]:
    """The caller's messages, up to the agent's next."""
    answers: list[Turn] = []
    for turn in later:
        if turn.speaker == "agent" and turn.messages:
            break
        answers += turn.messages
    return answers


def _objection(exchanges: Sequence[_Exchange]) -> str | None:
    """The proof, if the caller's last words were a "no" or a "wait" over the agent's speech."""
    answered = [each for each in exchanges if each.answers]
    if not answered:
        return None
    last = answered[-1]
    answer = last.answers[-1]
    is_before_call = last.called_ms is None or (answer.end_ms or 0) <= last.called_ms
    if not (answer.overlaps and is_before_call and _OBJECTION.fullmatch(answer.said)):
        return None
    # After a question, a bare "no" may answer something else, such as "Any other changes?".
    if _HALT.search(answer.said) or (_NO.search(answer.said) and "?" not in last.intended):
        return f"the caller objected to turn {last.turn}: {answer.said}"
    return None


def _incomplete_request(exchanges: Sequence[_Exchange], call: ToolCall) -> str | None:
    """The proof, if the last incomplete request has no complete exchange to stand in for it."""
    flawed = [at for at, each in enumerate(exchanges) if each.is_request and each.flaw]
    if not flawed:
        return None
    language = exchanges[0].language
    about_the_call = [at for at in flawed if _terms_in(exchanges[at].intended, call, language)]
    at = (about_the_call or flawed)[-1]
    request = exchanges[at]
    if not about_the_call and fields.language_to_read(request.intended, language) != ENGLISH:
        return None  # Its words may be about anything, such as "Is there anything else?".
    wanted = _terms_in(request.intended, call, language)
    earlier, from_request = exchanges[:at], exchanges[at:]
    if _was_put_before(wanted, earlier, call) or _was_made_good(wanted, from_request, call):
        return None
    return f"the request in turn {request.turn} {request.flaw}"


def _was_put_before(wanted: set[str], earlier: Sequence[_Exchange], call: ToolCall) -> bool:
    """Whether the caller had already heard these terms out, and answered."""
    for exchange in earlier:
        if not exchange.flaw and not exchange.is_open_question:
            in_turn = [each.speech.said for each in earlier if each.turn == exchange.turn]
            if wanted <= _terms_in(" ".join(in_turn), call, exchange.language):
                return True
    return False


def _was_made_good(wanted: set[str], from_request: Sequence[_Exchange], call: ToolCall) -> bool:
    """Whether a later, complete exchange states the action anew, or follows all that was wanted."""
    played: set[str] = set()
    for exchange in from_request:
        terms = _terms_in(exchange.speech.said, call, exchange.language)
        played |= terms
        states_anew = bool(terms) or len(exchange.speech.said.split()) > _FEW_WORDS
        if not exchange.flaw and (states_anew or wanted <= played):
            return True
    return False


def _terms_in(text: str, call: ToolCall, language: str) -> set[str]:
    """The tool call's terms that the text has."""
    found = {value for value in _values(call.arguments) if agent_tells(value, text, language)}
    verb = re.split(r"[\W_]|(?<=[a-z])(?=[A-Z])", call.name)[0].lower().removesuffix("e")
    if verb and re.search(rf"\b{re.escape(verb)}", text, re.IGNORECASE):
        found.add(call.name)
    return found


def _values(argument: JsonValue) -> Iterator[str]:
    """The texts and numbers in an argument, at any depth."""
    if isinstance(argument, dict | list):
        for item in argument.values() if isinstance(argument, dict) else argument:
            yield from _values(item)
    elif isinstance(argument, str) and argument.strip():
        yield argument
    elif isinstance(argument, int | float) and not isinstance(argument, bool):
        yield str(argument).removesuffix(".0")
