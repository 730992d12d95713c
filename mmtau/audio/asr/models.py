"""A loaded Whisper model, on either of the two libraries that can run it."""

from pathlib import Path
from typing import Any, Protocol

import numpy as np

from mmtau.audio.asr.checkpoints import Checkpoint
from mmtau.audio.asr.conversion import choose_runtime, converted_folder
from mmtau.audio.asr.draft import Draft
from mmtau.audio.asr.onnx_network import WINDOW_FRAMES, EncodedClip, Network
from mmtau.audio.asr.search import Hypothesis, beam_search, greedy_search, language_probabilities
from mmtau.audio.asr.tokenizer import Tokenizer
from mmtau.audio.sound import Samples

_WIDTH_OF_TINY = 384


class Model(Protocol):
    """Encodes a clip of up to 30 seconds, and decodes it into tokens."""

    mel_bands: int

    def encode(self, features: Samples) -> Any:
        """Encodes mel features, [band, frame]. The result can be decoded any number of times."""

    def languages(self, clip: Any) -> dict[str, float]:
        """The probability that the clip is in each language, by Whisper's code for it."""

    def greedy(self, clip: Any, prompt: list[int], max_tokens: int, draft: Draft) -> Hypothesis:
        """Takes the likeliest token at each step. The draft may save time."""

    def beam(self, clip: Any, prompt: list[int], max_tokens: int, width: int) -> Hypothesis:
        """Searches for the likeliest transcript with a beam of this width."""


def load_model(checkpoint: Checkpoint, tokenizer: Tokenizer, device: str) -> Model:
    """Loads a checkpoint to run on one thread, and converts it first if necessary."""
    runtime = choose_runtime(checkpoint, device)
    folder = converted_folder(checkpoint, runtime)
    if runtime == "onnxruntime":
        return OnnxModel(folder, tokenizer, checkpoint.config)
    return CTranslate2Model(folder, tokenizer, device)


class OnnxModel:
    """Runs on the CPU. It skips most of the window's padding, and uses drafts."""

    def __init__(self, folder: Path, tokenizer: Tokenizer, config: dict[str, Any]) -> None:
        # With sampled padding, tiny breaks off in the middle of numbers.
        self._network = Network(folder, samples_padding=config["d_model"] > _WIDTH_OF_TINY)
        self._tokenizer = tokenizer
        self.mel_bands: int = config["num_mel_bins"]

    def encode(self, features: Samples) -> EncodedClip:
        return self._network.encode(features)

    def languages(self, clip: Any) -> dict[str, float]:
        return language_probabilities(self._network.decoder(clip), self._tokenizer)

    def greedy(self, clip: Any, prompt: list[int], max_tokens: int, draft: Draft) -> Hypothesis:
        decoder = self._network.decoder(clip)
        return greedy_search(decoder, self._tokenizer, prompt, max_tokens, draft)

    def beam(self, clip: Any, prompt: list[int], max_tokens: int, width: int) -> Hypothesis:
        decoder = self._network.decoder(clip)
        return beam_search(decoder, self._tokenizer, prompt, max_tokens, width)


class CTranslate2Model:
    """Runs on a GPU or the CPU. It computes the whole window, and ignores drafts."""

    def __init__(self, folder: Path, tokenizer: Tokenizer, device: str) -> None:
        import ctranslate2

        precision = "int8" if device == "cpu" else "auto"
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type=precision, intra_threads=1
        )
        self._tokenizer = tokenizer
        self.mel_bands: int = self._model.n_mels

    def encode(self, features: Samples) -> Any:
        from ctranslate2 import StorageView

        padded = np.zeros((1, len(features), WINDOW_FRAMES), np.float32)
        padded[0, :, : features.shape[1]] = features
        return self._model.encode(StorageView.from_array(padded))

    def languages(self, clip: Any) -> dict[str, float]:
        [likeliest_first] = self._model.detect_language(clip)
        return {token.strip("<|>"): probability for token, probability in likeliest_first}

    def greedy(self, clip: Any, prompt: list[int], max_tokens: int, draft: Draft) -> Hypothesis:
        return self.beam(clip, prompt, max_tokens, width=1)

    def beam(self, clip: Any, prompt: list[int], max_tokens: int, width: int) -> Hypothesis:
        [result] = self._model.generate(
            clip,
            [prompt],
            beam_size=width,
            max_length=max_tokens + max(max_tokens, len(prompt)),  # Half is kept for the prompt.
            return_scores=True,
            suppress_tokens=self._tokenizer.suppressed,
        )
        return Hypothesis(result.sequences_ids[0][:max_tokens], result.scores[0])
