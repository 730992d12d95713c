import pytest
import tokenizers
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mmtau.audio.asr import checkpoints


@pytest.fixture(scope="module")
def published():
    return tokenizers.Tokenizer.from_file(str(checkpoints.fetch("base").folder / "tokenizer.json"))


@settings(max_examples=50)
@given(text=st.text(st.characters(max_codepoint=0x24F, exclude_characters="|")))
@example(text=" Siobhán Nguyen-Kowalczyk's order is W2378156, 北京.")
def test_text_has_the_tokens_that_the_published_tokenizer_gives(tokenizer, published, text):
    tokens = tokenizer.encode(text)
    assert tokens == published.encode(text, add_special_tokens=False).ids
    assert tokenizer.decode(tokens) == text


def test_text_that_looks_like_a_control_token_stays_text(tokenizer):
    assert max(tokenizer.encode("<|endoftext|><|fr|>")) < tokenizer.end


def test_the_suppressed_symbols_are_those_that_openai_published_with_the_model(tokenizer):
    config = checkpoints.fetch("base").config
    marks = {token for token in config["suppress_tokens"] if token < config["eos_token_id"]}
    assert {token for token in tokenizer.suppressed if token < tokenizer.end} == marks
