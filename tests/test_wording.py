from mmtau.wording import describe
from tests.support.conversations import TEXT, VOICE, varied


def test_a_condition_is_named_by_its_channel_and_by_the_factors_that_vary():
    noisy = varied(VOICE, snr=5.0, persona="hard", agent="new")
    assert describe(noisy) == "telecom, voice on phone at 5 dB"
    assert describe(noisy, [TEXT]) == "telecom, voice on phone at 5 dB, persona hard, agent new"
