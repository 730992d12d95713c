"""Runs the graphs of `onnx_export` on one thread of the CPU."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmtau.audio.sound import Samples

WINDOW_FRAMES = 3000
"""The mel frames in the 30 seconds that Whisper was trained on."""
_WINDOW_ROWS = WINDOW_FRAMES // 2  # The encoder has a row for every two frames.
_MARGIN_ROWS = 10  # The rows of padding just after the clip that are all computed.
_PADDING_STEP = 13
"""One in this many of the other rows is computed. Steps of over 20 changed base's transcripts."""

EncodedClip = dict[str, Samples]
"""The decoder's inputs that describe a clip, by name."""


class Network:
    """Whisper's encoder and decoder."""

    def __init__(self, folder: Path, *, samples_padding: bool = True) -> None:
        self._step = _PADDING_STEP if samples_padding else 1
        self._encoder = _load(folder / "encoder.onnx")
        self._decoder = _load(folder / "decoder.onnx")

    def encode(self, features: Samples) -> EncodedClip:
        """Encodes a clip's mel features, [mel, frame], as if they were padded to 30 seconds.

        Whisper loops and drops words without that padding, but its rows are nearly alike. So only
        some are computed, and each counts in attention for the rows that it replaces.
        """
        whole_rows = min(features.shape[1] // 2 + _MARGIN_ROWS, _WINDOW_ROWS)
        padded = np.zeros((1, len(features), 2 * whole_rows), np.float32)
        padded[0, :, : features.shape[1]] = features
        sampled = np.arange(_WINDOW_ROWS - 1, whole_rows - 1, -self._step)[::-1]
        positions = np.concatenate([np.arange(whole_rows), sampled])
        log_weights = np.log(np.diff(positions, prepend=-1), dtype=np.float32)
        inputs = {"features": padded, "positions": positions, "log_weights": log_weights}
        names = [output.name for output in self._encoder.get_outputs()]
        encoded = dict(zip(names, self._encoder.run(names, inputs), strict=True))
        return encoded | {"audio_log_weights": log_weights}

    def decoder(self, clip: EncodedClip) -> "Decoder":
        """Starts a transcript of a clip."""
        return Decoder(self._decoder, clip)


class Decoder:
    """Scores tokens for one clip, and remembers each token in a numbered slot."""

    def __init__(self, session: Any, clip: EncodedClip) -> None:
        self._session = session
        self._binding = session.io_binding()
        for name, array in clip.items():
            self._binding.bind_cpu_input(name, array)
        self._heads, _, head_size = clip["audio_values_0"].shape
        names = [each.name for each in session.get_inputs()]
        empty = np.zeros((self._heads, 0, head_size), np.float32)
        self._cache = {name: empty for name in names if name.startswith(("keys_", "values_"))}
        self._slot_count = 0

    def score(
        self, tokens: Sequence[int], first_slot: int, visible: NDArray[np.bool_], skip: int = 0
    ) -> Samples:
        """Returns the logits of the token that follows each token, except for the first `skip`.

        The tokens are put in consecutive slots. `visible`, [token, slot], marks each token's text:
        its own slot, and those of the tokens that come before it.
        """
        self._reserve(visible.shape[1])
        heads, slots = np.indices((self._heads, len(tokens)))
        inputs = {
            "tokens": np.array(tokens),
            "positions": visible.sum(axis=1) - 1,
            "slots": np.stack([heads, first_slot + slots], axis=-1),
            "mask": np.where(visible[:, None], np.float32(0), np.float32(-np.inf)),
            "scored": np.arange(skip, len(tokens)),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._binding.bind_output("logits")
        self._session.run_with_iobinding(self._binding)
        logits: Samples = self._binding.get_outputs()[-1].numpy().copy()
        return logits

    def _reserve(self, slot_count: int) -> None:
        """Grows the cache. It is bound as an input and an output, so that no pass copies it."""
        from onnxruntime import OrtValue

        if slot_count == self._slot_count:
            return
        for name, array in self._cache.items():
            self._cache[name] = np.pad(array, [(0, 0), (0, slot_count - self._slot_count), (0, 0)])
            shared = OrtValue.ortvalue_from_numpy(self._cache[name])
            self._binding.bind_ortvalue_input(name, shared)
            self._binding.bind_ortvalue_output(f"new_{name}", shared)
        self._slot_count = slot_count


def _load(file: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Turned off because the pool would keep memory that the synthesiser needs.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
