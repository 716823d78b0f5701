"""DINOv2-small (Oquab et al., 2023) as an ONNX graph, made from the published weights.

The graph takes a list of patches and their position codes, not an image, so it serves every
image size. Its outputs are `tokens` (class token first), `attention`, and `middle`, the tokens
after each of the layers in `taps`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from eddie_vision.arrays import Array

_LAYERS, _HEADS, _WIDTH = 12, 6, 384
_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
_CONTRIB = "com.microsoft"

# Without VNNI, x86 adds two products of a byte and a weight in 16 bits. Seven-bit weights cannot
# overflow that, so every processor computes the same sums.
_LARGEST_WEIGHT = 63


def build_graph(weights: Mapping[str, Array], taps: tuple[int, ...], *, quantised: bool) -> bytes:
    graph = _Builder(weights, quantised)
    x = graph.patch_tokens()
    middle = []
    for layer in range(_LAYERS):
        name = f"encoder.layer.{layer}"
        q, k, v = graph.queries_keys_values(x, name)
        mixed = graph.op("MultiHeadAttention", q, k, v, domain=_CONTRIB, num_heads=_HEADS)
        x = graph.add_scaled(x, mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1")
        hidden = graph.after_norm(x, f"{name}.norm2", [f"{name}.mlp.fc1"])
        hidden = graph.op("Gelu", hidden, domain=_CONTRIB)
        x = graph.add_scaled(x, hidden, f"{name}.mlp.fc2", f"{name}.layer_scale2")
        if layer + 1 in taps:
            middle.append(x)
    outputs = {
        "tokens": graph.norm(x, weights["layernorm.weight"], weights["layernorm.bias"]),
        "attention": graph.class_attention(q, k),
        "middle": graph.op("Concat", *middle, axis=0),
    }
    return graph.finish(outputs)


class _Builder:
    def __init__(self, weights: Mapping[str, Array], quantised: bool) -> None:
        self._weights, self._quantised = weights, quantised
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def patch_tokens(self) -> str:
        """Patches are rows of 14 x 14 x BGR values; the usual scaling is part of the weights."""
        weight, bias = self._layer("embeddings.patch_embeddings.projection")
        weight = weight.transpose(0, 2, 3, 1) / _DEVIATION
        bias = bias + (weight * (0.5 - _MEAN)).sum(axis=(1, 2, 3))
        x = self.op("MatMul", "patches", weight[..., ::-1].reshape(_WIDTH, -1).T)
        x = self.op("Add", self.op("Add", x, bias), "positions")
        first = self._weights["embeddings.position_embeddings"][:, :1]
        return self.op("Concat", self._weights["embeddings.cls_token"] + first, x, axis=1)

    def norm(self, x: str, gain: Array, offset: Array) -> str:
        return self.op("LayerNormalization", x, gain, offset, epsilon=1e-6)

    def after_norm(self, x: str, norm: str, layers: list[str]) -> str:
        """Linear layers, side by side, on the normalised tokens."""
        gain, offset = self._layer(norm)
        weight, bias = map(np.concatenate, zip(*map(self._layer, layers), strict=True))
        # The gains are very uneven. Half of that goes into the weights, so both round well.
        kept = np.sqrt(np.maximum(np.abs(gain), 1e-4))
        x = self.norm(x, kept, np.zeros_like(kept))
        return self._linear(x, weight * (gain / kept), bias + weight @ offset)

    def queries_keys_values(self, x: str, name: str) -> list[str]:
        layers = [f"{name}.attention.attention.{part}" for part in ("query", "key", "value")]
        joined = self.after_norm(x, f"{name}.norm1", layers)
        parts = [f"{joined}.{part}" for part in "qkv"]
        self._nodes.append(helper.make_node("Split", [joined], parts, axis=2))
        return parts

    def add_scaled(self, x: str, branch: str, layer: str, scale: str) -> str:
        weight, bias = self._layer(layer)
        factor = self._weights[f"{scale}.lambda1"]
        return self.op("Add", x, self._linear(branch, weight * factor[:, None], bias * factor))

    def class_attention(self, queries: str, keys: str) -> str:
        """Tokens x heads."""
        products = self.op("Mul", keys, self.op("Gather", queries, np.array([0]), axis=1))
        per_head = self.op("Reshape", products, np.array([-1, _HEADS, _WIDTH // _HEADS]))
        logits = self.op("ReduceSum", per_head, np.array([2]), keepdims=0)
        scaled = self.op("Mul", logits, np.array([(_WIDTH // _HEADS) ** -0.5]))
        return self.op("Softmax", scaled, axis=0)

    def finish(self, outputs: Mapping[str, str]) -> bytes:
        def floats(name: str, shape: list[Any] | None = None) -> onnx.ValueInfoProto:
            return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

        nodes = self._nodes + [helper.make_node("Identity", [x], [n]) for n, x in outputs.items()]
        inputs = [floats("patches", [1, "n", 14 * 14 * 3]), floats("positions", [1, "n", _WIDTH])]
        graph = helper.make_graph(nodes, "dinov2", inputs, [*map(floats, outputs)], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def _layer(self, name: str) -> tuple[Array, Array]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _linear(self, x: str, weight: Array, bias: Array) -> str:
        if not self._quantised:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        rounded = np.rint(weight.T / steps).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, rounded, steps, "", bias, domain=_CONTRIB)

    def _constant(self, value: Array) -> str:
        name = f"constant{len(self._constants)}"
        value = value.astype(np.float32) if value.dtype.kind == "f" else value
        self._constants.append(numpy_helper.from_array(value, name))
        return name
