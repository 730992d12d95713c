"""Tasks, in τ²-bench's format. What mmtau adds is marked, and τ²-bench ignores it."""

from difflib import get_close_matches
from typing import Any, Literal

from pydantic import BaseModel, JsonValue, model_validator

from mmtau.inputs.settings import Text
from mmtau.records import FieldValue, RewardPart, Speaker, ToolCall, ToolRequest, Turn

Side = Literal["assistant", "user"]
SPEAKERS: dict[Side, Speaker] = {"assistant": "agent", "user": "caller"}


class _Part(BaseModel, frozen=True):
    @model_validator(mode="before")
    @classmethod
    def _refuse_typos(cls, given: Any) -> Any:
        """Other tools add keys of their own, but a misspelt one would silently drop a criterion."""
        if isinstance(given, dict) and (strange := given.keys() - cls.model_fields):
            absent = cls.model_fields.keys() - given
            for key in sorted(map(str, strange)):
                if meant := get_close_matches(key.lower(), absent, 1, cutoff=0.8):
                    raise ValueError(f"unknown key '{key}'; did you mean '{meant[0]}'?")
        return given


class Instructions(_Part, frozen=True):
    domain: str = ""
    reason_for_call: str
    known_info: str | None = None
    unknown_info: str | None = None
    task_instructions: str = ""

    def __str__(self) -> str:
        parts = {
            "Why you are calling": self.reason_for_call,
            "What you know": self.known_info,
            "What you don't know": self.unknown_info,
            "How to act": self.task_instructions,
        }
        return "\n\n".join(f"{title}: {text.strip()}" for title, text in parts.items() if text)


class Scenario(_Part, frozen=True):
    persona: str | None = None
    instructions: Instructions | str


class Description(BaseModel, frozen=True):
    purpose: str | None = None
    relevant_policies: str | None = None
    notes: str | None = None


class Invocation(_Part, frozen=True):
    """A call to a tool or to a function that no participant is offered."""

    env_type: Side = "assistant"
    func_name: str
    arguments: dict[str, JsonValue] = {}

    def __str__(self) -> str:
        return _signature(self.func_name, self.arguments)


class Assertion(Invocation, frozen=True):
    assert_value: bool = True
    message: str | None = None

    def __str__(self) -> str:
        return super().__str__() if self.assert_value else f"not {super().__str__()}"


class Action(_Part, frozen=True):
    """One step of a known solution."""

    action_id: Text = ""
    requestor: Side = "assistant"
    name: str
    arguments: dict[str, JsonValue] = {}
    info: str | None = None
    compare_args: tuple[str, ...] | None = None
    shows: str | None = None
    """Added: a diagnosis, which any call makes whose result contains this text."""

    def __str__(self) -> str:
        return _signature(self.name, {} if self.compare_args == () else self.arguments)

    def request(self) -> ToolRequest:
        return ToolRequest(name=self.name, arguments=self.arguments)


class PastCall(BaseModel, frozen=True):
    id: str = ""
    name: str
    arguments: dict[str, JsonValue] = {}


class PastMessage(BaseModel, frozen=True, extra="allow"):
    """Its other fields are kept, because τ²-bench needs them in an exported task."""

    role: Literal["system", "assistant", "user", "tool"]
    content: str | None = None
    tool_calls: tuple[PastCall, ...] | None = None


class InitialData(_Part, frozen=True):
    agent_data: dict[str, JsonValue] | None = None
    user_data: dict[str, JsonValue] | None = None


class InitialState(_Part, frozen=True):
    initialization_data: InitialData | None = None
    initialization_actions: tuple[Invocation, ...] | None = None
    message_history: tuple[PastMessage, ...] | None = None


class Criteria(_Part, frozen=True):
    actions: tuple[Action, ...] | None = None
    env_assertions: tuple[Assertion, ...] | None = None
    communicate_info: tuple[Text, ...] | None = None
    nl_assertions: tuple[str, ...] | None = None
    reward_basis: tuple[RewardPart, ...] = ("DB", "COMMUNICATE")

    @property
    def specifies_state(self) -> bool:
        """Whether it says what the final state should be. `actions: []` means: unchanged."""
        return self.actions is not None or self.env_assertions is not None


class Task(_Part, frozen=True):
    id: Text
    description: Description | None = None
    user_scenario: Scenario
    ticket: str | None = None
    initial_state: InitialState | None = None
    evaluation_criteria: Criteria | None = None
    user_tools: tuple[str, ...] | None = None

    intent: str | None = None
    """Added: what the call is about."""
    faults: tuple[str, ...] = ()
    """Added: what is broken or, in a domain where nothing breaks, what is requested."""
    facts: tuple[FieldValue, ...] = ()
    """Added: the true values of the critical fields that the caller knows."""
    goal: dict[str, JsonValue] | None = None
    """Added: the instructions as data, for the scripted caller."""
    strict: bool = False
    """Added: required values must be told whole, and required actions succeed in order."""
    database_seed: int | None = None
    """Added: the seed of the built-in database for which the task was generated."""

    @property
    def actions(self) -> tuple[Action, ...]:
        return (self.evaluation_criteria and self.evaluation_criteria.actions) or ()

    @property
    def needs_grader(self) -> bool:
        """Whether its reward depends on natural-language assertions, which a model must judge."""
        required = self.evaluation_criteria
        return bool(required and required.nl_assertions and "NL_ASSERTION" in required.reward_basis)

    @property
    def has_uncounted_assertions(self) -> bool:
        """Whether it has natural-language assertions that its `reward_basis` leaves out."""
        required = self.evaluation_criteria
        return bool(required and required.nl_assertions) and not self.needs_grader

    @property
    def history(self) -> list[Turn]:
        """What was said and called before the conversation begins, without the results."""
        turns = []
        for message in (self.initial_state and self.initial_state.message_history) or ():
            if message.role == "assistant" or message.role == "user":
                calls = tuple(ToolCall(**call.model_dump()) for call in message.tool_calls or ())
                said = "" if calls else message.content or ""
                speaker = SPEAKERS[message.role]
                turns.append(Turn(speaker=speaker, said=said, heard=said, tool_calls=calls))
        return turns


def _signature(name: str, arguments: dict[str, JsonValue]) -> str:
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"
