"""How the scripted caller holds a conversation, and how its persona shows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from mmtau.call.context import STOP, TRANSFER, CallerContext
from mmtau.call.participants.reference.wording import Line, Wording
from mmtau.seeds import derive_seed

_PARDONS = 3


def spell(name: str) -> str:
    """Letter by letter: "El Paso" gives "E-L, P-A-S-O"."""
    return ", ".join("-".join(part.upper()) for part in name.split())


class ScriptedCaller(ABC):
    def __init__(self, context: CallerContext) -> None:
        self.context = context
        self.traits = context.persona.traits
        self.wording = Wording(context.domain, "caller", context.seed)
        self.setbacks = 0
        self._turn = self._pardons = 0
        self._last: Sequence[Line] = ()
        self._remarks = list(self.traits.remarks)

    async def reply(self, heard: str) -> str:
        self._turn += 1
        random = Random(derive_seed("caller", self.context.seed, self._turn))
        asked = self.wording.hear("request", heard)
        if "transfer" in asked:
            return TRANSFER
        if self._turn == 1:
            lines = [Line("vague_opening")] if self.traits.vague else self.opening()
        elif objection := self._objection(asked, heard, random):
            return self.wording.say([objection], simply=self.traits.terse)
        else:
            lines = list(self._last) if "say_again" in asked else self.answer(asked, heard)

        self._pardons = 0 if lines else self._pardons + 1
        if Line("hang_up") in lines or self._pardons > _PARDONS:
            return STOP
        if not lines:
            return self.wording.say([Line("pardon")], simply=self.traits.terse)
        self._last = lines
        words = self.wording.say(lines, simply=self.traits.terse)
        # A remark beside a yes would leave a judge in doubt about the consent.
        return words if Line("agree") in lines else words + self._remark(random)

    @abstractmethod
    def opening(self) -> list[Line]:
        """Why they are calling."""

    @abstractmethod
    def answer(self, asked: Sequence[str], heard: str) -> list[Line]:
        """Acts on what the agent asked for. No lines mean that it made no sense."""

    def count_steps(self, asked: Sequence[str]) -> int:
        """How many things they have been told to do."""
        return 0

    @staticmethod
    def spelled(name: str) -> Line:
        return Line("spelled_name", name=name, spelling=spell(name))

    def _objection(self, asked: Sequence[str], heard: str, random: Random) -> Line | None:
        """What keeps this persona from simply answering."""
        traits, tone = self.traits, self.wording.hear("tone", heard)
        self.setbacks = 0 if "sympathy" in tone else self.setbacks + ("say_again" in asked)
        if traits.patience and self.setbacks >= traits.patience and "farewell" not in asked:
            self.setbacks = 0
            return Line("annoyed")
        if traits.steps_at_once and self.count_steps(asked) > traits.steps_at_once:
            return Line("overwhelmed")
        if random.random() < traits.confusion and "jargon" in tone:
            return Line("confused")
        if traits.worries and "risk" in tone and "reassurance" not in tone:
            return Line("worried")
        return None

    def _remark(self, random: Random) -> str:
        if random.random() >= self.traits.remark_rate or not self.traits.remarks:
            return ""
        self._remarks = self._remarks or list(self.traits.remarks)
        return f" {self._remarks.pop(random.randrange(len(self._remarks)))}"
