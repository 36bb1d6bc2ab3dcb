"""Runs a saved model on real Paddle, in each of the ways in which users do.

This file is run as a script by another Python, which may be the 3.7 of Paddle 1.8. It imports nothing of ours.
usage: python on_paddle.py LOADER PROGRAM PARAMS FOLDER    (reads FOLDER/feeds.*, writes FOLDER/outputs.npz)
"""

from __future__ import annotations

import importlib
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import paddle

if TYPE_CHECKING:
    Feeds = list[tuple[str, Any, list[list[int]]]]

IS_FLUID = paddle.__version__.startswith("1.")
base = importlib.import_module("paddle.fluid" if paddle.__version__ < "2.6" else "paddle.base")


def static(program: Path, params: Path | None, feeds: Feeds) -> list[Any]:
    if not IS_FLUID:
        paddle.enable_static()
        if paddle.__version__.startswith("3.") and program.suffix != ".json":
            paddle.pir_utils.OldIrGuard().__enter__()
    executor = base.Executor(base.CPUPlace())
    needs_no_params = paddle.__version__ >= "2.4"
    if program.suffix and not IS_FLUID and (params or needs_no_params):
        graph, _, fetches = paddle.static.load_inference_model(str(program.with_suffix("")), executor)
    else:
        load = (base.io if paddle.__version__ < "2.6" else paddle.static).load_inference_model
        files = {"model_filename": program.name, "params_filename": params and params.name}
        graph, _, fetches = load(str(program.parent), executor, **files)
    tensors = {name: (getattr(base.core, "DenseTensor", None) or base.core.LoDTensor)() for name, _, _ in feeds}
    for name, array, lod in feeds:
        tensors[name].set(array, base.CPUPlace())
        tensors[name].set_lod(lod)
    return [np.array(output) for output in executor.run(graph, tensors, fetches, return_numpy=False)]


def jit(program: Path, params: Path | None, feeds: Feeds) -> list[Any]:
    layer = paddle.jit.load(str(program.with_suffix("")))
    layer.eval()
    tensors = [paddle.to_tensor(array) for _, array, _ in feeds]
    for tensor, (_, _, lod) in zip(tensors, feeds):
        tensor.value().get_tensor().set_lod(lod)
    with paddle.no_grad():
        outputs = layer(*tensors)
    return [output.numpy() for output in (outputs if isinstance(outputs, (list, tuple)) else [outputs])]


def predictor(program: Path, params: Path | None, feeds: Feeds) -> list[Any]:
    """With the default configuration, which has oneDNN and the fusion passes on."""
    inference = importlib.import_module("paddle.inference")
    config = inference.Config(str(program), str(params or ""))
    config.disable_glog_info()
    engine = inference.create_predictor(config)
    for name, array, lod in feeds:
        handle = engine.get_input_handle(name)
        handle.copy_from_cpu(array)
        if lod:
            handle.set_lod(lod)
    engine.run()
    return [engine.get_output_handle(name).copy_to_cpu() for name in engine.get_output_names()]


def main(loader: str, program: str, params: str, folder: str) -> None:
    arrays = np.load(Path(folder, "feeds.npz"))
    lods = json.loads(Path(folder, "feeds.json").read_text())
    feeds = [(name, arrays[f"arr_{position}"], lod) for position, (name, lod) in enumerate(lods.items())]
    run = {"static": static, "jit": jit, "predictor": predictor}[loader]
    np.savez(Path(folder, "outputs.npz"), *run(Path(program), Path(params) if params else None, feeds))


if __name__ == "__main__":
    main(*sys.argv[1:])
