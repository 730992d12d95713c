"""Persona injection in a realtime call: telling the model about its caller."""

from mmtau.call.endpoints.realtime import messages
from mmtau.call.endpoints.realtime.connection import Connection
from mmtau.call.live.call import LiveCall
from mmtau.call.participants.prompting import agent_note
from mmtau.personas.injection import DynamicInjector
from mmtau.records import Party, Profile

NO_TRANSCRIPTS = (
    "agent: the server transcribed none of the caller's turns, so dynamic injection did nothing"
)


def needs_transcripts(call: LiveCall) -> bool:
    return isinstance(call.session.spec.injector, DynamicInjector)


class Notes:
    """Sends each new note, and keeps the dialogue from which dynamic injection infers them."""

    def __init__(self, call: LiveCall, connection: Connection) -> None:
        self._call, self._connection = call, connection
        self._context = call.session.agent_context
        self._sent: Profile | None = None
        self._dialogue: dict[str, tuple[Party, str]] = {}
        """By item. A caller's turn is entered as it ends, since its words may come much later."""

    def add_words(self, item_id: str, speaker: Party, words: str) -> None:
        self._dialogue[item_id] = (speaker, words.strip())

    def add_transcript(self, item_id: str, words: str) -> None:
        """Lets the profiler read one more turn. The model's answer to it doesn't wait."""
        self.add_words(item_id, "caller", words)
        if not words.strip():
            return
        dialogue = [(speaker, text) for speaker, text in self._dialogue.values() if text]

        async def update() -> None:
            await self._call.update_note(dialogue)
            self.send_if_new()

        self._call.clock.soon(update)

    def send_if_new(self) -> None:
        note = self._context.note
        if note and note != self._sent:
            self._connection.send(messages.add(messages.note(agent_note(note))))
            self._sent = note

    def finish(self) -> None:
        turns = [text for speaker, text in self._dialogue.values() if speaker == "caller"]
        if needs_transcripts(self._call) and turns and not any(turns):
            self._context.warnings.append(NO_TRANSCRIPTS)
