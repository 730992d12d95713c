"""Says how loud a noise level is. A level is the voice's power over the noise's, in decibels.

The bands are mmtau's own. They follow the rule of thumb that 10 dB less sounds half as loud.
"""

from mmtau.report.numbers import decibels


def loudness(level: float) -> str:
    """A short name, such as "loud noise"."""
    return _band(level)[0]


def sentence(level: float) -> str:
    """Such as "At 0 dB the noise is as loud as the voice."."""
    return f"At {decibels(level)} the noise is {_band(level)[1]} the voice."


def _band(level: float) -> tuple[str, str]:
    if level < 0:
        return "very loud noise", "louder than"
    if level == 0:
        return "loud noise", "as loud as"
    if level <= 6:
        return "loud noise", "nearly as loud as"
    if level < 14:
        return "moderate noise", "about half as loud as"
    return "light noise", "much quieter than"
