"""Persona injection: telling the agent who its caller is, from the persona or by inference.

A *profile* gives the caller's age group, technical skill, frustration and anxiety, with advice for
the agent. A *note* records the profile that the agent was given at some turn.
"""

from collections.abc import Sequence

from pydantic import PositiveInt

from mmtau.fields.locales import ENGLISH
from mmtau.inputs.settings import Settings
from mmtau.llm import Model, ModelError
from mmtau.personas import model_profiler, rule_profiler
from mmtau.personas.persona import Persona, guessed_profile
from mmtau.personas.stated_age import age_group_in_call
from mmtau.records import Injection, Party, PersonaNote, Profile, Usage
from mmtau.seeds import derive_seed


class InjectionSettings(Settings):
    """How often, and from how much of the conversation, dynamic injection infers a profile."""

    interval: PositiveInt = 3
    """The number of caller turns between one inferred profile and the next."""
    window: PositiveInt = 16
    """How many of the latest messages, from both parties, a profile is inferred from.

    The caller's opening message is always added to them.
    """


class StaticInjector:
    """Gives the agent the persona's own profile once a look-up has identified the caller.

    This simulates an agent that finds the profile in a customer record.
    """

    usage = Usage()

    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    async def before_reply(self, heard: Sequence[tuple[Party, str]]) -> None:
        return None

    def on_identified(self, turn: int) -> PersonaNote:
        """Returns the note. Called once, when a tool first tells the agent who is calling."""
        return PersonaNote(turn=turn, profile=self._profile)


class DynamicInjector:
    """Infers a profile every few turns, from the caller's words as the agent heard them.

    It is never given the persona.
    """

    def __init__(
        self, settings: InjectionSettings, model: Model | None, seed: int, language: str = ENGLISH
    ) -> None:
        self._language = language
        self._settings = settings
        self._model = model
        self._seed = seed
        self.usage = Usage()

    async def before_reply(self, heard: Sequence[tuple[Party, str]]) -> PersonaNote | None:
        """Returns a new note if one is due. `heard` has both parties' messages so far."""
        caller_turns = sum(speaker == "caller" for speaker, _ in heard)
        is_due = caller_turns > 0 and caller_turns % self._settings.interval == 0
        if not is_due:
            return None
        turn = len(heard)
        try:
            profile = await self._guess(_window(heard, self._settings.window), turn)
        except ModelError as error:
            self.usage += error.usage
            return PersonaNote(turn=turn, failure=str(error))
        if self._language == ENGLISH:  # The rules for a stated age are English.
            # A stated age stays true, so it is looked for in the whole call.
            profile = profile.model_copy(update={"age_group": age_group_in_call(heard)})
        return PersonaNote(turn=turn, profile=profile.as_guessed())

    async def _guess(self, window: Sequence[tuple[Party, str]], turn: int) -> Profile:
        if self._model is None:
            callers_words = [text for speaker, text in window if speaker == "caller"]
            return rule_profiler.infer(callers_words if self._language == ENGLISH else [])
        seed = derive_seed(self._seed, "profiler", turn)
        profile, usage = await model_profiler.infer(self._model, window, seed, self._language)
        self.usage += usage
        return profile

    def on_identified(self, turn: int) -> None:
        return None


def _window(heard: Sequence[tuple[Party, str]], size: int) -> list[tuple[Party, str]]:
    """The latest messages, after the caller's opening one if that is no longer among them."""
    for speaker, text in heard[:-size]:
        if speaker == "caller" and text:
            return [(speaker, text), *heard[-size:]]
    return list(heard[-size:])


def make_injector(
    injection: Injection,
    persona: Persona,
    settings: InjectionSettings,
    model: Model | None,
    seed: int,
    language: str = ENGLISH,
) -> StaticInjector | DynamicInjector | None:
    """Makes the injector for one conversation, or None if there is no injection.

    Without a model, dynamic profiles are inferred by rules, which know only English.
    """
    if injection == "static":
        return StaticInjector(persona.profile or _profile_from(persona.description))
    if injection == "dynamic":
        return DynamicInjector(settings, model, seed, language)
    return None


def _profile_from(description: str) -> Profile:
    """Builds a profile from a persona's description.

    With an empty description, every trait is unknown.
    """
    profile = guessed_profile(description)
    description = " ".join(description.split())
    if not description:
        return profile
    advice = f'Suit a caller who was given this description of themselves: "{description}"'
    return profile.model_copy(update={"how_to_adapt": advice})
