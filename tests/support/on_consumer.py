"""Runs a saved model on the consumer that this Python has. It takes the same jobs as migrate/validate/on_paddle.py."""

import importlib.util
import json
from pathlib import Path

import numpy as np

# Imported here, so that the fork server does it once.
if importlib.util.find_spec("openvino"):
    import openvino
if importlib.util.find_spec("paddle2onnx"):
    import onnxruntime
    import paddle2onnx


def on_openvino(program, params, feeds, folder):
    core = openvino.Core()
    model = core.compile_model(core.read_model(program), "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return list(model(feeds).values())


def on_onnx_runtime(program, params, feeds, folder):
    exported = str(Path(folder, "model.onnx"))
    paddle2onnx.export(program, params, exported, opset_version=17, optimize_tool="None")
    return onnxruntime.InferenceSession(exported).run(None, feeds)


def main(consumer, program, params, folder):
    names = json.loads(Path(folder, "feeds.json").read_text())
    feeds = dict(zip(names, np.load(Path(folder, "feeds.npz")).values()))
    run = {"openvino": on_openvino, "paddle2onnx": on_onnx_runtime}[consumer]
    np.savez(Path(folder, "outputs.npz"), *run(program, params, feeds, folder))
