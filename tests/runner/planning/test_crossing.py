from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.crossing import count_conditions, factor_values
from mmtau.runner.planning.plan import make_plan


def conditions(**flags):
    return list(make_plan(resolve_config(None, {"domain": "telecom", "limit": 1} | flags)).setups)


def test_lists_are_crossed_and_channels_apply_to_voice_only():
    found = conditions(channel="phone,clean", snr="10,0", persona="easy,hard")
    channels = [(None, None), ("phone", 10), ("phone", 0), ("clean", 10), ("clean", 0)]
    assert [(c.persona, c.channel, c.snr) for c in found] == [
        (persona, *channel) for persona in ("easy", "hard") for channel in channels
    ]


def test_a_channel_with_its_own_level_is_not_crossed():
    found = conditions(modality="voice", channel="perfect,phone@5,phone@5")
    assert [(c.channel, c.snr) for c in found] == [("perfect", None), ("phone", 5)]


def test_without_a_caller_there_is_no_voice_and_no_persona():
    found = conditions(agent="openai/x", mode="no-user", persona="easy,hard")
    assert [(c.modality, c.persona) for c in found] == [("text", "none")]


def test_text_comes_first_and_channels_keep_the_order_that_was_given():
    found = conditions(modality="voice,text", channel="phone@5,clean,phone@0")
    assert [(c.channel, c.snr) for c in found] == [
        (None, None),
        ("phone", 5),
        ("clean", None),
        ("phone", 0),
    ]


def test_conditions_are_counted_as_they_are_crossed():
    flags = {"agent": "openai/x,openai/y", "mode": "no-user,default", "persona": "easy,hard"}
    flags |= {"channel": "phone,clean@3", "snr": "10,0"}
    # For each agent: one with no caller, and 2 personas in text and on 3 channels.
    expected = 2 * (1 + 2 * (1 + 3))
    assert count_conditions(factor_values(resolve_config(None, flags))) == expected
    assert len(conditions(**flags)) == expected
