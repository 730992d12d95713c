"""What the agent is told of its caller: the true profile, or one inferred as the call goes on."""

from collections.abc import Sequence

from pydantic import PositiveInt

from mmtau.inputs.settings import Settings
from mmtau.llm import Model, ModelError
from mmtau.personas import model_profiler, rule_profiler
from mmtau.personas.persona import Persona
from mmtau.records import Injection, PersonaNote, Profile, Speaker, Usage
from mmtau.seeds import derive_seed


class InjectionSettings(Settings):
    interval: PositiveInt = 3
    """A profile is inferred after every so many of the caller's turns."""
    window: PositiveInt = 16
    """It is inferred from this many of the latest spoken messages, of both parties."""


class StaticInjector:
    """Stands for a customer record, which the agent sees once it knows who is calling."""

    usage = Usage()

    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    async def before_reply(self, heard: Sequence[tuple[Speaker, str]]) -> None:
        return None

    def on_identified(self, turn: int) -> PersonaNote:
        return PersonaNote(turn=turn, profile=self._profile)


class DynamicInjector:
    """It is never given the persona, and sees the caller's words only as they were heard."""

    def __init__(self, settings: InjectionSettings, model: Model | None, seed: int) -> None:
        self._settings, self._model, self._seed = settings, model, seed
        self.usage = Usage()

    async def before_reply(self, heard: Sequence[tuple[Speaker, str]]) -> PersonaNote | None:
        caller_turns = sum(speaker == "caller" for speaker, _ in heard)
        if not caller_turns or caller_turns % self._settings.interval:
            return None
        turn, window = len(heard), heard[-self._settings.window :]
        if self._model is None:
            words = [text for speaker, text in window if speaker == "caller"]
            return PersonaNote(turn=turn, profile=rule_profiler.infer(words))
        try:
            seed = derive_seed(self._seed, "profiler", turn)
            profile, usage = await model_profiler.infer(self._model, window, seed)
        except ModelError as error:
            self.usage += error.usage
            return PersonaNote(turn=turn, failure=str(error))
        self.usage += usage
        return PersonaNote(turn=turn, profile=profile)

    def on_identified(self, turn: int) -> None:
        return None


def make_injector(
    injection: Injection,
    persona: Persona,
    settings: InjectionSettings,
    model: Model | None,
    seed: int,
) -> StaticInjector | DynamicInjector | None:
    """One conversation's injector. Without a model, profiles are inferred by rules."""
    if injection == "static":
        return StaticInjector(persona.profile or _profile_from(persona.description))
    return DynamicInjector(settings, model, seed) if injection == "dynamic" else None


def _profile_from(description: str) -> Profile:
    """For a persona file that states none. No description gives a neutral one."""
    profile = rule_profiler.infer([description])
    if not (description := " ".join(description.split())):
        return profile
    advice = f'Suit a caller who was given this description of themselves: "{description}"'
    return profile.model_copy(update={"how_to_adapt": advice})
