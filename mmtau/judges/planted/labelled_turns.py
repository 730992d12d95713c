"""Collects a planted conversation turn by turn, with real tool calls and the true labels.

A planted conversation is generated with known faults, to test judges. Each method that adds a turn
also takes that turn's true labels, by the current rubric.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.replay import grade
from mmtau.domains.tasks import Task
from mmtau.judges.case import Case
from mmtau.records import (
    CURRENT_RUBRIC,
    AgentTurnLabel,
    CallerTurnLabel,
    Condition,
    Conversation,
    Ending,
    ErrorLabel,
    ErrorSource,
    EventLog,
    FieldKind,
    FieldUseLabel,
    FieldValue,
    IrreversibleCallLabel,
    Labels,
    ToolCall,
    ToolRequest,
    Turn,
)
from mmtau.records.labels import AnswerKey, Probe
from mmtau.seeds import derive_seed


@dataclass(frozen=True)
class PlantedCase:
    """One planted conversation, with its true labels."""

    case: Case
    truth: Labels


class Asking(NamedTuple):
    """Whether a turn needed to ask a kind of question, and whether it did. None means unknown."""

    needed: bool | None
    asked: bool | None


_NO_QUESTION = Asking(needed=False, asked=False)


class LabelledTurns:
    """The turns of one conversation so far, and the true labels of each."""

    def __init__(
        self, suite: Suite, task: Task, seed: int, spoken_kinds: Collection[FieldKind]
    ) -> None:
        """`spoken_kinds` are the kinds of critical value that the caller gives."""
        self.turns: list[Turn] = []
        self.probes: list[Probe] = []
        self._suite, self._seed, self._spoken_kinds = suite, seed, spoken_kinds
        self._environment = Environment(suite, task)
        self._agent_labels: list[AgentTurnLabel] = []
        self._caller_labels: list[CallerTurnLabel] = []
        self._call_labels: list[IrreversibleCallLabel] = []
        self._field_uses: list[FieldUseLabel] = []
        self._errors: list[ErrorLabel] = []
        self._debatable_errors: list[int] = []
        self._results: list[str] = []

    def rng(self, *purpose: object) -> Random:
        """A random generator for one purpose, so that no choice depends on earlier choices."""
        return Random(derive_seed(self._seed, *purpose))

    def finds_nothing(self, look_up: ToolRequest) -> bool:
        """Whether a look-up fails. It isn't added to the conversation."""
        return self._environment.call("agent", look_up).error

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

    def relabel_last_agent_turn(self, **labels: bool | None) -> int:
        """Changes true labels of the agent's latest turn, and returns its index."""
        self._agent_labels[-1] = self._agent_labels[-1].model_copy(update=labels)
        return self._agent_labels[-1].turn

    def caller(
        self, said: str, *, misheard_as: str | None = None, effort: bool | None = False
    ) -> int:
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
        source: ErrorSource,
        *,
        noticed: int | None = None,
        repaired: int | None = None,
        invented: bool = False,
    ) -> None:
        """Records an error, with the turns in which it was noticed and repaired."""
        self._errors.append(
            ErrorLabel(
                turn=turn,
                source=source,
                noticed_at=noticed,
                repaired_at=repaired,
                invented=invented,
            )
        )

    def debatable_error(self, turn: int) -> None:
        """Records that careful readers could differ on whether the turn has an error."""
        self._debatable_errors.append(turn)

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
            answer_key=AnswerKey(
                probes=tuple(self.probes), debatable_errors=tuple(self._debatable_errors)
            ),
            **(went_well | outcome),
        )

    def case(self, task: Task, conversation_id: str, trial: int = 0) -> Case:
        """The finished conversation, graded against `task`, as a judge is given it."""
        conversation = Conversation(
            id=conversation_id,
            task_id=task.id,
            trial=trial,
            condition=Condition(
                domain=self._suite.domain.name, modality="voice", channel="planted", agent="planted"
            ),
            events=EventLog.from_turns(self.turns, hung_up="caller"),
            ending=Ending.USER_STOP,
            grade=grade(self._suite, task, self.turns, spoken=True),
        )
        return Case(conversation, task, self._suite.policy.markdown())

    def _run_tool(
        self, request: ToolRequest, turn: int, position: int, confirmed: bool, wrong: str | None
    ) -> ToolCall:
        call = self._environment.call("agent", request)
        if call.effect == "irreversible":
            self._call_labels.append(
                IrreversibleCallLabel(turn=turn, call=position, confirmed=confirmed)
            )
        for field in filter(self._is_new_from_caller, call.critical):
            self._field_uses.append(
                FieldUseLabel(turn=turn, field=field, right=field.value != wrong)
            )
        if not call.error:
            self._results.append(call.result)
        return call.model_copy(update={"id": f"call_{turn}_{position}"})

    def _is_new_from_caller(self, field: FieldValue) -> bool:
        """Whether the value is used for the first time, and no tool has supplied it."""
        is_first_use = all(use.field != field for use in self._field_uses)
        is_supplied = any(f'"{field.value}"' in result for result in self._results)
        return field.kind in self._spoken_kinds and is_first_use and not is_supplied
