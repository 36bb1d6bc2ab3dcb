"""Shapes and dtypes that Paddle's own APIs declare falsely."""

from migrate.catalog.declarations import correct_declarations
from migrate.graph import DESC, Block, Model, Op, Value


def test_false_declarations_are_corrected_downstream():
    rows, index = Value("rows", dims=(8, 6)), Value("index", "int64", (8, 1))
    flat, copy, shape = Value("flat", dims=(48,)), Value("copy", "int64", (8, 1)), Value("shape", "int32", (2,))
    ops = [
        Op("multiclass_nms2", {}, {"Out": [rows], "Index": [index]}),
        Op("reshape2", {"X": [rows]}, {"Out": [flat]}),
        Op("scale", {"X": [index]}, {"Out": [copy]}),
        Op("shape", {"Input": [rows]}, {"Out": [shape]}),
    ]
    correct_declarations(Model(DESC, Block(ops)))
    described = [value.describe() for value in (rows, flat, copy, shape)]
    assert described == ["float32[-1, 6]", "float32[-1]", "int32[-1, 1]", "int32[2]"]
