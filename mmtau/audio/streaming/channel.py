"""A channel as a stream: one direction of a line, which is open for a whole call."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from mmtau.audio.effects.channel import Channel, Step
from mmtau.audio.effects.noise import AddedSound, Bursts, Noise, coloured_noise
from mmtau.audio.effects.signal import G711, Band, Clip, Gain, Loss, Muffle, Opus, Reverb
from mmtau.audio.sound import RATE, SPEECH_LEVEL, Samples, active_level, amplitude, scaled
from mmtau.audio.streaming import effects
from mmtau.audio.streaming.effects import EffectStream, Levels, Sources
from mmtau.seeds import derive_seed

STREAMS: dict[type[Step], Callable[[Any, Sources], EffectStream]] = {
    Reverb: effects.ReverbStream,
    Noise: effects.NoiseStream,
    Bursts: effects.BurstsStream,
    Muffle: effects.MuffleStream,
    Gain: effects.GainStream,
    Clip: effects.ClipStream,
    Band: effects.BandStream,
    G711: effects.G711Stream,
    Opus: effects.OpusStream,
    Loss: effects.LossStream,
}

TurnPlan = list[tuple[int, Levels]]
"""For each effect, the seed of its draws in one turn, and the levels that reach it."""


class ChannelStream:
    """Applies a channel's effects to one frame after another, silent frames included."""

    def __init__(
        self, channel: Channel, seed: int, recordings: Mapping[str, Samples], level: float = 0
    ) -> None:
        """The arguments are those of `Channel.apply`, but the recordings are whole."""
        self._channel, self._seed, self._recordings = channel, seed, recordings
        self._speaker_gain = amplitude(level)
        self._streams: list[EffectStream] = []
        for step, step_seed in channel.seeded_steps(seed):
            sources = Sources(np.random.default_rng(step_seed), recordings)
            self._streams.append(STREAMS[type(step)](step, sources))
        self._turns = 0
        self.start_turn()

    def __call__(self, frame: Samples) -> Samples:
        """Returns the frame as it leaves the channel."""
        frame = frame * self._speaker_gain
        for stream in self._streams:
            frame = stream(frame)
        # On a single frame, `np.clip` takes several times as long.
        return np.minimum(np.maximum(frame, -1), 1, dtype=np.float32)

    def start_turn(self, speech: Samples | None = None) -> None:
        """Draws anew what varies by turn, such as the SNR within its `spread`.

        `speech` is the clip that is about to be sent, against which the noise and the clipping
        are set. Without it, they are set for speech at the standard level.
        """
        self.start_planned_turn(self.plan_turn(speech))

    def start_planned_turn(self, plan: TurnPlan) -> None:
        for stream, (seed, levels) in zip(self._streams, plan, strict=True):
            stream.start_turn(np.random.default_rng(seed), levels)

    def plan_turn(self, speech: Samples | None) -> TurnPlan:
        """The slow part of `start_turn`. Frames may go through the channel meanwhile."""
        plan = []
        if speech is None or not speech.any():
            speech = _stand_in_for_speech()
        steps = list(self._channel.seeded_steps(derive_seed(self._seed, "turn", self._turns)))
        self._turns += 1
        mixed = speech * self._speaker_gain
        levels = Levels(active_level(speech), active_level(mixed))
        for index, (step, seed) in enumerate(steps):
            plan.append((seed, levels))
            # Later effects may need the levels after this one. The whole-clip effect gives them,
            # since it makes the same draws from the same seed.
            if not any(isinstance(later, AddedSound | Clip) for later, _ in steps[index + 1 :]):
                continue
            if isinstance(step, AddedSound):
                sound = step.render(len(mixed), np.random.default_rng(seed), self._recordings)
                mixed = mixed + levels.speech * sound
            else:
                speech = step.apply(speech, np.random.default_rng(seed))
                mixed = step.apply(mixed, np.random.default_rng(seed))
            levels = Levels(active_level(speech), active_level(mixed))
        return plan


def _stand_in_for_speech() -> Samples:
    """A second of pink noise at the standard level. Like speech, it is strongest at low pitch."""
    return scaled(coloured_noise("pink", RATE, np.random.default_rng(0)), SPEECH_LEVEL)
