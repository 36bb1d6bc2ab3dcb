"""The small tensors that a program computes from nothing. An op is validated on those, not on random ones."""

import math
from collections import Counter
from typing import Any

from migrate.graph import Model, Value, is_float
from migrate.rewriting.constants import written_by
from migrate.translate.interface import INTERFACE_OPS
from migrate.validate.interpreter import Interpreter, map_weight

_LARGEST = 4096
_DEEPEST = 24


class Constants:
    def __init__(self, model: Model) -> None:
        assert model.release
        self.weights = model.weights
        self.interpreter = Interpreter(model.release)
        writes = Counter(value for op in model.walk() for value in written_by(op))
        self.producers = {
            value: op
            for op in model.walk()
            if not op.blocks and op.type not in INTERFACE_OPS
            for value in op.results
            if writes[value] == 1 and not value.persistable
        }
        self.known: dict[Value, Any] = {}

    def get(self, value: Value, depth: int = 0) -> Any:
        """None where the value depends on the model's inputs or floating-point weights, or is large."""
        if value not in self.known:
            self.known[value] = None
            if value.kind == "tensor" and abs(math.prod(value.shape)) <= _LARGEST and depth < _DEEPEST:
                self.known[value] = self._evaluate(value, depth)
        return self.known[value]

    def _evaluate(self, value: Value, depth: int) -> Any:
        if value.persistable and value.name in self.weights and value.dtype in ("int32", "int64"):
            self.interpreter.put(value, map_weight(self.weights[value.name]))
            return self.interpreter.memory[value]
        op = self.producers.get(value)
        if op is None or (op.operands and is_float(value.dtype) and value.rank > 1):
            return None
        if any(self.get(operand, depth + 1) is None for operand in op.operands):
            return None
        try:
            self.interpreter.call(op)
        except Exception:  # the op's own validation reports it
            return None
        return self.interpreter.memory.get(value)
