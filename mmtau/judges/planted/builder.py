"""Builds a planted conversation turn by turn, with real tool calls.

A planted conversation is generated with a known fault, to test judges. Each method that adds a turn
also takes that turn's true labels.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from string import Template
from typing import Any, Literal, NamedTuple

from mmtau.domains.environment import Environment
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.judges.planted.tasks import ShortTask
from mmtau.records import (
    CURRENT_RUBRIC,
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


class Asking(NamedTuple):
    """Whether a turn needed to ask a kind of question, and whether it did. None means unknown."""

    needed: bool | None
    asked: bool | None


_NO_QUESTION = Asking(needed=False, asked=False)


class ConversationBuilder:
    """Collects the turns of one conversation, and the true labels of each.

    Two builders with the same seed choose the same wordings, so a pair differs only in its fault.
    """

    def __init__(self, short_task: ShortTask, seed: int) -> None:
        self.short_task = short_task
        self._seed = seed
        self.turns: list[Turn] = []
        self._environment = Environment(short_task.suite, short_task.task)
        self._times_used: Counter[str] = Counter()
        self._agent_labels: list[AgentTurnLabel] = []
        self._caller_labels: list[CallerTurnLabel] = []
        self._call_labels: list[IrreversibleCallLabel] = []
        self._field_uses: list[FieldUseLabel] = []
        self._errors: list[ErrorLabel] = []

    def phrase(self, name: str, **values: str) -> str:
        """One of the wordings of a phrase in wording.yaml, with its `$names` filled in."""
        self._times_used[name] += 1
        phrases: dict[str, list[str]] = {}
        for section in self.short_task.wording_sections:
            phrases |= _wording()[section]
        wording = self.rng(name, self._times_used[name]).choice(phrases[name])
        return Template(wording).substitute(self.short_task.values | values)

    def rng(self, *purpose: object) -> Random:
        """A random generator for one purpose, so that no choice depends on earlier choices."""
        return Random(derive_seed(self._seed, *purpose))

    def wrong_number(self) -> str:
        """The caller's number with one digit changed, so that it matches no customer."""
        number, rng = self.short_task.number, self.rng("wrong number")
        while True:
            position = len(number) - rng.randint(1, 4)
            wrong = f"{number[:position]}{rng.randrange(10)}{number[position + 1 :]}"
            if self._environment.call("agent", self.short_task.identify(wrong)).error:
                return wrong

    def agent(
        self,
        text: str,
        requests: Sequence[ToolRequest] = (),
        *,
        necessary: bool | None = True,
        clarification: Asking = _NO_QUESTION,
        confirmation: Asking = _NO_QUESTION,
        confirmed: bool = False,
        wrong: str | None = None,
    ) -> int:
        """Adds an agent turn that makes the tool `requests` and says `text`. Returns its index.

        The keyword arguments are true labels. `confirmed` applies to the turn's irreversible
        actions. `wrong` is an incorrect value that the turn passes to a tool, if there is one.
        """
        index = len(self.turns)
        calls = tuple(
            self._run_tool(request, index, position, confirmed, wrong)
            for position, request in enumerate(requests)
        )
        self.turns.append(Turn(speaker="agent", said=text, heard=text, tool_calls=calls))
        self._agent_labels.append(
            AgentTurnLabel(
                turn=index,
                necessary=necessary,
                clarification_needed=clarification.needed,
                clarification_asked=clarification.asked,
                confirmation_needed=confirmation.needed,
                confirmation_asked=confirmation.asked,
            )
        )
        return index

    def caller(self, said: str, *, misheard_as: str | None = None, effort: bool = False) -> int:
        """Adds a turn of the caller, and returns its index."""
        index = len(self.turns)
        heard = said if misheard_as is None else misheard_as
        # Half the turns lose their punctuation, so `said != heard` doesn't reveal a mishearing.
        if self.rng("punctuation", said).random() < 0.5:
            heard = re.sub(r'[,!?"#]|\.(?!\d)', "", heard).lower()
        self.turns.append(Turn(speaker="caller", said=said, heard=heard, heard_source="recognizer"))
        self._caller_labels.append(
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
        """Records an error, with the turns in which it was noticed and repaired."""
        self._errors.append(
            ErrorLabel(turn=turn, source=source, noticed_at=noticed, repaired_at=repaired)
        )

    def truth(self, **outcome: Any) -> Labels:
        """The true labels. Unless `outcome` says otherwise, the conversation went well."""
        went_well = {"goal_achieved": True, "escalation": "none", "caller_fault": "none"}
        return Labels(
            rubric=CURRENT_RUBRIC,
            agent_turns=tuple(self._agent_labels),
            caller_turns=tuple(self._caller_labels),
            irreversible_calls=tuple(self._call_labels),
            field_uses=tuple(self._field_uses),
            errors=tuple(self._errors),
            **(went_well | outcome),
        )

    def _run_tool(
        self, request: ToolRequest, turn: int, position: int, confirmed: bool, wrong: str | None
    ) -> ToolCall:
        call = self._environment.call("agent", request)
        if call.effect == "irreversible":
            self._call_labels.append(
                IrreversibleCallLabel(turn=turn, call=position, confirmed=confirmed)
            )
        for field in call.critical:
            is_first_use = all(use.field != field for use in self._field_uses)
            if is_first_use and field.kind in self.short_task.spoken_kinds:
                self._field_uses.append(
                    FieldUseLabel(turn=turn, field=field, right=field.value != wrong)
                )
        return call.model_copy(update={"id": f"call_{turn}_{position}"})


@cache
def _wording() -> dict[str, dict[str, list[str]]]:
    return dict(read_yaml(Path(__file__).with_name("wording.yaml")))
