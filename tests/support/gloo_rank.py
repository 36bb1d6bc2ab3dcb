"""One of two real ranks: runs each json model on its own row of the input, and prints the outputs."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import paddle
from paddle.base import core

rank = int(os.environ["PADDLE_TRAINER_ID"])
core.CommContextManager.create_gloo_comm_context(core.create_or_get_global_tcp_store(), "0", rank, 2)
paddle.enable_static()
executor, x = paddle.static.Executor(paddle.CPUPlace()), np.load(sys.argv[1])[rank]
outputs = []
for path in map(Path, sys.argv[2:]):
    program, _, fetches = paddle.static.load_inference_model(str(path.with_suffix("")), executor)
    outputs.append(executor.run(program, {"x": x}, fetches)[0].tolist())
print(json.dumps(outputs), flush=True)
