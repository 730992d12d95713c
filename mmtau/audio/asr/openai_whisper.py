"""OpenAI's own Whisper package, on PyTorch: the reference that the default is held to."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from mmtau.audio.asr import checkpoints
from mmtau.audio.asr.detection import has_voice, is_invented
from mmtau.audio.sound import Samples
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import unknown

# From the names of weights in Transformers to OpenAI's.
_RENAMED = {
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
    """The files of a hub repository or a folder; or one of OpenAI's checkpoints, or a `.pt`."""
    if model.endswith(".pt"):
        return (user_path(model),)
    if "/" in model or Path(model).is_dir():
        checkpoint = checkpoints.fetch(model)
        if checkpoint.is_ctranslate2:
            raise InputError(f"{model} is in CTranslate2 form, which only whisper:{model} reads")
        return checkpoint.files
    import whisper

    if model not in whisper.available_models():
        raise InputError(unknown("openai-whisper model", model, whisper.available_models()))
    folder = user_path(os.environ.get("XDG_CACHE_HOME", "~/.cache")) / "whisper"
    try:
        # The public way to download a model also loads it.
        return (Path(whisper._download(whisper._MODELS[model], str(folder), False)),)
    except (OSError, RuntimeError) as error:
        raise InputError(f"openai-whisper's {model} can't be downloaded: {error}") from error


class OpenAIWhisper:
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

    def transcribe(self, samples: Samples) -> str:
        """The words in a clip. Silence, noise and babble give none."""
        if not has_voice(samples):
            return ""
        result = self._run(samples)
        text = str(result["text"]).strip()
        best = max((segment["avg_logprob"] for segment in result["segments"]), default=0)
        return "" if is_invented(text, best, samples) else text

    def transcribe_unfiltered(self, samples: Samples) -> str:
        """Exactly what OpenAI's package writes, for benchmarks."""
        return str(self._run(samples)["text"]).strip()

    def _run(self, samples: Samples) -> Any:
        # Its fallback to higher temperatures is left out, because it samples at random.
        return self._network.transcribe(
            np.asarray(samples, np.float32), language="en", temperature=0, fp16=self._on_gpu
        )


def _from_transformers(checkpoint: checkpoints.Checkpoint) -> Any:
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
    old_name = re.compile(rf"\b({'|'.join(map(re.escape, _RENAMED))})\b")
    network.load_state_dict(
        {
            old_name.sub(lambda found: _RENAMED[found[0]], name): torch.from_numpy(tensor)
            for name, tensor in checkpoint.tensors().items()
            if name != "proj_out.weight"
        }
    )
    return network
