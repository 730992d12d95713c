"""Runs one conversation with strict turn-taking: each party finishes before the other starts.

The caller hangs up by putting a *stop mark*, such as `###STOP###`, in a reply. In the no-user mode
(`solo`) there is no caller, and the agent gets the task as a written *ticket*. A *note* is what
persona injection tells the agent about the caller.
"""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from mmtau.call.context import (
    TRANSFER,
    Agent,
    AgentContext,
    Answer,
    Caller,
    CallerContext,
    ConversationOver,
    ParticipantContext,
    ParticipantError,
    split_stop_mark,
)
from mmtau.call.spec import AudioTransport, ConversationSpec, Transcript
from mmtau.call.tool_executor import ToolExecutor
from mmtau.call.turn_recorder import TurnRecorder
from mmtau.domains.environment import Environment
from mmtau.domains.tasks import SPEAKERS, PastMessage, Task
from mmtau.errors import OutageError
from mmtau.records import (
    HEARING_UNKNOWN,
    TRANSFER_TOOL,
    WORDS_TRANSCRIBED,
    Ending,
    Party,
    PersonaNote,
    ToolCall,
    ToolRequest,
    Turn,
    Usage,
)
from mmtau.redaction import redact

GREETING = "Hello, how can I help you today?"
MAX_REPLY_CHARACTERS = 20_000  # Over twenty minutes of speech.


async def converse(spec: ConversationSpec) -> Transcript:
    """Runs a conversation to its end, and returns its transcript."""
    return await StrictLoop(spec).run()


