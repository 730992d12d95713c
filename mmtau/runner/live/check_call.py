"""Makes one short call to each deployed voice agent before a run, and says what answered."""

from collections.abc import AsyncIterator, Iterable
from typing import NamedTuple

from mmtau.audio.effects.channel import load_channel
from mmtau.audio.speakers.turn_taking import TurnTaking
from mmtau.audio.speech import Speech
from mmtau.call.backend.backend import Backend
from mmtau.call.caller_habits.caller_words import caller_words
from mmtau.call.caller_habits.reprompts import has_news
from mmtau.call.context import STOP, CallerContext
from mmtau.call.endpoints.protocol import Endpoint
from mmtau.call.live.call import LiveCall
from mmtau.call.live.loop import LiveLoop
from mmtau.call.spec import ConversationSpec, Limits, Transcript
from mmtau.call.voice_transport import VoiceTransport
from mmtau.errors import InputError
from mmtau.personas.persona import Persona
from mmtau.records import Turn, Usage
from mmtau.redaction import redact
from mmtau.runner.planning.plan import Plan
from mmtau.runner.progress import tell
from mmtau.store.manifest import Trial

_HABITS = TurnTaking(
    reply_after_ms=500,
    interrupts=0,
    backchannels_per_minute=0,
    coughs_per_minute=0,
    asides_per_minute=0,
    prompts=2,
)
# This call's timing is kept nowhere, so lag needn't end it.
_LIMITS = Limits(max_call_seconds=45, max_speech_seconds=30, max_lag_ms=60_000)


class _Reply(NamedTuple):
    words: str
    wait_ms: int


class _Caller:
    """Says hello, and hangs up after the answer."""

    def __init__(self, context: CallerContext) -> None:
        self._replies = iter([caller_words(context.language).says.check_call])

    async def reply(self, heard: str) -> str:
        return next(self._replies, STOP)


async def check_deployed_agents(
    plan: Plan, speech: Speech, trials: Iterable[Trial]
) -> AsyncIterator[Usage]:
    """Calls the agents of these trials, and yields what each call used.

    Raises `InputError` if a call can't be started. Any other fault is only a warning, since it may
    be the agent's, and the run's calls will then show it.
    """
    first_trials: dict[str, Trial] = {}
    for trial in trials:
        if plan.participants.agent_in(trial.condition).deployed:
            first_trials.setdefault(trial.condition.agent, trial)
    for name, trial in first_trials.items():
        tell(f"Checking {name} with one short call")
        transcript, answered_by = await _call(plan, speech, trial)
        yield sum(transcript.usage.values(), Usage())
        if transcript.lag is None:
            cause = transcript.detail.removeprefix("agent: ")
            raise InputError(f"{name} can't be called: {cause}")
        tell(redact(_describe(transcript, answered_by, trial.condition.language)))
        if transcript.lag.max_ms > plan.config.limits.max_lag_ms:
            tell(
                f"warning: mmtau was up to {transcript.lag.max_ms:,} ms late in that call, which "
                "makes a call an outage. Is the machine busy?"
            )


async def _call(plan: Plan, speech: Speech, trial: Trial) -> tuple[Transcript, str]:
    condition, persona = trial.condition, Persona(turn_taking=_HABITS)
    agent, calls = plan.participants.agent_in(condition), []

    def make_endpoint(call: LiveCall) -> Endpoint:
        assert agent.deployed
        call.is_check = True
        calls.append(call)
        return agent.deployed.endpoint(call)

    line = VoiceTransport(
        speech,
        load_channel("perfect"),
        persona,
        False,
        seed=0,
        speaker=plan.speaker(trial),
        language=condition.language,
    )
    spec = ConversationSpec(
        suite=plan.suites[condition.domain],
        task=plan.tasks[condition.domain, trial.task_id],
        policy=plan.setups[condition].policy,
        agent=agent.make,
        caller=_Caller,
        language=condition.language,
        transport=line,
        limits=_LIMITS,
        backend=agent.backend and Backend(),  # Without the user's hooks.
    )
    return await LiveLoop(spec, make_endpoint).run(), calls[0].answered_by or "the agent"


def _describe(transcript: Transcript, answered_by: str, language: str) -> str:
    """What answered, and whether audio went both ways."""
    sounds = [sound for sound in transcript.events.sounds if sound.start_ms is not None]
    agents = [sound for sound in sounds if sound.speaker == "agent"]
    sentences = [f"The call was answered by {answered_by}."]
    if words := next((sound.said for sound in agents if sound.said), ""):
        sentences.append(f"It said: “{words:.200}”")
    elif agents:
        sentences.append("No words could be made out of its sound: check its audio's format.")
    if reply := _reply(sounds, language):
        seconds = reply.wait_ms / 1000
        sentences.append(
            f"Audio went both ways: after {seconds:.1f} s it replied “{reply.words:.200}”"
        )
    elif transcript.ending.is_outage:
        sentences.append("Whether it hears the caller wasn't tested.")
    elif agents:
        sentences.append("Audio came from it, but it never replied, so it may not hear the caller.")
    else:
        sentences.append("No sound came from it.")
    if not transcript.ending.is_finished:
        sentences.append(f"The call ended early ({transcript.detail}).")
    is_fine = bool(words) and reply is not None and transcript.ending.is_finished
    return ("" if is_fine else "warning: ") + " ".join(sentences)


def _reply(sounds: list[Turn], language: str) -> _Reply | None:
    """The agent's first speech after the caller's, other than its greeting or a prompt."""
    caller_ended_ms, has_greeted = None, False
    for sound in sounds:
        if sound.speaker == "caller":
            caller_ended_ms = sound.end_ms
            continue
        # An agent that can't hear may still greet late, or ask whether anyone is there.
        is_prompt = bool(sound.said) and not has_news(sound.said, "", language)
        is_reply = has_greeted and not is_prompt
        if is_reply and caller_ended_ms is not None and sound.start_ms is not None:
            return _Reply(sound.said, max(0, sound.start_ms - caller_ended_ms))
        has_greeted = True
    return None
