"""PIR drops the LoD of a tensor that enters or leaves a region as a value. One in an array keeps it."""

from migrate.graph import Block, Op, Value
from migrate.rewriting.context import Context
from migrate.rewriting.control_flow import by_position, split_yield
from migrate.rewriting.lod import carrying_lod
from migrate.translate.conform import conform


def with_lod_boxed(main: Block, context: Context) -> Block:
    """In a model of sequences, loops and branches carry an array of one item for each tensor that may have LoD."""
    source = context.source
    if not any(op.blocks for op in main.ops):
        return main
    has_sequences = any(value.lod_level for value in source.inputs.values()) or carrying_lod(source)
    return _boxed(main, context) if has_sequences else main


def _boxed(block: Block, context: Context) -> Block:
    ops: list[Op] = []
    for op in block.ops:
        op.blocks = [_boxed(inner, context) for inner in op.blocks]
        is_boxed = list(map(_may_have_lod, op.results))
        ops += _Boxes(op, is_boxed, context).around() if op.blocks and any(is_boxed) else [op]
    return block.with_ops(ops)


def _may_have_lod(value: Value) -> bool:
    """Many files declare no LoD where there is one."""
    return value.kind == "tensor" and (value.lod_level > 0 or value.shape[:1] == (-1,))


class _Boxes:
    def __init__(self, op: Op, is_boxed: list[bool], context: Context) -> None:
        self.op, self.is_boxed, self.context = op, is_boxed, context

    def around(self) -> list[Op]:
        op, before, after = self.op, list[Op](), list[Op]()
        if op.type == "pd_op.while":
            op.inputs = by_position(self.packed(op.operands, before))
        op.blocks = list(map(self.region, op.blocks))
        op.outputs = by_position(self.unpacked(op.results, after))
        return [*before, op, *after]

    def region(self, block: Block) -> Block:
        ops: list[Op] = []
        arguments = self.unpacked(block.arguments, ops)
        inner, yielded = split_yield(block)
        ops += inner
        ops.append(Op("cf.yield", by_position(self.packed(yielded, ops)), origin=self.op.origin))
        return Block(ops, arguments)

    def packed(self, values: list[Value], ops: list[Op]) -> list[Value]:
        """A loop's condition comes before the values that it carries."""
        packed = list(values)
        for position in self.positions(values):
            x, box = values[position], self.box(values[position])
            ops += self.emit("create_array", {}, box, dtype=x.dtype)
            packed[position] = self.box(x)
            ops += self.emit("array_write_", {"array": [box], "x": [x]}, packed[position], i=0)
        return packed

    def unpacked(self, values: list[Value], ops: list[Op]) -> list[Value]:
        """The arrays that arrive in place of the values."""
        boxes = list(values)
        for position in self.positions(values):
            boxes[position] = self.box(values[position])
            ops += self.emit("array_read", {"array": [boxes[position]]}, values[position], i=0)
        return boxes

    def positions(self, values: list[Value]) -> list[int]:
        return [k - len(self.is_boxed) for k, is_boxed in enumerate(self.is_boxed) if is_boxed and values]

    def box(self, x: Value) -> Value:
        return self.context.fresh(x.copy(kind="array"))

    def emit(self, name: str, inputs: dict[str, list[Value]], result: Value, **attrs: object) -> list[Op]:
        return conform(Op(f"pd_op.{name}", inputs, {"out": [result]}, attrs, origin=self.op.origin), self.context)
