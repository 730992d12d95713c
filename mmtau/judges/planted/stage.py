"""Acts out a conversation on a real world, and notes each label as its turn is written."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from string import Template
from typing import Any, Literal

from mmtau.domains.environment import Environment
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.judges.planted.scenes import Scene
from mmtau.records import (
    AgentTurnLabel,
    CallerTurnLabel,
    ErrorLabel,
    FieldUseLabel,
    IrreversibleCallLabel,
    Labels,
    ToolCall,
    ToolRequest,
    Turn,
)
from mmtau.seeds import derive_seed

Need = tuple[bool | None, bool]
"""Whether a question was needed, and whether it was asked."""

_NEITHER: Need = (False, False)


class Stage:
    def __init__(self, scene: Scene, seed: int) -> None:
        """Two stages with one seed word the same lines alike, which makes their plays twins."""
        self.scene, self._seed = scene, seed
        self.turns: list[Turn] = []
        self._environment = Environment(scene.suite, scene.task)
        self._spoken: Counter[str] = Counter()
        self._agent: list[AgentTurnLabel] = []
        self._caller: list[CallerTurnLabel] = []
        self._calls: list[IrreversibleCallLabel] = []
        self._uses: list[FieldUseLabel] = []
        self._errors: list[ErrorLabel] = []

    def line(self, name: str, **words: str) -> str:
        self._spoken[name] += 1
        section = next(s for s in reversed(self.scene.lines) if name in _wording()[s])
        wording = self.rng(name, self._spoken[name]).choice(_wording()[section][name])
        return Template(wording).substitute(self.scene.words | words)

    def rng(self, *purpose: object) -> Random:
        return Random(derive_seed(self._seed, *purpose))

    def wrong_number(self) -> str:
        """The caller's number with one digit changed, such that it is nobody's."""
        number, rng = self.scene.number, self.rng("wrong number")
        while True:
            at = len(number) - rng.randint(1, 4)
            wrong = f"{number[:at]}{rng.randrange(10)}{number[at + 1 :]}"
            if self._environment.call("agent", self.scene.identify(wrong)).error:
                return wrong

    def agent(
        self,
        text: str,
        requests: Sequence[ToolRequest] = (),
        *,
        necessary: bool | None = True,
        clarification: Need = _NEITHER,
        confirmation: tuple[bool | None, bool | None] = _NEITHER,
        confirmed: bool = False,
        wrong: str | None = None,
    ) -> int:
        """`confirmed` is said of its irreversible calls, and `wrong` is a mistaken value."""
        index = len(self.turns)
        calls = tuple(
            self._call(request, index, position, confirmed, wrong)
            for position, request in enumerate(requests)
        )
        self.turns.append(Turn(speaker="agent", said=text, heard=text, tool_calls=calls))
        self._agent.append(
            AgentTurnLabel(
                turn=index,
                necessary=necessary,
                clarification_needed=clarification[0],
                clarification_asked=clarification[1],
                confirmation_needed=confirmation[0],
                confirmation_asked=confirmation[1],
            )
        )
        return index

    def caller(self, said: str, *, misheard_as: str | None = None, effort: bool = False) -> int:
        """Every other turn loses its punctuation, so that a mere difference gives nothing away."""
        index, heard = len(self.turns), said if misheard_as is None else misheard_as
        if self.rng("punctuation", said).random() < 0.5:
            heard = re.sub(r'[,!?"#]|\.(?!\d)', "", heard).lower()
        self.turns.append(Turn(speaker="caller", said=said, heard=heard, heard_source="recognizer"))
        self._caller.append(
            CallerTurnLabel(turn=index, effort=effort, misheard=misheard_as is not None)
        )
        return index

    def error(
        self,
        turn: int,
        source: Literal["asr", "tool", "agent"],
        *,
        noticed: int | None = None,
        repaired: int | None = None,
    ) -> None:
        self._errors.append(
            ErrorLabel(turn=turn, source=source, noticed_at=noticed, repaired_at=repaired)
        )

    def truth(self, **outcome: Any) -> Labels:
        """Unless told otherwise, the goal was achieved with no transfer by a faultless caller."""
        return Labels(
            agent_turns=tuple(self._agent),
            caller_turns=tuple(self._caller),
            irreversible_calls=tuple(self._calls),
            field_uses=tuple(self._uses),
            errors=tuple(self._errors),
            **{"goal_achieved": True, "escalation": "none", "caller_fault": "none"} | outcome,
        )

    def _call(
        self, request: ToolRequest, turn: int, position: int, confirmed: bool, wrong: str | None
    ) -> ToolCall:
        call = self._environment.call("agent", request)
        if call.effect == "irreversible":
            self._calls.append(IrreversibleCallLabel(turn=turn, call=position, confirmed=confirmed))
        for field in call.critical:
            if field.kind in self.scene.spoken and all(use.field != field for use in self._uses):
                self._uses.append(FieldUseLabel(turn=turn, field=field, right=field.value != wrong))
        return call.model_copy(update={"id": f"call_{turn}_{position}"})


@cache
def _wording() -> dict[str, dict[str, list[str]]]:
    return dict(read_yaml(Path(__file__).with_name("wording.yaml")))
