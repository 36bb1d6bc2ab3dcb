"""Models that the benchmarks generate for themselves, as Paddle 2.6 would have saved them."""

import math
import struct
from pathlib import Path

import numpy as np

from migrate.catalog.signatures import signature
from migrate.formats import encode_program
from migrate.formats.messages import TensorDesc
from migrate.graph import DTYPE_CODES, Op, Value
from migrate.release import Release
from migrate.translate.interface import standalone_model

WRITER = Release(2, 6)


class Network:
    def __init__(self, *shape):
        self.input, self.ops, self.weights = Value("x", "float32", shape), [], {}

    def weight(self, *shape, low=-1.0, high=1.0):
        value = Value(f"w{len(self.weights)}", "float32", shape, persistable=True, is_parameter=True)
        self.weights[value.name] = shape, low, high
        return value

    def op(self, type, shape, **given):
        known = signature(type, WRITER)
        inputs = {slot: [given.pop(slot)] if slot in given else [] for slot in known.inputs}
        required = [slot for slot, flags in known.outputs.items() if "optional" not in flags]
        outputs = {slot: [Value(f"t{len(self.ops)}.{slot}", "float32", tuple(shape))] for slot in required}
        if type == "batch_norm":
            outputs |= {"MeanOut": inputs["Mean"], "VarianceOut": inputs["Variance"]}
        self.ops.append(Op(type, inputs, outputs, known.defaults | given, known.attrs))
        return outputs[required[0]][0]

    def save(self, folder: Path, output, separate=False) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        program = folder / ("__model__" if separate else "model.pdmodel")
        program.write_bytes(encode_program(standalone_model(self.ops, [self.input], [output], WRITER)))
        rng = np.random.default_rng(0)
        for name, (shape, low, high) in sorted(self.weights.items()):
            desc = TensorDesc(dtype=DTYPE_CODES["float32"], dims=shape).SerializeToString()
            size = math.prod(shape)
            piece = (low + (high - low) * rng.random(min(size, 1 << 22), np.float32)).tobytes()
            with (folder / (name if separate else "model.pdiparams")).open("ab") as file:
                file.write(struct.pack("<IQIi", 0, 0, 0, len(desc)) + desc)
                file.writelines(piece[: 4 * size - start] for start in range(0, 4 * size, len(piece)))
        return program


def resnet50(folder: Path) -> Path:
    """At 224 x 224, with a dynamic batch."""
    net = Network(-1, 3, 224, 224)

    def convolve(x, channels, size, stride=1, is_rectified=True):
        shape = (-1, channels, x.shape[2] // stride, x.shape[3] // stride)
        bound = math.sqrt(3 / (x.shape[1] * size * size))
        kernel = net.weight(channels, x.shape[1], size, size, low=-bound, high=bound)
        x = net.op("conv2d", shape, Input=x, Filter=kernel, strides=[stride] * 2, paddings=[size // 2] * 2)
        spreads = {slot: net.weight(channels, low=0.8, high=1.2) for slot in ("Scale", "Variance")}
        shifts = {slot: net.weight(channels, low=-0.1, high=0.1) for slot in ("Bias", "Mean")}
        x = net.op("batch_norm", shape, X=x, is_test=True, **spreads, **shifts)
        return net.op("relu", shape, X=x) if is_rectified else x

    x = convolve(net.input, 64, 7, 2)
    x = net.op("pool2d", (-1, 64, 56, 56), X=x, pooling_type="max", ksize=[3, 3], strides=[2, 2], paddings=[1, 1])
    for width, count in ((64, 3), (128, 4), (256, 6), (512, 3)):
        for number in range(count):
            stride = 2 if number == 0 and width > 64 else 1
            branch = convolve(convolve(convolve(x, width, 1), width, 3, stride), 4 * width, 1, is_rectified=False)
            shortcut = x if number else convolve(x, 4 * width, 1, stride, is_rectified=False)
            x = net.op("relu", branch.shape, X=net.op("elementwise_add", branch.shape, X=branch, Y=shortcut))
    x = net.op("pool2d", (-1, 2048, 1, 1), X=x, pooling_type="avg", ksize=[1, 1], adaptive=True)
    x = net.op("flatten_contiguous_range", (-1, 2048), X=x, start_axis=1, stop_axis=3)
    return net.save(folder, net.op("matmul_v2", (-1, 1000), X=x, Y=net.weight(2048, 1000, low=-0.03, high=0.03)))


def heavy(folder: Path, gigabytes: int, separate: bool) -> Path:
    """Matrices of 256 MiB."""
    net = Network(-1, 8192)
    x = net.input
    for _ in range(4 * gigabytes):
        x = net.op("tanh", x.shape, X=net.op("matmul_v2", x.shape, X=x, Y=net.weight(8192, 8192, low=-0.02, high=0.02)))
    return net.save(folder, x, separate)


def long(folder: Path, ops: int) -> Path:
    """A hundred kinds of op, over and over."""
    net = Network(-1, 8)
    x = net.input
    for number in range(ops // 4):
        x = net.op("elementwise_add", x.shape, X=net.op("matmul_v2", x.shape, X=x, Y=net.weight(8, 8)), Y=net.weight(8))
        x = net.op("scale", x.shape, X=net.op("tanh", x.shape, X=x), bias=number % 97 / 97)
    return net.save(folder, x)
