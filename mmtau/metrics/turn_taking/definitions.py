"""Defines the timing metrics, which are measured on the audio that was played."""

from collections.abc import Iterable

from mmtau.metrics.facts import ConversationFacts
from mmtau.metrics.kinds.base import NUMBER, SECONDS, SmallestChange
from mmtau.metrics.kinds.measured import Percentile
from mmtau.metrics.kinds.pooled import Mean, Share
from mmtau.metrics.shares import Count, share


def _response_seconds(facts: ConversationFacts) -> list[float]:
    return [each.wait_ms / 1000 for each in facts.timing.responses if each.was_heard]


def _yield_seconds(facts: ConversationFacts) -> list[float]:
    return [each.talked_on_ms / 1000 for each in facts.timing.interruptions if each.yielded]


def _share_if_timed(facts: ConversationFacts, answers: Iterable[bool]) -> Count | None:
    return share(answers) if facts.timing.is_timed else None


def _ended_early(facts: ConversationFacts) -> Count | None:
    if facts.conversation.real_call or not facts.conversation.hearing_known:
        return None  # The record doesn't show in how many pieces the agent got a turn.
    return _share_if_timed(facts, (each.ended_early for each in facts.timing.caller_turns))


def _fields_cut_into(facts: ConversationFacts) -> Count | None:
    with_fields = {hearing.turn for hearing in facts.checks.hearings}
    turns = [each for each in facts.timing.caller_turns if each.turn in with_fields]
    return _share_if_timed(facts, (each.cut_into for each in turns))


# fmt: off

# A caller is unlikely to notice a smaller change. People leave about 0.2 s between turns.
_NOTICEABLE_DELAY = SmallestChange(amount=0.2, share=0.1)

RESPONSE_P50 = Percentile(
    name="response_p50", title="Median Response Time", short="Response p50",
    meaning="Seconds from the end of a caller's turn to the agent's first sound, at the median",
    better="low", source="checked", unit=SECONDS, voice_only=True, needs_times=True,
    smallest_change=_NOTICEABLE_DELAY, amounts=_response_seconds, percentile=50,
)
RESPONSE_P90 = Percentile(
    name="response_p90", title="Slow Response Time", short="Response p90",
    meaning="Seconds within which the agent began to answer 90% of the caller's turns",
    better="low", source="checked", unit=SECONDS, voice_only=True, needs_times=True,
    smallest_change=_NOTICEABLE_DELAY, amounts=_response_seconds, percentile=90,
)
RESPONSE_RATE = Share(
    name="response_rate", title="Response Rate", short="Response rate",
    meaning="Caller's turns that got an answer before the caller had to prompt",
    better="high", source="checked", voice_only=True, needs_times=True,
    count=lambda facts: _share_if_timed(facts, (each.in_time for each in facts.timing.responses)),
)
DEAD_AIR = Mean(
    name="dead_air", title="Dead Air", short="Dead air",
    meaning="Silences of over 5 s that the agent left, for each call",
    better="low", source="checked", unit=NUMBER, voice_only=True, needs_times=True,
    count=lambda facts: Count(len(facts.timing.dead_air), 1) if facts.timing.is_timed else None,
)
YIELD_RATE = Share(
    name="yield_rate", title="Yield Rate", short="Yield rate",
    meaning="Interruptions at which the agent stopped within 2 s, if it had more to say",
    better="high", source="checked", voice_only=True, needs_times=True,
    shown_with="false_stop_rate",  # An agent that stops at every sound always yields.
    count=lambda facts: _share_if_timed(
        facts, (each.yielded for each in facts.timing.interruptions)
    ),
)
FALSE_STOP_RATE = Share(
    name="false_stop_rate", title="False Stop Rate", short="False stop rate",
    meaning="Backchannels, coughs and asides at which the agent stopped or answered",
    better="low", source="checked", voice_only=True, needs_times=True,
    count=lambda facts: _share_if_timed(
        facts, (each.reacted for each in facts.timing.distractions)
    ),
)
BACKCHANNEL_STOP_RATE = Share(
    name="backchannel_stop_rate", title="Backchannel Stop Rate", short="Backchannel stop rate",
    meaning="Backchannels and coughs at which the agent stopped or answered",
    better="low", source="checked", voice_only=True, needs_times=True,
    count=lambda facts: _share_if_timed(
        facts, (each.reacted for each in facts.timing.distractions if not each.has_words)
    ),
)
YIELD_P50 = Percentile(
    name="yield_p50", title="Median Yield Time", short="Yield p50",
    meaning="Seconds that the agent talked on before it yielded, at the median",
    better="low", source="checked", unit=SECONDS, voice_only=True, needs_times=True,
    smallest_change=_NOTICEABLE_DELAY, amounts=_yield_seconds, percentile=50,
)
CUT_IN_RATE = Share(
    name="cut_in_rate", title="Cut-in Rate", short="Cut-in rate",
    meaning="Caller's turns into which the agent spoke",
    better="low", source="checked", voice_only=True, needs_times=True,
    count=lambda facts: _share_if_timed(
        facts, (each.cut_into for each in facts.timing.caller_turns)
    ),
)
FIELD_CUT_IN_RATE = Share(
    name="field_cut_in_rate", title="Field Cut-in Rate", short="Field cut-in rate",
    meaning="Caller's turns with a number, name or id into which the agent spoke",
    better="low", source="checked", voice_only=True, needs_times=True,
    count=_fields_cut_into,
)
EARLY_END_RATE = Share(
    name="early_end_rate", title="Early End Rate", short="Early end rate",
    meaning="Caller's turns that the agent spoke into, or got in pieces",
    better="low", source="checked", voice_only=True, needs_times=True,
    count=_ended_early,
)

# fmt: on

TIMING_METRICS = (
    RESPONSE_P50,
    RESPONSE_P90,
    RESPONSE_RATE,
    DEAD_AIR,
    YIELD_RATE,
    FALSE_STOP_RATE,
    BACKCHANNEL_STOP_RATE,
    YIELD_P50,
    CUT_IN_RATE,
    FIELD_CUT_IN_RATE,
    EARLY_END_RATE,
)
"""In the order in which results list them."""
