"""Build a BERT encoder as an 8-bit ONNX graph from its safetensors, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_ROWS_AT_ONCE = 20_000


def build_encoder(weights: Path, config: Path) -> bytes:
    """From `input_ids` of one sentence, shaped (1, tokens), to a vector for each token."""
    shape = json.loads(config.read_text("utf-8-sig"))
    with safe_open(weights, "numpy") as tensors:
        graph = _Graph(tensors, shape["num_attention_heads"], shape["layer_norm_eps"])
        state = graph.embeddings()
        for layer in range(shape["num_hidden_layers"]):
            state = graph.layer(state, f"encoder.layer.{layer}")
    whole = helper.make_graph(
        graph.nodes,
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info(state, TensorProto.FLOAT, [1, "tokens", None])],
        graph.constants,
    )
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    return bytes(helper.make_model(whole, opset_imports=opsets, ir_version=9).SerializeToString())


class _Graph:
    def __init__(self, tensors: Any, heads: int, epsilon: float) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._tensors, self._heads, self._epsilon = tensors, heads, epsilon

    def embeddings(self) -> str:
        table = self._tensors.get_slice("embeddings.word_embeddings.weight")
        count = table.get_shape()[0]
        parts = [
            _quantized(table[row : min(row + _ROWS_AT_ONCE, count)], 127)
            for row in range(0, count, _ROWS_AT_ONCE)
        ]
        steps, scales = (np.concatenate(column) for column in zip(*parts, strict=True))
        words = self._op("Cast", self._op("Gather", steps, "input_ids"), to=TensorProto.FLOAT)
        words = self._op("Mul", words, self._op("Gather", scales[:, None], "input_ids"))
        places = self._tensor("embeddings.position_embeddings.weight")
        places = places + self._tensor("embeddings.token_type_embeddings.weight")[0]
        length = self._op("Shape", "input_ids", start=1)
        placed = self._op("Add", words, self._op("Slice", places, np.array([0], np.int64), length))
        return self._normed(placed, "embeddings")

    def layer(self, state: str, name: str) -> str:
        parts = (
            self._dense(state, f"{name}.attention.self.{p}") for p in ("query", "key", "value")
        )
        heard = self._op(
            "MultiHeadAttention", *parts, domain="com.microsoft", num_heads=self._heads
        )
        state = self._added(state, heard, f"{name}.attention.output")
        wide = self._op("Gelu", self._dense(state, f"{name}.intermediate.dense"))
        return self._added(state, wide, f"{name}.output")

    def _added(self, state: str, change: str, name: str) -> str:
        return self._normed(self._op("Add", state, self._dense(change, f"{name}.dense")), name)

    def _normed(self, state: str, name: str) -> str:
        gain, bias = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._op("LayerNormalization", state, gain, bias, epsilon=self._epsilon)

    def _dense(self, state: str, name: str) -> str:
        # Seven bits, because on processors without VNNI the sums of full 8-bit products saturate.
        steps, scales = _quantized(self._tensor(f"{name}.weight"), 63)
        bias = self._tensor(f"{name}.bias")
        return self._op(
            "DynamicQuantizeMatMul", state, steps.T, scales, "", bias, domain="com.microsoft"
        )

    def _tensor(self, name: str) -> NDArray[np.float32]:
        return self._tensors.get_tensor(name).astype(np.float32)

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name


def _quantized(rows: NDArray[Any], most: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = (np.abs(rows).max(axis=1).astype(np.float32) / most).clip(1e-12)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales
