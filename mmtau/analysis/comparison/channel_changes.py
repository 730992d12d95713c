"""Finds where speech took another path in a run than in its baseline, under the same names."""

from collections.abc import Iterator
from typing import cast

from pydantic import JsonValue

from mmtau.analysis.comparison.settings import changes_between
from mmtau.analysis.scope import stored_settings as stored
from mmtau.store import Store
from mmtau.wording import short_list


def edited_channels(before: Store, after: Store) -> Iterator[str]:
    """A sentence for each channel that both runs name, but whose effects differ."""
    old, new = _channels(before), _channels(after)
    for name in sorted(old.keys() & new.keys()):
        if changes := [change.in_words() for change in changes_between(old[name], new[name])]:
            yield (
                f"The channel {name} has other settings in the run than in the baseline "
                f"({short_list(changes)}). Give --channel the baseline's file, or make a new "
                "baseline."
            )


def dropped_two_way(before: Store, after: Store) -> Iterator[str]:
    """A sentence if only the baseline's callers could mishear the agent."""
    old, new = before.manifest(), after.manifest()
    if not stored.is_two_way(old) or stored.is_two_way(new):
        return
    voice = [condition for condition in before.planned() if condition.modality == "voice"]
    if any(stored.uses_recognizer(old, condition) for condition in voice):
        yield (
            "two_way is on in the baseline and off in the run, whose callers never mishear the "
            "agent. Set `two_way: true`, or make a new baseline."
        )


def _channels(store: Store) -> dict[str, JsonValue]:
    """The settings that shape the sound of each channel that the run recorded, by its name."""
    channels: dict[str, JsonValue] = {}
    for condition in store.planned():
        channel = stored.channel_settings(store.manifest(), condition)
        if condition.modality == "voice" and isinstance(channel, dict):
            channels[stored.channel_with_level(condition)] = _sound_of(channel)
    return channels


def _sound_of(channel: dict[str, JsonValue]) -> JsonValue:
    """A channel's settings without its description, and with each effect under its name."""
    order: list[JsonValue] = []
    sound: dict[str, JsonValue] = {"perfect": bool(channel.get("perfect")), "effects": order}
    for step in cast(list[dict[str, dict[str, JsonValue]]], channel.get("effects", [])):
        [(name, settings)] = step.items()
        order.append(name)
        label = f"{name} {order.count(name)}" if name in sound else name
        # A recording is compared by its `digest`, so that its file can be moved.
        sound[label] = {key: value for key, value in settings.items() if key != "file"}
    return sound
