"""Runs participants' tool calls, and enforces the limits on steps and errors.

A *step* is one message or one batch of tool results. An *aside* is text that a participant wrote
along with its tool calls.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from mmtau.call.context import ConversationOver, ParticipantError
from mmtau.call.spec import Limits, Recorder
from mmtau.domains.environment import Environment
from mmtau.records import TRANSFER_TOOL, Ending, Party, ToolCall, ToolRequest

_STEPS_PER_BATCH = 2
"""As in τ²-bench, the message with the tool calls is one step and their results are another."""


class ToolExecutor:
    """Runs tool calls in the environment, and records them."""

    def __init__(
        self,
        environment: Environment,
        recorder: Recorder,
        limits: Limits,
        on_identified: Callable[[], None],
    ) -> None:
        """`on_identified` is called once, when a tool first tells the agent who is calling."""
        self._environment = environment
        self._recorder = recorder
        self._limits = limits
        self._on_identified = on_identified
        self._identified = False
        self._steps = 0
        self._errors = 0
        self._enabled: set[Party] = set()
        self._fatal_error: BaseException | None = None
        self.batches = Counter[Party]()
        """How many times each party has asked for tools."""
        self.used_by_agent: set[str] = set()
        """The names of the tools that the agent has asked mmtau to run."""
        self.has_transferred = False
        """Whether the agent has handed the call to a person."""

    @contextmanager
    def enabled(self, speaker: Party) -> Iterator[None]:
        """Lets a party use tools inside the block.

        If a tool call ended the conversation, the block raises that error even where the
        participant caught it.
        """
        self._enabled.add(speaker)
        try:
            yield
        finally:
            self._enabled.discard(speaker)
            self.raise_if_over()

    def end_with(self, error: BaseException) -> None:
        """Ends the conversation from outside its own flow, as a tool call that fails does."""
        self._fatal_error = self._fatal_error or error

    def raise_if_over(self) -> None:
        """Raises the error of a tool call that has ended the conversation, if there is one."""
        if self._fatal_error:
            raise self._fatal_error

    def call_all(
        self, speaker: Party, requests: Sequence[ToolRequest], aside: str
    ) -> list[ToolCall]:
        """Runs a participant's requests, and counts them toward the limits."""
        if speaker not in self._enabled:
            raise ParticipantError(f"the {speaker} used a tool out of turn")
        self.raise_if_over()
        try:
            calls = self.execute(speaker, requests, aside)
            if speaker == "agent":
                self.used_by_agent.update(call.name for call in calls)
            self._count_batch(speaker, calls)
        except BaseException as error:
            self._fatal_error = error
            raise
        return calls

    def add_reported(self, calls: Sequence[ToolCall]) -> None:
        """Records tool calls that the agent made on its own backend, and counts each as a batch."""
        # They have all happened, so they are all recorded, even if the first reaches a limit.
        for call in calls:
            self._record("agent", call.model_copy(update={"id": self._recorder.new_call_id()}))
        for call in calls:
            self._count_batch("agent", [call])

    def execute(
        self, speaker: Party, requests: Sequence[ToolRequest], aside: str
    ) -> list[ToolCall]:
        """Runs and records requests without checking the limits. The first call stores `aside`."""
        calls = []
        for request in requests:
            call = self._environment.call(speaker, request)
            call_id = request.id or self._recorder.new_call_id()
            call = call.model_copy(update={"id": call_id, "aside": aside})
            aside = ""
            calls.append(call)
            self._record(speaker, call)
        return calls

    def count_steps(self, count: int = 1) -> None:
        """Adds to the step count, and raises `ConversationOver` if a limit is reached."""
        self._steps += count
        if self._errors >= self._limits.max_errors:
            raise ConversationOver(Ending.TOO_MANY_ERRORS, f"{self._errors} tool calls failed")
        if self._steps >= self._limits.max_steps:
            raise ConversationOver(Ending.MAX_STEPS, f"the limit is {self._limits.max_steps} steps")

    def _record(self, speaker: Party, call: ToolCall) -> None:
        self._recorder.add_tool_call(speaker, call)
        if call.identifies and speaker == "agent" and not self._identified:
            self._identified = True
            self._on_identified()

    def _count_batch(self, speaker: Party, calls: Sequence[ToolCall]) -> None:
        self.batches[speaker] += 1
        self.has_transferred |= speaker == "agent" and any(map(_is_transfer, calls))
        self._errors += sum(call.error for call in calls)
        self.count_steps(_STEPS_PER_BATCH)


def _is_transfer(call: ToolCall) -> bool:
    return call.name == TRANSFER_TOOL and not call.error
