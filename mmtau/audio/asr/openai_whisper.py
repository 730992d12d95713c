"""The `openai-whisper` recogniser: OpenAI's own package, on PyTorch.

The benchmarks use it as the reference for the default recogniser.
"""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mmtau.audio.asr import checkpoints
from mmtau.audio.asr.hints import hint_text, hint_tokens
from mmtau.audio.asr.language_choice import choose_language, english_alone
from mmtau.audio.asr.voice_detection import has_voice, is_hallucination, voice_stands_out
from mmtau.audio.languages import Languages
from mmtau.audio.sound import RATE, Samples
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import describe_unknown_name

# From the names of weights in Transformers to OpenAI's.
_OPENAI_NAMES = {
    "layers": "blocks",
    "self_attn_layer_norm": "attn_ln",
    "self_attn": "attn",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "encoder_attn": "cross_attn",
    "final_layer_norm": "mlp_ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_tokens": "token_embedding",
    "embed_positions.weight": "positional_embedding",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
}


def fetch(model: str) -> tuple[Path, ...]:
    """Returns the model's files, and downloads them if necessary.

    `model` is a `.pt` file, a hub repository, a folder, or the name of one of OpenAI's checkpoints.
    """
    if model.endswith(".pt"):
        return (user_path(model),)
    if "/" in model or Path(model).is_dir():
        checkpoint = checkpoints.fetch(model)
        if checkpoint.is_ctranslate2:
            raise InputError(f"{model} is in CTranslate2 form, which only whisper:{model} reads")
        return checkpoint.files
    import whisper

    if model not in whisper.available_models():
        raise InputError(
            describe_unknown_name("openai-whisper model", model, whisper.available_models())
        )
    folder = user_path(os.environ.get("XDG_CACHE_HOME", "~/.cache")) / "whisper"
    try:
        # Uses a private function, because the public one would also load the model.
        return (Path(whisper._download(whisper._MODELS[model], str(folder), False)),)
    except (OSError, RuntimeError) as error:
        raise InputError(f"openai-whisper's {model} can't be downloaded: {error}") from error


def check_hints(hints: Sequence[str]) -> None:
    """Raises InputError if the hints are too long in either of the package's two vocabularies."""
    from whisper.tokenizer import get_encoding

    for vocabulary in ("multilingual", "gpt2"):
        hint_tokens(hints, get_encoding(vocabulary).encode_ordinary)


class OpenAIWhisper:
    """Recognises speech with OpenAI's package, on one thread."""

    def __init__(self, model: str, device: str) -> None:
        import torch
        import whisper

        torch.set_num_threads(1)
        files = fetch(model)
        if files[0].suffix == ".pt":
            network = whisper.load_model(str(files[0]), "cpu")
        else:
            network = _from_transformers(checkpoints.Checkpoint(files))
        self._on_gpu = device == "cuda" and torch.cuda.is_available()
        self._network = network.cuda() if self._on_gpu else network

    def transcribe(
        self, samples: Samples, *, hints: Sequence[str] = (), languages: Languages = (ENGLISH,)
    ) -> str:
        """Returns the words in a clip, or an empty string for silence, noise and babble.

        `hints` are words to expect.
        """
        if hints:
            check_hints(hints)
        if not self._network.is_multilingual:
            languages = english_alone(languages)
        if not has_voice(samples):
            return ""
        # Hints make Whisper confident of words in babble, so listen without them first.
        may_be_babble = hints and not voice_stands_out(samples)
        if may_be_babble and not self.transcribe(samples, languages=languages):
            return ""
        language = choose_language(languages, len(samples) / RATE, partial(self._detect, samples))
        result = self._run(samples, hints, language)
        text = str(result["text"]).strip()
        best = max((segment["avg_logprob"] for segment in result["segments"]), default=0)
        return "" if is_hallucination(text, best, samples) else text

    def transcribe_unfiltered(self, samples: Samples) -> str:
        """Returns the package's own transcript, without the checks for a voice. For benchmarks."""
        return str(self._run(samples)["text"]).strip()

    def _detect(self, samples: Samples) -> dict[str, float]:
        import whisper

        window = whisper.pad_or_trim(np.asarray(samples, np.float32))
        features = whisper.log_mel_spectrogram(window, self._network.dims.n_mels)
        _, probabilities = self._network.detect_language(features.to(self._network.device))
        return dict(probabilities)

    def _run(self, samples: Samples, hints: Sequence[str] = (), language: str = "en") -> Any:
        # temperature=0 turns off the package's retries at higher temperatures, which are random.
        return self._network.transcribe(
            np.asarray(samples, np.float32),
            language=language,
            temperature=0,
            fp16=self._on_gpu,
            # The package raises an error at text that looks like a control token, such as <|en|>.
            initial_prompt=hint_text(hints).replace("<|", "<") or None,
            carry_initial_prompt=bool(hints),
        )


def _from_transformers(checkpoint: checkpoints.Checkpoint) -> Any:
    """Builds OpenAI's network from a checkpoint in Transformers form."""
    import torch
    from whisper.model import ModelDimensions, Whisper

    config = checkpoint.config
    network = Whisper(
        ModelDimensions(
            n_mels=config["num_mel_bins"],
            n_audio_ctx=config["max_source_positions"],
            n_audio_state=config["d_model"],
            n_audio_head=config["encoder_attention_heads"],
            n_audio_layer=config["encoder_layers"],
            n_vocab=config["vocab_size"],
            n_text_ctx=config["max_target_positions"],
            n_text_state=config["d_model"],
            n_text_head=config["decoder_attention_heads"],
            n_text_layer=config["decoder_layers"],
        )
    )
    # Matches any of the Transformers names as a whole part of a tensor's dotted name.
    old_name = re.compile(rf"\b({'|'.join(map(re.escape, _OPENAI_NAMES))})\b")
    weights = {}
    for name, tensor in checkpoint.tensors().items():
        if name != "proj_out.weight":  # OpenAI's network uses the token embedding for this.
            new_name = old_name.sub(lambda found: _OPENAI_NAMES[found[0]], name)
            weights[new_name] = torch.from_numpy(tensor)
    network.load_state_dict(weights)
    return network
