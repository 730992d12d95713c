"""Loads the audio channels that a config asks for, each at its signal-to-noise ratios (SNRs).

`--channel phone,clean --snr 10,5` asks for four: each channel at each SNR. A channel written as
`phone@5` is used at 5 dB only.
"""

import math
from pathlib import Path

from mmtau.audio.effects.channel import Channel, load_channel
from mmtau.errors import InputError
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.preset_names import name_of, specs_by_name

ChannelAndSnr = tuple[str | None, float | None]
"""A channel's name and its SNR in decibels. An SNR of None means the channel's default."""


def requested_channels(config: Config) -> list[tuple[str, float | None]]:
    """Returns a (preset or file, SNR) pair for each requested channel and noise level."""
    requested: list[tuple[str, float | None]] = []
    for entry in config.channel:
        spec, at_sign, level = entry.rpartition("@")
        if at_sign and not Path(entry).exists():
            requested.append((spec, _decibels(level, entry)))
        else:
            requested += [(entry, snr) for snr in config.snr or [None]]
    return requested


def load_channels(config: Config) -> dict[ChannelAndSnr, Channel]:
    """Loads the requested channels, keyed by their name and SNR."""
    requested = requested_channels(config)
    specs = specs_by_name("channel", [spec for spec, _ in requested])
    channels: dict[ChannelAndSnr, Channel] = {}
    for spec, snr in requested:
        name = name_of(spec)
        channels[name, snr] = load_channel(specs[name], snr)
    return channels


def _decibels(level: str, entry: str) -> float:
    try:
        decibels = float(level)
    except ValueError:
        decibels = math.nan
    if not math.isfinite(decibels):
        raise InputError(f"channel '{entry}': a number of decibels must follow the @")
    return decibels
