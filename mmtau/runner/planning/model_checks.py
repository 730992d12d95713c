"""Checks a run's models before the first conversation, so that a mistake costs nothing."""

import asyncio
from collections.abc import Sequence

from mmtau.call.endpoints.realtime.model import RealtimeModel
from mmtau.call.participants.remote import RemoteAgent
from mmtau.call.participants.remote.text_api import TextApiAgent
from mmtau.errors import InputError, OutageError
from mmtau.llm import Model, litellm_adapter
from mmtau.llm.speech import SpeechModel
from mmtau.runner.progress import tell

_Remote = RemoteAgent | TextApiAgent | RealtimeModel
Service = Model | SpeechModel | _Remote
"""Anything that a run reaches over a network."""

# The keys in litellm's price list that can give the cost of speech synthesis (tts) and speech
# recognition (asr). Any one of them is enough.
_SPEECH_PRICE_KEYS = {
    "tts": ("input_cost_per_character", "output_cost_per_second", "input_cost_per_token"),
    "asr": ("input_cost_per_second", "input_cost_per_audio_token", "input_cost_per_token"),
}
_SPEECH_PRICE_UNITS = {"tts": "characters", "asr": "seconds"}


async def check_models(models: Sequence[Service], max_cost: float | None) -> None:
    """Sends each model a test request, to find a wrong name, key or address.

    With `max_cost`, a model whose price is unknown is refused first. An outage only gets a warning.
    """
    if max_cost:
        for model in models:
            if isinstance(model, Model | SpeechModel):
                _require_price(model)
            elif isinstance(model, RealtimeModel):
                model.require_prices()
    # Speech models get their test request when the speech engines start.
    tested = [model for model in models if not isinstance(model, SpeechModel)]
    requests = [model.check() for model in _with_distinct_settings(tested)]
    for outcome in await asyncio.gather(*requests, return_exceptions=True):
        if isinstance(outcome, OutageError):
            tell(f"warning: {outcome}")
        elif outcome:
            raise outcome
    warn_about(tested)


def warn_about(models: Sequence[Model | _Remote]) -> None:
    """Prints the warnings about each model's settings, once each even if roles share a model."""
    told = set()
    for model in models:
        if not isinstance(model, Model):
            continue
        for notice in model.notices:
            without_role = notice.removeprefix(model.role)
            if without_role not in told:
                told.add(without_role)
                tell(f"warning: {notice}")


def _require_price(model: Model | SpeechModel) -> None:
    advice = "give its `price` in a config"
    if isinstance(model, SpeechModel):
        has_price = _has_speech_price(model)
        advice += f", as dollars per million {_SPEECH_PRICE_UNITS[model.role]} of input"
    else:
        has_price = model.price(0) is not None
    if not has_price:
        raise InputError(
            f"--max-cost can't be kept: {model.role} {model.settings.model} has no known price; "
            f"{advice}"
        )


def _has_speech_price(model: SpeechModel) -> bool:
    if model.settings.price:
        return True
    listed = litellm_adapter.model_info(model.settings)
    return any(listed.get(key) for key in _SPEECH_PRICE_KEYS[model.role])


def _with_distinct_settings(models: Sequence[Model | _Remote]) -> list[Model | _Remote]:
    """Drops models whose settings repeat an earlier model's, so that each is tested only once."""
    distinct: dict[str, Model | _Remote] = {}
    for model in models:
        distinct.setdefault(model.settings.model_dump_json(exclude={"name"}), model)
    return list(distinct.values())
