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
if importlib.util.find_spec("paddlelite"):
    from paddlelite import lite


def on_openvino(program, params, feeds, folder):
    core = openvino.Core()
    model = core.compile_model(core.read_model(program), "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return list(model(feeds).values())


def on_onnx_runtime(program, params, feeds, folder):
    exported = str(Path(folder, "model.onnx"))
    paddle2onnx.export(program, params, exported, opset_version=17, optimize_tool="None")
    return onnxruntime.InferenceSession(exported).run(None, feeds)


def on_lite(program, params, feeds, folder):
    if not params:  # the optimiser demands a weights file
        params = str(Path(folder, "no_weights"))
        Path(params).touch()
    optimiser, config = lite.Opt(), lite.MobileConfig()
    optimiser.set_model_file(program)
    optimiser.set_param_file(params)
    optimiser.set_valid_places("x86")
    optimiser.set_model_type("naive_buffer")
    optimiser.set_optimize_out(str(Path(folder, "optimised")))
    optimiser.run()
    config.set_model_from_file(str(Path(folder, "optimised.nb")))
    predictor = lite.create_paddle_predictor(config)
    for name, lod in json.loads(Path(folder, "feeds.json").read_text()).items():
        predictor.get_input_by_name(name).from_numpy(feeds[name])
        predictor.get_input_by_name(name).set_lod(lod)
    predictor.run()
    return [np.array(predictor.get_output(i).numpy()) for i, _ in enumerate(predictor.get_output_names())]


def main(consumer, program, params, folder):
    names = json.loads(Path(folder, "feeds.json").read_text())
    feeds = dict(zip(names, np.load(Path(folder, "feeds.npz")).values()))
    run = {"openvino": on_openvino, "paddle2onnx": on_onnx_runtime, "paddle-lite": on_lite}[consumer]
    np.savez(Path(folder, "outputs.npz"), *run(program, params, feeds, folder))
