"""Finds, downloads and reads Whisper checkpoints: a model's weights, config and vocabulary."""

import fnmatch
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors

from mmtau.audio import hub
from mmtau.audio.sound import Samples
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.text import read_json, read_text

SIZES = r"(tiny|base|small|medium)(\.en)?|large(-v[23](-turbo)?)?"
"""A pattern for the names of OpenAI's models, such as `base.en` and `large-v3-turbo`."""

_CTRANSLATE2_WEIGHTS = "model.bin"
# The ways to store a checkpoint, in order of preference: its weights, and its vocabulary files.
_LAYOUTS = (
    (_CTRANSLATE2_WEIGHTS, ("vocabulary.json",)),
    (_CTRANSLATE2_WEIGHTS, ("vocabulary.txt",)),
    ("model.safetensors", ("tokenizer.json",)),
    ("model.safetensors", ("vocab.json", "added_tokens.json")),
    ("model-*-of-*.safetensors", ("tokenizer.json",)),
    ("model-*-of-*.safetensors", ("vocab.json", "added_tokens.json")),
    ("pytorch_model.bin", ("tokenizer.json",)),
    ("pytorch_model.bin", ("vocab.json", "added_tokens.json")),
)


@dataclass(frozen=True)
class Checkpoint:
    """The files of one Whisper model, in Transformers or CTranslate2 form."""

    files: tuple[Path, ...]
    """config.json comes first, and the weights last."""

    @property
    def folder(self) -> Path:
        return self.files[0].parent

    @property
    def is_ctranslate2(self) -> bool:
        return self.folder / _CTRANSLATE2_WEIGHTS in self.files

    @property
    def config(self) -> dict[str, Any]:
        written = read_json(self.files[0])
        return written if isinstance(written, dict) else {}

    def vocabulary(self) -> list[str]:
        """The tokens, in the order of their ids."""
        if self.folder / "vocabulary.json" in self.files:
            return list(read_json(self.folder / "vocabulary.json"))
        if self.folder / "vocabulary.txt" in self.files:
            return read_text(self.folder / "vocabulary.txt").removesuffix("\n").split("\n")
        if self.folder / "tokenizer.json" in self.files:
            tokenizer = read_json(self.folder / "tokenizer.json")
            ids = tokenizer["model"]["vocab"]
            ids |= {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
        else:
            ids = read_json(self.folder / "vocab.json")
            ids |= read_json(self.folder / "added_tokens.json")
        size = self.config["vocab_size"]
        tokens = sorted(ids, key=ids.get)[:size]
        # Older tokenizers leave out the timestamp tokens, such as <|0.02|>, so add any missing
        # ones.
        return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]

    def tensors(self) -> dict[str, Samples]:
        """The weights as float32, under their names in Transformers."""
        tensors: dict[str, Samples] = {}
        for file in self.files:
            if file.suffix == ".safetensors":
                stored = safetensors.deserialize(file.read_bytes())  # type: ignore[no-untyped-call]
                tensors |= {name: _float32(**tensor) for name, tensor in stored}
            elif file.suffix == ".bin":
                tensors |= _read_with_torch(file)
        return {name.removeprefix("model."): tensor for name, tensor in tensors.items()}


def fetch(model: str) -> Checkpoint:
    """Finds a checkpoint, and downloads it if necessary.

    `model` is a folder, a hub repository, or the size of one of OpenAI's models, such as `small`.
    """
    folder = user_path(model)
    if folder.is_dir():
        return _make_checkpoint(
            model, folder, _choose_files([file.name for file in folder.iterdir()])
        )
    repository = f"openai/whisper-{model}" if re.fullmatch(SIZES, model) else model
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", repository):
        raise InputError(f"{model}: no such folder, Whisper size or hub repository")
    for folder in hub.snapshots(repository):
        if names := _choose_files([file.name for file in folder.iterdir() if file.is_file()]):
            return _make_checkpoint(model, folder, names)
    if names := _choose_files(hub.list_files(repository)):
        folder = hub.download(repository, names)
    return _make_checkpoint(model, folder, names)


def _choose_files(names: Sequence[str]) -> list[str]:
    """Picks the files that make up a checkpoint. Returns an empty list if any are missing."""
    for pattern, vocabulary in _LAYOUTS:
        weights = sorted(fnmatch.filter(names, pattern))
        if _is_complete(weights) and {"config.json", *vocabulary} <= set(names):
            return ["config.json", *vocabulary, *weights]
    return []


def _is_complete(weights: Sequence[str]) -> bool:
    """Whether every shard is there. Shards are named like model-00001-of-00002.safetensors."""
    if not weights:
        return False
    shard_count = re.search(r"-of-(\d+)", weights[0])
    expected = int(shard_count[1]) if shard_count else 1
    return len(weights) == expected


def _make_checkpoint(model: str, folder: Path, names: Sequence[str]) -> Checkpoint:
    if not names:
        raise InputError(f"{model}: no Whisper model in Transformers or CTranslate2 form is there")
    checkpoint = Checkpoint(tuple(folder / name for name in names))
    if not checkpoint.is_ctranslate2 and checkpoint.config.get("model_type") != "whisper":
        raise InputError(f"{model} is not a Whisper model")
    return checkpoint


def _float32(dtype: str, shape: list[int], data: bytes) -> Samples:
    """Reads one tensor of a safetensors file as float32."""
    stored: Samples = np.frombuffer(data, {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}[dtype])
    if dtype == "BF16":  # numpy has no bfloat16, which is the upper half of a float32.
        stored = (stored.astype("<u4") << 16).view("<f4")
    return stored.astype(np.float32, copy=False).reshape(shape)


def _read_with_torch(file: Path) -> dict[str, Samples]:
    try:
        import torch
    except ImportError as error:
        raise InputError(f"{file} is in PyTorch's format; to read it: pip install torch") from error
    stored = torch.load(file, map_location="cpu", weights_only=True)
    return {name: tensor.float().numpy() for name, tensor in stored.items()}
