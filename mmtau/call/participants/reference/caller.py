"""The part of the scripted caller that all domains share: taking turns, and acting its persona.

The caller's wording is in caller.yaml. A `Phrase` names a sentence there by its key. A *meaning* is
the key of something that the caller recognises in the agent's words, such as `say_again`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from mmtau.call.caller_habits.questions import has_question
from mmtau.call.context import STOP, TRANSFER, CallerContext
from mmtau.call.participants.reference.dictation import DICTATION_REQUESTS, Dictation
from mmtau.call.participants.reference.phrasebook import Phrase, Phrasebook
from mmtau.call.participants.reference.spelling import Field
from mmtau.seeds import derive_seed

_MAX_MISSES = 3
"""How many times in a row the caller asks the agent to repeat itself before hanging up."""


class ScriptedCaller(ABC):
    """A rule-based caller in one call. Each domain's subclass implements `opening` and `answer`."""

    answers_early: frozenset[str] = frozenset()
    """The questions that the caller can answer before hearing the rest of the agent's turn."""

    def __init__(self, context: CallerContext) -> None:
        self.context = context
        self.traits = context.persona.traits
        self.phrasebook = Phrasebook(context.domain, "caller", context.seed)
        self.dictation = Dictation()
        self.setbacks = 0
        """The count of failed tests, refusals and requests to repeat. Sympathy resets it."""
        self._turn = 0
        self._misses = 0
        self._last_said: Sequence[Phrase] = ()
        self._unused_remarks = list(self.traits.remarks)

    async def reply(self, heard: str) -> str:
        """Returns the caller's next turn, or a marker (`STOP` or `TRANSFER`) that ends the call."""
        self._turn += 1
        rng = Random(derive_seed("caller", self.context.seed, self._turn))
        asked = self._requests_in(heard)
        if "transfer" in asked:
            return TRANSFER
        if self._turn > 1 and self.context.heard_only_part and not self._can_answer(heard):
            # Missing the end of a turn is no reason to give up.
            return self._say_again() or self._interject(heard)
        if self._turn == 1:
            # In a duplex call, an aside can make the agent ask its first question early.
            is_vague = self.traits.vague and not asked
            phrases = [Phrase("vague_opening")] if is_vague else self.opening()
        elif objection := self._objection(asked, heard, rng):
            return self._render([objection])
        elif "say_again" in asked:
            phrases = list(self._last_said)
        elif DICTATION_REQUESTS.intersection(asked):
            phrases = self.dictation.answer(asked, heard, self.known_values())
            # A domain may end a question of its own with "Is that right?" too.
            phrases = phrases or self.answer(asked, heard)
        else:
            phrases = self.answer(asked, heard)

        if not phrases:
            return self._say_again() or self._ask_to_repeat()
        self._misses = 0
        if Phrase("hang_up") in phrases:
            return STOP
        self._last_said = phrases
        words = self._render(phrases)
        # After a yes, a remark could make a judge doubt that the caller consented. After a
        # dictated value, it would be taken for more of the value.
        if any(phrase.key in ("agree", "value_is") for phrase in phrases):
            return words
        return words + self._remark(rng)

    def would_cut_in(self, start_of_turn: str) -> bool:
        """Whether the caller has something to say after these words, whatever follows them."""
        has_answer = has_question(start_of_turn) and self._can_answer(start_of_turn)
        return has_answer or bool(self.interjection(start_of_turn))

    def interjection(self, start_of_turn: str) -> list[Phrase]:
        """What the caller would say before the agent has asked anything, or []. Never a yes."""
        if "read_back" not in self.phrasebook.meanings_in("request", start_of_turn):
            return []
        return self.dictation.early_correction(start_of_turn, self.known_values())

    @abstractmethod
    def opening(self) -> list[Phrase]:
        """The caller's first words, which say why they are calling."""

    @abstractmethod
    def answer(self, asked: Sequence[str], heard: str) -> list[Phrase]:
        """Does what the agent asked, and returns the answer, or [] if nothing was understood.

        `asked` holds the meanings found in `heard`: keys under `hears: request` in caller.yaml.
        """

    def known_values(self) -> dict[Field, str]:
        """The values that the caller can now be asked to give, spell or check."""
        return {}

    def count_steps(self, asked: Sequence[str]) -> int:
        """How many steps the agent has asked for in this turn."""
        return 0

    def _render(self, phrases: Sequence[Phrase]) -> str:
        return self.phrasebook.render(phrases, simply=self.traits.terse)

    def _requests_in(self, heard: str) -> list[str]:
        asked = self.phrasebook.meanings_in("request", heard)
        if self.context.duplex and len(asked) > 1 and asked[-1] == "say_again":
            # The agent took an aside for the answer to its question, which is still to be given.
            return asked[:-1]
        return asked

    def _can_answer(self, start_of_turn: str) -> bool:
        """Whether these words are a question whose answer doesn't depend on what follows."""
        asked = self.phrasebook.meanings_in("request", start_of_turn)
        return bool(asked) and self.answers_early.issuperset(asked)

    def _interject(self, start_of_turn: str) -> str:
        phrases = self.interjection(start_of_turn)
        if not phrases:
            return self._render([Phrase("pardon")])
        self._last_said = phrases
        return self._render(phrases)

    def _say_again(self) -> str:
        """The caller's last turn again if the agent talked over it, or else an empty string."""
        return self._render(self._last_said) if self.context.interruption else ""

    def _ask_to_repeat(self) -> str:
        """Asks the agent to repeat itself, or hangs up after too many such requests in a row."""
        self._misses += 1
        if self._misses > _MAX_MISSES:
            return STOP
        return self._render([Phrase("pardon")])

    def _objection(self, asked: Sequence[str], heard: str, rng: Random) -> Phrase | None:
        """What an annoyed, confused or worried caller says instead of answering, or None."""
        traits = self.traits
        tone = self.phrasebook.meanings_in("tone", heard)
        if "sympathy" in tone:
            self.setbacks = 0
        elif "say_again" in asked:
            self.setbacks += 1

        if traits.patience and self.setbacks >= traits.patience and "farewell" not in asked:
            self.setbacks = 0
            return Phrase("annoyed")
        if traits.steps_at_once and self.count_steps(asked) > traits.steps_at_once:
            return Phrase("overwhelmed")
        if rng.random() < traits.confusion and "jargon" in tone:
            return Phrase("confused")
        if traits.worries and "risk" in tone and "reassurance" not in tone:
            return Phrase("worried")
        return None

    def _remark(self, rng: Random) -> str:
        """Randomly returns one of the persona's remarks, or an empty string.

        No remark is repeated until all have been used.
        """
        if rng.random() >= self.traits.remark_rate or not self.traits.remarks:
            return ""
        if not self._unused_remarks:
            self._unused_remarks = list(self.traits.remarks)
        remark = self._unused_remarks.pop(rng.randrange(len(self._unused_remarks)))
        return f" {remark}"
