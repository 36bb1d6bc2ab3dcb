"""Translates each .pdmodel with Paddle's own translator, into a json beside it."""

import sys
from pathlib import Path

import paddle
from paddle.base import core

paddle.enable_static()
for path in map(Path, sys.argv[1:]):
    try:
        program = paddle.pir.translate_to_pir(core.ProgramDesc(path.read_bytes()))
    except Exception as error:
        print(path, error, file=sys.stderr)
    else:
        core.serialize_pir_program(program, str(path.with_name("paddle.json")))
