import pytest

from mmtau.audio.asr import checkpoints
from mmtau.audio.asr.tokenizer import Tokenizer


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(checkpoints.fetch("base").vocabulary())
