"""Crosses the values of an experiment's factors into its conditions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from mmtau.records import FACTORS, NESTED_FACTORS, Condition, default_of
from mmtau.runner.planning.channels import requested_channels
from mmtau.runner.planning.config import Config

FactorValues = Mapping[str, Sequence[Any]]
"""For each factor, the values to try.

`snr` has no list of its own, since `phone@5` ties a level to one channel. Instead, each value of
`channel` is a pair of a channel and its SNR.
"""

_CROSSED_FACTORS = [name for name in NESTED_FACTORS if name != "snr"]
_SPEECH_FACTORS = [name for name in _CROSSED_FACTORS if FACTORS[name].voice_only]
_CALLER_FACTORS = ["persona", "injection"]


def factor_values(config: Config) -> dict[str, Sequence[Any]]:
    """The values of each factor, as the config gives them. No file is read."""
    values = {name: getattr(config, name) for name in _CROSSED_FACTORS}
    # Text comes before voice, in whichever order they were given.
    values["modality"] = sorted(config.modality)
    values["channel"] = requested_channels(config)
    return values


def count_conditions(values: FactorValues) -> int:
    """How many conditions `cross` would make. It is quick even if they are far too many."""
    count = 0
    for group in _groups(values):
        count += math.prod(len(choices) for choices in group.values())
    return count


def cross(values: FactorValues) -> list[Condition]:
    """Every combination of the values that makes sense, nested as in `NESTED_FACTORS`."""
    combinations: list[dict[str, Any]] = []
    for group in _groups(values):
        rows = product(*(group[name] for name in _CROSSED_FACTORS))
        combinations += [dict(zip(_CROSSED_FACTORS, row, strict=True)) for row in rows]
    combinations.sort(key=lambda combination: _positions(combination, values))
    return [_condition(combination) for combination in combinations]


def _groups(values: FactorValues) -> Iterator[FactorValues]:
    """For each mode and modality, the values that are fully crossed there.

    A factor that has no effect keeps its default: speech has none in text, and who the caller is
    has none in `no-user` mode, which has no voice either.
    """
    for mode, modality in product(values["mode"], values["modality"]):
        if mode == "no-user" and modality == "voice":
            continue
        group = {**values, "mode": [mode], "modality": [modality]}
        if modality == "text":
            group |= _only_defaults(_SPEECH_FACTORS)
        if mode == "no-user":
            group |= _only_defaults(_CALLER_FACTORS)
        yield group


def _only_defaults(factors: Sequence[str]) -> FactorValues:
    defaults = {name: [default_of(name)] for name in factors}
    if "channel" in defaults:
        defaults["channel"] = [(default_of("channel"), default_of("snr"))]
    return defaults


def _positions(combination: Mapping[str, Any], values: FactorValues) -> list[int]:
    """Where each value stands in its factor's list. A default that isn't listed comes first."""
    positions = []
    for name, value in combination.items():
        positions.append(values[name].index(value) if value in values[name] else -1)
    return positions


def _condition(combination: Mapping[str, Any]) -> Condition:
    channel, snr = combination["channel"]
    return Condition.model_validate({**combination, "channel": channel, "snr": snr})
