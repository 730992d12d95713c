import pytest

from mmtau.call.endpoints.realtime.events import ReportedUsage
from mmtau.call.endpoints.realtime.pricing import Prices
from mmtau.llm.settings import Price

# 1,000 text tokens, of which 800 cached; 500 audio tokens, of which 100 cached.
REPORT = {
    "input_tokens": 1500,
    "output_tokens": 250,
    "input_token_details": {
        "text_tokens": 1000,
        "audio_tokens": 500,
        "cached_tokens": 900,
        "cached_tokens_details": {"text_tokens": 800, "audio_tokens": 100},
    },
    "output_token_details": {"text_tokens": 50, "audio_tokens": 200},
}
TEXT_PRICE = {"input": 1, "output": 2}
FULL_PRICE = TEXT_PRICE | {"audio_input": 10, "audio_output": 20}


def usage(model, price=None, report=REPORT, has_audio=True):
    prices = Prices(model, price and Price(**price))
    return prices.of_response(report and ReportedUsage(**report), has_audio=has_audio)


@pytest.mark.parametrize(
    ("model", "price", "per_million"),
    [
        # OpenAI's list: text $4, $0.40 and $16; audio $32, $0.40 and $64.
        ("gpt-realtime", None, 200 * 4 + 800 * 0.4 + 50 * 16 + 400 * 32 + 100 * 0.4 + 200 * 64),
        ("own", FULL_PRICE, 1000 * 1 + 50 * 2 + 500 * 10 + 200 * 20),
        (
            "own",
            FULL_PRICE | {"cached_input": 0.5, "cached_audio_input": 0},
            200 * 1 + 800 * 0.5 + 50 * 2 + 400 * 10 + 200 * 20,
        ),
        # The listed discounts are 0.40 / 4 and 0.40 / 32.
        ("gpt-realtime", FULL_PRICE, 200 + 800 * 0.1 + 50 * 2 + 400 * 10 + 100 * 0.125 + 200 * 20),
    ],
)
def test_text_audio_and_cached_tokens_each_have_their_price(model, price, per_million):
    used = usage(model, price)
    assert used.cost == pytest.approx(per_million / 1e6)
    assert (used.prompt_tokens, used.cached_tokens, used.completion_tokens) == (1500, 900, 250)


@pytest.mark.parametrize(
    "case",
    [
        {"model": "own"},
        {"model": "own", "price": TEXT_PRICE},
        {"model": "gpt-realtime", "report": None},
        {"model": "gpt-realtime", "report": {"input_tokens": 10, "output_tokens": 10}},
    ],
    ids=["no price", "no price for audio", "no report", "no share of audio"],
)
def test_a_cost_that_cant_be_known_is_not_taken_as_free_or_as_text(case):
    assert usage(**case).cost is None


def test_in_text_mode_sums_and_text_prices_are_enough():
    report = {"input_tokens": 100, "output_tokens": 10}
    assert usage("own", TEXT_PRICE, report, has_audio=False).cost == pytest.approx(120e-6)


@pytest.mark.parametrize(
    ("model", "report", "cost"),
    [
        ("whisper-1", {"seconds": 60}, 0.006),
        ("gpt-4o-transcribe", {"input_tokens": 100, "output_tokens": 10}, (600 + 100) / 1e6),
        ("own", {"seconds": 60}, None),
    ],
)
def test_transcription_is_billed_at_its_own_models_price(model, report, cost):
    assert Prices(model).of_transcription(ReportedUsage(**report)) == pytest.approx(cost)
