import random

import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor

from mmtau.audio.asr import checkpoints
from mmtau.audio.asr.conversion import converted_folder
from mmtau.audio.asr.draft import Draft
from mmtau.audio.asr.onnx_network import Network
from mmtau.audio.asr.search import beam_search, greedy_search

SENTENCE = "My mobile data has not been working since this morning."


@pytest.fixture(scope="module")
def network():
    return Network(converted_folder(checkpoints.fetch("base"), "onnxruntime"))


@pytest.fixture
def new_decoder(network, say):
    clip = network.encode(FeatureExtractor(80)(say(SENTENCE))[:, :-1])
    return lambda: CountingDecoder(network.decoder(clip))


class CountingDecoder:
    def __init__(self, decoder):
        self.decoder, self.passes = decoder, 0

    def score(self, *arguments, **options):
        self.passes += 1
        return self.decoder.score(*arguments, **options)


class Saboteur:
    """A draft that knows the transcript, and follows it for a while before it guesses wrong."""

    def __init__(self, tokens, seed):
        self.tokens, self.rng = tokens, random.Random(seed)

    def guess(self, written):
        right = self.tokens[len(written) :][: self.rng.randrange(6)]
        return right + [self.rng.randrange(51_865) for _ in range(self.rng.randrange(4))]


@pytest.mark.slow
def test_a_token_gets_the_same_scores_to_the_last_bit_alone_and_among_others(
    new_decoder, tokenizer
):
    tokens = tokenizer.prompt() + tokenizer.encode(f" {SENTENCE}")
    visible = np.tri(37, dtype=bool)
    together = new_decoder().score(tokens, 0, visible[: len(tokens)])
    decoder = new_decoder()
    alone = [decoder.score([token], slot, visible[[slot]])[0] for slot, token in enumerate(tokens)]
    assert np.array_equal(together, alone)


@pytest.mark.parametrize("max_tokens", [5, 40])
def test_no_guesses_change_the_tokens_or_their_probability(new_decoder, tokenizer, max_tokens):
    def search(draft):
        return greedy_search(new_decoder(), tokenizer, tokenizer.prompt(), max_tokens, draft)

    plain = search(Draft("", tokenizer))
    assert plain.tokens == tokenizer.encode(f" {SENTENCE}")[:max_tokens]
    assert [search(Saboteur(plain.tokens, seed)) for seed in range(3)] == [plain] * 3


@pytest.mark.parametrize(
    ("draft", "most_passes"),
    [(SENTENCE, 1), ("My, um, cellular data has not been working since this morning.", 5)],
)
def test_a_good_draft_saves_most_of_eleven_tokens_passes(
    new_decoder, tokenizer, draft, most_passes
):
    decoder = new_decoder()
    greedy_search(decoder, tokenizer, tokenizer.prompt(), 40, Draft(draft, tokenizer))
    assert decoder.passes <= most_passes


def test_a_beam_search_scores_its_transcript_as_if_it_were_decoded_alone(new_decoder, tokenizer):
    prompt = tokenizer.prompt()
    beam = beam_search(new_decoder(), tokenizer, prompt, 40, width=5)
    alone = greedy_search(new_decoder(), tokenizer, prompt, 40, Draft(SENTENCE, tokenizer))
    assert tokenizer.decode(beam.tokens).strip() == SENTENCE
    assert beam.mean_log_probability == pytest.approx(alone.mean_log_probability, abs=0.02)
