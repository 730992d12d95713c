"""Tasks, in τ²-bench's format.

A task says what the caller wants and what counts as a pass. Its *actions* are the tool calls of a
known solution. Fields marked "mmtau only" are extensions to the format, which τ²-bench ignores.
"""

from difflib import get_close_matches
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue, model_validator

from mmtau.domains.scenarios.row import SheetRow
from mmtau.inputs.settings import Text
from mmtau.records import TRANSFER_TOOL, FieldValue, Party, RewardPart, ToolCall, ToolRequest, Turn

Side = Literal["assistant", "user"]
"""τ²-bench's words for the agent and the caller."""
SPEAKERS: dict[Side, Party] = {"assistant": "agent", "user": "caller"}


class _TaskPart(BaseModel, frozen=True):
    """The base class of a task's parts. It rejects unknown keys that look like typos.

    A misspelt key would silently drop a criterion. Other unknown keys are ignored, because other
    programs add keys of their own to task files.
    """

    @model_validator(mode="before")
    @classmethod
    def _refuse_typos(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        unknown_keys = given.keys() - cls.model_fields
        for key in sorted(map(str, unknown_keys)):
            absent_keys = cls.model_fields.keys() - given
            if nearest := get_close_matches(key.lower(), absent_keys, 1, cutoff=0.8):
                raise ValueError(f"unknown key '{key}'; did you mean '{nearest[0]}'?")
        return given


class Instructions(_TaskPart, frozen=True):
    """What the simulated caller is told to want and to do."""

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
        sections = []
        for title, text in parts.items():
            # Some official tasks fill an empty part with a placeholder, such as ".".
            if text and any(character.isalnum() for character in text):
                sections.append(f"{title}: {text.strip()}")
        return "\n\n".join(sections)


class Scenario(_TaskPart, frozen=True):
    """The caller's side of a task. The agent never sees it."""

    persona: str | None = None
    instructions: Instructions | str


class Description(BaseModel, frozen=True):
    """Notes for people who read the task."""

    purpose: str | None = None
    relevant_policies: str | None = None
    notes: str | None = None


class Invocation(_TaskPart, frozen=True):
    """A function to run with these arguments, to set up or check the state."""

    env_type: Side = "assistant"
    func_name: str
    arguments: dict[str, JsonValue] = {}

    def __str__(self) -> str:
        return _signature(self.func_name, self.arguments)


class Assertion(Invocation, frozen=True):
    """A function that must return `assert_value` in the final state."""

    assert_value: bool = True
    message: str | None = None

    def __str__(self) -> str:
        return super().__str__() if self.assert_value else f"not {super().__str__()}"


class Action(_TaskPart, frozen=True):
    """One tool call of the task's known solution."""

    action_id: Text = ""
    requestor: Side = "assistant"
    name: str
    arguments: dict[str, JsonValue] = {}
    info: str | None = None
    compare_args: tuple[str, ...] | None = None
    """The arguments that are compared to match a tool call. None means all that the call passes."""
    shows: str | None = None
    """If set, any tool call whose result contains this text matches the action (mmtau only)."""

    def __str__(self) -> str:
        return _signature(self.name, {} if self.compare_args == () else self.arguments)

    def request(self) -> ToolRequest:
        return ToolRequest(name=self.name, arguments=self.arguments)


class PastCall(BaseModel, frozen=True):
    """A tool call in a task's message history."""

    id: str = ""
    name: str
    arguments: dict[str, JsonValue] = {}


class PastMessage(BaseModel, frozen=True, extra="allow"):
    """A message from before the conversation begins.

    Its other fields are kept, because τ²-bench needs them in an exported task.
    """

    role: Literal["system", "assistant", "user", "tool"]
    content: str | None = None
    tool_calls: tuple[PastCall, ...] | None = None


class InitialData(_TaskPart, frozen=True):
    """Records to merge into the database before the conversation."""

    agent_data: dict[str, JsonValue] | None = None
    user_data: dict[str, JsonValue] | None = None


class InitialState(_TaskPart, frozen=True):
    """How a task sets up its conversation: data, functions to run, and earlier messages."""

    initialization_data: InitialData | None = None
    initialization_actions: tuple[Invocation, ...] | None = None
    message_history: tuple[PastMessage, ...] | None = None


class Criteria(_TaskPart, frozen=True):
    """What a conversation must achieve to pass."""

    actions: tuple[Action, ...] | None = None
    """A known solution. Running it gives the expected final state."""
    env_assertions: tuple[Assertion, ...] | None = None
    communicate_info: tuple[Text, ...] | None = None
    """Values that the agent must tell the caller."""
    nl_assertions: tuple[str, ...] | None = None
    """Statements in natural language about the conversation, which a model judges."""
    reward_basis: tuple[RewardPart, ...] = ("DB", "COMMUNICATE")
    """The kinds of criterion that decide the grade. Other kinds are only reported.

    "DB" compares the final state with the one that `actions` give, and "COMMUNICATE" checks
    `communicate_info`.
    """

    @property
    def specifies_state(self) -> bool:
        """True if the criteria define the final state. `actions: []` means it must not change."""
        return self.actions is not None or self.env_assertions is not None


class Task(_TaskPart, frozen=True):
    """One scenario to test: what the caller wants, how it starts, and what counts as a pass."""

    id: Text
    description: Description | None = None
    user_scenario: Scenario
    ticket: str | None = None
    """The request in writing, for an agent with no caller."""
    initial_state: InitialState | None = None
    evaluation_criteria: Criteria | None = None
    user_tools: tuple[str, ...] | None = None
    """The tools that the caller may use. None means all of the domain's."""

    intent: str | None = None
    """What the call is about, such as "cancel" or "mms_issue" (mmtau only)."""
    faults: tuple[str, ...] = ()
    """Labels by which results are grouped (mmtau only).

    In telecom they name what is broken, such as "bad_vpn". In retail and airline, where nothing is
    broken, they name what the caller requests, such as "cancel".
    """
    facts: tuple[FieldValue, ...] = ()
    """The true values of the critical fields that the caller knows (mmtau only)."""
    goal: dict[str, JsonValue] | None = None
    """The caller's instructions as structured data, for the scripted caller (mmtau only)."""
    strict: bool = False
    """Whether to grade more strictly than τ²-bench does (mmtau only).

    The agent must then say each required value exactly ("100" doesn't count as "10"), and the
    required actions must succeed, in order.
    """
    database_seed: int | None = None
    """The seed of the built-in database for which the task was generated (mmtau only)."""
    hard_database: str | None = Field(default=None, exclude_if=lambda digest: digest is None)
    """For a hard task, a digest of the hard database that it was generated for (mmtau only)."""
    data_version: Literal[1, 2] = Field(default=1, exclude_if=lambda version: version == 1)
    """The version of the built-in data that the task was generated in (mmtau only)."""
    sheet_row: SheetRow | None = Field(default=None, exclude_if=lambda row: row is None)
    """For a scenario from a sheet, its checks and tags. It is graded by them (mmtau only)."""

    @property
    def tags(self) -> tuple[str, ...]:
        return self.sheet_row.tags if self.sheet_row else ()

    def without_tags(self) -> "Task":
        """The task as it is compared between runs. Tags only group results, so they may change."""
        if self.sheet_row is None:
            return self
        row = self.sheet_row.model_copy(update={"tags": ()})
        return self.model_copy(update={"sheet_row": row})

    @property
    def requires_transfer(self) -> bool:
        """Whether the agent is meant to hand the call to a person."""
        tools = [action.name for action in self.actions]
        if self.sheet_row:
            tools += [each.tool for each in self.sheet_row.expectations if not each.forbids]
        return TRANSFER_TOOL in tools

    @property
    def actions(self) -> tuple[Action, ...]:
        """The tool calls of its known solution."""
        if self.evaluation_criteria is None:
            return ()
        return self.evaluation_criteria.actions or ()

    def fact(self, kind: str) -> str | None:
        """The value of its first fact of this kind, or None if it has none."""
        return next((fact.value for fact in self.facts if fact.kind == kind), None)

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
        """The turns from before the conversation begins. Their tool calls have no results."""
        if self.initial_state is None:
            return []
        turns = []
        for message in self.initial_state.message_history or ():
            if message.role == "assistant" or message.role == "user":
                calls = tuple(ToolCall(**call.model_dump()) for call in message.tool_calls or ())
                said = "" if calls else message.content or ""
                speaker = SPEAKERS[message.role]
                turns.append(Turn(speaker=speaker, said=said, heard=said, tool_calls=calls))
        return turns


def _signature(name: str, arguments: dict[str, JsonValue]) -> str:
    listed = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
    return f"{name}({listed})"
