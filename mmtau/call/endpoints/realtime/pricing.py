"""The cost of a realtime model, whose text, audio and cached tokens each have their own price."""

from dataclasses import astuple, dataclass
from typing import Any

from mmtau.call.endpoints.realtime.events import AudioShare, InputDetails, ReportedUsage
from mmtau.llm import ModelSettings, litellm_adapter
from mmtau.llm.settings import Price
from mmtau.records import Usage


@dataclass(frozen=True)
class Tokens:
    """Tokens by what they are billed as. None is counted twice."""

    text_input: float = 0
    cached_text_input: float = 0
    text_output: float = 0
    audio_input: float = 0
    cached_audio_input: float = 0
    audio_output: float = 0


class Prices:
    """One model's prices: the user's, or else those in litellm's list."""

    def __init__(self, model: str, given: Price | None = None) -> None:
        listed = litellm_adapter.model_info(ModelSettings(model=f"openai/{model}"))
        self._per_second: float | None = listed.get("input_cost_per_second") or None
        self._per_token = _given_prices(given, listed) if given else _listed_prices(listed)

    def of_tokens(self, tokens: Tokens) -> float | None:
        """The cost in US dollars, or None if any of these tokens has no known price."""
        cost = 0.0
        for count, price in zip(astuple(tokens), self._per_token, strict=True):
            if count and price is None:
                return None
            cost += count * (price or 0)
        return cost

    def of_seconds(self, seconds: float) -> float | None:
        """The cost of transcribing this much audio, or None if it isn't known."""
        return None if self._per_second is None else seconds * self._per_second

    def of_response(self, reported: ReportedUsage | None, *, has_audio: bool) -> Usage:
        """The usage of one response. Its cost is unknown if the server's report leaves it open."""
        if reported is None or reported.input_tokens is None or reported.output_tokens is None:
            return Usage(calls=1, cost=None)
        tokens = _split(reported)
        return Usage(
            calls=1,
            prompt_tokens=reported.input_tokens,
            completion_tokens=reported.output_tokens,
            cached_tokens=round(tokens.cached_text_input + tokens.cached_audio_input),
            cost=None if has_audio and _hides_audio(reported) else self.of_tokens(tokens),
        )

    def of_transcription(self, reported: ReportedUsage | None) -> float | None:
        """The cost of one input transcription, which is billed by time or by tokens."""
        if reported is None:
            return None
        if reported.seconds is not None:
            return self.of_seconds(reported.seconds)
        if reported.input_token_details is None:
            all_audio = InputDetails(audio_tokens=reported.input_tokens)
            reported = reported.model_copy(update={"input_token_details": all_audio})
        return self.of_response(reported, has_audio=False).cost


def _listed_prices(listed: dict[str, Any]) -> list[float | None]:
    """Dollars for one token, in the order of `Tokens`. litellm lists 0 where it has no price."""
    text_input = listed.get("input_cost_per_token") or None
    audio_input = listed.get("input_cost_per_audio_token") or None
    return [
        text_input,
        listed.get("cache_read_input_token_cost") or text_input,
        listed.get("output_cost_per_token") or None,
        audio_input,
        listed.get("cache_read_input_audio_token_cost") or audio_input,
        listed.get("output_cost_per_audio_token") or None,
    ]


def _given_prices(given: Price, listed: dict[str, Any]) -> list[float | None]:
    """The same from a user's `price`. A cached price that it lacks gets the listed discount."""
    text, cached_text, _, audio, cached_audio, _ = _listed_prices(listed)
    per_million = [
        given.input,
        _cached_price(given.cached_input, given.input, cached_text, text),
        given.output,
        given.audio_input,
        _cached_price(given.cached_audio_input, given.audio_input, cached_audio, audio),
        given.audio_output,
    ]
    return [None if price is None else price / 1e6 for price in per_million]


def _cached_price(
    cached: float | None, full: float | None, listed_cached: float | None, listed_full: float | None
) -> float | None:
    if cached is not None:
        return cached
    if full and listed_cached and listed_full:
        return full * listed_cached / listed_full
    return full


def _split(reported: ReportedUsage) -> Tokens:
    """Takes the server's counts apart: in its report, audio and cached tokens are parts of sums."""
    details = reported.input_token_details or InputDetails()
    all_input, all_output = reported.input_tokens or 0, reported.output_tokens or 0
    audio_input = min(_audio_in(details), all_input)
    audio_output = min(_audio_in(reported.output_token_details), all_output)
    text_input = all_input - audio_input

    cached = min(details.cached_tokens or 0, all_input)
    # Without details, the text is taken to be cached first, since the prompt begins with it.
    cached_text = min(max(cached - _audio_in(details.cached_tokens_details), 0), text_input)
    cached_audio = min(cached - cached_text, audio_input)
    return Tokens(
        text_input=text_input - cached_text,
        cached_text_input=cached_text,
        text_output=all_output - audio_output,
        audio_input=audio_input - cached_audio,
        cached_audio_input=cached_audio,
        audio_output=audio_output,
    )


def _audio_in(share: AudioShare | None) -> int:
    return (share.audio_tokens or 0) if share else 0


def _hides_audio(reported: ReportedUsage) -> bool:
    """Whether tokens were used, and the report doesn't say how many of them were audio."""
    hides_input = bool(reported.input_tokens) and reported.input_token_details is None
    hides_output = bool(reported.output_tokens) and reported.output_token_details is None
    return hides_input or hides_output
