"""Runs one conversation with strict turn-taking: each party finishes before the other starts.

The caller hangs up by putting a *stop mark*, such as `###STOP###`, in a reply. In the no-user mode
(`solo`) there is no caller, and the agent gets the task as a written *ticket*.
"""

from mmtau.call.context import TRANSFER, Agent, Caller, ParticipantError, split_stop_mark
from mmtau.call.session import Session
from mmtau.call.spec import AudioTransport, ConversationSpec, Transcript
from mmtau.call.turn_recorder import TurnRecorder
from mmtau.domains.tasks import SPEAKERS, PastMessage, Task
from mmtau.records import (
    GREETING,
    HEARING_UNKNOWN,
    WORDS_TRANSCRIBED,
    Ending,
    Party,
    ToolRequest,
    Turn,
)


async def converse(spec: ConversationSpec) -> Transcript:
    """Runs a conversation to its end, and returns its transcript."""
    return await StrictLoop(spec).run()


class StrictLoop:
    """One conversation in which the agent and the caller take turns."""

    def __init__(self, spec: ConversationSpec) -> None:
        self._spec = spec
        self._recorder = TurnRecorder()
        self.session = Session(spec, self._recorder)
        self._tools = self.session.tools
        self._audio = spec.transport if isinstance(spec.transport, AudioTransport) else None

    async def run(self) -> Transcript:
        """Runs the conversation and the participants' cleanup, and returns the transcript."""
        solo = self.session.agent_context.solo
        ending, detail = await self.session.run(self._work_on_ticket if solo else self._take_turns)
        return self.transcript(ending, detail)

    def transcript(self, ending: Ending, detail: str) -> Transcript:
        """Returns a transcript of the conversation so far, with the given ending."""
        self._recorder.finish_without_words()
        return self.session.transcript(self._recorder.turns, ending, detail)

    async def _work_on_ticket(self) -> Ending:
        agent = self.session.make_agent()
        reply = await self.session.agent_reply(agent, self._spec.task.ticket or "")
        self._recorder.finish(self._recorder.draft(reply.text, reply.seconds))
        self._tools.count_steps()
        return Ending.AGENT_STOP

    async def _take_turns(self) -> Ending:
        """Alternates between the caller and the agent until the caller hangs up."""
        session = self.session
        await self._play_opening()
        agent, caller = session.make_agent(), session.make_caller()
        if self._recorder.speaker == "agent":
            await self._agent_turn(agent)
            self._tools.count_steps()
        while True:
            stop_mark = await self._caller_turn(caller)
            self._tools.count_steps()
            if session.ends_by_transfer:
                session.stop_mark = stop_mark or TRANSFER
                return Ending.USER_STOP
            if stop_mark:
                break
            await self._agent_turn(agent)
            self._tools.count_steps()
        session.stop_mark = stop_mark
        # A caller may say "Yes, do it" as it hangs up, and the agent must get to act on that.
        if self._caller_spoke_last() and not self._spec.limits.stop_at_once:
            await self._agent_turn(agent)
        return Ending.USER_STOP

    def _caller_spoke_last(self) -> bool:
        turns = self._recorder.turns
        return bool(turns) and turns[-1].speaker == "caller" and bool(turns[-1].said)

    async def _play_opening(self) -> None:
        """Records the turns that come before the participants' first replies."""
        recorder = self._recorder
        greeting = PastMessage(role="assistant", content=GREETING)
        for message in earlier_messages(self._spec.task) or [greeting]:
            from_agent = message.role == "assistant"
            recorder.switch_to("agent" if from_agent else "caller")
            if message.tool_calls:
                requests = [ToolRequest(**past.model_dump()) for past in message.tool_calls]
                self._tools.execute(recorder.speaker, requests, message.content or "")
            else:
                await self._deliver(recorder.draft(message.content or ""))
                recorder.switch_to("caller" if from_agent else "agent")
        self.session.agent_context.history = recorder.history_for("agent")
        self.session.caller_context.history = recorder.history_for("caller")

    async def _agent_turn(self, agent: Agent) -> None:
        """Gets the agent's reply, delivers it to the caller and records it."""
        session, recorder, context = self.session, self._recorder, self.session.agent_context
        recorder.switch_to("agent")
        await session.update_note(self._known_to_agent())
        heard = "" if context.audio else recorder.last_heard()
        reply = None
        try:
            reply = await session.agent_reply(agent, heard)
        finally:
            if context.audio:
                self._record_agents_hearing(reply.heard if reply else None)
        turn = recorder.draft(reply.text, reply.seconds)
        if reply.audio and self._audio:
            if not turn.said:
                session.warnings.append(WORDS_TRANSCRIBED)
            turn = await self._audio.receive(turn, len(recorder.turns), reply.audio)
            recorder.finish(turn)
        else:
            await self._deliver(turn)
        if not turn.said and not session.stop_mark:
            problem = "the reply had no words" if reply.audio else "the reply was empty"
            raise ParticipantError(problem)

    async def _caller_turn(self, caller: Caller) -> str | None:
        """Gets, delivers and records the caller's reply. Returns the stop mark if it hung up."""
        recorder, agent_context = self._recorder, self.session.agent_context
        recorder.switch_to("caller")
        reply = await self.session.caller_reply(caller, recorder.last_heard())
        words, stop_mark = split_stop_mark(reply.text)
        turn = recorder.draft(words, reply.seconds)
        if turn.said and agent_context.listens and self._audio:
            turn, audio = await self._audio.play(turn, len(recorder.turns))
            agent_context.audio = audio
            if not audio:
                turn = turn.model_copy(update={"heard": ""})
            recorder.finish(turn)
        else:
            await self._deliver(turn)
        return stop_mark

    async def _deliver(self, turn: Turn) -> None:
        """Sends a turn through speech, if this is a voice call, and records it."""
        if turn.said and self._spec.transport:
            turn = await self._spec.transport(turn, len(self._recorder.turns))
        self._recorder.finish(turn)

    def _record_agents_hearing(self, heard: str | None) -> None:
        """Stores what an agent that takes audio says it heard in the caller's last turn."""
        if heard is None:
            self.session.warnings.append(HEARING_UNKNOWN)
            update = {"heard_source": "unknown"}
        else:
            update = {"heard": heard, "heard_source": "recognizer"}
        self._recorder.turns[-1] = self._recorder.turns[-1].model_copy(update=update)

    def _known_to_agent(self) -> list[tuple[Party, str]]:
        known = []
        for turn in self._recorder.turns:
            known.append((turn.speaker, turn.said if turn.speaker == "agent" else turn.heard))
        return known


def earlier_messages(task: Task) -> list[PastMessage]:
    """The messages with which a task begins in the middle of a conversation. Most have none."""
    history = task.initial_state.message_history if task.initial_state else None
    return [message for message in history or () if message.role in SPEAKERS]
