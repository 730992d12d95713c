"""Loads the audio channels that a config asks for, each at its signal-to-noise ratios (SNRs)."""

import math
from pathlib import Path

from mmtau.audio.effects.channel import Channel, load_channel
from mmtau.errors import InputError
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.preset_names import name_of, specs_by_name

ChannelAndSnr = tuple[str | None, float | None]
"""A condition's channel and its SNR in decibels. With no SNR, the channel keeps its own."""


def requested_channels(config: Config) -> list[tuple[str, float | None]]:
    """Pairs each preset or file with each of the config's SNRs. `NAME@DB` has only its own SNR."""
    requested: list[tuple[str, float | None]] = []
    for entry in config.channel:
        spec, at_sign, level = entry.rpartition("@")
        if at_sign and not Path(entry).exists():
            requested.append((spec, _decibels(level, entry)))
        else:
            requested += [(entry, snr) for snr in config.snr or [None]]
    return requested


def load_channels(config: Config) -> dict[ChannelAndSnr, Channel]:
    """The requested channels, by the name and SNR that their conditions have."""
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
