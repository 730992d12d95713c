"""The caller's end of a full-duplex call.

Its habits (`mmtau.call.caller_habits`) decide when it talks, and a model or a script says what.
"""

from dataclasses import dataclass
from functools import partial
from random import Random

from mmtau.audio.sound import Samples
from mmtau.audio.streaming.cough import cough
from mmtau.audio.streaming.dtmf import key_tones
from mmtau.audio.streaming.frames import FRAME_MS
from mmtau.call.caller_habits import phrases
from mmtau.call.caller_habits.caller_words import caller_words
from mmtau.call.caller_habits.keypad import MAX_KEYS, split_keys, with_number_keyed
from mmtau.call.caller_habits.policy import Action, Listener, rng_for, yields
from mmtau.call.context import TRANSFER, ConversationOver, split_stop_mark
from mmtau.call.duplex.call import Call
from mmtau.call.duplex.caller_hearing import CallerHearing
from mmtau.call.duplex.clock import Job
from mmtau.call.duplex.player import Playback
from mmtau.call.duplex.utterance import Utterance
from mmtau.records import Ending, TurnKind
from mmtau.wording import counted

_WAIT_FOR_LAST_ANSWER_MS = 5000


@dataclass(frozen=True)
class PreparedReply:
    """A turn of the caller's that is ready to be played."""

    heard: str
    """The agent's words that it answers."""
    begun_ms: int
    """When the caller began to think of it."""
    utterance: Utterance | None
    keys: str
    stop_mark: str | None


