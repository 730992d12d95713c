import pytest

from mmtau.analysis.results.measuring import measure
from mmtau.records import Latency, Usage
from tests.support.conversations import TEXT, VOICE, agent, assessment, caller


def operation(*run):
    return measure(run).conditions[0].operation


def test_latency_is_by_stage_and_never_from_the_cache():
    turns = (
        agent(latency=Latency(tts=9), audio_seconds=2),
        caller(latency=Latency(reply=9, tts=9, asr=0.5), audio_seconds=3),
        agent(latency=Latency(reply=1, tts=0.25), audio_seconds=4),
        caller(latency=Latency(reply=9), audio_seconds=1),
        agent(latency=Latency(reply=3, tts=0.75), audio_seconds=5),
    )
    found = operation(assessment(condition=VOICE, turns=turns))
    assert {stage: (spread.p50, spread.n) for stage, spread in found.latency.items()} == {
        "asr": (0.5, 1),
        "reply": (2, 2),
        "tts": (0.5, 2),
        "response": (1.75, 1),
    }
    assert found.latency["reply"].p95 == pytest.approx(2.9)
    assert found.call_length.p50 == 15


def test_usage_adds_up_by_role_and_includes_outages():
    usage = {"agent": Usage(calls=2, prompt_tokens=100, cost=0.5), "caller": Usage(cost=0.25)}
    found = operation(assessment("a", usage=usage), assessment("b", None, usage=usage))
    assert found.usage["agent"] == Usage(calls=4, prompt_tokens=200, cost=1)
    assert (found.total.cost, found.cost_per_conversation) == (1.5, 0.75)


def test_an_unknown_price_is_not_zero():
    found = operation(assessment(usage={"agent": Usage(cost=None), "caller": Usage(cost=1)}))
    assert (found.total.cost, found.cost_per_conversation) == (None, None)
    assert found.usage["caller"].cost == 1


def test_replies_that_cannot_be_listened_to_are_flagged_only_on_a_call():
    turns = (agent(), caller(), agent("See https://example.com/help/roaming for that."))
    found = operation(assessment(condition=VOICE, turns=turns))
    assert [(reply.turn, reply.reasons) for reply in found.unlistenable] == [(2, ("URL",))]
    assert found.unlistenable_share.value == 0.5
    assert not operation(assessment(condition=TEXT, turns=turns)).unlistenable
