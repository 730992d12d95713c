"""Builds an ONNX graph from ordinary calls, such as `graph.Add(x, bias)`."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

Value = str
"""A tensor in a graph, by name."""

_OPSETS = {"": 20, "com.microsoft": 1}
_FILE_FORMAT_VERSION = 9
_ONNXRUNTIME_OPERATORS = ("MatMulIntegerToFloat",)


class Graph:
    """A graph under construction. Each ONNX operator is a method that returns its output.

    An operator's inputs are values, or arrays and lists, which become constants. Its attributes are
    keyword arguments.
    """

    def __init__(self) -> None:
        self._graph = onnx.GraphProto(name="graph")

    def __getattr__(self, operator: str) -> Callable[..., Value]:
        return partial(self._add_node, operator)

    def input(self, name: str, dtype: type = np.float32) -> Value:
        """Declares an input of any shape."""
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, element, None))
        return name

    def save(self, file: Path, outputs: Mapping[str, Value]) -> None:
        """Writes the graph with these named outputs. The weights go in a file beside it."""
        names = {value: name for name, value in outputs.items()}
        for node in self._graph.node:
            node.input[:] = [names.get(value, value) for value in node.input]
            node.output[:] = [names.get(value, value) for value in node.output]
        self._graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = helper.make_model(
            self._graph, opset_imports=opsets, ir_version=_FILE_FORMAT_VERSION
        )
        onnx.save(model, file, save_as_external_data=True, location=f"{file.stem}.weights")

    def _add_node(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        names = [each if isinstance(each, Value) else self._constant(each) for each in inputs]
        output = f"{operator}_{len(self._graph.node)}"
        domain = "com.microsoft" if operator in _ONNXRUNTIME_OPERATORS else ""
        node = helper.make_node(operator, names, [output], domain=domain, **attributes)
        self._graph.node.append(node)
        return output

    def _constant(self, array: Any) -> Value:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(array), name))
        return name