class CallerSide:
    """Plays the caller's turns, and the sounds that it makes in between."""

    def __init__(self, call: Call) -> None:
        self._call, self._session = call, call.session
        self._habits = call.speech.turn_taking
        self._language = call.session.spec.language
        self._says = caller_words(self._language).says
        self._caller = call.session.make_caller()
        self._hearing = CallerHearing(call)
        self._is_busy = False
        self._turns = 0
        self._keys_to_press = ""
        self._start_listening()

    def speak(self) -> Samples:
        """Returns the caller's frame that starts now."""
        return self._call.caller.next_frame()

    def hear(self, frame: Samples) -> None:
        """Takes the agent's frame that has just ended, and decides what to do next."""
        self._hearing.follow(frame)
        if self._is_busy:
            return
        if own := self._call.caller.current:
            self._mind_overlap(own)
        elif self._keys_to_press:
            self._press_keys()
        elif self._session.stop_mark:
            self._hang_up_when_done()
        else:
            self._listened_ms += FRAME_MS
            self._act(self._listener.decide(self._listened_ms, self._hearing.now()))

    def _start_listening(self, *, has_just_cut_in: bool = False) -> None:
        self._listener = Listener(
            self._habits,
            self._session.spec.seed,
            self._turns,
            # Only a scripted caller can tell, without a model, whether it has something to say.
            getattr(self._caller, "would_cut_in", None),
            has_just_cut_in=has_just_cut_in,
            language=self._language,
        )
        self._listened_ms = 0
        self._sounds_rng = self._rng("sounds")

    def _rng(self, habit: str) -> Random:
        return rng_for(self._session.spec.seed, self._turns, habit)

    def _act(self, action: Action) -> None:
        match action:
            case Action.REPLY | Action.INTERRUPT:
                self._start(self._reply)
            case Action.BACKCHANNEL:
                words = self._sounds_rng.choice(self._says.backchannels)
                self._start(partial(self._remark, words, "backchannel"))
            case Action.ASIDE:
                words = self._sounds_rng.choice(self._says.asides)
                self._start(partial(self._remark, words, "aside"))
            case Action.COUGH:
                clip = cough(self._sounds_rng.getrandbits(32))
                self._call.caller.play(Utterance(phrases.COUGH, clip, spoken="", kind="aside"))
            case Action.PROMPT:
                self._start(self._prompt)
            case Action.HANG_UP:
                self._start(self._give_up)

    def _start(self, job: Job) -> None:
        """Starts slow work. The caller makes no other decision until it is done."""

        async def work() -> None:
            await job()
            self._is_busy = False

        self._is_busy = True
        self._call.clock.soon(work)

    def _mind_overlap(self, own: Playback) -> None:
        """Stops the caller's turn if the agent has talked over it for long enough."""
        agents = self._call.agent.current
        # Remarks, keys and the caller's last words always play to their end.
        can_stop = own.utterance.is_turn and own.utterance.kind == "speech"
        if agents is None or not can_stop or self._session.stop_mark:
            return
        overlap_ms = agents.end_ms - max(agents.start_ms, own.start_ms)
        caller_cut_in = agents.start_ms < own.start_ms
        if yields(self._habits, overlap_ms, caller_cut_in=caller_cut_in):
            self._session.caller_context.interruption = self._call.caller.stop()
            self._keys_to_press = ""

    async def _reply(self) -> None:
        heard, is_partial = await self._hearing.take()
        preparing = self._prepare(heard, is_partial, self._call.clock.now_ms)
        await self._say(await self._call.clock.offload(preparing))
        self._turns += 1
        self._start_listening(has_just_cut_in=self._call.agent.current is not None)

    async def _prepare(self, heard: str, is_partial: bool, begun_ms: int) -> PreparedReply:
        session = self._session
        session.caller_context.heard_only_part = is_partial
        reply = await session.caller_reply(self._caller, heard)
        session.tools.count_steps()
        words, stop_mark = split_stop_mark(reply.text)
        if is_partial:
            # Hanging up on half a turn would fail an agent that had no chance to finish it.
            stop_mark = None
        elif session.ends_by_transfer:
            stop_mark = stop_mark or TRANSFER
        if self._rng("keypad").random() < self._habits.keypad:
            words = with_number_keyed(words, heard, self._language)
        words, keys = split_keys(words)
        if len(keys) > MAX_KEYS:
            raise ConversationOver(Ending.USER_ERROR, f"caller: it pressed over {MAX_KEYS} keys")
        utterance = await self._turn(words) if words else None
        return PreparedReply(heard, begun_ms, utterance, keys, stop_mark)

    async def _say(self, reply: PreparedReply) -> None:
        self._session.stop_mark, self._keys_to_press = reply.stop_mark, reply.keys
        if reply.utterance:
            self._call.caller.play(reply.utterance)

    async def _turn(self, words: str) -> Utterance:
        """The words as the caller says them, with any fillers, slips and pauses."""
        speech = self._call.speech
        # The number that the turn has in a strict call, so that both get the same habits.
        spoken = speech.with_habits(words, 2 * self._turns + 1, pauses=self._habits.pauses)
        pauses = phrases.pause_seconds(self._habits, self._rng("pauses"))
        clip = await speech.synthesize("caller", spoken, pauses)
        return Utterance(
            words, clip, spoken=None if spoken == words else spoken, language=speech.language
        )

    def _press_keys(self) -> None:
        keys, self._keys_to_press = self._keys_to_press, ""
        self._call.caller.play(Utterance(keys, key_tones(keys), kind="keys"))

    async def _remark(self, words: str, kind: TurnKind, *, is_prompt: bool = False) -> None:
        call, decided_ms = self._call, self._call.clock.now_ms
        clip = await call.clock.offload(call.speech.synthesize("caller", words))
        self._play_in_passing(Utterance(words, clip, kind=kind, is_prompt=is_prompt), decided_ms)

    async def _prompt(self) -> None:
        prompts = self._says.prompts
        words = prompts[(self._listener.prompts - 1) % len(prompts)]
        await self._remark(words, "speech", is_prompt=True)

    def _play_in_passing(self, utterance: Utterance, decided_ms: int) -> None:
        """Plays a sound that is no turn, on which the caller decided at this time."""
        self._call.caller.play(utterance)

    async def _give_up(self) -> None:
        self._call.hang_up("caller")
        prompts = counted(self._habits.prompts, "prompt")
        detail = f"the agent stayed silent, and the caller hung up after {prompts}"
        raise ConversationOver(Ending.TIMEOUT, detail)

    def _hang_up_when_done(self) -> None:
        """Hangs up, but first lets the agent act on last words such as "Yes, do it"."""
        call, session = self._call, self._session
        last = call.caller.last
        spoke_last = last and last.utterance.is_turn and last.end_ms > call.agent.last_sound_ms
        waits = not (session.spec.limits.stop_at_once or session.ends_by_transfer)
        awaits_answer = spoke_last and call.silence_ms < _WAIT_FOR_LAST_ANSWER_MS
        if not (waits and (call.agent.current or awaits_answer)):
            call.hang_up("caller")