class StrictLoop:
    """One conversation between an agent and a caller, whose tools act on the same state."""

    def __init__(self, spec: ConversationSpec) -> None:
        self._spec = spec
        solo = spec.mode == "no-user"
        environment = Environment(spec.suite, spec.task, solo=solo)
        self._recorder = TurnRecorder()
        self._tools = ToolExecutor(environment, self._recorder, spec.limits, self._on_identified)
        self._audio = spec.transport if isinstance(spec.transport, AudioTransport) else None
        self._notes: list[PersonaNote] = []
        self._warnings: list[str] = []
        self._stop_mark: str | None = None
        self._agent_seconds = 0.0
        self.outcome: tuple[Ending, str] | None = None
        """The ending and its cause, from the moment that they are known."""
        self._agent_context = AgentContext(
            **self._shared_context(environment, "agent"),
            policy=spec.policy,
            solo=solo,
            plan=spec.task.actions if spec.mode == "oracle-plan" else (),
        )
        self._caller_context = CallerContext(
            **self._shared_context(environment, "caller"),
            instructions=str(spec.task.user_scenario.instructions),
            goal=spec.task.goal,
            persona=spec.persona,
        )

    async def run(self) -> Transcript:
        """Runs the conversation and the participants' cleanup, and returns the transcript."""
        async with self._agent_context.cleanup, self._caller_context.cleanup:
            ending, detail = await self._run_until_it_ends()
            # Once the caller has hung up, a failure in the closing turn doesn't fail the task.
            if self._stop_mark and ending is not Ending.INFRASTRUCTURE_ERROR:
                if ending is not Ending.USER_STOP:
                    self._warnings.append(f"the turn after the caller hung up failed: {detail}")
                ending, detail = Ending.USER_STOP, self._stop_mark
            self.outcome = (ending, detail)
        return self.transcript(ending, detail)

    def transcript(self, ending: Ending, detail: str) -> Transcript:
        """Returns a transcript of the conversation so far, with the given ending."""
        self._recorder.finish_without_words()
        usage = {"agent": self._agent_context.usage, "caller": self._caller_context.usage}
        if self._spec.injector:
            usage["profiler"] = self._spec.injector.usage
        warnings = self._agent_context.warnings + self._caller_context.warnings + self._warnings
        return Transcript(
            turns=tuple(self._recorder.turns),
            ending=ending,
            detail=redact(detail),
            notes=tuple(self._notes),
            usage={role: used for role, used in usage.items() if used != Usage()},
            # `dict.fromkeys` drops duplicates and keeps the order.
            warnings=tuple(redact(warning) for warning in dict.fromkeys(warnings)),
        )

    async def _run_until_it_ends(self) -> tuple[Ending, str]:
        """Runs the conversation. Returns how it ended, and a description of the cause."""
        seconds = self._spec.limits.timeout
        deadline = asyncio.timeout(seconds)
        try:
            async with deadline:
                if self._agent_context.solo:
                    await self._work_on_ticket()
                    return Ending.AGENT_STOP, ""
                await self._take_turns()
                return Ending.USER_STOP, ""
        except ConversationOver as over:
            return over.ending, str(over)
        except ParticipantError as error:
            if self._recorder.speaker == "caller":
                return Ending.USER_ERROR, f"caller: {error}"
            return error.ending or Ending.AGENT_ERROR, f"agent: {error}"
        except OutageError as error:
            return Ending.INFRASTRUCTURE_ERROR, str(error)
        except TimeoutError:
            if not deadline.expired():
                raise
            assert seconds is not None
            return self._timed_out(seconds)

    def _timed_out(self, limit: float) -> tuple[Ending, str]:
        """A timeout is the agent's failure only if the agent used most of the time."""
        if self._agent_seconds > limit / 2:
            return Ending.TIMEOUT, f"the limit is {limit:g} s"
        return Ending.INFRASTRUCTURE_ERROR, (
            f"the limit of {limit:g} s went mostly to the caller, speech and queues, not to the "
            "agent; raise limits.timeout, or lower --concurrency"
        )

    async def _work_on_ticket(self) -> None:
        agent = self._spec.agent(self._agent_context)
        _, turn = await self._get_reply(agent, self._agent_context, self._spec.task.ticket or "")
        self._recorder.finish(turn)
        self._tools.count_steps()

    async def _take_turns(self) -> None:
        """Alternates between the caller and the agent until the caller hangs up."""
        assert self._spec.caller is not None
        await self._play_opening()
        agent = self._spec.agent(self._agent_context)
        caller = self._spec.caller(self._caller_context)
        if self._recorder.speaker == "agent":
            await self._agent_turn(agent)
            self._tools.count_steps()
        while True:
            stop_mark = await self._caller_turn(caller)
            self._tools.count_steps()
            if self._was_transferred() and not self._spec.limits.stop_at_once:
                # The caller has had a last word, and a person has the call now.
                self._stop_mark = stop_mark or TRANSFER
                return
            if stop_mark:
                break
            await self._agent_turn(agent)
            self._tools.count_steps()
        self._stop_mark = stop_mark
        # A caller may say "Yes, do it" as it hangs up, and the agent must get to act on that.
        if self._caller_spoke_last() and not self._spec.limits.stop_at_once:
            await self._agent_turn(agent)

    def _was_transferred(self) -> bool:
        """Whether the agent handed the call to a person in its latest turn."""
        agent_turns = [turn for turn in self._recorder.turns if turn.speaker == "agent"]
        calls = agent_turns[-1].tool_calls if agent_turns else ()
        return any(call.name == TRANSFER_TOOL and not call.error for call in calls)

    def _caller_spoke_last(self) -> bool:
        turns = self._recorder.turns
        return bool(turns) and turns[-1].speaker == "caller" and bool(turns[-1].said)

    async def _play_opening(self) -> None:
        """Records the turns that come before the participants' first replies."""
        recorder = self._recorder
        for message in _opening_messages(self._spec.task):
            from_agent = message.role == "assistant"
            recorder.switch_to("agent" if from_agent else "caller")
            if message.tool_calls:
                requests = [ToolRequest(**past.model_dump()) for past in message.tool_calls]
                self._tools.execute(requests, message.content or "")
            else:
                await self._deliver(recorder.draft(message.content or ""))
                recorder.switch_to("caller" if from_agent else "agent")
        self._agent_context.history = recorder.history_for("agent")
        self._caller_context.history = recorder.history_for("caller")

    async def _agent_turn(self, agent: Agent) -> None:
        """Gets the agent's reply, delivers it to the caller and records it."""
        recorder, context = self._recorder, self._agent_context
        recorder.switch_to("agent")
        await self._update_note()
        heard = "" if context.audio else recorder.last_heard()
        answer = None
        try:
            answer, turn = await self._get_reply(agent, context, heard)
        finally:
            if context.audio:
                self._record_agents_hearing(answer.heard if answer else None)
        if answer.audio and self._audio:
            if not turn.said:
                self._warnings.append(WORDS_TRANSCRIBED)
            turn = await self._audio.receive(turn, len(recorder.turns), answer.audio)
            recorder.finish(turn)
        else:
            await self._deliver(turn)
        if not turn.said and not self._stop_mark:
            problem = "the reply had no words" if answer.audio else "the reply was empty"
            raise ParticipantError(problem)

    async def _caller_turn(self, caller: Caller) -> str | None:
        """Gets, delivers and records the caller's reply. Returns the stop mark if it hung up."""
        recorder = self._recorder
        recorder.switch_to("caller")
        _, turn = await self._get_reply(caller, self._caller_context, recorder.last_heard())
        if not turn.said:
            raise ParticipantError("the reply was empty")
        words, stop_mark = split_stop_mark(turn.said)
        if stop_mark:
            turn = recorder.draft(words, turn.latency.reply)
        if turn.said and self._agent_context.listens and self._audio:
            turn, audio = await self._audio.play(turn, len(recorder.turns))
            self._agent_context.audio = audio
            if not audio:
                turn = turn.model_copy(update={"heard": ""})
            recorder.finish(turn)
        else:
            await self._deliver(turn)
        return stop_mark

    async def _get_reply(
        self, party: Agent | Caller, context: ParticipantContext, heard: str
    ) -> tuple[Answer, Turn]:
        """Lets a party use tools and reply. Returns its answer and the turn, not yet recorded."""
        context.waited = 0.0
        started = time.perf_counter()
        try:
            with self._tools.enabled():
                reply = await party.reply(heard)
        finally:
            seconds = max(0.0, time.perf_counter() - started - context.waited)
            if context is self._agent_context:
                self._agent_seconds += seconds
        answer = Answer(reply) if isinstance(reply, str) else reply
        if max(len(answer.text), len(answer.heard or "")) > MAX_REPLY_CHARACTERS:
            raise ParticipantError(f"the reply was longer than {MAX_REPLY_CHARACTERS:,} characters")
        # Replace lone Unicode surrogates, which are valid in JSON but can't be spoken or stored.
        text = answer.text.encode(errors="replace").decode().strip()
        return answer, self._recorder.draft(text, seconds)

    async def _deliver(self, turn: Turn) -> None:
        """Sends a turn through speech, if this is a voice call, and records it."""
        if turn.said and self._spec.transport:
            turn = await self._spec.transport(turn, len(self._recorder.turns))
        self._recorder.finish(turn)

    def _record_agents_hearing(self, heard: str | None) -> None:
        """Stores what an agent that takes audio says it heard in the caller's last turn."""
        if heard is None:
            self._warnings.append(HEARING_UNKNOWN)
            update = {"heard_source": "unknown"}
        else:
            update = {"heard": heard, "heard_source": "recognizer"}
        self._recorder.turns[-1] = self._recorder.turns[-1].model_copy(update=update)

    async def _update_note(self) -> None:
        """Lets persona injection revise what the agent is told about its caller."""
        if not self._spec.injector:
            return
        known_to_agent = []
        for turn in self._recorder.turns:
            text = turn.said if turn.speaker == "agent" else turn.heard
            known_to_agent.append((turn.speaker, text))
        self._add_note(await self._spec.injector.before_reply(known_to_agent))

    def _on_identified(self) -> None:
        if self._spec.injector:
            self._add_note(self._spec.injector.on_identified(len(self._recorder.turns)))

    def _add_note(self, note: PersonaNote | None) -> None:
        if note:
            self._notes.append(note)
            self._agent_context.note = note.profile or self._agent_context.note

    def _shared_context(self, environment: Environment, speaker: Party) -> dict[str, Any]:
        """The fields that the agent's and the caller's contexts both have."""

        # A closure, because a bound method's `__self__` would expose the task to the participant.
        def call_all(requests: Sequence[ToolRequest], aside: str) -> list[ToolCall]:
            return self._tools.call_all(speaker, requests, aside)

        return {
            "domain": self._spec.suite.domain.name,
            "tools": tuple(tool.spec for tool in environment.tools[speaker].values()),
            "on_call": self._spec.transport is not None,
            "seed": self._spec.seed,
            "call_all": call_all,
        }


def _opening_messages(task: Task) -> list[PastMessage]:
    """The messages that start the conversation: the task's history, or else the greeting."""
    history = task.initial_state.message_history if task.initial_state else None
    messages = [message for message in history or () if message.role in SPEAKERS]
    return messages or [PastMessage(role="assistant", content=GREETING)]
