"""Builds an experiment's conditions: every combination of its factors' values.

A *factor* is a setting that can vary, and a *condition* has one value for each factor. For example,
`--persona easy,hard --modality text,voice` gives four conditions.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from mmtau.records import FACTORS, NESTED_FACTORS, Condition, default_of
from mmtau.runner.planning.channels import requested_channels
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.recognizers import recognizer_engines

FactorValues = Mapping[str, Sequence[Any]]
"""The values to try for each factor.

`snr` (the signal-to-noise ratio) has no entry. Each value of `channel` is a (channel, SNR) pair
instead, because a user can give one channel its own SNR: `phone@5` means `phone` at 5 dB only.
"""

_CROSSED_FACTORS = [name for name in NESTED_FACTORS if name != "snr"]
_SPEECH_FACTORS = [name for name in _CROSSED_FACTORS if FACTORS[name].voice_only]
_CALLER_FACTORS = ["persona", "injection", "language"]


def factor_values(config: Config) -> dict[str, Sequence[Any]]:
    """The values of each factor, as the config gives them. No file is read."""
    values = {name: getattr(config, name) for name in _CROSSED_FACTORS}
    # Text comes before voice, in whichever order they were given.
    values["modality"] = sorted(config.modality)
    values["channel"] = requested_channels(config)
    values["asr"] = list(recognizer_engines(config))
    values["cascade"] = config.cascade.labels()
    return values


def count_conditions(values: FactorValues) -> int:
    """Counts the conditions that `cross` would return, without building them."""
    count = 0
    for group in _groups(values):
        count += math.prod(len(choices) for choices in group.values())
    return count


def cross(values: FactorValues) -> list[Condition]:
    """Returns a condition for each valid combination of the values.

    The order is that of nested loops over `NESTED_FACTORS`, with the first factor as the outer
    loop.
    """
    combinations: list[dict[str, Any]] = []
    for group in _groups(values):
        rows = product(*(group[name] for name in _CROSSED_FACTORS))
        combinations += [dict(zip(_CROSSED_FACTORS, row, strict=True)) for row in rows]
    combinations.sort(key=lambda combination: _positions(combination, values))
    return [_condition(combination) for combination in combinations]


def _groups(values: FactorValues) -> Iterator[FactorValues]:
    """Splits the values into groups, within which every combination is valid.

    There is one group for each mode and modality. A factor that has no effect in a group is fixed
    at its default. In text, the speech factors (such as the channel) have no effect. In `no-user`
    mode there is no caller, so persona, injection and language have no effect, and there is no
    voice group. Voice has a group for each kind of turn-taking, as only `duplex` has a cascade.
    """
    for mode, modality in product(values["mode"], values["modality"]):
        if mode == "no-user" and modality == "voice":
            continue
        group = {**values, "mode": [mode], "modality": [modality]}
        if mode == "no-user":
            group |= _only_defaults(_CALLER_FACTORS)
        if modality == "text":
            yield group | _only_defaults(_SPEECH_FACTORS)
            continue
        for turn_taking in values["turn_taking"]:
            cascades = values["cascade"] if turn_taking == "duplex" else [None]
            yield group | {"turn_taking": [turn_taking], "cascade": cascades}


def _only_defaults(factors: Sequence[str]) -> dict[str, Sequence[Any]]:
    defaults: dict[str, Sequence[Any]] = {name: [default_of(name)] for name in factors}
    if "channel" in defaults:
        defaults["channel"] = [(default_of("channel"), default_of("snr"))]
    return defaults


def _positions(combination: Mapping[str, Any], values: FactorValues) -> list[int]:
    """A sort key: the index of each value in its factor's list, or -1 for an unlisted default."""
    positions = []
    for name, value in combination.items():
        positions.append(values[name].index(value) if value in values[name] else -1)
    return positions


def _condition(combination: Mapping[str, Any]) -> Condition:
    channel, snr = combination["channel"]
    return Condition.model_validate({**combination, "channel": channel, "snr": snr})
