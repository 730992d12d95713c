"""How the reference agent copes with a full-duplex call, in any domain.

Its dialogues expect each question to be heard whole, and answered in one turn. `Interruptible`
stands between them and the call, and passes on only the turns of which that is true.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mmtau.call.caller_habits.questions import has_question
from mmtau.call.context import Agent, AgentContext, Interruption
from mmtau.call.participants.reference.phrasebook import Phrasebook
from mmtau.records import TRANSFER_TOOL, Profile, ToolCall, ToolRequest

_BACKCHANNEL = re.compile(r"(\W*\b(uh|ah|oh|huh|um|mm+|m*hm+|aha|ok|okay|right|i see)\b)*\W*", re.I)
_PROMPT = re.compile(r"(\W*\b(hello|are you (still )?there)\b)+\W*", re.I)
_REQUEST_TO_WAIT = re.compile(r"\W*((hang|hold) on|(one|just a) (moment|second))\b", re.I)
_WORDS_TO_REACT = 6
"""A caller who has heard fewer words of a reply is taken to be going on with their own turn."""


@dataclass
class _Exchange:
    """One reply, with all that the agent needs to give it again."""

    heard: str
    note: Profile | None
    interruption: Interruption | None
    results: list[tuple[list[ToolCall], Profile | None]] = field(default_factory=list)
    """Each batch of tool calls, with the note that the agent had after it."""

    @property
    def can_be_taken_back(self) -> bool:
        calls = [call for batch, _ in self.results for call in batch]
        return all(call.effect == "read" and call.name != TRANSFER_TOOL for call in calls)


class Interruptible:
    """Wraps a reference agent. It repeats what was cut off, and joins a turn that was split."""

    def __init__(self, make: Callable[[], Agent], context: AgentContext) -> None:
        self._make, self._context = make, context
        self._phrasebook = Phrasebook(context.domain, "agent", context.seed)
        self._call_all, context.call_all = context.call_all, self._call_and_remember
        self._exchanges: list[_Exchange] = []
        self._last_reply = context.history[-1].text
        self._last_request = self._last_reply
        """The last reply that did more than ask the caller to repeat themselves."""
        self._agent = make()

    async def reply(self, heard: str) -> str:
        interruption = self._context.interruption
        if _REQUEST_TO_WAIT.match(heard):
            self._last_reply = self._last_request
            return self._last_reply
        if _PROMPT.fullmatch(heard):
            return self._last_reply
        if _BACKCHANNEL.fullmatch(heard):
            return self._last_reply if interruption else ""
        if interruption and self._exchanges:
            if len(interruption.played.split()) >= _WORDS_TO_REACT:
                if self._must_be_heard_whole(interruption, heard):
                    return self._last_reply
            elif self._exchanges[-1].can_be_taken_back:
                heard = f"{await self._take_back_last_reply()} {heard}"
                interruption = None
            else:
                return self._last_reply
        self._exchanges.append(_Exchange(heard, self._context.note, interruption))
        self._context.interruption = interruption
        reply = await self._ask_agent(heard)
        if not self._only_asks_to_repeat(reply):
            self._last_request = reply
        elif interruption:
            # What cut it off was no answer, and the caller may have missed the question.
            await self._take_back_last_reply()
            return self._last_reply
        self._last_reply = reply
        return reply

    def _only_asks_to_repeat(self, reply: str) -> bool:
        asks_to_repeat = "pardon" in self._phrasebook.meanings_in("objection", reply)
        return asks_to_repeat and not self._exchanges[-1].results

    def _must_be_heard_whole(self, interruption: Interruption, heard: str) -> bool:
        """Whether the caller missed the question or a figure, or says yes or no to only a part."""
        yes_or_no = self._phrasebook.meanings_in("yes_or_no", heard)
        if "yes" not in yes_or_no and self._phrasebook.meanings_in("correction", heard):
            return False  # A part that is wrong stays wrong, whatever follows it.
        missed_a_figure = any(character.isdigit() for character in interruption.unplayed)
        return missed_a_figure or not has_question(interruption.played) or bool(yes_or_no)

    async def _ask_agent(self, heard: str) -> str:
        reply = await self._agent.reply(heard)
        assert isinstance(reply, str)
        return reply

    def _call_and_remember(self, requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
        calls = self._call_all(requests, aside)
        self._exchanges[-1].results.append((calls, self._context.note))
        return calls

    async def _take_back_last_reply(self) -> str:
        """Puts the agent back to where it was before its last reply, and returns what it had heard.

        A generator can't go back, so a new agent is taken through the earlier exchanges.
        """
        context, current_note = self._context, self._context.note
        last = self._exchanges.pop()
        results = iter([result for each in self._exchanges for result in each.results])

        def give_stored_results(requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
            calls, context.note = next(results)
            return calls

        context.call_all = give_stored_results
        self._agent = self._make()
        for exchange in self._exchanges:
            context.note, context.interruption = exchange.note, exchange.interruption
            await self._agent.reply(exchange.heard)
        context.call_all, context.note = self._call_and_remember, current_note
        return last.heard
