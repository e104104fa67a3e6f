"""Turning a trained network into ONNX."""

import io
import logging
import tempfile
import warnings
from collections.abc import Collection
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from comity.scoring.scorers import Network
from comity.scoring.tokenizers.base import Tokenizer

_FREE_AXES = {
    "ids": [0, 1],
    "mask": [0, 1],
    "values": [0, 1],
    "grams": [0],
    "words": [1],
    "blocks": [0, 1],
    "sizes": [0],
    "logits": [0],
    "blame": [0],
}
_TRANSPOSED = ".T"
# The operators whose weights take a byte each. An int8 product scales by its whole input, so it
# suits only a network that reads one text a call.
_INT8 = {"pieces": ("MatMul", "Gather"), "grams": ("Gather",), "lexicon": ("Gather",)}


def export(network: nn.Module, tokenizer: Tokenizer, *, int8: bool = True) -> Network:
    """Return a scorer that runs the network as ONNX."""
    network.cpu().eval()
    # A long example, since an encoder may skip its local attention mask on a short one.
    arrays = tokenizer.encode(["the quick brown fox jumps over the lazy dog, and you " * 20])
    inputs = {name: torch.from_numpy(array) for name, array in arrays.items()}
    outputs = ["logits", "blame"][: len(network(**inputs))]
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: _FREE_AXES[name] for name in (*inputs, *outputs)},
            opset_version=20,
            do_constant_folding=False,  # `_fold_transposes` finds the weights by their names.
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    _fold_transposes(model.graph)
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = network(**inputs)[0].shape[1]
    exported = Network(tokenizer, model.SerializeToString())
    return quantised(exported) if int8 else exported


def _fold_transposes(graph: onnx.GraphProto) -> None:
    """Store each weight the way round that its product reads it, so that it can be quantised."""
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        flag = next((each for each in node.attribute if each.name == "transB" and each.i), None)
        if flag and (name := node.input[1]) in weights:
            _transpose(weights[name])
            flag.i, node.input[1] = 0, name + _TRANSPOSED
    uses = [name for node in graph.node for name in node.input]
    renamed = {}
    for node in list(graph.node):
        name = node.input[0] if node.op_type == "Transpose" else ""
        if name in weights and len(weights[name].dims) == 2 and uses.count(name) == 1:
            renamed[node.output[0]] = name + _TRANSPOSED
            _transpose(weights[name])
            graph.node.remove(node)
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]


def _transpose(tensor: onnx.TensorProto) -> None:
    tensor.CopyFrom(
        numpy_helper.from_array(numpy_helper.to_array(tensor).T, tensor.name + _TRANSPOSED)
    )


def quantised(exported: Network, spared: Collection[str] = ()) -> Network:
    """Return the network with a byte for each weight, but for the heads and `spared` modules."""
    if not (operators := _INT8.get(exported.tokenizer.type)):
        return exported
    model = onnx.load_from_string(exported.onnx)
    spared_weights = {f"{module}.weight{_TRANSPOSED}" for module in spared}
    in_float = [
        node.name
        for node in model.graph.node
        if node.name.startswith(("/head", "/blamer")) or spared_weights.intersection(node.input)
    ]
    logging.disable(logging.WARNING)  # It advises a step of pre-processing that is not needed.
    try:
        with tempfile.TemporaryDirectory() as folder:
            quantize_dynamic(
                model,
                Path(folder, "int8.onnx"),
                op_types_to_quantize=list(operators),
                nodes_to_exclude=[name + end for name in in_float for end in ("", "_MatMul")],
                per_channel=True,
                reduce_range=True,  # Processors without VNNI overflow on the full range.
                weight_type=QuantType.QInt8,
            )
            return Network(exported.tokenizer, Path(folder, "int8.onnx").read_bytes())
    finally:
        logging.disable(logging.NOTSET)
