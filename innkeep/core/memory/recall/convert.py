"""An XLM-RoBERTa checkpoint as an 8-bit ONNX graph, without PyTorch.

The table of words is nine tenths of the model, so it goes in a file of its own, of which only the rows in use are read.
"""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the checkpoint's bfloat16)
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

FIRST_POSITION = 2  # RoBERTa keeps the rows before it for padding.
ROWS = 8192  # Of the table of words, converted at a time.
FUSED = "com.microsoft"  # ONNX Runtime's own operators.


def write_encoder(checkpoint: Path, graph: Path, words: Path) -> None:
    """The graph takes a text's rows of `words` and their positions, and gives a state for each."""
    config = json.loads((checkpoint / "config.json").read_bytes())
    with safe_open(checkpoint / "model.safetensors", "numpy") as tensors:
        table = tensors.get_slice("embeddings.word_embeddings.weight")
        halved = np.lib.format.open_memmap(words, "w+", np.float16, tuple(table.get_shape()))
        for start in range(0, len(halved), ROWS):
            halved[start : start + ROWS] = table[start : min(start + ROWS, len(halved))]
        halved.flush()
        onnx.save(_Builder(tensors, config).model(), graph)


class _Builder:
    def __init__(self, tensors: Any, config: dict[str, Any]) -> None:
        self._tensors, self._config = tensors, config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        places = self._weight("embeddings.position_embeddings.weight")[FIRST_POSITION:]
        places += self._weight("embeddings.token_type_embeddings.weight")[0]
        state = self._norm("words", self._node("Gather", self._constant(places), "positions"), "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            state = self._layer(state, f"encoder.layer.{number}")
        shape: list[int | str] = [1, "tokens", self._config["hidden_size"]]
        inputs = [
            helper.make_tensor_value_info("words", TensorProto.FLOAT, shape),
            helper.make_tensor_value_info("positions", TensorProto.INT64, shape[:2]),
        ]
        outputs = [helper.make_tensor_value_info(state, TensorProto.FLOAT, shape)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _layer(self, state: str, name: str) -> str:
        views = [self._linear(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heard = self._node("MultiHeadAttention", *views, domain=FUSED, num_heads=self._config["num_attention_heads"])
        state = self._norm(state, self._linear(heard, f"{name}.attention.output.dense"), f"{name}.attention.output")
        wide = self._node("Gelu", self._linear(state, f"{name}.intermediate.dense"), domain=FUSED)
        return self._norm(state, self._linear(wide, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, state: str, name: str) -> str:
        weight = self._weight(f"{name}.weight").T
        scale = np.abs(weight).max(axis=0) / 63  # With all eight bits, sums overflow on processors without VNNI.
        levels = np.ascontiguousarray(np.rint(weight / scale), np.int8)
        constants = map(self._constant, (levels, scale, np.zeros(len(scale), np.int8), self._weight(f"{name}.bias")))
        return self._node("DynamicQuantizeMatMul", state, *constants, domain=FUSED)

    def _norm(self, state: str, change: str, name: str) -> str:
        constants = (self._constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        summed = self._node("Add", state, change)
        return self._node("LayerNormalization", summed, *constants, epsilon=self._config["layer_norm_eps"])

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.array(self._tensors.get_tensor(name), np.float32)

    def _constant(self, value: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(value, name := f"constant{len(self._constants)}"))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, [name := f"value{len(self._nodes)}"], **attributes))
        return name
