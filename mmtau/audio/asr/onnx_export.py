"""Writes Whisper's encoder and decoder as ONNX graphs with 8-bit weights.

They differ from the usual export in two ways:

- The encoder takes any rows of the 30-second window, each with a weight in attention.
- The decoder computes each token apart from the others in its pass. So a token's scores are the
  same, to the last bit, whether it is decoded alone or in a draft.
"""

from pathlib import Path

import numpy as np

from mmtau.audio.asr.checkpoints import Checkpoint
from mmtau.audio.asr.onnx_graph import Graph, Value
from mmtau.audio.sound import Samples

_HEAD_SIZE = 64  # The same in every size of Whisper.
_SCORE_SCALE = _HEAD_SIZE**-0.5
_INT8_MAX = np.float32(127)
_UINT8_ZERO = np.uint8(128)
_TINY = np.float32(1e-12)  # Keeps the scale of a row of zeros above zero.


def export(checkpoint: Checkpoint, folder: Path) -> None:
    """Writes encoder.onnx and decoder.onnx into a folder."""
    config, tensors = checkpoint.config, checkpoint.tensors()
    _Encoder(config, tensors).save(folder / "encoder.onnx")
    _Decoder(config, tensors).save(folder / "decoder.onnx")


class _Network:
    """The layers that the encoder and the decoder share. A `name` is a layer's in Transformers."""

    def __init__(self, config: dict[str, int], tensors: dict[str, Samples]) -> None:
        self.graph = Graph()
        self.config = config
        self.tensors = tensors
        self.width = config["d_model"]
        self.heads = self.width // _HEAD_SIZE
        self._quantized: dict[Value, tuple[Value, Value]] = {}

    def parameters(self, name: str) -> list[Samples]:
        """A layer's weight, and its bias if it has one."""
        names = (f"{name}.weight", f"{name}.bias")
        return [self.tensors[name] for name in names if name in self.tensors]

    def norm(self, x: Value, name: str) -> Value:
        return self.graph.LayerNormalization(x, *self.parameters(name))

    def linear(self, x: Value, name: str, factor: float = 1) -> Value:
        """A linear layer, times a factor. It multiplies in integers, which is exact."""
        weight, *bias = (factor * each for each in self.parameters(name))
        weight_scales = np.maximum(np.abs(weight).max(axis=1), _TINY) / _INT8_MAX
        weight_integers = np.rint(weight.T / weight_scales).astype(np.int8)
        integers, scales = self._quantize(x)
        product = self.graph.MatMulIntegerToFloat(
            integers, weight_integers, np.float32(1), weight_scales, _UINT8_ZERO
        )
        y = self.graph.Mul(product, scales)
        return self.graph.Add(y, *bias) if bias else y

    def feed_forward(self, x: Value, name: str) -> Value:
        hidden = self.linear(self.norm(x, f"{name}.final_layer_norm"), f"{name}.fc1")
        return self.graph.Add(x, self.linear(self.graph.Gelu(hidden), f"{name}.fc2"))

    def project_to_heads(self, x: Value, name: str, factor: float = 1) -> Value:
        """A linear layer whose output has the shape [head, row, 64]."""
        split = self.graph.Reshape(self.linear(x, name, factor), [-1, self.heads, _HEAD_SIZE])
        return self.graph.Transpose(split, perm=[1, 0, 2])

    def _quantize(self, x: Value) -> tuple[Value, Value]:
        """Rounds to 8 bits. Each row has a scale of its own, so no row affects another."""
        graph = self.graph
        if x not in self._quantized:
            largest = graph.Max(graph.ReduceMax(x, [1]), graph.Neg(graph.ReduceMin(x, [1])), _TINY)
            scales = graph.Div(largest, _INT8_MAX)
            zeros = graph.Expand(_UINT8_ZERO, graph.Shape(x, end=1))
            integers = graph.QuantizeLinear(x, graph.Squeeze(scales, [1]), zeros, axis=0)
            self._quantized[x] = integers, scales
        return self._quantized[x]


