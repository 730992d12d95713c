"""Writes a Transformers Whisper checkpoint in CTranslate2's int8 form, with numpy alone."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mmtau.audio.asr.checkpoints import Checkpoint
from mmtau.audio.asr.tokenizer import Tokenizer
from mmtau.audio.sound import Samples


def export(checkpoint: Checkpoint, folder: Path) -> None:
    """Writes the model into a folder."""
    config, tensors = checkpoint.config, checkpoint.tensors()
    # Hide torch: CTranslate2's converter imports it if it can, but doesn't need it.
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    from ctranslate2.specs import WhisperSpec

    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _copy_weights(spec, tensors)
    vocabulary = checkpoint.vocabulary()
    spec.register_vocabulary(vocabulary)
    # A transcript may not begin with a lone space ("Ġ" in the vocabulary) or with the end token.
    spec.config.suppress_ids_begin = [vocabulary.index("Ġ"), vocabulary.index("<|endoftext|>")]
    spec.config.lang_ids = list(Tokenizer(vocabulary).languages.values())
    spec.config.suppress_ids = spec.config.alignment_heads = []
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def _copy_weights(spec: Any, tensors: Mapping[str, Samples]) -> None:
    """Copies each Transformers tensor to its place in CTranslate2's description of the model."""

    def norm(part: Any, name: str) -> None:
        part.gamma, part.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def linear(part: Any, *names: str) -> None:
        """Fuses the named layers into one. A missing bias, as in attention keys, is zero."""
        weights = [tensors[f"{name}.weight"] for name in names]
        zeros = np.zeros(len(weights[0]), np.float32)
        part.weight = np.concatenate(weights)
        part.bias = np.concatenate([tensors.get(f"{name}.bias", zeros) for name in names])

    def attention(part: Any, name: str, *fused: str) -> None:
        """Each of `fused` lists projections (q, k, v) that CTranslate2 keeps in one layer."""
        norm(part.layer_norm, f"{name}_layer_norm")
        for layer, group in zip(part.linear, (*fused, "out"), strict=True):
            linear(layer, *(f"{name}.{projection}_proj" for projection in group.split()))

    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.position_encodings.encodings = tensors[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = tensors["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = tensors.get("proj_out.weight", spec.decoder.embeddings.weight)
