import importlib.util
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import load_file, save_file

from mmtau.audio import hub
from mmtau.audio.asr import checkpoints
from mmtau.audio.asr.conversion import converted_folder
from mmtau.audio.asr.whisper import Whisper
from mmtau.errors import InputError

SENTENCE = "My mobile data has not been working since this morning."


@pytest.fixture
def assets(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


def stub(folder, *names, model_type="whisper"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps({"model_type": model_type}))
    for name in names:
        (folder / name).write_text("{}")
    return str(folder)


@pytest.mark.slow
def test_a_folder_in_ctranslate2_form_is_used_as_it_is(tmp_path, say):
    folder = tmp_path / "model"
    shutil.copytree(converted_folder(checkpoints.fetch("base"), "ctranslate2"), folder)
    # The published conversions list their vocabulary as text.
    tokens = json.loads((folder / "vocabulary.json").read_bytes())
    (folder / "vocabulary.json").unlink()
    (folder / "vocabulary.txt").write_text("".join(f"{token}\n" for token in tokens), "utf-8")
    assert converted_folder(checkpoints.fetch(str(folder)), "ctranslate2") == folder
    assert Whisper(str(folder), "cpu").transcribe(say(SENTENCE), languages=("es", "en")) == SENTENCE


@pytest.mark.slow
def test_sharded_half_precision_weights_are_converted_once_by_racing_threads(tmp_path, assets, say):
    tiny = checkpoints.fetch("tiny").folder
    hub.download("openai/whisper-tiny", ["vocab.json", "added_tokens.json"])
    for name in ("config.json", "vocab.json", "added_tokens.json"):
        shutil.copy(tiny / name, tmp_path)
    tensors = list(load_file(tiny / "model.safetensors").items())
    for index in (0, 1):
        shard = {name: tensor.astype(np.float16) for name, tensor in tensors[index::2]}
        save_file(shard, tmp_path / f"model-0000{index + 1}-of-00002.safetensors")
    with ThreadPoolExecutor() as threads:
        racers = [checkpoints.fetch(str(tmp_path))] * 3
        [folder] = set(threads.map(converted_folder, racers, ["onnxruntime"] * 3))
    assert [path for path in folder.parent.iterdir() if path.is_dir()] == [folder]
    assert folder.is_relative_to(assets)
    assert Whisper(str(tmp_path), "cpu").transcribe(say(SENTENCE)) == SENTENCE


@pytest.mark.slow
@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs the extra whisper")
@pytest.mark.parametrize("name", ["model.safetensors", "pytorch_model.bin"])
def test_what_pytorch_saved_in_bfloat16_is_read(tmp_path, name):
    import safetensors.torch
    import torch

    folder = stub(tmp_path, "tokenizer.json")
    save = torch.save if name.endswith(".bin") else safetensors.torch.save_file
    save({"model.w": torch.tensor([[1.5, -0.25]], dtype=torch.bfloat16)}, tmp_path / name)
    assert checkpoints.fetch(folder).tensors()["w"].tolist() == [[1.5, -0.25]]


@pytest.mark.slow
def test_damaged_weights_are_named_and_leave_no_model_behind(tmp_path, assets):
    folder = stub(tmp_path / "model", "tokenizer.json", "model.safetensors")
    with pytest.raises(InputError, match=r"model can't be converted: .*header"):
        converted_folder(checkpoints.fetch(folder), "onnxruntime")
    assert not [path for path in (assets / "mmtau").iterdir() if path.is_dir()]


@pytest.mark.parametrize(
    ("names", "model_type", "cause"),
    [
        (["tokenizer.json"], "whisper", "no Whisper model"),
        (["tokenizer.json", "model-00001-of-00002.safetensors"], "whisper", "no Whisper model"),
        (["tokenizer.json", "model.safetensors"], "bert", "not a Whisper model"),
    ],
)
def test_a_folder_without_a_whole_whisper_model_is_refused(tmp_path, names, model_type, cause):
    with pytest.raises(InputError, match=cause):
        checkpoints.fetch(stub(tmp_path, *names, model_type=model_type))


def test_what_was_downloaded_is_found_without_the_network(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    snapshots = tmp_path / "models--acme--ears" / "snapshots"
    stub(snapshots / "whole", "vocabulary.txt", "model.bin")
    stub(snapshots / "interrupted", "vocabulary.txt")
    assert checkpoints.fetch("acme/ears").folder == snapshots / "whole"
    with pytest.raises(InputError, match="acme/other can't be downloaded"):
        checkpoints.fetch("acme/other")