class _Encoder(_Network):
    """Inputs: `features` [1, mel, frame], and for each row its `positions` and `log_weights`.

    Outputs: the keys and values that each of the decoder's layers attends to.
    """

    def save(self, file: Path) -> None:
        graph = self.graph
        log_weights = graph.input("log_weights")
        x = self._embed(graph.input("features"), graph.input("positions", np.int64))
        for layer in range(self.config["encoder_layers"]):
            name = f"encoder.layers.{layer}"
            x = self._self_attention(x, log_weights, f"{name}.self_attn")
            x = self.feed_forward(x, name)
        x = self.norm(x, "encoder.layer_norm")
        outputs = {}
        for layer in range(self.config["decoder_layers"]):
            name = f"decoder.layers.{layer}.encoder_attn"
            keys = self.project_to_heads(x, f"{name}.k_proj")
            outputs[f"audio_keys_{layer}"] = graph.Transpose(keys, perm=[0, 2, 1])
            outputs[f"audio_values_{layer}"] = self.project_to_heads(x, f"{name}.v_proj")
        graph.save(file, outputs)

    def _embed(self, features: Value, positions: Value) -> Value:
        graph = self.graph
        x = graph.Gelu(graph.Conv(features, *self.parameters("encoder.conv1"), pads=[1, 1]))
        x = graph.Gelu(graph.Conv(x, *self.parameters("encoder.conv2"), pads=[1, 1], strides=[2]))
        x = graph.Transpose(graph.Squeeze(x, [0]))
        # The features end in padding, so their last row serves for every later position.
        last_row = graph.Sub(graph.Shape(x, end=1), [1])
        rows = graph.Gather(x, graph.Min(positions, last_row))
        table = self.tensors["encoder.embed_positions.weight"]
        return graph.Add(rows, graph.Gather(table, positions))

    def _self_attention(self, x: Value, log_weights: Value, name: str) -> Value:
        graph = self.graph
        normed = self.norm(x, f"{name}_layer_norm")
        queries = self.project_to_heads(normed, f"{name}.q_proj", _SCORE_SCALE)
        keys = self.project_to_heads(normed, f"{name}.k_proj")
        values = self.project_to_heads(normed, f"{name}.v_proj")
        # A further column adds the log weights to the scores, faster than an addition would.
        weight_column = graph.Unsqueeze(log_weights, [1])
        ones_column = graph.Expand(np.float32(1), graph.Shape(weight_column))
        attended = []
        # One head at a time, so that its scores stay in the processor's cache.
        for head in range(self.heads):
            head_queries = graph.Concat(graph.Gather(queries, head), ones_column, axis=1)
            head_keys = graph.Concat(graph.Gather(keys, head), weight_column, axis=1)
            shares = graph.Softmax(graph.Gemm(head_queries, head_keys, transB=1))
            attended.append(graph.MatMul(shares, graph.Gather(values, head)))
        return graph.Add(x, self.linear(graph.Concat(*attended, axis=1), f"{name}.out_proj"))


class _Decoder(_Network):
    """Scores the token that follows each of some tokens.

    The keys and values of earlier tokens are kept in a cache, which has a *slot* for each token.

    Inputs: the encoder's outputs and `audio_log_weights`; the cache, as `keys_N` and `values_N`;
    `tokens` and their `positions`; `slots` [head, token, 2], the indices at which to cache them;
    `mask` [token, 1, slot], which is 0 for the slots that a token attends to and -inf for the
    others; and `scored`, the indices of the tokens whose scores are wanted.

    Outputs: `logits`, and the cache as `new_keys_N` and `new_values_N`.
    """

    def save(self, file: Path) -> None:
        graph = self.graph
        slots, mask = graph.input("slots", np.int64), graph.input("mask")
        log_weights = graph.input("audio_log_weights")
        x = self._embed(graph.input("tokens", np.int64), graph.input("positions", np.int64))
        outputs = {}
        for layer in range(self.config["decoder_layers"]):
            name = f"decoder.layers.{layer}"
            normed = self.norm(x, f"{name}.self_attn_layer_norm")
            for cache, projection in (("keys", "k_proj"), ("values", "v_proj")):
                added = self.project_to_heads(normed, f"{name}.self_attn.{projection}")
                earlier = graph.input(f"{cache}_{layer}")
                outputs[f"new_{cache}_{layer}"] = graph.ScatterND(earlier, slots, added)
            keys = graph.Unsqueeze(outputs[f"new_keys_{layer}"], [1])
            keys = graph.Transpose(keys, perm=[0, 1, 3, 2])
            values = outputs[f"new_values_{layer}"]
            x = graph.Add(x, self._attend(normed, keys, values, mask, f"{name}.self_attn"))

            normed = self.norm(x, f"{name}.encoder_attn_layer_norm")
            keys = graph.Unsqueeze(graph.input(f"audio_keys_{layer}"), [1])
            values = graph.input(f"audio_values_{layer}")
            x = graph.Add(
                x, self._attend(normed, keys, values, log_weights, f"{name}.encoder_attn")
            )
            x = self.feed_forward(x, name)
        x = self.norm(graph.Gather(x, graph.input("scored", np.int64)), "decoder.layer_norm")
        projection = "proj_out" if "proj_out.weight" in self.tensors else "decoder.embed_tokens"
        graph.save(file, {"logits": self.linear(x, projection), **outputs})

    def _embed(self, tokens: Value, positions: Value) -> Value:
        graph = self.graph
        # Half precision is what OpenAI published, and halves the largest table.
        words = graph.Gather(self.tensors["decoder.embed_tokens.weight"].astype(np.float16), tokens)
        places = graph.Gather(self.tensors["decoder.embed_positions.weight"], positions)
        return graph.Add(graph.CastLike(words, np.float32(0)), places)

    def _attend(self, x: Value, keys: Value, values: Value, bias: Value, name: str) -> Value:
        """Attends to `keys` [head, 1, 64, row] and `values` [head, row, 64]."""
        graph = self.graph
        # Each query is a matrix of one row. Rows that were multiplied together would be rounded
        # differently from a row alone.
        queries = graph.Unsqueeze(self.project_to_heads(x, f"{name}.q_proj", _SCORE_SCALE), [2])
        shares = graph.Softmax(graph.Add(graph.MatMul(queries, keys), bias))
        attended = graph.MatMul(shares, graph.Unsqueeze(values, [1]))
        merged = graph.Reshape(graph.Transpose(attended, perm=[1, 0, 2, 3]), [-1, self.width])
        return self.linear(merged, f"{name}.out_proj")
